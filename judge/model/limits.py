"""What one run may use."""

import math
from typing import NamedTuple

MB = 1024 * 1024
MAX_JOBS = 256
MAX_NUMBER = 1_000_000  # for any limit or other number that a user gives
_LEAST_SHORT_SECONDS, _SLOWDOWN = 0.25, 5


class Limits(NamedTuple):
    seconds: float = 2.0  # of CPU, over the whole process tree
    memory_mb: float = 256.0
    output_mb: float = 64.0  # of stdout
    stderr_mb: float | None = None  # if it is not as much again
    counts_stderr: bool = False  # towards `output_mb`, together with stdout

    @property
    def wall_seconds(self) -> float:
        return 2 * self.seconds + 1

    @property
    def memory_kib(self) -> int:
        return int(self.memory_mb * 1024)

    @property
    def output_bytes(self) -> int:
        return int(self.output_mb * MB)

    @property
    def stderr_bytes(self) -> int:
        return int((self.stderr_mb or self.output_mb) * MB)

    def for_a_run_of(self, seconds: float) -> "Limits":
        """With a shorter time, for a mutant's run that should take so long. Many mutants never
        end, and each limit costs a worker, so there are only a few of these."""
        ample = max(1, _SLOWDOWN * seconds / _LEAST_SHORT_SECONDS)
        short = _LEAST_SHORT_SECONDS * 4 ** math.ceil(math.log(ample, 4))
        return self._replace(seconds=min(self.seconds, short))


class Allowance(NamedTuple):
    """What a language or a build gets on top of a problem's limits."""

    time_multiplier: float = 1.0
    extra_memory_mb: float = 0.0

    def apply(self, limits: Limits) -> Limits:
        seconds = limits.seconds * self.time_multiplier
        return limits._replace(seconds=seconds, memory_mb=limits.memory_mb + self.extra_memory_mb)


class Overrides(NamedTuple):
    """Limits from the command line, which stand as they are given."""

    seconds: float | None = None
    memory_mb: float | None = None
    output_mb: float | None = None

    def apply(self, limits: Limits) -> Limits:
        return limits._replace(**{name: value for name, value in self._asdict().items() if value})
