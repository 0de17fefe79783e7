"""Work out a solver's score and verdict in each subtask, from its results on the cases."""

from collections.abc import Callable, Mapping, Sequence

from judge.model.errors import BrokenProblem
from judge.model.results import CaseResult
from judge.model.scoring import (
    SCORE_DIGITS,
    Aggregation,
    ScoredCase,
    Subtask,
    SubtaskResult,
    VerdictRule,
    format_score,
)
from judge.model.verdict import Verdict

_WORST_FIRST = Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA, Verdict.AC
_AGGREGATE: dict[Aggregation, Callable[[list[float]], float]] = {
    Aggregation.SUM: sum,
    Aggregation.MIN: min,
    Aggregation.MAX: max,
    Aggregation.AVG: lambda scores: sum(scores) / len(scores),
}

Graded = tuple[Verdict, float]
Grader = Callable[[Sequence[str], Sequence[Graded]], Graded]  # from flags, and members' results


def ends_a_subtask(result: CaseResult) -> bool:
    """After partial points, a later case could still lower a minimum."""
    return result.verdict.is_failure and not (result.points and result.points.value)


def score_subtasks(
    root: Subtask, cases: Mapping[str, CaseResult], grader: Grader | None = None
) -> dict[str, SubtaskResult]:
    """By name, with the root's. Raises BrokenProblem."""
    scorer = _Scorer(root, cases, grader)
    return {subtask.name: _rounded(scorer.result(subtask)) for subtask in root.subtasks()}


def _rounded(result: SubtaskResult) -> SubtaskResult:
    """Only at the end, since the errors of rounded parts add up."""
    score, max_score = (
        own and round(own, SCORE_DIGITS) for own in (result.score, result.max_score)
    )
    return result._replace(score=score, max_score=max_score)


class _Scorer:
    def __init__(
        self, root: Subtask, cases: Mapping[str, CaseResult], grader: Grader | None
    ) -> None:
        self._subtasks = {subtask.name: subtask for subtask in root.subtasks()}
        self._cases, self._grader = cases, grader
        self._results: dict[str, SubtaskResult] = {}

    def result(self, subtask: Subtask) -> SubtaskResult:
        if subtask.name not in self._results:
            self._results[subtask.name] = self._scored(subtask)
        return self._results[subtask.name]

    def _scored(self, subtask: Subtask) -> SubtaskResult:
        unknown = SubtaskResult(subtask.name, Verdict.SKIP, None, subtask.points)
        required = [self.result(self._subtasks[name]) for name in subtask.requires]
        for other in required:
            if other.verdict.is_failure or (other.verdict is Verdict.SKIP and other.score == 0):
                return unknown._replace(score=0.0, detail=f"it requires {other.name}")
        members = self._members(subtask)
        verdicts = [verdict for verdict, _ in members]
        if Verdict.JE in verdicts:
            return unknown._replace(verdict=Verdict.JE)
        graded = [(verdict, score) for verdict, score in members if score is not None]
        if len(graded) < len(members) or any(other.score is None for other in required):
            return unknown._replace(verdict=Verdict.overall(verdicts))
        if self._grader and subtask.grader_flags is not None:
            verdict, score = self._grader(subtask.grader_flags, graded)
        else:
            verdict, score = _by_rule(subtask, graded[-1:] if subtask.takes_last_only else graded)
        low, high = (round(bound, SCORE_DIGITS) for bound in subtask.bounds)
        if not low <= round(score := float(score), SCORE_DIGITS) <= high:
            where, bounds = subtask.name or "the whole problem", map(format_score, subtask.bounds)
            cause = f"is outside its range, {' to '.join(bounds)}"
            raise BrokenProblem(f"the score {format_score(score)} of {where} {cause}")
        return unknown._replace(verdict=verdict, score=score)

    def _members(self, subtask: Subtask) -> list[tuple[Verdict, float | None]]:
        """Those that count."""
        members: list[tuple[Verdict, float | None]] = []
        for member in subtask.members:
            if isinstance(member, Subtask):
                inner = self.result(member)
                members.append((inner.verdict, inner.score))
                is_last = inner.verdict.is_failure
            else:
                case = self._cases.get(member.name) or CaseResult(member.name, Verdict.SKIP)
                members.append((case.verdict, _score_of(member, case)))
                is_last = ends_a_subtask(case)
            if is_last and subtask.stops_at_failure:
                break
        return members


def _score_of(scored: ScoredCase, result: CaseResult) -> float | None:
    if result.verdict is Verdict.SKIP:
        return None
    if points := result.points:
        return points.value * scored.points if points.is_share else points.value
    return scored.points if result.verdict is Verdict.AC else scored.rejected_points


def _by_rule(subtask: Subtask, members: Sequence[Graded]) -> Graded:
    verdicts = [verdict for verdict, _ in members]
    if subtask.verdict_rule is VerdictRule.ALWAYS_ACCEPT or (
        subtask.accepts_if_any and Verdict.AC in verdicts
    ):
        verdict = Verdict.AC
    elif subtask.verdict_rule is VerdictRule.WORST_ERROR:
        verdict = min(verdicts, key=_WORST_FIRST.index)
    else:
        verdict = Verdict.overall(verdicts)
    if subtask.aggregation is Aggregation.PASS_FAIL:
        return verdict, (subtask.points or 0.0) * (verdict is Verdict.AC)
    return verdict, _AGGREGATE[subtask.aggregation]([score for _, score in members])
