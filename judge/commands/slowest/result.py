"""What `slowest` finds beyond verdicts."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.model.problem import Solver
from judge.model.results import CaseResult


class Growth(NamedTuple):
    """How a solver's CPU time grows with the size of its worst shape."""

    variable: str  # what the size is of, such as "n"
    points: tuple[tuple[int, float], ...]  # sizes, each with its milliseconds
    stopped_at: tuple[int, ...]  # sizes at which it broke the time limit
    exponent: float | None = None  # if enough runs were long enough to tell
    estimate_seconds: float | None = None  # at the last of `stopped_at`


class WorstInput(NamedTuple):
    """The input that cost a solver most, of those that were tried."""

    shape: str  # in words
    sizes: tuple[tuple[str, int], ...]  # of its lists, by name
    result: CaseResult
    time_share: float  # of the limit
    memory_share: float
    file: Path | None
    growth: Growth | None


class CostSearch(NamedTuple):
    seed: int
    seconds: float
    worst: Mapping[Solver, WorstInput]
