"""What `fuzz` finds beyond verdicts."""

from collections.abc import Mapping
from typing import NamedTuple


class Fuzzing(NamedTuple):
    seed: int
    seconds: float
    answers_checked: bool = True  # False if it could see only crashes and limits
    guided_inputs: int = 0  # that instrumented programs ran
    self_checks: Mapping[str, int] = {}  # the number of inputs, for each kind
