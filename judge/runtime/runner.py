"""Run programs one at a time or in batches, keeping a worker ready for each of the last few."""

import logging
import os
import shlex
import socket
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from judge.model.errors import Interrupted, JudgeError, OutOfTime
from judge.model.limits import Limits
from judge.model.problem import Blob
from judge.runtime.program import Call, InteractiveRun, Program, Run, fill
from judge.runtime.worker.linux import this_system
from judge.runtime.worker_handle import WorkerDied, WorkerHandle
from judge.runtime.worker_pool import WorkerPool
from judge.runtime.worker_process import WorkerSpec, sizes
from judge.storage.files import new_folder

_log = logging.getLogger(__name__)

# A warm run's memory is an estimate. Within this distance of the limit, a cold run decides.
_WARM_MEMORY_ERROR_KIB = 4096
# Of the time limit. A run that tracing has cost more is repeated without it.
_MAX_TRACING_SHARE = 0.05
_MAX_BATCH, _MAX_BATCHED_BYTES = 64, 4096  # inputs, and the size of each

Outcome = TypeVar("Outcome")
_Key = tuple[Program, Limits, str]  # the last is its role in an interactive run


class WorkerLost(JudgeError):
    """A run killed its worker twice, or could not be started on this machine."""


class _Batch:
    """Inputs that are about to be run, and the runs that were made ahead of their turn."""

    def __init__(self, inputs: Iterable[Blob], without: Container[Program] = ()) -> None:
        self.without = without
        small = (own for own in inputs if isinstance(own, bytes) and len(own) <= _MAX_BATCHED_BYTES)
        self.inputs = list(dict.fromkeys(small))
        self.places: dict[Blob, int] = {own: at for at, own in enumerate(self.inputs)}
        self.ahead: dict[_Key, dict[int, Run]] = {}
        self.reached: dict[_Key, int] = {}


class Runner:
    def __init__(self, scratch: Path, host: str = "", pool: WorkerPool | None = None) -> None:
        self.host = host  # this machine's name, where there are several
        self._scratch = scratch
        self._workers: dict[_Key, WorkerHandle] = {}  # the latest used is last
        self._pool, self._owns_pool = pool or WorkerPool(4, self.folder), pool is None
        self._batch = _Batch(())
        self.is_interrupted = False
        self._deadline: float | None = None
        self.max_workers = 4  # a solver warm and cold, an interactor and a checker

    @cached_property
    def folder(self) -> Path:
        return new_folder(self._scratch)

    def run(
        self,
        program: Program,
        limits: Limits,
        stdin: Blob = b"",
        arguments: Sequence[str] = (),
        files: Path | None = None,
    ) -> Run:
        call = Call(program, limits, arguments, files)

        def work(worker: WorkerHandle) -> Run:
            worker.start(call, stdin)
            self._wait(worker)
            return worker.end()[0][0]

        key, place = (program, limits, ""), self._batch.places.get(stdin)
        is_plain = not (arguments or files or program.files or any(program.named_files[:2]))
        run = self._from_batch(call, key, place) if is_plain and place is not None else None
        run = run or self._on_workers(work, key)
        _log_run(call, run)
        if _is_near_memory_limit(call, run):
            return self.run(program._replace(warm=False), limits, stdin, arguments, files)
        return run

    @contextmanager
    def expecting(self, inputs: Iterable[Blob], without: Container[Program] = ()) -> Iterator[None]:
        """Within this, a program that is run on one of the inputs goes on to the next ones, in
        one request to its worker. Each is still a process of its own, and answers one call.

        The programs in `without` will be run on few of the inputs.
        """
        outer, self._batch = self._batch, _Batch(inputs, without)
        try:
            yield
        finally:
            self._batch = outer

    def _from_batch(self, call: Call, key: _Key, place: int) -> Run | None:
        batch = self._batch
        is_next = batch.reached.get(key, 0) <= place < len(batch.inputs) - 1
        if is_next and call.program not in batch.without:

            def work(worker: WorkerHandle) -> list[Run]:
                worker.start_batch(call, batch.inputs[place : place + _MAX_BATCH])
                self._wait(worker)
                return worker.end()[0]

            try:
                runs = self._on_workers(work, key)
            except WorkerLost:  # single runs will show which input is to blame
                runs = []
            batch.ahead[key] = dict(enumerate(runs, place))
            batch.reached[key] = place + len(runs) if runs else len(batch.inputs)
        return batch.ahead.get(key, {}).pop(place, None)

    def run_interactive(
        self, solver: Call, interactor: Call, accepts: int, pipe_bytes: int
    ) -> InteractiveRun:
        """Join two programs' streams. Any exit of the interactor but `accepts` ends the solver."""

        def work(first: WorkerHandle, second: WorkerHandle) -> InteractiveRun:
            peers = [end.detach() for end in socket.socketpair()]
            queries, replies = os.pipe(), os.pipe()
            try:
                second.begin(interactor, [accepts], [peers[1], queries[0], replies[1]])
                parameters = [pipe_bytes, interactor.limits.wall_seconds]
                first.begin(solver, parameters, [peers[0], queries[1], replies[0]])
            finally:
                for end in (*peers, *queries, *replies):
                    os.close(end)
            self._wait(first)
            (run,), more = first.end()
            return InteractiveRun(run, second.end()[0][0], *more)

        solver_key = solver.program, solver.limits, "solver"
        interactor_key = interactor.program, interactor.limits, "interactor"
        interaction = self._on_workers(work, solver_key, interactor_key)
        _log_run(solver, interaction.solver)
        _log_run(interactor, interaction.interactor)
        if _is_near_memory_limit(solver, interaction.solver):
            cold = solver._replace(program=solver.program._replace(warm=False))
            return self.run_interactive(cold, interactor, accepts, pipe_bytes)
        return interaction

    @contextmanager
    def on_one_core(self) -> Iterator[None]:
        """Keep this thread's runs to one core, where the system can."""
        system = this_system()
        self.close_workers()  # only new ones take the thread's cores
        cores = system.keep_to_one_core()
        try:
            yield
        finally:
            system.allow_cores(cores)
            self.close_workers()

    @contextmanager
    def until(self, deadline: float | None) -> Iterator[None]:
        """Within this, a run that is under way at the deadline is killed, and raises OutOfTime."""
        outer, self._deadline = self._deadline, deadline
        try:
            yield
        finally:
            self._deadline = outer

    @property
    def deadline(self) -> float:
        return float("inf") if self._deadline is None else self._deadline

    def check_time(self) -> None:
        """Raise as a run would, for long work that starts none."""
        if self.is_interrupted:
            raise Interrupted
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def interrupt(self) -> None:
        """Kill the current run and refuse further ones. Safe from any thread."""
        self.is_interrupted = True
        for worker in list(self._workers.values()):
            worker.disconnect()

    def close(self) -> None:
        self.is_interrupted = True
        self.close_workers()
        if self._owns_pool:
            self._pool.close()

    def close_workers(self) -> None:
        """One that is still at work is ended, and the others go back to the pool."""
        while self._workers:
            self._pool.give_back(self._workers.popitem()[1])

    def _wait(self, worker: WorkerHandle) -> None:
        if self._deadline is not None and not worker.has_ended_by(self._deadline):
            self.close_workers()
            raise OutOfTime

    def _on_workers(self, work: Callable[..., Outcome], *keys: _Key) -> Outcome:
        last_stderr_line = ""
        keys = tuple(map(_without_build, keys))
        for attempt in range(2):
            for key in keys:
                if key[0].unavailable_reason:
                    raise WorkerLost(key[0].unavailable_reason)
                if (old := self._workers.get(key)) and (
                    old.needs_restart or old.spec.is_traced != key[0].is_traced
                ):
                    self._workers.pop(key).close()
                while key not in self._workers and len(self._workers) >= self.max_workers:
                    self._pool.give_back(self._workers.pop(next(iter(self._workers))))
                worker = self._workers.pop(key, None)
                self._workers[key] = worker or self._pool.take(WorkerSpec.of(*key), attempt > 0)
            if self.is_interrupted:
                raise Interrupted
            try:
                outcome = work(*(self._workers[key] for key in keys))
            except WorkerDied:
                if self.is_interrupted:
                    raise Interrupted from None
                last_stderr_line = "".join([self._workers.pop(key).close() for key in keys])
                for program, *_ in keys:
                    program.stop_tracing()
                continue
            slowed = [key[0] for key in keys if _is_slowed_by_tracing(self._workers[key])]
            for program in slowed:
                program.stop_tracing()
            return self._on_workers(work, *keys) if slowed else outcome
        cause = last_stderr_line or "does the program kill its parent?"
        raise WorkerLost(f"the judge's worker died twice on this run: {cause}")


def _without_build(key: _Key) -> _Key:
    """One worker serves a tool that is run on many builds, such as the scan of Python sources."""
    program, policy = key[0], key[0].sandbox
    if policy is None or policy.may_write or program.fingerprint:
        return key
    return program._replace(sandbox=policy._replace(folder="")), *key[1:]


def _log_run(call: Call, run: Run) -> None:
    if _log.isEnabledFor(logging.DEBUG):
        command = shlex.join([*fill(call.program.command, sizes(call.limits)), *call.arguments])
        how = " (warm)" * call.program.warm + " (sandboxed)" * bool(call.program.sandbox)
        ending, cpu_ms = run.ending(call.limits), run.cpu_seconds * 1000
        _log.debug("ran %s%s: %s, %.1f ms", command, how, ending, cpu_ms)


def _is_slowed_by_tracing(worker: WorkerHandle) -> bool:
    return worker.tracing_seconds > _MAX_TRACING_SHARE * worker.spec.limits.seconds


def _is_near_memory_limit(call: Call, run: Run) -> bool:
    distance_kib = abs(run.memory_kib - call.limits.memory_kib)
    return call.program.warm and distance_kib < _WARM_MEMORY_ERROR_KIB
