"""Run programs one at a time, keeping a worker ready for each of the last few."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from judge.execution.program import Program, Run
from judge.execution.worker.system import this_system
from judge.execution.worker_handle import WorkerDied, WorkerHandle
from judge.model.errors import Interrupted, JudgeError
from judge.model.limits import Limits
from judge.model.problem import Blob
from judge.storage.files import new_folder

# A fork's memory is an estimate of a fresh interpreter's, good to well within this.
_WARM_MEMORY_DOUBT_KIB = 4096


class WorkerLost(JudgeError):
    """A run killed its worker, and did so again when it was repeated."""


class Runner:
    def __init__(self, scratch: Path) -> None:
        self.folder = new_folder(scratch)
        self._workers: dict[tuple[Program, Limits], WorkerHandle] = {}  # the latest used is last
        self.is_interrupted = False
        self.most_workers = 3  # a solver, its cold twin and a checker

    def run(
        self, program: Program, limits: Limits, stdin: Blob = b"", arguments: Sequence[str] = ()
    ) -> Run:
        run = self._run_on_worker(program, limits, stdin, arguments)
        if program.warm and abs(run.memory_kib - limits.memory_kib) < _WARM_MEMORY_DOUBT_KIB:
            return self._run_on_worker(program._replace(warm=False), limits, stdin, arguments)
        return run

    @contextmanager
    def on_one_core(self) -> Iterator[None]:
        """Keep this thread's runs to one core, where the system can."""
        system = this_system()
        self.dismiss_workers()  # only new ones take the thread's cores
        cores = system.keep_to_one_core()
        try:
            yield
        finally:
            system.allow_cores(cores)
            self.dismiss_workers()

    def interrupt(self) -> None:
        """Kill the current run and refuse further ones. Safe from any thread."""
        self.is_interrupted = True
        for worker in list(self._workers.values()):
            worker.hang_up()

    def close(self) -> None:
        self.interrupt()
        self.dismiss_workers()

    def dismiss_workers(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def _run_on_worker(
        self, program: Program, limits: Limits, stdin: Blob, arguments: Sequence[str]
    ) -> Run:
        key = program, limits
        last_words = ""
        for _ in range(2):
            worker = self._workers.pop(key, None) or WorkerHandle(program, limits, self.folder)
            self._workers[key] = worker
            if len(self._workers) > self.most_workers:
                self._workers.pop(next(iter(self._workers))).close()
            if self.is_interrupted:
                raise Interrupted
            try:
                return worker.run(stdin, arguments)
            except WorkerDied:
                if self.is_interrupted:
                    raise Interrupted from None
                last_words = self._workers.pop(key).close()
        cause = last_words or "does the program kill its parent?"
        raise WorkerLost(f"the judge's worker died twice on this run: {cause}")
