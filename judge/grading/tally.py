"""Gather a solver's case results into its verdict, and hold that against what was expected."""

from collections import Counter
from collections.abc import Sequence

from judge.model.expectation import Rule, any_of
from judge.model.problem import Solver
from judge.model.results import CaseResult, Setup, SolverResult
from judge.model.verdict import Verdict

MOST_TIMEOUTS = 3
_MOST_WITH_EVIDENCE = 10  # of each verdict


class Tally:
    """Results arrive in any order. Only those that a report will show keep their evidence."""

    def __init__(
        self,
        solver: Solver,
        setup: Setup,
        case_names: Sequence[str],
        most_timeouts: int | None = MOST_TIMEOUTS,
    ) -> None:
        self.solver = solver
        self.results: list[CaseResult | None] = [None] * len(case_names)
        self._setup = setup
        self._case_names = case_names
        self._most_timeouts = most_timeouts
        self._verdicts: Counter[Verdict] = Counter()
        self._with_evidence: dict[tuple[Verdict, bool], list[int]] = {}

    @property
    def keeps_timing_out(self) -> bool:
        return self._verdicts[Verdict.TLE] >= (self._most_timeouts or float("inf"))

    @property
    def met_a_judge_error(self) -> bool:
        return Verdict.JE in self._verdicts

    def missing(self) -> list[int]:
        return [index for index, result in enumerate(self.results) if result is None]

    def record(self, index: int, result: CaseResult) -> None:
        self.results[index] = result
        self._verdicts[result.verdict] += 1
        if result.evidence:
            kind = result.verdict, self.solver.expectation.permits(result.verdict, result.name)
            (kept := self._with_evidence.setdefault(kind, [])).append(index)
            if len(kept) > _MOST_WITH_EVIDENCE and (last := self.results[max(kept)]):
                self.results[max(kept)] = last._replace(evidence=None)
                kept.remove(max(kept))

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
        expectation = self.solver.expectation
        lacks = (_lack(rule, cases) for rule in expectation.rules if is_whole)
        detail = "; ".join(dict.fromkeys(filter(None, lacks)))
        as_expected = not detail and all(
            expectation.permits(case.verdict, case.name) and not case.disputed for case in cases
        )
        verdict = Verdict.overall([case.verdict for case in cases])
        return SolverResult(self.solver, verdict, as_expected, cases, detail, self._setup)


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
