"""Run a Python script on many inputs: `persistent_host.py MODULES SOURCE SCRIPT [ARGUMENT...]`.

Each run gets fresh globals, and real files as its streams. MODULES are those that SOURCE imports;
SCRIPT is SOURCE, or a host that runs it. runtime/persistent.py describes the request and the reply.
This may run on an old Python, so annotations are strings.
"""

import _signal  # type: ignore[import-not-found]
import io
import marshal
import os
import struct
import sys
import time

from _judge_state import SETTING_ATTRIBUTES, InterpreterState, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

_MAGIC = b"\0judge\0\1"
_HEADER, _SIZES, _RECORD = struct.Struct("=5I"), struct.Struct("=2I"), struct.Struct("=i5I")
_STATE_SURVIVED, _TOO_MUCH_OUTPUT = -1000, -1001
_MAX_REPLY_BYTES = 2**20
_FIRST_SPARE_DESCRIPTOR = 20
_CHANGING_A_STREAM = ("reconfigure", "detach", "seek", "tell", "TextIOWrapper", *SETTING_ATTRIBUTES)


class Streams:
    """Three files that stand behind descriptors 0, 1 and 2, whatever the last run did to those."""

    def __init__(self, max_output: int, used_names: "frozenset[str]") -> None:
        self._files = [_spare(_unnamed_file()) for _ in range(3)]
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
            reader = self._as_text(io.BufferedReader(io.FileIO(0, "rb", False)))
            writer = self._as_text(io.BufferedWriter(io.FileIO(1, "wb", False)))
            self._objects = {"stdin": reader, "__stdin__": reader, "stderr": self._stderr}
            self._objects.update(stdout=writer, __stdout__=writer)
        vars(sys).update(self._objects)

    def _as_text(self, buffer: "Any") -> "Any":
        return io.TextIOWrapper(buffer, self._encoding, self._errors, "\n")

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


def _unnamed_file() -> int:
    try:
        return os.memfd_create("stream")
    except (AttributeError, OSError):  # as on macOS, and in the sandbox
        file = os.open(".stream", os.O_RDWR | os.O_CREAT | os.O_EXCL)
        os.unlink(".stream")
        return file


def _spare(file: int) -> int:
    """Move it out of the way of the descriptors that a program may expect to get."""
    os.dup2(file, spare := next(_spare_descriptors), inheritable=False)
    os.close(file)
    return spare


_spare_descriptors = iter(range(_FIRST_SPARE_DESCRIPTOR, 2 * _FIRST_SPARE_DESCRIPTOR))


def _compile(script: str, source: str, has_coverage: bool) -> bytes:
    """The script's code, and the names that the source uses."""
    with open(source, "rb") as stream:
        names = names_in(compile(stream.read(), source, "exec", dont_inherit=True))
    with open(script, "rb") as stream:
        text = stream.read()
    if not has_coverage:
        return marshal.dumps((compile(text, script, "exec", dont_inherit=True), names, 0))
    from _judge_coverage import instrumented

    tree, blocks = instrumented(text)
    return marshal.dumps((compile(tree, script, "exec", dont_inherit=True), names, blocks))


def _inputs(request: bytes, at: int) -> "Iterator[tuple[list[str], bytes]]":
    while at < len(request):
        argument_bytes, text_bytes = _SIZES.unpack_from(request, at)
        start = at + _SIZES.size + argument_bytes
        arguments = request[start - argument_bytes : start].decode().split("\0")[:-1]
        at = start + text_bytes
        yield arguments, request[start:at]


def _run(code: "CodeType", names: "dict[str, Any]", streams: Streams) -> int:
    """Returns the exit code."""
    module = sys.modules["__main__"] = type(sys)("__main__")
    namespace = vars(module)
    namespace.update(names)
    try:
        exec(code, namespace)
    except SystemExit as ending:
        return (ending.code or 0) & 255 if isinstance(ending.code or 0, int) else 1  # type: ignore[operator]
    except BaseException:
        return 1
    finally:
        streams.flush()
        namespace.clear()  # which closes the files that it left open, as a shutdown does
        vars(sys.modules["__main__"]).clear()  # a host has put another module there
        streams.flush()
    return 0


def main() -> None:
    modules, source, *argv = sys.argv[1:]
    request, host = sys.stdin.buffer.read(), sys.modules["__main__"]
    batch_micros, run_micros, max_output, has_coverage, size = _HEADER.unpack_from(request)
    given = request[_HEADER.size : _HEADER.size + size]
    compiled = b"" if given else _compile(argv[0], source, has_coverage)
    code, used_names, blocks = marshal.loads(given or compiled)
    names = {"__file__": argv[0], "__builtins__": host.__builtins__, "__annotations__": {}}
    coverage = None
    if has_coverage:
        from _judge_coverage import Coverage

        names.update((coverage := Coverage(blocks)).probes)
    sys.path[0] = os.path.dirname(os.path.realpath(argv[0]))
    state = InterpreterState(list(filter(None, modules.split(","))), used_names)
    with open(_spare(os.dup(1)), "wb") as reply:
        reply.write(_MAGIC + struct.pack("=I", len(compiled)) + compiled)
        streams, replied = Streams(max_output, used_names), 0
        until = time.monotonic() + batch_micros / 10**6
        _signal.setitimer(_signal.ITIMER_REAL, (batch_micros + 4 * run_micros) / 10**6)
        for arguments, text in _inputs(request, _HEADER.size + size):
            reply.flush()  # a run may end this process
            sys.argv = [*argv, *arguments]
            streams.open(text)
            _signal.setitimer(_signal.ITIMER_PROF, run_micros / 10**6)
            started = time.monotonic()
            exit_code = _run(code, names, streams)
            ended = time.monotonic()
            stdout, stderr = streams.take(1), streams.take(2)
            names["__annotations__"] = {}
            if cause := state.restore():
                exit_code, stdout, stderr = _STATE_SURVIVED, b"", cause.encode()
            elif stdout is None or stderr is None:
                exit_code, stdout, stderr = _TOO_MUCH_OUTPUT, b"", b""
            steps, features = coverage.take() if coverage else (0, b"")
            sizes = len(stdout), len(stderr), len(features)
            record = _RECORD.pack(exit_code, int((ended - started) * 10**6), steps, *sizes)
            replied += reply.write(record + stdout + stderr + features)
            if cause or ended > until or replied > _MAX_REPLY_BYTES:
                break
    os._exit(0)
