"""What `fuzz` and `exhaust` find beyond a verdict."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Method(StrEnum):
    """How a failing input was made as small as it is."""

    AS_FOUND = "as_found"
    TESTS = "tests"  # cut down from a file of many tests
    CHOICES = "choices"  # by shrinking the generator's random choices
    STRATEGY = "strategy"  # by Hypothesis, within the problem's strategy
    SMALLEST_SEEN = "smallest_seen"  # the generator cannot be shrunk, and there is no validator
    VALIDATOR = "validator"  # as text, with a validator vouching for each step
    SIMPLEST = "simplest"  # the shortest of all that fail, and the first among those


class Confirmation(StrEnum):
    """What came of running a failing input again, in fresh processes."""

    CONFIRMED = "confirmed"
    NONDETERMINISTIC = "nondeterministic"  # the solver did something else
    NEAR_LIMIT = "near_limit"  # it broke a limit once, but not again
    NOT_TRIED = "not_tried"


class FailingInput(NamedTuple):
    input: bytes
    expected: bytes | None
    actual: bytes
    method: Method
    confirmation: Confirmation
    tests: int = 1  # how many it holds
    is_final: bool = True  # False if the time for shrinking ran out
    case_file: Path | None = None  # the regression case that now catches this solver
    is_new_case: bool = False


class SearchCounts(NamedTuple):
    """One solver's share of a search. Where a file holds T tests, an input is one test."""

    inputs: int
    failures: int
    hosts: tuple[str, ...] = ()  # a cluster's machines that ran it


class Fuzzing(NamedTuple):
    seed: int
    seconds: float


class Exhaustion(NamedTuple):
    total: int
    scope: str  # what every_input() says that it yields
    resumed: bool  # some results are from an earlier command
