"""Do units of work in parallel, each on a runner of its own."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from pathlib import Path
from typing import Protocol, TypeVar

from judge.model.errors import Interrupted
from judge.runtime.runner import Runner

Unit = TypeVar("Unit")
Outcome = TypeVar("Outcome")

_TICK_SECONDS = 0.1
_MAX_WORKERS_PER_JOB = 64


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Crew(Protocol):
    """Whoever does the bulk of the work: this machine's pool, or a cluster."""

    @property
    def address(self) -> str: ...

    def drive(
        self,
        work: Callable[[Unit, Runner], Outcome],
        units: Iterable[Unit],
        record: Callable[[Unit, Outcome], None],
        is_wanted: Callable[[Unit], bool],
    ) -> Iterator[int]:
        """As the pool's. `work`, the units and the outcomes must be picklable."""
        ...


class Pool:
    """Its threads mostly wait: the work happens in their runners' processes."""

    address = ""

    def __init__(self, jobs: int, scratch: Path) -> None:
        self.jobs = jobs
        self.is_interrupted = False
        self._runners = [Runner(scratch) for _ in range(jobs)]
        self._threads: list[threading.Thread] = []

    def drive(
        self,
        work: Callable[[Unit, Runner], Outcome],
        units: Iterable[Unit],
        record: Callable[[Unit, Outcome], None] = lambda unit, outcome: None,
        is_wanted: Callable[[Unit], bool] = lambda unit: True,
    ) -> Iterator[int]:
        """Do all the units, yielding now and then how many are done.

        `units` is drawn from, and the other two are called, under one lock. So what is done next
        can depend on what was recorded.
        """
        remaining = filter(is_wanted, units)
        if isinstance(units, Sized) and not units:
            return
        lock = threading.Lock()
        errors: list[BaseException] = []
        done = 0

        def serve(runner: Runner) -> None:
            nonlocal done
            try:
                while not errors:
                    with lock:
                        unit = next(remaining)
                    if self.is_interrupted:
                        raise Interrupted
                    outcome = work(unit, runner)
                    with lock:
                        record(unit, outcome)
                        done += 1
            except StopIteration:
                pass
            except BaseException as error:
                errors.append(error)

        self._threads = [threading.Thread(target=serve, args=[runner]) for runner in self._runners]
        for thread in self._threads:
            thread.start()
        for thread in self._threads:
            thread.join(_TICK_SECONDS)
            while thread.is_alive():
                yield done
                thread.join(_TICK_SECONDS)
        if errors:
            raise errors[0]

    def map(self, work: Callable[[Unit, Runner], Outcome], units: Iterable[Unit]) -> list[Outcome]:
        """The outcomes in the order of the units, for work too short to need a progress bar."""
        outcomes: dict[int, Outcome] = {}
        for _ in self.drive(
            lambda numbered, runner: work(numbered[1], runner),
            enumerate(units),
            lambda numbered, outcome: outcomes.update({numbered[0]: outcome}),
        ):
            pass
        return [outcomes[index] for index in sorted(outcomes)]

    def keep_workers_for(self, programs: int) -> None:
        """Say how many programs each runner is about to take turns with."""
        for runner in self._runners:
            runner.max_workers = min(max(programs, 4), _MAX_WORKERS_PER_JOB)

    def interrupt(self) -> None:
        """Kill what is running; `drive` then raises Interrupted. Safe in a signal handler."""
        self.is_interrupted = True
        for runner in self._runners:
            runner.interrupt()

    def close(self) -> None:
        self.interrupt()
        for thread in self._threads:
            thread.join()
        for runner in self._runners:
            runner.close()
