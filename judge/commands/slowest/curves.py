"""The solvers' times by size, laid out for one plot in any report."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from judge.commands.slowest.result import CostSearch, Growth
from judge.model.results import SolverResult

_MAX_CURVES = 12
_LEAST_MS = 0.1


class Curve(NamedTuple):
    name: str
    growth: Growth
    limit_ms: float


class Plot(NamedTuple):
    curves: list[Curve]
    variable: str
    sizes: tuple[int, int]  # the ends of the axes
    times: tuple[float, float]

    def place(self, size: float, ms: float) -> tuple[float, float]:
        """From 0 to 1 along each axis."""
        return _share(size, *self.sizes), _share(ms, *self.times)


def curves_of(solvers: Sequence[SolverResult], search: CostSearch) -> Plot | None:
    curves = [
        Curve(result.solver.name, worst.growth, result.setup.limits.seconds * 1000)
        for result in solvers
        if result.setup and (worst := search.worst.get(result.solver)) and worst.growth
    ][:_MAX_CURVES]
    points = [point for curve in curves for point in curve.growth.points]
    sizes = {max(1, size) for size, _ in points}
    sizes |= {max(1, size) for curve in curves for size in curve.growth.stopped_at}
    if len(sizes) < 2:
        return None
    times = [max(ms, _LEAST_MS) for _, ms in points] + [curve.limit_ms for curve in curves]
    variable = " or ".join(dict.fromkeys(curve.growth.variable for curve in curves))
    return Plot(
        curves, variable, (min(sizes), max(sizes)), (min(times), max(*times, 2 * min(times)))
    )


def _share(value: float, low: float, high: float) -> float:
    return min(1, math.log(max(value, low) / low) / math.log(high / low))
