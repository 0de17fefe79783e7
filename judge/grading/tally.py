"""Gather a solver's case results into its verdict, and hold that against what was expected."""

from collections import Counter
from collections.abc import Sequence

from judge.model.problem import Solver
from judge.model.results import CaseResult, Setup, SolverResult
from judge.model.verdict import Verdict

MOST_TIMEOUTS = 3


class Tally:
    """Results arrive in any order. Only those that a report will show keep their evidence."""

    def __init__(self, solver: Solver, setup: Setup, case_names: Sequence[str]) -> None:
        self.solver = solver
        self.results: list[CaseResult | None] = [None] * len(case_names)
        self._setup = setup
        self._case_names = case_names
        self._verdicts: Counter[Verdict] = Counter()
        self._first_with: dict[Verdict, int] = {}

    @property
    def keeps_timing_out(self) -> bool:
        return self._verdicts[Verdict.TLE] >= MOST_TIMEOUTS

    @property
    def met_a_judge_error(self) -> bool:
        return Verdict.JE in self._verdicts

    def missing(self) -> list[int]:
        return [index for index, result in enumerate(self.results) if result is None]

    def record(self, index: int, result: CaseResult) -> None:
        self.results[index] = result
        self._verdicts[result.verdict] += 1
        if result.evidence:
            first = self._first_with.setdefault(result.verdict, index)
            if first != index and (later := self.results[max(first, index)]):
                self.results[max(first, index)] = later._replace(evidence=None)
                self._first_with[result.verdict] = min(first, index)

    def conclude(self, *, is_whole: bool) -> SolverResult:
        """`is_whole`: these were all of the problem's cases, so a required failure had to show."""
        not_run = "not run: interrupted"
        if self.met_a_judge_error:
            not_run = "not run after a judge error"
        elif self.keeps_timing_out:
            not_run = f"not run after {MOST_TIMEOUTS} timeouts; --all-cases runs them"
        cases = tuple(
            result or CaseResult(name, Verdict.SKIP, not_run)
            for name, result in zip(self._case_names, self.results, strict=True)
        )
        verdicts = {case.verdict for case in cases}
        expectation = self.solver.expectation
        as_expected = (
            all(map(expectation.permits, verdicts))
            and not any(case.disputed for case in cases)
            and (expectation.is_fulfilled_by(verdicts) or not is_whole or Verdict.SKIP in verdicts)
        )
        verdict = Verdict.overall([case.verdict for case in cases])
        return SolverResult(self.solver, verdict, as_expected, cases, setup=self._setup)
