"""Rank solvers by their times in interleaved rounds.

Solvers are compared within each round, as logarithms of ratios, so a machine that speeds up or
slows down between rounds affects no comparison.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

# Smaller differences come and go with memory layout, so they separate nobody.
_SMALLEST_DIFFERENCE = math.log(1.02)
_TIGHT = math.log(1.02)
_TIGHT_SHARE_OF_A_GAP = 0.15
_TRIMMED_SHARE, _MIN_TO_TRIM = 0.2, 10
# Student's t for a 99% interval, by degrees of freedom; one in between takes the row below it.
_T_99 = {1: 63.66, 2: 9.93, 3: 5.85, 4: 4.61, 5: 4.04, 6: 3.71, 7: 3.5, 8: 3.36, 10: 3.17}
_T_99 |= {12: 3.06, 15: 2.95, 20: 2.85, 30: 2.75, 60: 2.66}

Samples = Sequence[float]  # one solver's time in each round; there are at least two rounds


class Standing(NamedTuple):
    rank: int
    ratio: float
    interval: tuple[float, float]
    is_settled: bool  # more rounds would change little


def standings(times: Sequence[Samples]) -> list[Standing]:
    logs = [[math.log(max(time, 1e-6)) for time in samples] for samples in times]
    pace = [statistics.fmean(round_) for round_ in zip(*logs, strict=True)]
    leader = min(logs, key=lambda own: _trimmed_mean(_differences(own, pace)), default=pace)
    scores = [_trimmed_mean(_differences(own, leader)) for own in logs]
    order = sorted(range(len(logs)), key=scores.__getitem__)

    def gap(slower: int, faster: int) -> tuple[float, float]:
        return scores[slower] - scores[faster], _margin(_differences(logs[slower], logs[faster]))

    def is_behind(slower: int, faster: int) -> bool:
        differences = _differences(logs[slower], logs[faster])
        return _trimmed_mean(differences) - _margin(differences) > _SMALLEST_DIFFERENCE

    found: dict[int, Standing] = {}
    group_start = 0
    for place, solver in enumerate(order):
        if all(is_behind(solver, other) for other in order[group_start:place]):
            group_start = place
        difference, margin = gap(solver, order[0])
        step, step_margin = gap(solver, order[max(0, place - 1)])
        found[solver] = Standing(
            rank=group_start + 1,
            ratio=math.exp(difference),
            interval=(math.exp(difference - margin), math.exp(min(difference + margin, 50))),
            is_settled=step_margin <= max(_TIGHT, _TIGHT_SHARE_OF_A_GAP * step),
        )
    return [found[solver] for solver in range(len(logs))]


def spread(samples: Samples) -> float:
    low, middle, high = statistics.quantiles(samples, n=4, method="inclusive")
    return (high - low) / 2 / middle if middle else 0.0


def _differences(own: Samples, other: Samples) -> list[float]:
    return [a - b for a, b in zip(own, other, strict=True)]


def _cut(count: int) -> int:
    """How many values to leave out at each end."""
    return int(count * _TRIMMED_SHARE) if count >= _MIN_TO_TRIM else 0


def _trimmed_mean(values: Samples) -> float:
    cut = _cut(len(values))
    return statistics.fmean(sorted(values)[cut : len(values) - cut])


def _margin(values: Samples) -> float:
    """Half of the 99% interval of their trimmed mean (Tukey and McLaughlin)."""
    count, cut = len(values), _cut(len(values))
    kept = sorted(values)[cut : count - cut]
    winsorized = [kept[0]] * cut + kept + [kept[-1]] * cut
    error = statistics.stdev(winsorized) * math.sqrt(count) / len(kept)
    return error * _T_99[max(freedom for freedom in _T_99 if freedom < len(kept))]
