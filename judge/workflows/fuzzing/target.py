"""One solver's part in a fuzzing campaign."""

import math
from dataclasses import dataclass, field

from judge.grading.oracle import BuiltSolver, Trial
from judge.grading.tally import MAX_TIMEOUTS
from judge.model.search import Method, SearchCounts
from judge.model.verdict import Verdict
from judge.reduce.reducer import Reducer

# How certain a failure is. The second is a DIFF for undefined behaviour.
_ANOTHER_ANSWER, _DOUBTFUL, _CERTAIN = range(3)
_CONCLUSIVE = (_CERTAIN, True, True)


@dataclass(eq=False)
class FuzzTarget:
    """A broken limit, a DIFF, or a failure on an input that may be illegal, does not end its
    search: a more conclusive failure replaces it."""

    solver: BuiltSolver
    inputs: int = 0
    failures: int = 0
    max_bytes: int = 0
    hosts: set[str] = field(default_factory=set)
    reducer: Reducer | None = None
    is_reducing: bool = False
    is_set_aside: bool = False  # as too slow to run with the others
    runs: int = 0
    seconds: float = 0.0  # that those took
    _strength: tuple[int, ...] = ()  # of its failure: its certainty, no limit, a legal input
    _limits_broken: int = 0
    _limit_bytes: float = math.inf  # the smallest input that broke one

    @property
    def counts(self) -> SearchCounts:
        hosts = tuple(sorted(self.hosts - {""}))
        return SearchCounts(self.inputs, self.failures, hosts, self.max_bytes)

    @property
    def is_searching(self) -> bool:
        return self._strength != _CONCLUSIVE or self._takes_smaller_inputs

    @property
    def may_gain_from_wa(self) -> bool:
        return self._strength != _CONCLUSIVE

    @property
    def may_gain_from_diff(self) -> bool:
        return self._strength < (_DOUBTFUL,)

    @property
    def seconds_per_run(self) -> float:
        return self.seconds / max(1, self.runs)

    def wanted_bytes(self, is_trusted: bool) -> float:
        """The size that an input must be below to be worth a run."""
        if self.reducer and self._strength == _CONCLUSIVE:
            return len(self.reducer.best.input) if self._takes_smaller_inputs else 0
        if (_CERTAIN, True, is_trusted) <= self._strength:
            return 0
        return math.inf if self._limits_broken < MAX_TIMEOUTS else self._limit_bytes

    def could_gain_from(self, text: bytes, is_trusted: bool) -> bool:
        """Whether another solver's counterexample is worth a run."""
        is_as_legal = self.reducer is None or is_trusted or not self.reducer.is_trusted
        is_smaller = self.reducer and len(text) < len(self.reducer.best.input)
        return is_as_legal and bool(is_smaller or len(text) < self.wanted_bytes(is_trusted))

    def count_run(
        self, new_tests: int, test_bytes: int, seconds: float, host: str, runs: int = 1
    ) -> None:
        self.runs += runs
        self.inputs += new_tests
        self.seconds += seconds
        self.max_bytes = max(self.max_bytes, test_bytes)
        self.hosts.add(host)

    def count_failure(self, text_bytes: int) -> None:
        """On an input that was in no batch."""
        self.failures += 1
        self.inputs = max(self.inputs, self.failures)
        self.max_bytes = max(self.max_bytes, text_bytes)

    def record_failure(self, trial: Trial, is_trusted: bool) -> bool:
        """Returns whether it is the most conclusive so far, and so needs a new reducer."""
        if is_limit := trial.result.verdict.is_limit:
            self._limits_broken += 1
            self._limit_bytes = min(self._limit_bytes, len(trial.input))
        certainty = _DOUBTFUL if trial.result.verdict is Verdict.DIFF else _CERTAIN
        certainty = _ANOTHER_ANSWER if trial.result.may_be_another_answer else certainty
        if (strength := (certainty, not is_limit, is_trusted)) > self._strength:
            self._strength = strength
            return True
        if self.reducer and self._takes_smaller_inputs and strength == self._strength:
            self.reducer.offer(trial)
        return False

    @property
    def _takes_smaller_inputs(self) -> bool:
        """Its failure cannot be shrunk, so only a search can improve on it."""
        method = self.reducer and self.reducer.method
        return not self.is_reducing and method is Method.SMALLEST_SEEN
