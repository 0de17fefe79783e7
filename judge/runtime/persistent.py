"""Run a program on many inputs for the price of one start. Such runs decide no verdict.

To a worker, this is one ordinary run: of persistent_host.py or .java in build/support, or of a
binary with fork_server.c loaded into it. All read a request and print a reply:

    request = header, code, then for each input: two sizes, its arguments, its bytes
    reply   = MAGIC, the size of the code, code, then for each run: a record, its three contents

`code` is the compiled Python script. The first reply has it, and later requests bring it back.
"""

import logging
import struct
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.model.limits import Limits
from judge.model.results import NEAR_LIMIT
from judge.runtime.program import PersistentMode, Program, Run
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import read_all

_log = logging.getLogger(__name__)

_MAGIC = b"\0judge\0\1"
# Microseconds for the batch and for one run, bytes of one run's output, coverage, bytes of code.
_HEADER = struct.Struct("=5I")
_SIZES = struct.Struct("=2I")
# Exit code, microseconds, steps, and the bytes of stdout, of stderr and of the features.
_RECORD = struct.Struct("=i5I")
_FEATURE = struct.Struct("=Iq")  # see build/support/_judge_coverage.py
# In place of an exit code. For the first, stderr says what the state was.
_STATE_SURVIVED, _TOO_MUCH_OUTPUT = -1000, -1001

MAX_INPUT_BYTES = 128 * 1024
_MAX_OUTPUT_BYTES, _MAX_REQUEST_BYTES = 256 * 1024, 512 * 1024
_RUN_SECONDS = 0.2  # a longer run gains nothing here, and is left to a fresh process
_WARM_BATCH_SECONDS, _COLD_BATCH_SECONDS, _MUTANTS_BATCH_SECONDS = 0.2, 0.4, 0.7
_HOST_SECONDS = 2
_MAX_TIMEOUTS = 2  # among one list of inputs
_FIRST_CHECKS, _CHECKING_SHARE = 4, 0.03  # in fresh processes: at once, and then of the time


class PersistentRun(NamedTuple):
    exit_code: int  # negative for a signal
    seconds: float
    stdout: bytes
    stderr: bytes
    steps: int = 0  # with coverage: how many blocks it ran
    packed_features: bytes = b""

    @property
    def features(self) -> Iterator[tuple[int, int]]:
        """With coverage: those that no earlier run of the request had, each with a gap."""
        whole = len(self.packed_features) // _FEATURE.size * _FEATURE.size
        return _FEATURE.iter_unpack(self.packed_features[:whole])


class PersistentRuns:
    """A program's runs on some inputs, made as they are asked for, from the first to the last.

    An input has no run if it needs a fresh process: it is large or slow, it has ended the
    process, or the program has left persistent mode.
    """

    def __init__(
        self,
        program: Program,
        limits: Limits,
        inputs: Sequence[bytes],
        runner: Runner,
        arguments: Sequence[Sequence[str]] = (),
        run_seconds: float = _RUN_SECONDS,
        *,
        are_mutants: bool = False,
    ) -> None:
        """What one of many mutants does is not held against the others."""
        self._are_mutants = are_mutants
        self._run_seconds = min(run_seconds, limits.seconds / 2)
        self._program, self._limits, self._runner = program, limits, runner
        self._inputs, self._arguments = inputs, arguments or [()] * len(inputs)
        self._runs: list[PersistentRun | None] = []
        self.timeouts = 0

    def __getitem__(self, at: int) -> PersistentRun | None:
        while at >= len(self._runs):
            if not (mode := self._usable_mode()):
                return None
            self._runs += self._run_next(mode)
        return self._runs[at]

    def __iter__(self) -> Iterator[PersistentRun | None]:
        return map(self.__getitem__, range(len(self._inputs)))

    def has_made(self, at: int) -> bool:
        """Whether it has got as far as that input."""
        return at < len(self._runs)

    def _usable_mode(self) -> PersistentMode | None:
        is_worthwhile = self._are_mutants or self.timeouts < _MAX_TIMEOUTS
        return self._program.persistent if self._program.is_persistent and is_worthwhile else None

    def _run_next(self, mode: PersistentMode) -> Sequence[PersistentRun | None]:
        """At least one more."""
        first, started = len(self._runs), time.monotonic()
        if not (frames := list(self._frames(first))):
            return [None]
        try:
            batch = self._run_host(mode, frames)
        except WorkerLost as error:
            leave_persistent_mode(self._program, str(error))
            return [None]
        reply = read_all(batch.stdout)
        runs = _parse(reply, mode)[: len(frames)]
        if self._are_mutants:
            has_died = not runs or (batch.exit_code != 0 and len(runs) < len(frames))
            return [
                *(run if run.exit_code > _STATE_SURVIVED else None for run in runs),
                *[None] * has_died,
            ]
        if batch.stopped or batch.memory_kib > NEAR_LIMIT * self._limits.memory_kib:
            self.timeouts = _MAX_TIMEOUTS  # nothing says which of them broke a limit
            return [None]
        if cause := _why_unusable(batch, reply, runs):
            leave_persistent_mode(self._program, cause)
            return [None]
        mode.seconds += time.monotonic() - started
        if runs and not self._agrees_with_a_fresh_process(mode, first + len(runs) - 1, runs[-1]):
            leave_persistent_mode(self._program, "a fresh process did something else")
            return [None]
        kept = [
            run if run.seconds < self._run_seconds and run.exit_code != _TOO_MUCH_OUTPUT else None
            for run in runs
        ]
        kept += [None] * (not runs or (batch.exit_code != 0 and len(runs) < len(frames)))
        self.timeouts += kept.count(None)
        return kept

    def _frames(self, first: int) -> Iterator[bytes]:
        size = 0
        for at in range(first, len(self._inputs)):
            text, words = self._inputs[at], self._arguments[at]
            size += len(text)
            if len(text) > MAX_INPUT_BYTES or size > _MAX_REQUEST_BYTES:
                return
            arguments = "".join(f"{word}\0" for word in words).encode() if words else b""
            yield _SIZES.pack(len(arguments), len(text)) + arguments + text

    def _run_host(self, mode: PersistentMode, frames: list[bytes]) -> Run:
        program, limits, code = self._program, self._limits, mode.code
        is_cold = not (program.warm or program.binary)
        seconds = _COLD_BATCH_SECONDS if is_cold else _WARM_BATCH_SECONDS
        header = _HEADER.pack(
            int(10**6 * (_MUTANTS_BATCH_SECONDS if self._are_mutants else seconds)),
            int(10**6 * self._run_seconds) + 1,
            min(_MAX_OUTPUT_BYTES, limits.output_bytes // 2, limits.stderr_bytes),
            mode.has_coverage,
            len(code),
        )
        request = b"".join([header, code, *frames])
        return self._runner.run(
            mode.host_of(program), Limits(_HOST_SECONDS, limits.memory_mb), request
        )

    def _agrees_with_a_fresh_process(
        self, mode: PersistentMode, at: int, run: PersistentRun
    ) -> bool:
        """Asked of a batch's last run, on which the most state can have been left."""
        is_due = mode.checks < _FIRST_CHECKS or mode.check_seconds < _CHECKING_SHARE * mode.seconds
        was_stopped = run.exit_code < 0 or run.seconds >= self._run_seconds
        if was_stopped or not (is_due and mode.is_checked):
            return True
        started = time.monotonic()
        with self._runner.expecting(()):
            fresh = self._runner.run(
                self._program, self._limits, self._inputs[at], self._arguments[at]
            )
        mode.checks += 1
        mode.check_seconds += time.monotonic() - started
        is_alike = fresh.exit_code == run.exit_code and read_all(fresh.stdout) == run.stdout
        return is_alike and not fresh.stopped and fresh.memory_kib <= self._limits.memory_kib


def leave_persistent_mode(program: Program, cause: str) -> None:
    if program.persistent and program.is_persistent:
        program.persistent.is_left = True
        _log.debug("%s gets a process for each input: %s", program.submitted, cause)


def _why_unusable(batch: Run, reply: bytes, runs: list[PersistentRun]) -> str:
    if batch.written_file:
        return f"it writes {batch.written_file}"
    if runs and runs[-1].exit_code == _STATE_SURVIVED:
        return runs[-1].stderr.decode(errors="replace")
    if not reply.startswith(_MAGIC):
        return f"persistent mode did not start: {batch.stderr[-300:]!r}"
    return ""


def _parse(reply: bytes, mode: PersistentMode) -> list[PersistentRun]:
    """As far as it is whole. The program may have been killed, or have written into it."""
    runs: list[PersistentRun] = []
    with suppress(struct.error):
        (size,) = struct.unpack_from("=I", reply, len(_MAGIC))
        at = len(_MAGIC) + 4 + size
        if size and at <= len(reply) and reply.startswith(_MAGIC):
            mode.code = reply[at - size : at]
        while at < len(reply):
            code, micros, steps, *sizes = _RECORD.unpack_from(reply, at)
            start = at + _RECORD.size
            middle = start + sizes[0]
            end = middle + sizes[1]
            if (at := end + sizes[2]) <= len(reply):
                outputs = reply[start:middle], reply[middle:end]
                runs.append(PersistentRun(code, micros / 10**6, *outputs, steps, reply[end:at]))
    return runs
