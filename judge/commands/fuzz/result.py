"""What `fuzz` finds beyond verdicts."""

from typing import NamedTuple


class Fuzzing(NamedTuple):
    seed: int
    seconds: float
    answers_checked: bool = True  # False if it could see only crashes and limits
