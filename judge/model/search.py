"""What `fuzz`, `exhaust` and `slowest` find beyond a verdict."""

from enum import StrEnum
from typing import NamedTuple

MIN_INPUTS = 20  # for a search to be a pass, unless its space has fewer


class Method(StrEnum):
    """How a failing input was made as small as it is."""

    AS_FOUND = "as_found"
    TESTS = "tests"  # cut down from a file of many tests
    SIZE = "size"  # by asking the generator for smaller sizes
    CHOICES = "choices"  # by shrinking the generator's random choices
    STRATEGY = "strategy"  # by Hypothesis, within the problem's strategy
    SMALLEST_SEEN = "smallest_seen"  # the generator cannot be shrunk, and there is no validator
    VALIDATOR = "validator"  # as text, with each step checked by a validator
    SPEC = "spec"  # by the spec
    SIMPLEST = "simplest"  # the shortest of all that fail, and the first among those


class Confirmation(StrEnum):
    """What came of running a failing input again, in fresh processes."""

    CONFIRMED = "confirmed"
    NONDETERMINISTIC = "nondeterministic"  # the solver did something else
    NEAR_LIMIT = "near_limit"  # it broke a limit once, but not again
    NOT_TRIED = "not_tried"


class SelfCheckKind(StrEnum):
    """How a solver is held against itself. They are tried in this order."""

    SAMPLE = "sample"  # with no reference, against the answers that are known
    CRASH = "crash"  # on an input that the reference is too slow for
    SANITIZER = "sanitizer"
    RERUN = "rerun"
    UNOPTIMIZED = "unoptimized"
    TEST_ORDER = "test_order"


class SourceLine(NamedTuple):
    file: str
    number: int
    text: str


class SearchCounts(NamedTuple):
    """One solver's share of a search. Where a file holds T tests, an input is one test."""

    inputs: int
    failures: int
    hosts: tuple[str, ...] = ()  # a cluster's machines that ran it
    max_bytes: int = 0  # the largest input of a fuzzing
    shortfall: str = ""  # why the search shows too little for a pass


class Doubts(NamedTuple):
    """Where an inferred spec may differ from the problem."""

    unread: tuple[str, ...] = ()  # sentences of the statement
    guesses: tuple[str, ...] = ()  # rules that only the samples suggest
    guessed_limits: tuple[str, ...] = ()  # those of them that say how large something gets
    is_format_guessed: bool = False

    @property
    def has_guess(self) -> bool:
        return bool(self.guesses) or self.is_format_guessed

    @property
    def exist(self) -> bool:
        return self.has_guess or bool(self.unread)


class Dropped(NamedTuple):
    """The inputs that were left out because the reference failed on them."""

    total: int
    input: bytes  # one of them
    cause: str  # how the reference failed on that
    is_crash: bool  # and not a broken limit

    def merged(self, other: "Dropped | None") -> "Dropped":
        """A crash says more than a limit, and a small input more than a large one."""
        if other is None:
            return self
        shown = min(self, other, key=lambda own: (not own.is_crash, len(own.input), own.input))
        return shown._replace(total=self.total + other.total)


class SpecUsed(NamedTuple):
    """The spec that a search used."""

    text: str
    source: str  # its file, or else empty: it was inferred
    dropped: Dropped | None = None
