"""What a session yields while it serves a request: Started first, and Finished last."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import Interrupted
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import Solver
from judge.model.results import CaseResult, ProblemResult


class Started(NamedTuple):
    """The request is valid. From here on an interruption still gives results."""

    plans: tuple[Plan, ...]
    options: Options  # with the seed that was drawn


class Progress(NamedTuple):
    """How far a stage of the work has come."""

    stage: str
    done: float = 0
    total: float | None = None
    # Of a search:
    inputs: int | None = None
    rate: float | None = None  # inputs a second
    seconds_left: float | None = None
    failing: int = 0  # solvers
    # Of a benchmark:
    rounds: int | None = None


class Recheck(NamedTuple):
    """The result of a case that was to run first, because it failed last time."""

    solver: Solver
    result: CaseResult


class SamplesJudged(NamedTuple):
    """Every solver has run the samples, and the other cases are taking a while."""

    plan: Plan
    failures: Mapping[Solver, CaseResult]  # the first of each that was not expected


class FailureFound(NamedTuple):
    """A search has found a failure, which is still to be shrunk."""

    solver: Solver
    result: CaseResult
    input_bytes: int


class Finished(NamedTuple):
    results: tuple[ProblemResult, ...]
    interrupted: bool = False
    dependencies: frozenset[Path] = frozenset()  # headers and modules that builds looked for
    options: Options = Options()

    @property
    def was_judged(self) -> bool:
        return all(result.was_judged for result in self.results)

    @property
    def as_expected(self) -> bool:
        if any(result.has_finding for result in self.results):
            return False
        return all(solver.as_expected for result in self.results for solver in result.solvers)


class InterruptedEarly(Interrupted):
    """An interruption came before the workflow's own work, but something is known."""

    def __init__(self, result: ProblemResult) -> None:
        self.result = result


Event = Started | Progress | Recheck | SamplesJudged | FailureFound | ProblemResult | Finished
