"""The judge's end of one worker process, which runs one program under one set of limits."""

import os
import resource
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from judge.execution.environment import base_environment
from judge.execution.program import Call, Program, Run, Stop, fill
from judge.execution.worker.channel import receive, send, write_all
from judge.execution.worker.server import LAUNCHER
from judge.execution.worker.system import this_system
from judge.model.errors import JudgeError
from judge.model.limits import MB, Limits
from judge.model.problem import Blob
from judge.storage.blobs import chunks
from judge.storage.files import new_folder, remove_tree

_LARGEST_OUTPUT_AT_HAND = 256 * 1024
_STDERR_END_BYTES = 8192
_LARGEST_SCRATCH_FILE = 256 * MB
_SHELL_CANNOT_EXECUTE = 126
_RUNTIME_MB = 40  # about what a JVM or Node needs beside its heap


class WorkerDied(Exception):
    pass


class WorkerHandle:
    def __init__(self, program: Program, limits: Limits, role: str, scratch: Path) -> None:
        """`role` is "solver" or "interactor" in a dialogue, and empty otherwise."""
        self._folder = new_folder(scratch)
        self._working_folder = str(self._folder / "work")
        os.mkdir(self._working_folder)
        self._working_mode = os.lstat(self._working_folder).st_mode
        self._files = self._stdin, self._stdout, self._stderr = tuple(
            os.open(self._folder / name, os.O_RDWR | os.O_CREAT, 0o600)
            for name in ("stdin", "stdout", "stderr")
        )
        self._limits = limits
        self._alias = os.fsencode(program.alias[0]), os.fsencode(program.alias[1])
        sizes = _sizes(limits)
        environment = base_environment() | {"TMPDIR": self._working_folder}
        environment |= {name: fill([value], sizes)[0] for name, value in program.environment}
        environment["PWD"] = self._working_folder
        python = [program.command[0]] if program.warm else [sys.executable, "-I", "-S"]
        self._channel, far_end = socket.socketpair()
        with far_end:
            self._process = self._start(python, environment, far_end.fileno())
        outputs = limits.output_bytes, limits.stderr_bytes
        self._setup: object = (
            fill(program.command, sizes),
            program.warm,
            program.preload,
            (limits.seconds, limits.wall_seconds, limits.memory_kib, *outputs),
            str(self._folder),
            role,
        )

    def run(self, call: Call, stdin: Blob) -> Run:
        self._write_stdin(stdin)
        self.begin(call)
        return self.end()[0]

    def begin(self, call: Call, terms: Sequence[float] = (), ends: Sequence[int] = ()) -> None:
        """`terms` and the descriptors `ends` are for its side of a dialogue."""
        for folder in filter(None, (call.program.files, call.files)):
            shutil.copytree(folder, self._working_folder, dirs_exist_ok=True)
        try:
            if self._setup:
                send(self._channel.fileno(), self._setup)
                self._setup = None
            send(self._channel.fileno(), (list(call.arguments), *terms))
            if ends:
                socket.send_fds(self._channel, [b"."], ends)
        except ConnectionError:
            raise WorkerDied from None

    def end(self) -> tuple[Run, list[bool]]:
        """The run, and what more the solver's side of a dialogue has to say."""
        try:
            reply = receive(self._channel.fileno())
        except (EOFError, ConnectionError):
            raise WorkerDied from None
        if isinstance(reply, str):
            raise JudgeError(f"cannot run a program in {self._folder.parent}: {reply}")
        code, cpu, wall, memory_kib, stdout_bytes, stderr_bytes, stopped, was_printing, *more = (
            reply
        )
        kept_bytes = more.pop(0) if more else min(stdout_bytes, self._limits.output_bytes)
        if code:
            self._blame_the_disk(code)
        self._renew_working_folder()
        run = Run(
            exit_code=code,
            cpu_seconds=cpu,
            wall_seconds=wall,
            memory_kib=memory_kib,
            stdout=self._read_stdout(kept_bytes),
            stdout_bytes=stdout_bytes,
            stderr=self._read_stderr(min(stderr_bytes, self._limits.stderr_bytes)).replace(
                *self._alias
            ),
            stderr_bytes=stderr_bytes,
            stopped=Stop(stopped) if stopped else None,
            was_printing=was_printing,
        )
        return run, more

    def hang_up(self) -> None:
        """Make the worker kill what it runs and exit. Safe from any thread."""
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def close(self) -> str:
        """End the worker, and return the last line that it printed, if any."""
        self.hang_up()
        assert self._process.stderr
        with self._process:
            self._process.wait()
            os.set_blocking(self._process.stderr.fileno(), False)
            last_words = self._process.stderr.read() or b""
        self._channel.close()
        for descriptor in self._files:
            os.close(descriptor)
        remove_tree(self._folder)
        return last_words.decode(errors="replace").strip().rpartition("\n")[2]

    def _start(
        self, python: list[str], environment: dict[str, str], channel: int
    ) -> subprocess.Popen[bytes]:
        adopt_orphans = this_system().orphan_adopter()
        ceilings = {
            resource.RLIMIT_STACK: _stack_bytes(self._limits),
            resource.RLIMIT_FSIZE: max(
                self._limits.output_bytes, self._limits.stderr_bytes, _LARGEST_SCRATCH_FILE
            ),
            resource.RLIMIT_CORE: 0,
        }

        def before_exec() -> None:
            # A stack limit shapes a process only from its exec on, so forks need it set here.
            adopt_orphans()
            for kind, ceiling in ceilings.items():
                _, hard = resource.getrlimit(kind)
                soft = ceiling if hard == resource.RLIM_INFINITY else min(ceiling, hard)
                with suppress(ValueError):
                    resource.setrlimit(kind, (soft, hard))

        # The worker's streams are of the kinds that a solver's will be, so the sys.stdin and
        # sys.stdout that its forks inherit are the ones that a fresh interpreter would make.
        with open(self._folder / "stdin", "rb") as stdin:
            return subprocess.Popen(
                [*python, "-c", LAUNCHER, os.path.dirname(__file__), str(channel)],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[channel],
                cwd=self._folder,
                env=environment,
                start_new_session=True,  # it must outlive a killed judge to clean up
                preexec_fn=before_exec,
            )

    def _write_stdin(self, content: Blob) -> None:
        """Give the program a copy, so that nothing it does can harm the user's file."""
        try:
            os.lseek(self._stdin, 0, os.SEEK_SET)
            for chunk in chunks(content):
                write_all(self._stdin, chunk)
            os.ftruncate(self._stdin, os.lseek(self._stdin, 0, os.SEEK_CUR))
        except OSError as error:
            raise OSError(error.errno, error.strerror, error.filename or self._folder) from None

    def _read_stdout(self, size: int) -> Blob:
        if size <= _LARGEST_OUTPUT_AT_HAND:
            return os.pread(self._stdout, size, 0)
        os.ftruncate(self._stdout, size)
        return self._folder / "stdout"

    def _read_stderr(self, size: int) -> bytes:
        if size <= 2 * _STDERR_END_BYTES:
            return os.pread(self._stderr, size, 0) if size else b""
        start, end = (
            os.pread(self._stderr, _STDERR_END_BYTES, at) for at in (0, size - _STDERR_END_BYTES)
        )
        return start + b"\n...\n" + end

    def _renew_working_folder(self) -> None:
        with suppress(OSError):  # one that was left alone is as good as new, and far cheaper
            is_same = os.lstat(self._working_folder).st_mode == self._working_mode
            if is_same and not os.listdir(self._working_folder):
                return
        remove_tree(Path(self._working_folder))
        if os.path.lexists(self._working_folder):  # what cannot be removed is moved aside
            os.rename(self._working_folder, new_folder(self._folder))
        os.mkdir(self._working_folder)

    def _blame_the_disk(self, exit_code: int) -> None:
        """Raise if a program may have failed only because of where it was run."""
        disk = os.statvfs(self._folder)
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < 65536:
            raise JudgeError(f"{self._folder.parent}: no space left on device")
        if exit_code == _SHELL_CANNOT_EXECUTE and disk.f_flag & getattr(os, "ST_NOEXEC", 0):
            raise JudgeError(f"{self._folder.parent}: programs may not run here; set TMPDIR")


def _stack_bytes(limits: Limits) -> int:
    """Each thread reserves this much too, and a JVM accepts no more than 1 GB."""
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = min(max(limits.memory_kib * 1024, 8 * MB), 1024 * MB)
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def _sizes(limits: Limits) -> dict[str, int]:
    """The values that a language's row may use to fit its runtime to the limits."""
    return {
        "memory_mb": int(limits.memory_mb),
        "heap_mb": max(32, int(limits.memory_mb) - _RUNTIME_MB),
        "stack_kb": _stack_bytes(limits) // 1024 * 15 // 16,
    }
