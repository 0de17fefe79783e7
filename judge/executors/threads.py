"""Do units of work on this machine: a thread for each job, each with a runner of its own."""

import os
import resource
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager
from pathlib import Path

from judge.executors.base import TICK_SECONDS, Executor, Outcome, Unit
from judge.model.errors import Interrupted
from judge.runtime.runner import Runner
from judge.runtime.worker_handle import FILES_PER_WORKER
from judge.runtime.worker_pool import WorkerPool

_MAX_WORKERS_PER_JOB = 64
# Descriptors: a job needs two workers for an interactive run, and more for a moment.
_SPARE_FILES_PER_JOB, _SPARE_FILES = 20, 16


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _available_files() -> int:
    """How many more files this process may open. Raising its limit would change its host."""
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    in_use = len(os.listdir("/dev/fd")) if os.path.isdir("/dev/fd") else 0
    return limit % 2**31 - in_use - _SPARE_FILES


class ThreadExecutor(Executor):
    """Its threads mostly wait: the work happens in their runners' processes."""

    def __init__(
        self,
        jobs: int,
        scratch: Path,
        slots: AbstractContextManager[None],
        pool: WorkerPool | None = None,
    ) -> None:
        """Each unit holds one of the `slots`, which several executors may share."""
        files = _available_files() - FILES_PER_WORKER * (pool.capacity if pool else 0)
        self.jobs = max(1, min(jobs, files // (2 * FILES_PER_WORKER + _SPARE_FILES_PER_JOB)))
        fitting = (files // self.jobs - _SPARE_FILES_PER_JOB) // FILES_PER_WORKER
        self._max_workers = max(2, min(fitting, _MAX_WORKERS_PER_JOB))
        self.is_interrupted = False
        self._slots = slots
        self._runners = [Runner(scratch, pool=pool) for _ in range(self.jobs)]
        self._threads: list[threading.Thread] = []
        self.keep_workers_for(1)

    def map_unordered(
        self,
        work: Callable[[Unit, Runner], Outcome],
        units: Iterable[Unit],
        record: Callable[[Unit, Outcome], None] = lambda unit, outcome: None,
        is_wanted: Callable[[Unit], bool] = lambda unit: True,
    ) -> Iterator[int]:
        remaining = iter(units)
        lock = threading.Lock()
        errors: list[BaseException] = []
        done = 0

        def draw() -> list[Unit]:
            """A list, so that no exception has to mean that the units have ended."""
            with lock:
                return next(([unit] for unit in remaining if is_wanted(unit)), [])

        def serve(runner: Runner) -> None:
            nonlocal done
            try:
                while not errors and (drawn := draw()):
                    with self._slots:
                        if self.is_interrupted:
                            raise Interrupted
                        outcome = work(drawn[0], runner)
                    with lock:
                        record(drawn[0], outcome)
                        done += 1
            except BaseException as error:
                errors.append(error)

        runners = self._runners[: len(units) if isinstance(units, Sized) else None]
        self._threads = [threading.Thread(target=serve, args=[runner]) for runner in runners]
        for thread in self._threads:
            thread.start()
        for thread in self._threads:
            thread.join(TICK_SECONDS)
            while thread.is_alive():
                yield done
                thread.join(TICK_SECONDS)
        if errors:
            raise errors[0]

    def map(self, work: Callable[[Unit, Runner], Outcome], units: Iterable[Unit]) -> list[Outcome]:
        """The outcomes in the order of the units, for work too short to need a progress bar."""
        listed, outcomes = list(units), dict[int, Outcome]()
        indexes, record = range(len(listed)), outcomes.__setitem__
        list(self.map_unordered(lambda at, runner: work(listed[at], runner), indexes, record))
        return [outcomes[index] for index in indexes]

    def call(self, work: Callable[[Runner], Outcome]) -> Outcome:
        return self.map(lambda _, runner: work(runner), [None])[0]

    def keep_workers_for(self, programs: int) -> None:
        """Say how many programs each runner is about to take turns with."""
        for runner in self._runners:
            runner.max_workers = min(max(programs, 4), self._max_workers)

    def interrupt(self) -> None:
        """Kill what is running, which then raises Interrupted. Safe in a signal handler."""
        self.is_interrupted = True
        for runner in self._runners:
            runner.interrupt()

    def close(self) -> None:
        if any(thread.is_alive() for thread in self._threads):
            self.interrupt()
        for thread in self._threads:
            if thread.ident:  # Ctrl-C may come before all have started
                thread.join()
        for runner in self._runners:
            runner.close()
