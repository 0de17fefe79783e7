"""What `exhaust` finds beyond verdicts."""

from typing import NamedTuple


class Exhaustion(NamedTuple):
    total: int
    scope: str  # the docstring of every_input()
    resumed: bool  # some results are from an earlier command
    complete_size: int | None = None  # if the inputs are a spec's, in order of size
