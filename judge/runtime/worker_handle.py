"""The judge's end of one worker process, which runs one program under one set of limits."""

import os
import select
import shutil
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.model.problem import Blob
from judge.runtime.program import Call, Program, Run, Stop, fill
from judge.runtime.worker.channel import receive, send, write_all
from judge.runtime.worker_process import sizes, start_worker
from judge.storage.blobs import chunks
from judge.storage.files import make_accessible, new_folder, remove_tree
from judge.storage.text import whole_characters

_MAX_OUTPUT_IN_MEMORY = 256 * 1024
_STDERR_END_BYTES = 8192
_SHELL_CANNOT_EXECUTE = 126


class WorkerDied(Exception):
    pass


class WorkerHandle:
    def __init__(self, program: Program, limits: Limits, role: str, scratch: Path) -> None:
        """`role` is "solver" or "interactor" in an interactive run, and empty otherwise."""
        self.needs_restart = False  # it must not be used again
        self._folder = new_folder(scratch)
        self._limits = limits
        self._alias = os.fsencode(program.alias[0]), os.fsencode(program.alias[1])
        self._is_sandboxed = program.sandbox is not None
        self._is_disconnected = False
        self._given: set[str] = set()  # the names that were put into the working folder
        self._files = self._stdin, self._stdout, self._stderr = tuple(
            os.open(self._folder / name, os.O_RDWR | os.O_CREAT, 0o600)
            for name in ("stdin", "stdout", "stderr")
        )
        # What is put here is in the program's working folder, or is copied there by the worker.
        self._files_folder = self._folder / ("files" if self._is_sandboxed else "work")
        self._files_folder.mkdir()
        self._folder_mode = os.lstat(self._files_folder).st_mode
        working_folder, policy = str(self._files_folder), None
        if program.sandbox:
            from judge.runtime.sandbox.bubblewrap import sandbox_uid

            os.fchmod(self._stdin, 0o644)
            if program.sandbox.folder:
                make_accessible(Path(program.sandbox.folder), for_writing=program.sandbox.may_write)
            working_folder = f"/tmp/work-{self._folder.name}"
            policy = sandbox_uid(), program.sandbox.max_processes
        self._channel, far_end = socket.socketpair()
        with far_end:
            descriptors = far_end.fileno(), self._stdout, self._stderr
            self._process = start_worker(program, limits, self._folder, working_folder, descriptors)
        outputs = limits.output_bytes, limits.stderr_bytes
        command, names = fill(program.command, sizes(limits)), tuple(program.named_files)
        self._setup: object = (
            (command, program.warm, program.preload, program.always_shuts_down, names),
            (limits.seconds, limits.wall_seconds, limits.memory_kib, *outputs),
            str(self._folder),
            working_folder,
            role,
            policy,
        )

    def start(self, call: Call, stdin: Blob) -> None:
        self._write_stdin(stdin)
        self.begin(call)

    def begin(
        self, call: Call, parameters: Sequence[float] = (), descriptors: Sequence[int] = ()
    ) -> None:
        """`parameters` and `descriptors` are for its side of an interactive run."""
        folders = [folder for folder in (call.program.files, call.files) if folder]
        for path in folders:
            if path.is_dir():
                shutil.copytree(path, self._files_folder, dirs_exist_ok=True)
            else:
                shutil.copy(path, self._files_folder)
        self._given = set(os.listdir(self._files_folder)) if folders else set()
        if folders and self._is_sandboxed:
            make_accessible(self._files_folder)
        try:
            if self._setup:
                self._send_setup()
            send(self._channel.fileno(), (list(call.arguments), bool(folders), *parameters))
            if descriptors:
                socket.send_fds(self._channel, [b"."], descriptors)
        except ConnectionError:
            raise WorkerDied from None

    def has_ended_by(self, deadline: float) -> bool:
        poller = select.poll()
        poller.register(self._channel, select.POLLIN)
        return bool(poller.poll(min(max(0.0, deadline - time.monotonic()), 10**6) * 1000))

    def end(self) -> tuple[Run, list[bool]]:
        """The run and, for the solver's side of an interactive run, that record's flags."""
        try:
            reply = receive(self._channel.fileno())
        except (EOFError, ConnectionError):
            raise WorkerDied from None
        if isinstance(reply, str):
            raise JudgeError(f"cannot run a program in {self._folder.parent}: {reply}")
        self.needs_restart, code, cpu, wall, memory_kib, *rest = reply
        stdout_bytes, printed_instead, stderr_bytes, stopped, was_printing, *more = rest
        kept_bytes = more.pop(0) if more else min(stdout_bytes, self._limits.output_bytes)
        if code:
            self._check_disk(code)
        if not self._is_sandboxed:
            written = self._renew_working_folder()
        else:
            written = "a file" if self.needs_restart and not self._given else ""
        stdout = self._read_stdout(kept_bytes)
        stderr, stderr_file = self._read_stderr(min(stderr_bytes, self._limits.stderr_bytes))
        streams = stdout, stdout_bytes, stderr.replace(*self._alias), stderr_bytes
        ending = Stop(stopped) if stopped else None, was_printing, written, printed_instead
        return Run(code, cpu, wall, memory_kib, *streams, *ending, stderr_file), more

    def disconnect(self) -> None:
        """Make the worker kill what it runs and exit. Safe from any thread."""
        self._is_disconnected = True
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def close(self) -> str:
        """End the worker, and return the last line that it printed, if any."""
        self.disconnect()
        with self._process:
            last_stderr_line = self._last_stderr_line()
        self._channel.close()
        for descriptor in self._files:
            os.close(descriptor)
        remove_tree(self._folder)
        return last_stderr_line

    def _send_setup(self) -> None:
        setup, self._setup = self._setup, None
        if not self._is_sandboxed:
            send(self._channel.fileno(), setup)
            return
        try:
            send(self._channel.fileno(), setup)
            error = receive(self._channel.fileno())
        except (EOFError, ConnectionError):
            error = self._last_stderr_line()
            error = error or f"bwrap ended with exit code {self._process.returncode}"
        if error and not self._is_disconnected:
            from judge.runtime.sandbox.bubblewrap import explained

            raise JudgeError(f"the sandbox cannot start: {explained(error)}")

    def _last_stderr_line(self) -> str:
        """The last line that the ended worker printed."""
        assert self._process.stderr
        self._process.wait()
        os.set_blocking(self._process.stderr.fileno(), False)
        words = self._process.stderr.read() or b""
        return words.decode(errors="replace").strip().rpartition("\n")[2]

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
        if size <= _MAX_OUTPUT_IN_MEMORY:
            return os.pread(self._stdout, size, 0)
        os.ftruncate(self._stdout, size)
        return self._folder / "stdout"

    def _read_stderr(self, size: int) -> tuple[bytes, Path | None]:
        """Its start and end and, if that is not all, its file."""
        if size <= 2 * _STDERR_END_BYTES:
            return os.pread(self._stderr, size, 0) if size else b"", None
        os.ftruncate(self._stderr, size)
        offsets = 0, size - _STDERR_END_BYTES
        ends = (os.pread(self._stderr, _STDERR_END_BYTES, offset) for offset in offsets)
        return b"\n...\n".join(map(whole_characters, ends)), self._folder / "stderr"

    def _renew_working_folder(self) -> str:
        """Returns the name of a file that the run wrote there, if there is one."""
        folder, names = self._files_folder, []
        with suppress(OSError):  # one that was left alone is as good as new, and far cheaper
            if not (names := os.listdir(folder)) and os.lstat(folder).st_mode == self._folder_mode:
                return ""
        remove_tree(folder)
        if os.path.lexists(folder):  # what cannot be removed is moved aside
            os.rename(folder, new_folder(self._folder))
        os.mkdir(folder)
        return min((name for name in set(names) - self._given if name[0] != "."), default="")

    def _check_disk(self, exit_code: int) -> None:
        """Raise if a program may have failed only because of where it was run."""
        disk = os.statvfs(self._folder)
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < 65536:
            raise JudgeError(f"{self._folder.parent}: no space left on device")
        if exit_code == _SHELL_CANNOT_EXECUTE and disk.f_flag & getattr(os, "ST_NOEXEC", 0):
            raise JudgeError(f"{self._folder.parent}: programs may not run here; set TMPDIR")
