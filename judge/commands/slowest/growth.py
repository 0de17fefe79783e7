"""Fit a power law to a solver's times."""

import math
from collections.abc import Sequence
from statistics import linear_regression

from judge.commands.slowest.result import Growth

MEASURABLE_MS = 4  # beyond the start-up; anything shorter is mostly noise
_FITTED = 3  # of the largest sizes, since lower-order terms bend the line at small ones
_MAX_ESTIMATED_EXPONENT = 5.5

Point = tuple[int, float]


def measurable(points: Sequence[Point]) -> list[Point]:
    """The last ones that stand out from the start-up, which is taken off."""
    start_up = min((ms for _, ms in points), default=0)
    least = max(MEASURABLE_MS, start_up / 2)
    last: list[Point] = []
    for size, ms in sorted(points):
        last = [*last, (size, ms - start_up)] if ms - start_up >= least and size > 0 else []
    return last[-_FITTED:]


def fit(variable: str, points: Sequence[Point], stopped_at: Sequence[int], limit: float) -> Growth:
    """`limit` is in seconds."""
    growth = Growth(variable, tuple(sorted(points)), tuple(sorted(stopped_at)))
    if len(last := measurable(points)) < 2:
        return growth
    sizes, times = ([math.log(value) for value in column] for column in zip(*last, strict=True))
    exponent = linear_regression(sizes, times).slope
    if exponent <= 0:
        return growth
    growth = growth._replace(exponent=round(exponent, 2))
    if not stopped_at or exponent > _MAX_ESTIMATED_EXPONENT:
        return growth
    seconds = math.exp(times[-1] + exponent * (math.log(max(stopped_at)) - sizes[-1])) / 1000
    # One below the limit is refuted by the run that was stopped.
    return growth._replace(estimate_seconds=seconds if seconds > limit else None)
