"""The order in which reports list a problem's solvers."""

from collections.abc import Sequence
from math import inf

from judge.model.results import SolverResult


def ranked(solvers: Sequence[SolverResult]) -> list[tuple[int | None, SolverResult]]:
    """Each solver with its rank. `bench` ranks by time; else scores or the cases passed decide.

    Among equals the quicker comes first, and one that was not judged has no rank.
    """
    if any(solver.timing for solver in solvers):
        by_time = sorted(solvers, key=lambda solver: solver.timing.ratio if solver.timing else inf)
        return [(solver.timing and solver.timing.rank, solver) for solver in by_time]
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
