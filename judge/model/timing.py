"""What `bench` measures. The JSON report uses these fields' names."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Timing:
    """One solver's. A sample is its CPU time over all the cases, in one round."""

    rank: int  # shared by solvers that cannot be told apart
    median_cpu_ms: float
    spread: float  # half the interquartile range, as a share of the median
    ratio: float  # to the fastest
    ratio_interval: tuple[float, float]
    peak_memory_kib: int
    samples_cpu_ms: tuple[float, ...]
    samples_wall_ms: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class StartUp:
    """The CPU time of one run of an empty program."""

    language: str
    cold_ms: float
    warm_ms: float | None  # if its solvers were run warm


@dataclass(frozen=True, slots=True)
class Benchmark:
    rounds: int
    is_noisy: bool
    start_up: tuple[StartUp, ...]
