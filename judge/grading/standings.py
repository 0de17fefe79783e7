"""Rank solvers by their scores and, on a heuristic problem, against the best on each case."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from judge.model.results import SolverResult
from judge.model.scoring import Objective, Score, Scoring
from judge.model.verdict import Verdict

Key = TypeVar("Key", float, tuple[int, float])


def with_standings(results: Sequence[SolverResult], scoring: Scoring) -> tuple[SolverResult, ...]:
    is_minimised = scoring.objective is Objective.MIN
    nothing = Score(None if is_minimised else 0.0)
    results = [r._replace(score=nothing) if r.verdict is Verdict.CE else r for r in results]
    if scoring.is_heuristic:
        results = _against_the_best(results, scoring)
    keys: dict[int, tuple[int, float]] = {}
    relatives: dict[int, float] = {}
    for at, result in enumerate(results):
        if (score := result.score) and score.total is not None:
            # A failed case adds nothing to a total, which must not help where less is better.
            failed = len(result.cases) - result.passed
            keys[at] = (failed, score.total) if is_minimised else (0, -score.total)
        if score and score.relative is not None:
            relatives[at] = -score.relative
    ranks, relative_ranks = _ranks(keys), _ranks(relatives)
    return tuple(
        result._replace(
            score=result.score
            and result.score._replace(rank=ranks.get(at), relative_rank=relative_ranks.get(at))
        )
        for at, result in enumerate(results)
    )


def _ranks(keys: Mapping[int, Key]) -> dict[int, int]:
    """The lowest key leads, and equal ones share a rank."""
    first = {key: place for place, key in reversed(list(enumerate(sorted(keys.values()), 1)))}
    return {at: first[key] for at, key in keys.items()}


def _against_the_best(results: Sequence[SolverResult], scoring: Scoring) -> list[SolverResult]:
    subtasks = [subtask for subtask in scoring.root.subtasks() if subtask.name != "sample"]
    counted = {name for subtask in subtasks for name in subtask.own_cases}
    better = min if scoring.objective is Objective.MIN else max
    best: dict[str, float] = {}
    for case in (case for result in results for case in result.cases):
        if case.points and case.name in counted:
            best[case.name] = better(case.points.value, best.get(case.name, case.points.value))

    def compared(result: SolverResult) -> SolverResult:
        if not (best and result.score and result.score.total is not None):
            return result
        cases = tuple(
            case._replace(relative=_share(case.points.value, best[case.name]) if case.points else 0)
            if case.name in best
            else case
            for case in result.cases
        )
        shares = [case.relative or 0.0 for case in cases]
        mean = round(sum(shares) / len(best), 9)
        score = result.score._replace(relative=mean, best_on=shares.count(1))
        return result._replace(cases=cases, score=score)

    return list(map(compared, results))


def _share(value: float, best: float) -> float:
    """The smaller magnitude over the larger, which serves both objectives and both signs."""
    if value == best:
        return 1.0
    return min(abs(value), abs(best)) / max(abs(value), abs(best)) if value * best > 0 else 0.0
