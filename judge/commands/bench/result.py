"""What `bench` finds beyond verdicts."""

from collections.abc import Mapping
from typing import NamedTuple

from judge.model.problem import Solver


class Timing(NamedTuple):
    """One solver's. A sample is its CPU time over all the cases, in one round."""

    rank: int  # shared by solvers that cannot be told apart
    median_cpu_ms: float
    spread: float  # half the interquartile range, as a share of the median
    ratio: float  # to the fastest
    ratio_interval: tuple[float, float]
    peak_memory_kib: int
    samples_cpu_ms: tuple[float, ...]
    samples_wall_ms: tuple[float, ...]


class StartUp(NamedTuple):
    """The CPU time of one run of an empty program."""

    language: str
    cold_ms: float
    warm_ms: float | None  # if its solvers were run warm


class Benchmark(NamedTuple):
    rounds: int
    is_noisy: bool
    start_up: tuple[StartUp, ...]
    timings: Mapping[Solver, Timing]
