"""The order in which reports list a problem's solvers."""

from collections.abc import Sequence

from judge.model.results import SolverResult


def ranked(solvers: Sequence[SolverResult]) -> list[tuple[int | None, SolverResult]]:
    """Each solver with its rank. Only `bench` ranks by time; otherwise the cases passed decide.

    Among equals the quicker comes first, and one that was not judged has no rank.
    """
    if any(one.timing for one in solvers):
        by_time = sorted(solvers, key=lambda one: one.timing.ratio if one.timing else float("inf"))
        return [(one.timing and one.timing.rank, one) for one in by_time]
    scored = [(one.passed, one) for one in solvers]
    scored.sort(key=lambda pair: (-pair[0], not pair[1].cases, pair[1].total_cpu_ms))
    ranks: dict[int, int] = {}
    for place, (passed, _) in enumerate(scored, start=1):
        ranks.setdefault(passed, place)
    return [(ranks[passed] if _has_rank(one) else None, one) for passed, one in scored]


def _has_rank(result: SolverResult) -> bool:
    return result.tried is None and (result.passed > 0 or result.verdict.is_failure)
