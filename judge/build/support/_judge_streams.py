"""The standard streams of each persistent run. This may run on an old Python."""

import io
import os
import sys

from _judge_state import SETTING_ATTRIBUTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FIRST_SPARE_DESCRIPTOR = 20
_CHANGING_A_STREAM = ("reconfigure", "detach", "seek", "tell", "TextIOWrapper", *SETTING_ATTRIBUTES)
# A script that has none of these names cannot tell a file from memory.
_SEEING_A_FILE = (
    *("open", "os", "io", "numpy", "argparse", "fileno", "raw", "peek", "name", "mode", "close"),
    *("stderr", "__stderr__", *_CHANGING_A_STREAM),
)


def streams_for(modules: "list[str]", used_names: "frozenset[str]", max_output: int) -> "Streams":
    packages = {name.partition(".")[0] for name in modules}
    is_hosted = any(name.startswith("_judge") for name in packages - {"_judge_mutant"})
    sees_files = is_hosted or not used_names.union(packages).isdisjoint(_SEEING_A_FILE)
    return (Streams if sees_files else MemoryStreams)(max_output, used_names)


class Streams:
    """Three files that stand behind descriptors 0, 1 and 2, whatever the last run did to those."""

    def __init__(self, max_output: int, used_names: "frozenset[str]") -> None:
        self._files = [spare(_unnamed_file()) for _ in range(3)]
        self._max_output = max_output
        self._encoding, self._errors = sys.stdin.encoding, sys.stdin.errors
        self._stderr = sys.stderr
        self._may_be_reused = used_names.isdisjoint(_CHANGING_A_STREAM)
        self._objects: dict[str, Any] = {}

    def open(self, text: bytes) -> None:
        stdin, stdout, stderr = self._files
        os.dup2(stdin, 0)
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        is_reused = self._may_be_reused and self._drain()
        os.pwrite(stdin, text, 0)
        os.ftruncate(stdin, len(text))
        os.lseek(stdin, 0, os.SEEK_SET)
        if not is_reused:
            files = io.FileIO(0, "rb", False), io.FileIO(1, "wb", False)
            self._set(io.BufferedReader(files[0]), io.BufferedWriter(files[1]))
        vars(sys).update(self._objects)

    def _set(self, *buffers: "Any") -> None:
        stdin, stdout = (io.TextIOWrapper(b, self._encoding, self._errors, "\n") for b in buffers)
        self._objects = {"stdin": stdin, "__stdin__": stdin, "stderr": self._stderr}
        self._objects.update(stdout=stdout, __stdout__=stdout)

    def _drain(self) -> bool:
        """Make the last run's objects as good as new, which is quicker than making new ones."""
        try:
            self._objects["stdin"].read()
            return not self._objects["stdout"].closed
        except (KeyError, ValueError):
            return False

    def flush(self) -> None:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            try:  # noqa: SIM105 - this is the hot path
                stream.flush()  # type: ignore[union-attr]
            except (ValueError, OSError, AttributeError):  # it is closed, or is no file
                pass

    def take(self, descriptor: int) -> "bytes | None":
        """What the run wrote there, unless that is too much."""
        file = self._files[descriptor]
        if not (size := os.lseek(file, 0, os.SEEK_END)):
            return b""
        content = os.pread(file, size, 0) if size <= self._max_output else None
        os.ftruncate(file, 0)
        os.lseek(file, 0, os.SEEK_SET)
        return content


class MemoryStreams(Streams):
    """They save a dozen system calls, which is half of what a run costs here."""

    def __init__(self, max_output: int, used_names: "frozenset[str]") -> None:
        super().__init__(max_output, used_names)
        super().open(b"")  # so that nothing else can write into the reply
        self._objects = {}
        self._input: Any = None
        self._output = io.BytesIO()

    def open(self, text: bytes) -> None:
        if self._drain():
            self._input.__init__(text)
        else:
            self._input, self._output = io.BytesIO(text), io.BytesIO()
            self._set(self._input, self._output)
        vars(sys).update(self._objects)

    def flush(self) -> None:
        """`take` does it."""

    def take(self, descriptor: int) -> "bytes | None":
        if descriptor == 2:
            return b""
        if self._output.closed:
            return None
        self._objects["stdout"].flush()
        content = self._output.getvalue()
        self._output.seek(0)
        self._output.truncate()
        return content if len(content) <= self._max_output else None


def _unnamed_file() -> int:
    try:
        return os.memfd_create("stream")
    except (AttributeError, OSError):  # as on macOS, and in the sandbox
        file = os.open(".stream", os.O_RDWR | os.O_CREAT | os.O_EXCL)
        os.unlink(".stream")
        return file


def spare(file: int) -> int:
    """Move it out of the way of the descriptors that a program may expect to get."""
    os.dup2(file, moved := next(_spare_descriptors), inheritable=False)
    os.close(file)
    return moved


_spare_descriptors = iter(range(_FIRST_SPARE_DESCRIPTOR, 2 * _FIRST_SPARE_DESCRIPTOR))
