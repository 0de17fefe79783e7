"""Where the marks of the page's plots go. A place is a percentage of the plot's width."""

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from judge.model.results import SolverResult
from judge.model.verdict import Verdict

_LEAST_MS = 0.1
_MAX_TICKS = 9
_MAX_SAMPLES_DRAWN = 200


class Axis(NamedTuple):
    """Logarithmic, since solvers differ by ratios."""

    low_ms: float
    high_ms: float

    @staticmethod
    def around(times_ms: Iterable[float]) -> "Axis":
        logs = [math.log(max(time, _LEAST_MS)) for time in times_ms]
        margin = max(0.04 * (max(logs) - min(logs)), 0.02)
        return Axis(math.exp(min(logs) - margin), math.exp(max(logs) + margin))

    def place(self, time_ms: float) -> float:
        share = math.log(max(time_ms, self.low_ms) / self.low_ms, self.high_ms / self.low_ms)
        return round(100 * share, 1)

    def ticks(self) -> list[tuple[float, str]]:
        """The finest round times that do not crowd each other."""
        times: list[float] = []
        tenths = [step / 10 for step in range(10, 100)]
        for steps in (tenths, tenths[::2], tenths[::5], range(1, 10), (1, 2, 5), (1, 3), (1,)):
            times = [time for time in _multiples(steps) if self.low_ms <= time <= self.high_ms]
            if len(times) <= _MAX_TICKS:
                break
        return [
            (self.place(time), f"{time / 1000:g} s" if time >= 1000 else f"{time:g} ms")
            for time in times
        ]


class Box(NamedTuple):
    quartiles: list[float]
    samples: list[tuple[float, int]]  # each with a height, so that equal ones do not hide


def axis_of_cases(solvers: Sequence[SolverResult]) -> Axis:
    times = [case.cpu_ms for solver in solvers for case in solver.cases if case.was_run]
    limits = [solver.setup.limits.seconds * 1000 for solver in solvers if solver.setup]
    return Axis.around(times + limits)


def dots(solver: SolverResult, axis: Axis) -> list[tuple[float, Verdict]]:
    """One for all the cases that would be drawn on one spot, with failures on top."""
    runs = [case for case in solver.cases if case.was_run]
    spots = {(round(axis.place(case.cpu_ms) * 2) / 2, case.verdict) for case in runs}
    return sorted(spots, key=lambda spot: (spot[1].is_failure, spot))


def box(samples: Sequence[float], axis: Axis) -> Box:
    quartiles = statistics.quantiles(samples, n=4, method="inclusive")
    drawn = sorted(samples)[:: math.ceil(len(samples) / _MAX_SAMPLES_DRAWN)]
    places = [(axis.place(time), 7 + index * 13 % 31) for index, time in enumerate(drawn)]
    return Box(list(map(axis.place, quartiles)), places)


def decades(low: float, high: float) -> list[float]:
    """The powers of ten between two, or some of them."""
    powers = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
    return [10.0**power for power in powers[:: 1 + len(powers) // _MAX_TICKS]] or [low, high]


def _multiples(steps: Iterable[float]) -> Iterator[float]:
    return (round(step * 10.0**power, 3) for power in range(-1, 10) for step in steps)
