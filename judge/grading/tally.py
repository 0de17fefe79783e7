"""Gather a solver's case results into its verdict, and compare that with its expectation."""

from collections.abc import Iterable, Sequence

from judge.grading.early_stop import EarlyStop
from judge.grading.expectations import unmet_rule, unmet_scores
from judge.grading.scores import Grader, score_subtasks
from judge.model.errors import BrokenProblem
from judge.model.problem import Solver
from judge.model.results import CaseResult, Setup, SolverResult
from judge.model.scoring import Objective, Score, Scoring
from judge.model.verdict import Verdict, any_of

MAX_TIMEOUTS = 3
_MAX_WITH_EVIDENCE = 10  # of each verdict
_NOT_NEEDED = "not run, as it cannot change the score; --all-cases runs it"


class Tally:
    """Results arrive in any order. Only those that a report will show keep their evidence."""

    def __init__(
        self,
        solver: Solver,
        setup: Setup,
        case_names: Sequence[str],
        max_timeouts: int | None = MAX_TIMEOUTS,
        fails_fast: bool = False,
        early_stop: EarlyStop | None = None,
    ) -> None:
        self.solver = solver
        self.results: list[CaseResult | None] = [None] * len(case_names)
        self._setup = setup
        self._case_names = case_names
        self._max_timeouts = max_timeouts
        self._fails_fast = fails_fast
        self._early_stop = early_stop
        self._not_needed: set[str] = set()
        self._timeouts: list[int] = []
        self._end, self._why_not_run = len(case_names), "not run: interrupted"
        self._with_evidence: dict[tuple[Verdict, bool], set[int]] = {}

    def wants(self, index: int) -> bool:
        return index < self._end and self._case_names[index] not in self._not_needed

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
        elif self._early_stop and result.verdict.is_failure:
            self._not_needed |= (names := self._early_stop.after(result))
            self._drop(at for at, name in enumerate(names and self._case_names) if name in names)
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

    def resume(self) -> bool:
        """Want the cases after an early stop again, if a required verdict could be among them."""
        if not (self._not_needed and self._unmet_rules(list(filter(None, self.results)))):
            return False
        self._early_stop, self._not_needed = None, set()
        return True

    def conclude(
        self, *, has_all_cases: bool, scoring: Scoring | None = None, grader: Grader | None = None
    ) -> SolverResult:
        """A required failure must show only if all of the problem's cases were asked for."""
        cases = tuple(
            result or self._not_run(name)
            for name, result in zip(self._case_names, self.results, strict=True)
        )
        expectation, score = self.solver.expectation, None
        unmet = self._unmet_rules(cases) if has_all_cases else []
        verdict = Verdict.overall([case.verdict for case in cases])
        if scoring:
            try:
                results = score_subtasks(scoring.root, {case.name: case for case in cases}, grader)
            except BrokenProblem as error:
                return SolverResult(self.solver, Verdict.JE, False, cases, str(error), self._setup)
            is_graded = scoring.decides_verdict and results[""].score is not None
            verdict = results[""].verdict if is_graded else verdict
            if is_rejected := is_graded and verdict is not Verdict.AC:  # Kattis ignores its score
                nothing = None if scoring.objective is Objective.MIN else 0.0
                results[""] = results[""]._replace(score=nothing)
            unmet += unmet_scores(expectation, results, is_rejected)
            if scoring.objective:
                score = Score(results[""].score, tuple(results[own.name] for own in scoring.listed))
        if (
            expectation.overall
            and has_all_cases
            and verdict not in (*expectation.overall, Verdict.SKIP)
        ):
            unmet.append(f"it should get {any_of(expectation.overall)}, not {verdict}")
        as_expected = not unmet and all(
            expectation.permits(case.verdict, case.name) and not case.disputed for case in cases
        )
        detail = "; ".join(dict.fromkeys(unmet))
        result = SolverResult(self.solver, verdict, as_expected, cases, detail, self._setup)
        return result._replace(score=score)

    def _unmet_rules(self, cases: Sequence[CaseResult]) -> list[str]:
        expectation = self.solver.expectation
        rules = () if expectation.graded else expectation.rules
        return list(filter(None, (unmet_rule(rule, cases) for rule in rules)))

    def _not_run(self, name: str) -> CaseResult:
        if name in self._not_needed:
            return CaseResult(name, Verdict.SKIP, _NOT_NEEDED, is_needed=False)
        return CaseResult(name, Verdict.SKIP, self._why_not_run)

    def _end_after(self, index: int, why: str) -> None:
        if index < self._end:
            self._drop(range(index + 1, self._end))
            self._end, self._why_not_run = index + 1, why

    def _drop(self, indexes: Iterable[int]) -> None:
        """Cases past a stop that happened to run are dropped, so that a race decides nothing."""
        for index in indexes:
            if (result := self.results[index]) and not result.cached:
                self.results[index] = None
