"""The order in which reports list a problem's solvers."""

from collections.abc import Sequence
from math import inf

from judge.model.results import SolverResult


def ranked(solvers: Sequence[SolverResult]) -> list[tuple[int | None, SolverResult]]:
    """Each solver with its rank. Scores decide, or else the cases passed.

    Among equals the quicker comes first, and one that was not judged has no rank.
    """
    if any(solver.score and solver.score.rank for solver in solvers):
        pairs = [(solver.score and solver.score.rank, solver) for solver in solvers]
        return sorted(pairs, key=lambda p: (p[0] or inf, not p[1].cases, p[1].total_cpu_ms))
    scored = [(solver.passed, solver) for solver in solvers]
    scored.sort(key=lambda pair: (-pair[0], not pair[1].cases, pair[1].total_cpu_ms))
    ranks: dict[int, int] = {}
    for place, (passed, _) in enumerate(scored, start=1):
        ranks.setdefault(passed, place)
    return [(ranks[passed] if _has_rank(solver) else None, solver) for passed, solver in scored]


def _has_rank(result: SolverResult) -> bool:
    return result.tried is None and (result.passed > 0 or result.verdict.is_failure)
