"""The judge's end of one worker process, which runs one program at a time."""

import os
import select
import shutil
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from judge.model.errors import JudgeError
from judge.model.problem import Blob
from judge.runtime.program import DEPFILE, MANIFEST, SANDBOXED_BUILD, Call, Program, Run, Stop, fill
from judge.runtime.trace_log import TraceLog
from judge.runtime.worker.channel import receive, send, write_all
from judge.runtime.worker_process import WorkerSpec, sizes, start_worker
from judge.storage.blobs import chunks
from judge.storage.files import make_accessible, mirror, new_folder, remove_tree
from judge.storage.text import whole_characters

FILES_PER_WORKER = 9
_MAX_OUTPUT_IN_MEMORY = 256 * 1024
_STDERR_END_BYTES = 8192
_SHELL_CANNOT_EXECUTE = 126


class WorkerDied(Exception):
    pass


class WorkerHandle:
    def __init__(self, spec: WorkerSpec, scratch: Path) -> None:
        self.spec = spec
        self.needs_restart = False  # it must not be used again
        self.tracing_seconds = 0.0  # what each of its latest runs has waited for the tracer
        self._folder = new_folder(scratch)
        self._limits = limits = spec.limits
        self._is_sandboxed = spec.sandbox is not None
        self._is_disconnected = self._is_busy = self._batch_was_run = False
        self._program: Program | None = None
        self._arguments: list[str] = []
        self._loaded: object = None  # what the worker knows of that
        self._aliases: list[tuple[bytes, bytes]] = []
        self._given: set[str] = set()  # the names that were put into the working folder
        self._files = [
            os.open(self._folder / name, os.O_RDWR | os.O_CREAT, 0o600)
            for name in ("stdin", "stdout", "stderr", "batch", "code")
        ]
        self._stdin, self._stdout, self._stderr, self._batch, self._code = self._files
        # What is put here is in the program's working folder, or is copied there by the worker.
        # The working folder lies two deep, so that the worker notices a file such as ../x.
        self._files_folder = self._folder / ("files" if self._is_sandboxed else "run/work")
        self._files_folder.mkdir(parents=True)
        working_folder, policy = str(self._files_folder), None
        if spec.sandbox:
            from judge.runtime.sandbox.bubblewrap import sandbox_uid

            os.fchmod(self._stdin, 0o644)
            os.fchmod(self._code, 0o644)
            (self._folder / "build").mkdir()
            make_accessible(self._folder / "build")
            if spec.sandbox.may_write:
                make_accessible(Path(spec.sandbox.folder), for_writing=True)
            working_folder = f"/tmp/work-{self._folder.name}"
            policy = sandbox_uid(), spec.sandbox.max_processes
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND
        log = os.open(self._folder / "trace", flags, 0o600) if spec.is_traced else None
        self._trace = None if log is None else TraceLog(log, is_warm=bool(spec.python))
        self._channel, far_end = socket.socketpair()
        with far_end:
            descriptors = far_end.fileno(), *self._files
            self._process = start_worker(spec, self._folder, working_folder, descriptors, log)
        self._files += [] if log is None else [log]
        outputs = limits.output_bytes, limits.stderr_bytes
        self._setup: object = (
            spec.preload if spec.python else None,
            spec.homes,
            tuple(spec.named_files),
            (limits.seconds, limits.wall_seconds, limits.memory_kib, *outputs),
            str(self._folder),
            working_folder,
            spec.role,
            policy,
            spec.is_confined,
        )

    @property
    def is_reusable(self) -> bool:
        """For another program. One that relays or copies outputs has had them in its memory."""
        has_ended = self.needs_restart or self._is_disconnected or self._is_busy
        is_for_one = self.spec.role or (self.spec.sandbox and self.spec.sandbox.may_write)
        return not (
            has_ended or is_for_one or (self._is_sandboxed and self.spec.named_files.output)
        )

    def start(self, call: Call, stdin: Blob) -> None:
        self._write(self._stdin, stdin)
        self.begin(call)

    def start_batch(self, call: Call, inputs: Sequence[bytes]) -> None:
        """The worker runs at least the first, and goes on for as long as all is quick and plain."""
        self._write(self._batch, b"".join(inputs))
        lengths = list(map(len, inputs))
        self.begin(call, spans=list(zip(accumulate(lengths, initial=0), lengths, strict=False)))

    def begin(
        self,
        call: Call,
        parameters: Sequence[float] = (),
        descriptors: Sequence[int] = (),
        spans: Sequence[tuple[int, int] | None] = (None,),
    ) -> None:
        """`parameters` and `descriptors` are for its side of an interactive run."""
        self._is_busy, self._batch_was_run = True, spans[0] is not None
        self._arguments = list(call.arguments)
        program_fields = None if call.program is self._program else self._load(call.program)
        folders = [folder for folder in (call.program.files, call.files) if folder]
        for path in folders:
            if path.is_dir():
                shutil.copytree(path, self._files_folder, dirs_exist_ok=True)
            else:
                shutil.copy(path, self._files_folder)
        self._given = set(os.listdir(self._files_folder)) if folders else set()
        if folders and self._is_sandboxed:
            make_accessible(self._files_folder)
        arguments = list(map(self._as_seen, call.arguments))
        try:
            if self._setup:
                self._send_setup()
            send(
                self._channel.fileno(),
                (program_fields, arguments, bool(folders), spans, *parameters),
            )
            if descriptors:
                socket.send_fds(self._channel, [b"."], descriptors)
        except ConnectionError:
            raise WorkerDied from None

    def has_ended_by(self, deadline: float) -> bool:
        poller = select.poll()
        poller.register(self._channel, select.POLLIN)
        return bool(poller.poll(min(max(0.0, deadline - time.monotonic()), 10**6) * 1000))

    def end(self) -> tuple[list[Run], list[bool]]:
        """The runs and, for the solver's side of an interactive run, that record's flags."""
        try:
            reply = receive(self._channel.fileno())
        except (EOFError, ConnectionError):
            raise WorkerDied from None
        if isinstance(reply, str):
            raise JudgeError(f"cannot run a program in {self._folder.parent}: {reply}")
        self.needs_restart, replies = reply
        if self._trace and self._program and self._program.reads:
            if self._process.poll() is not None:  # without the tracer, no file can be opened
                raise WorkerDied
            seconds = self._trace.collect(self._program.reads, self._arguments)
            self.tracing_seconds = seconds / len(replies)
        runs, offsets = [], [0, 0]
        for leftover, undercount_kib, output, facts in replies:
            runs.append(self._run(leftover, undercount_kib, output, facts, offsets))
        if runs[1:] and isinstance(runs[-1].stdout, Path):  # it would not last until its turn
            runs.pop()
        self._is_busy = False
        return runs, list(replies[-1][-1][9:])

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

    def _load(self, program: Program) -> object:
        """Returns what the worker must be told, if anything."""
        before, self._program = self._program, program
        self._aliases = [(os.fsencode(program.alias[0]), os.fsencode(program.alias[1]))]
        if (policy := program.sandbox) and not policy.may_write:
            self._aliases.insert(0, (SANDBOXED_BUILD.encode(), os.fsencode(policy.folder)))
            if not policy.folder:
                _empty(self._folder / "build")
            elif before is None or before.sandbox != policy:
                mirror(policy.folder, self._folder / "build", without=(DEPFILE, MANIFEST))
        command = tuple(map(self._as_seen, fill(program.command, sizes(self._limits))))
        is_compiled = program.warm and program.compiled[0] == program.command[1]
        program_fields = (
            command,
            program.launcher,
            program.always_shuts_down,
            program.imports,
            is_compiled,
        )
        known, self._loaded = self._loaded, (program_fields, program.fingerprint)
        if known == self._loaded:
            return None
        if is_compiled:
            self._write(self._code, program.compiled[1])
        return program_fields

    def _as_seen(self, word: str) -> str:
        """A sandbox outlasts a program, so it shows a copy of each build in the same place."""
        policy = self._program and self._program.sandbox
        is_copied = policy and policy.folder and not policy.may_write
        return word.replace(policy.folder, SANDBOXED_BUILD) if policy and is_copied else word

    def _run(
        self,
        leftover: str | None,
        undercount_kib: int,
        output: tuple[int, bool],
        facts: tuple[Any, ...],
        offsets: list[int],
    ) -> Run:
        """`offsets` are those of its stdout and stderr in their files, and are moved on."""
        code, cpu, wall, memory_kib, _, stderr_bytes, stopped, was_printing = facts[:8]
        stdout_bytes, printed_instead = output
        if code:
            self._check_disk(code)
        written = "" if leftover is None and not self._given else self._renew_folder(leftover)
        kept_bytes = facts[8] if facts[8:] else min(stdout_bytes, self._limits.output_bytes)
        stdout = self._read_stdout(offsets[0], kept_bytes)
        stderr, stderr_file = b"", None
        if stderr_bytes:
            size = min(stderr_bytes, self._limits.stderr_bytes)
            stderr, stderr_file = self._read_stderr(offsets[1], size)
            for seen, own in self._aliases:
                stderr = stderr.replace(seen, own)
        offsets[:] = offsets[0] + kept_bytes, offsets[1] + stderr_bytes
        usage = code, cpu, wall, memory_kib + undercount_kib
        ending = Stop(stopped) if stopped else None, was_printing, written, printed_instead
        return Run(*usage, stdout, stdout_bytes, stderr, stderr_bytes, *ending, stderr_file)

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

    def _write(self, file: int, content: Blob) -> None:
        """Give the program a copy, so that nothing it does can harm the user's file."""
        try:
            os.lseek(file, 0, os.SEEK_SET)
            for chunk in chunks(content):
                write_all(file, chunk)
            os.ftruncate(file, os.lseek(file, 0, os.SEEK_CUR))
        except OSError as error:
            raise OSError(error.errno, error.strerror, error.filename or self._folder) from None

    def _read_stdout(self, offset: int, size: int) -> Blob:
        if size <= _MAX_OUTPUT_IN_MEMORY:
            return os.pread(self._stdout, size, offset)
        return self._as_file(self._stdout, "stdout", size)

    def _read_stderr(self, offset: int, size: int) -> tuple[bytes, Path | None]:
        """Its start and end and, if that is not all, its file."""
        if size <= 2 * _STDERR_END_BYTES:
            return os.pread(self._stderr, size, offset), None
        starts = offset, offset + size - _STDERR_END_BYTES
        ends = (os.pread(self._stderr, _STDERR_END_BYTES, start) for start in starts)
        text = b"\n...\n".join(map(whole_characters, ends))
        # Only compilers' is read in full, and they do not run in batches.
        return text, None if self._batch_was_run else self._as_file(self._stderr, "stderr", size)

    def _as_file(self, file: int, name: str, size: int) -> Path:
        os.ftruncate(file, size)
        return self._folder / name

    def _renew_folder(self, leftover: str | None) -> str:
        """Returns the name of a file that the run wrote in its working folder, if there is one."""
        folder, names = self._files_folder, []
        if self._is_sandboxed:  # the worker has renewed its own
            _empty(folder)
            return (leftover or "") * (not self._given)
        with suppress(OSError):
            names = os.listdir(folder)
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


def _empty(folder: Path) -> None:
    """The folder itself stays, since a sandbox has it mounted."""
    for path in list(folder.iterdir()):
        remove_tree(path)
