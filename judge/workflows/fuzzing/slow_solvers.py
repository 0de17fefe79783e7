"""Set slow solvers aside, so that the others get their share of a search.

Among many solvers, a run first gets a short time limit. A solver that passes it, or is much slower
than the rest, leaves the batches. The inputs then wait for it in a backlog, which gets a share of
the time, and the real limits.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from judge.grading.oracle import BuiltSolver
from judge.workflows.fuzzing.records import FuzzBatch, Postponed
from judge.workflows.fuzzing.target import FuzzTarget

_LEAST_SHORT_LIMIT = 0.1
_FIRST_ROUND_SHARE = 1 / 8  # of the time, if every solver uses up its short limit
_SLOWER_BY, _SECONDS_TO_TELL = 10, 0.3
_PROCESS_SECONDS = 0.002  # a solver is not slow just because it needs a process for each input
_MAX_BACKLOG_FILES, _MAX_BACKLOG_BYTES = 256, 8 * 2**20
_STEP_SECONDS = 0.1


class Waiting(NamedTuple):
    batch: FuzzBatch
    file: Postponed
    new_tests: int
    was_cut_short: bool  # the solver has passed its short limit on it


class SlowSolvers:
    """Safe to share between threads."""

    def __init__(self, targets: Sequence[FuzzTarget], seconds: float, jobs: int) -> None:
        self.under_way = Counter[FuzzTarget]()
        self.cut_short = Counter[FuzzTarget]()  # runs that have yet to be repeated in full
        self._targets, self._jobs = targets, jobs
        self._backlogs: dict[FuzzTarget, deque[Waiting]] = {}
        share = _FIRST_ROUND_SHARE * seconds * jobs / max(1, len(targets))
        self.short_limit = max(_LEAST_SHORT_LIMIT, share)
        self._started, self._spent = time.monotonic(), 0.0
        self._lock = threading.Lock()

    def with_short_limit(self, solver: BuiltSolver) -> BuiltSolver:
        limits = solver.setup.limits
        if not self._targets[1:] or 2 * self.short_limit > limits.seconds:
            return solver
        setup = solver.setup._replace(limits=limits._replace(seconds=self.short_limit))
        return solver._replace(setup=setup)

    def review(self, target: FuzzTarget, reference_seconds: float) -> None:
        """Set it aside if the others would gain much by that."""
        if target.seconds < _SECONDS_TO_TELL or target.is_set_aside:
            return
        quickest = min(
            (other.seconds_per_run for other in self._targets if other.runs and other.is_searching),
            default=target.seconds_per_run,
        )
        usual = max(quickest + reference_seconds, _PROCESS_SECONDS)
        target.is_set_aside = target.seconds_per_run > _SLOWER_BY * usual

    def postpone(self, target: FuzzTarget, waiting: Waiting) -> None:
        with self._lock:
            backlog, target.is_set_aside = self._backlogs.setdefault(target, deque()), True
            if waiting.was_cut_short:
                self.cut_short[target] += 1
                backlog.appendleft(waiting)
            elif len(backlog) < _MAX_BACKLOG_FILES:
                size = sum(len(own.file.text) for own in backlog)
                backlog.extend([waiting] if size < _MAX_BACKLOG_BYTES else [])

    @property
    def has_undecided(self) -> bool:
        """Whether a solver was cut short, and has no failure yet."""
        return any(count and not own.reducer for own, count in self.cut_short.copy().items())

    @property
    def is_within_share(self) -> bool:
        searching = [target for target in self._targets if target.is_searching]
        share = max(0.5, sum(target.is_set_aside for target in searching) / max(1, len(searching)))
        has_job = self.under_way.total() < max(1, int(share * self._jobs))
        due = share * self._jobs * (time.monotonic() - self._started)
        return share == 1 or (has_job and self._spent <= due)

    def take(self, *, only_undecided: bool) -> tuple[FuzzTarget, list[Waiting]] | None:
        """The solver that has had least time, with the inputs for one step. Call `end` after it."""

        def is_undecided(target: FuzzTarget) -> bool:
            return bool(self.cut_short[target]) and not (target.reducer or self.under_way[target])

        with self._lock:
            ready = [own for own, backlog in self._backlogs.items() if backlog]
            ready = list(filter(is_undecided, ready)) or ([] if only_undecided else ready)
            if not ready:
                return None
            target = min(ready, key=lambda own: (self.under_way[own], own.seconds))
            backlog = self._backlogs[target]
            fitting = (
                0 if backlog[0].was_cut_short else _STEP_SECONDS / (target.seconds_per_run or 1)
            )
            self.under_way[target] += 1
            return target, [backlog.popleft() for _ in range(min(len(backlog), 1 + int(fitting)))]

    def end(self, target: FuzzTarget, seconds: float) -> None:
        with self._lock:
            self.under_way[target] -= 1
            self._spent += seconds
