"""Run programs one at a time, keeping a worker ready for each of the last few."""

import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from judge.model.errors import Interrupted, JudgeError
from judge.model.limits import Limits
from judge.model.problem import Blob
from judge.runtime.program import Call, InteractiveRun, Program, Run
from judge.runtime.worker.system import this_system
from judge.runtime.worker_handle import WorkerDied, WorkerHandle
from judge.storage.files import new_folder

# A fork's memory is an estimate of a fresh interpreter's, good to well within this.
_WARM_MEMORY_DOUBT_KIB = 4096

Outcome = TypeVar("Outcome")
_Key = tuple[Program, Limits, str]  # the last is its role in a dialogue


class WorkerLost(JudgeError):
    """A run killed its worker twice over, or could not be started on this machine."""


class Runner:
    def __init__(self, scratch: Path, host: str = "") -> None:
        self.host = host  # this machine's name, where there are several
        self.folder = new_folder(scratch)
        self._workers: dict[_Key, WorkerHandle] = {}  # the latest used is last
        self.is_interrupted = False
        self.max_workers = 4  # a solver, its cold twin, an interactor and a checker

    def run(
        self,
        program: Program,
        limits: Limits,
        stdin: Blob = b"",
        arguments: Sequence[str] = (),
        files: Path | None = None,
    ) -> Run:
        call = Call(program, limits, arguments, files)
        run: Run = self._on_workers(lambda worker: worker.run(call, stdin), (program, limits, ""))
        if _is_in_doubt(call, run):
            return self.run(program._replace(warm=False), limits, stdin, arguments, files)
        return run

    def converse(
        self, solver: Call, interactor: Call, accepts: int, pipe_bytes: int
    ) -> InteractiveRun:
        """Join two programs' streams. Any exit of the interactor but `accepts` ends the solver."""

        def work(first: WorkerHandle, second: WorkerHandle) -> InteractiveRun:
            ends = [end.detach() for end in socket.socketpair()] + [*os.pipe(), *os.pipe()]
            one, other, hears, asks, listens, replies = ends
            try:
                second.begin(interactor, [accepts], [other, hears, replies])
                first.begin(
                    solver, [pipe_bytes, interactor.limits.wall_seconds], [one, asks, listens]
                )
            finally:
                for end in ends:
                    os.close(end)
            run, more = first.end()
            return InteractiveRun(run, second.end()[0], *more)

        dialogue = self._on_workers(
            work,
            (solver.program, solver.limits, "solver"),
            (interactor.program, interactor.limits, "interactor"),
        )
        if _is_in_doubt(solver, dialogue.solver):
            cold = solver._replace(program=solver.program._replace(warm=False))
            return self.converse(cold, interactor, accepts, pipe_bytes)
        return dialogue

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

    def interrupt(self) -> None:
        """Kill the current run and refuse further ones. Safe from any thread."""
        self.is_interrupted = True
        for worker in list(self._workers.values()):
            worker.disconnect()

    def close(self) -> None:
        self.interrupt()
        self.close_workers()

    def close_workers(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def _on_workers(self, work: Callable[..., Outcome], *keys: _Key) -> Outcome:
        last_words = ""
        for _ in range(2):
            for key in keys:
                if key[0].defect:
                    raise WorkerLost(key[0].defect)
                if key in self._workers and self._workers[key].needs_restart:
                    self._workers.pop(key).close()
                worker = self._workers.pop(key, None) or WorkerHandle(*key, self.folder)
                self._workers[key] = worker
            while len(self._workers) > self.max_workers:
                self._workers.pop(next(iter(self._workers))).close()
            if self.is_interrupted:
                raise Interrupted
            try:
                return work(*(self._workers[key] for key in keys))
            except WorkerDied:
                if self.is_interrupted:
                    raise Interrupted from None
                last_words = "".join([self._workers.pop(key).close() for key in keys])
        cause = last_words or "does the program kill its parent?"
        raise WorkerLost(f"the judge's worker died twice on this run: {cause}")


def _is_in_doubt(call: Call, run: Run) -> bool:
    distance_kib = abs(run.memory_kib - call.limits.memory_kib)
    return call.program.warm and distance_kib < _WARM_MEMORY_DOUBT_KIB
