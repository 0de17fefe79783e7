"""The queue of failures to reduce. A solver's result is then tried on the others."""

import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from judge.grading.oracle import Oracle, Trial
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.events import FailureFound
from judge.model.verdict import Verdict
from judge.reduce.passes import remove_tests
from judge.reduce.reducer import Pass, Reducer
from judge.runtime.runner import Runner
from judge.workflows.fuzzing.target import FuzzTarget
from judge.workflows.searching.cluster import Step

OVERRUN_SECONDS = 1  # for the runs that are under way when the time ends
_GRACE_SECONDS = 3  # for cutting down and confirming a failure that comes just then


class Reductions:
    """Safe to share between threads."""

    def __init__(
        self,
        targets: Sequence[FuzzTarget],
        oracle: Oracle,
        input_format: InputFormat,
        deadline: float,
        jobs: int,
        shrinking_seconds: float = math.inf,
    ) -> None:
        self._shrinking_seconds = shrinking_seconds  # for each failure
        self.oracle = oracle
        self.input_format = input_format
        self.deadline = deadline
        self.under_way = 0
        self.unreported_failures: deque[FailureFound] = deque()
        self._targets = targets
        self.jobs = jobs
        self._queue: deque[Step] = deque()
        self._limit_queue: deque[Step] = deque()  # each of their runs takes a whole limit
        self._last_found = 0.0
        self._shared: set[tuple[FuzzTarget, int]] = set()
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        with self._lock:
            return bool(self.under_way or self._queue or self._limit_queue)

    def add(
        self,
        target: FuzzTarget,
        trial: Trial,
        shrink: Pass,
        *,
        is_steered: bool,
        self_check: Oracle | None = None,
    ) -> bool:
        """Record a failure. Returns whether it is the solver's most conclusive, and is queued.

        `self_check` is the oracle that judged it, if that was not the search's.
        """
        is_trusted = not is_steered or self.input_format.validator is not None
        with self._lock:
            if not target.record_failure(trial, is_trusted):
                return False
            # A solver that crashes, hangs or contradicts itself is no longer asked.
            if not trial.result.disputed and trial.result.verdict is not Verdict.DIFF:
                voters = tuple(voter for voter in self.oracle.voters if voter is not target.solver)
                self.oracle = self.oracle._replace(voters=voters or self.oracle.voters)
            if target.reducer:
                target.reducer.cancel()
            oracle = self_check or self.oracle
            reducer = Reducer(target.solver, trial, oracle, self.input_format, is_steered)
            target.reducer, target.is_reducing = reducer, True
            queue = self._limit_queue if trial.result.verdict.is_limit else self._queue
            queue.append(partial(self._reduce, target, reducer, shrink))
            self._last_found, result = time.monotonic(), trial.result
            if self.input_format.may_be_illegal and not reducer.is_on_a_sample:
                result = result.as_diff("this input is legal")
            self.unreported_failures.append(
                FailureFound(target.solver.solver, result, len(trial.input))
            )
        return True

    def take(self, *, is_searching: bool, with_limits: bool = True) -> Step | None:
        """Half of the jobs go on searching, so that one failure does not hold up the others."""
        with self._lock:
            has_room = self.under_way < max(1, self.jobs // 2)
            queue = self._limit_queue if with_limits and not self._queue else self._queue
            if not queue or (is_searching and not has_room):
                return None
            self.under_way += 1
            return queue.popleft()

    def confirm(self, reducer: Reducer, runner: Runner) -> None:
        is_limit = reducer.best.result.verdict.is_limit
        until = self.deadline + OVERRUN_SECONDS if is_limit else self.end
        with suppress(OutOfTime), runner.until(until):
            runner.check_time()
            reducer.confirm(runner)

    @property
    def end(self) -> float:
        """However many failures are waiting."""
        return max(self.deadline, self._last_found) + _GRACE_SECONDS

    def _reduce(self, target: FuzzTarget, reducer: Reducer, shrink: Pass, runner: Runner) -> None:
        now = time.monotonic()
        waiting = len(self._queue) + len(self._limit_queue)
        others = waiting + any(other.is_searching for other in self._targets)
        fair_share = (self.deadline - now) * min(1, self.jobs / (others + 1))
        fair_end = now + min(fair_share, self._shrinking_seconds)
        is_limit = reducer.best.result.verdict.is_limit
        try:
            if reducer.is_on_a_sample:  # no smaller input has a known answer
                reducer.keep_as_found()
            else:
                until = self.deadline if is_limit else self.end - OVERRUN_SECONDS
                reducer.apply(remove_tests, until, runner)
                reducer.apply(shrink, fair_end, runner)
            if target.reducer is reducer:
                self.confirm(reducer, runner)
                target.is_reducing = target.reducer is not reducer
                self._share(runner)
        finally:
            with self._lock:
                self.under_way -= 1
                target.is_reducing &= target.reducer is not reducer

    def _share(self, runner: Runner) -> None:
        """Try each finished counterexample on each solver that might gain from it."""
        idle = [target for target in self._targets if not target.is_reducing]
        donors = sorted(filter(None, (t.reducer for t in idle)), key=lambda r: len(r.best.input))
        with suppress(OutOfTime, BrokenProblem), runner.until(self.deadline + _GRACE_SECONDS):
            for donor in donors:
                for target in (target for target in idle if not target.is_set_aside):
                    if target.reducer is not donor and self._is_new_to(target, donor):
                        self._try(donor, target, runner)

    def _is_new_to(self, target: FuzzTarget, donor: Reducer) -> bool:
        text = donor.unguessed.input
        with self._lock:
            is_new = (key := (target, hash(text))) not in self._shared
            self._shared.add(key)
        return is_new and target.could_gain_from(text, donor.is_trusted)

    def _try(self, donor: Reducer, target: FuzzTarget, runner: Runner) -> None:
        trial = self.oracle.trial(target.solver, donor.unguessed.input, runner)
        if not trial.is_failure:
            return
        inherit = partial(Reducer.inherit, donor=donor)
        if self.add(target, trial, inherit, is_steered=donor.is_steered):
            target.count_failure(len(trial.input))
        elif (own := target.reducer) and own.offer(trial) and own.best is trial:
            inherit(own, runner)
