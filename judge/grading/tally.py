"""Gather a solver's case results into its verdict, and compare that with its expectation."""

from collections.abc import Iterable, Sequence

from judge.model.problem import Solver
from judge.model.results import CaseResult, Setup, SolverResult
from judge.model.verdict import Rule, Verdict, any_of

MAX_TIMEOUTS = 3
_MAX_WITH_EVIDENCE = 10  # of each verdict


class Tally:
    """Results arrive in any order. Only those that a report will show keep their evidence."""

    def __init__(
        self,
        solver: Solver,
        setup: Setup,
        case_names: Sequence[str],
        max_timeouts: int | None = MAX_TIMEOUTS,
        fails_fast: bool = False,
    ) -> None:
        self.solver = solver
        self.results: list[CaseResult | None] = [None] * len(case_names)
        self._setup = setup
        self._case_names = case_names
        self._max_timeouts = max_timeouts
        self._fails_fast = fails_fast
        self._timeouts: list[int] = []
        self._end, self._why_not_run = len(case_names), "not run: interrupted"
        self._with_evidence: dict[tuple[Verdict, bool], set[int]] = {}

    def wants(self, index: int) -> bool:
        return index < self._end

    @property
    def cpu_ms(self) -> float:
        return sum(result.cpu_ms for result in self.results if result)

    def missing(self, among: Iterable[int]) -> list[int]:
        return [index for index in among if self.results[index] is None]

    def record(self, index: int, result: CaseResult) -> None:
        if not self.wants(index) and not result.cached:
            return
        self.results[index] = result
        if result.verdict is Verdict.JE:
            self._end_after(index, "not run after a judge error")
        if self._fails_fast and not self.solver.expectation.permits(result.verdict, result.name):
            self._end_after(index, "not run after a failure (--fail-fast)")
        if result.verdict is Verdict.TLE and self._max_timeouts and index not in self._timeouts:
            self._timeouts = sorted([*self._timeouts, index])[: self._max_timeouts]
            if len(self._timeouts) == self._max_timeouts:
                why = f"not run after {self._max_timeouts} timeouts; --all-cases runs them"
                self._end_after(self._timeouts[-1], why)
        if result.evidence:
            is_expected = self.solver.expectation.permits(result.verdict, result.name)
            kind = result.verdict, is_expected and not result.disputed
            (kept := self._with_evidence.setdefault(kind, set())).add(index)
            for other in (others for others in self._with_evidence.values() if others is not kept):
                other.discard(index)  # it was recorded before, with another result
            if len(kept) > _MAX_WITH_EVIDENCE:
                kept.remove(last := max(kept))
                if dropped := self.results[last]:
                    self.results[last] = dropped._replace(evidence=None)

    def conclude(self, *, has_all_cases: bool) -> SolverResult:
        """A required failure must show only if all of the problem's cases were asked for."""
        cases = tuple(
            result or CaseResult(name, Verdict.SKIP, self._why_not_run)
            for name, result in zip(self._case_names, self.results, strict=True)
        )
        expectation = self.solver.expectation
        lacks = (_lack(rule, cases) for rule in expectation.rules if has_all_cases)
        detail = "; ".join(dict.fromkeys(filter(None, lacks)))
        as_expected = not detail and all(
            expectation.permits(case.verdict, case.name) and not case.disputed for case in cases
        )
        verdict = Verdict.overall([case.verdict for case in cases])
        return SolverResult(self.solver, verdict, as_expected, cases, detail, self._setup)

    def _end_after(self, index: int, why: str) -> None:
        """Later cases that happened to run are dropped, so that a race decides nothing."""
        if index < self._end:
            for later in range(index + 1, self._end):
                if (result := self.results[later]) and not result.cached:
                    self.results[later] = None
            self._end, self._why_not_run = index + 1, why


def _lack(rule: Rule, cases: Sequence[CaseResult]) -> str:
    """What the rule requires and no case showed, provided that all were judged."""
    if not (rule.required or rule.message):
        return ""
    cases = [case for case in cases if rule.covers(case.name)]
    verdicts = {case.verdict for case in cases}
    where = f" on {rule.scope}" if rule.scope else ""
    if Verdict.SKIP in verdicts:
        return ""
    if rule.required and verdicts.isdisjoint(rule.required):
        return f"it should get {any_of(rule.required)}{where}, and never did"
    if rule.message and not any(rule.message in case.detail for case in cases):
        return f"the checker should say '{rule.message}'{where}, and never did"
    return ""
