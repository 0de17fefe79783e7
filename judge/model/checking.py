"""How a problem's outputs are judged."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

CHECK_FILE = "check.py"


class Mode(StrEnum):
    TOKENS = "tokens"
    LINES = "lines"
    EXACT = "exact"
    UNORDERED_TOKENS = "unordered-tokens"
    UNORDERED_LINES = "unordered-lines"
    KATTIS = "kattis"  # a package's default validator, with each case's flags

    @property
    def is_unordered(self) -> bool:
        return self in (Mode.UNORDERED_TOKENS, Mode.UNORDERED_LINES)


class ErrorKind(StrEnum):
    """What a tolerance bounds."""

    EITHER = "absolute or relative"
    ABSOLUTE = "absolute"
    RELATIVE = "relative"


class Values(StrEnum):
    """What an answer is, where answers are compared as JSON values."""

    ONE = "one"
    OF_CALLS = "of calls"  # a design problem's list of results
    MAYBE_WRAPPED = "maybe wrapped"  # as in APPS, where [5] may stand for 5


class Protocol(StrEnum):
    TESTLIB = "testlib"
    KATTIS = "kattis"
    OJ = "oj"


class Extent(NamedTuple):
    """A way in which one test's answer may end, in an output that has several."""

    lines: int = 0  # after its keyword; 0 means up to the next keyword or "Case 2:"
    is_counted: bool = False  # its first line is a count, and `lines` follow for each item
    is_listed: bool = False  # its first line is a count, and one line has all the items


class FixedPart(NamedTuple):
    """What all right answers to a test begin with."""

    keywords: tuple[str, ...] = ()  # such as YES, NO and -1
    number: str = ""  # what the number after the keyword is, if every right answer has the same
    has_tests: bool = False  # an output answers several tests or queries
    is_count_first: bool = False  # an input's first line has their number
    extents: tuple[Extent, ...] = ()  # those that fit the samples

    @property
    def exists(self) -> bool:
        return bool(self.keywords or self.number)


class Comparison(NamedTuple):
    """With a fixed part, the rest of an answer is free, unless the mode is an unordered one."""

    mode: Mode = Mode.TOKENS
    tolerance: float | None = None
    ignores_case: bool = False
    error_kind: ErrorKind = ErrorKind.EITHER
    fixed_part: FixedPart | None = None
    sorts_each_line: bool = False  # of unordered lines, the tokens are unordered too
    ignores_free_part: bool = False  # a difference there is then accepted, and not DIFF
    values: Values | None = None  # then a line is an item of the answer, and a token is any item

    @property
    def allows_several(self) -> bool:
        return self.fixed_part is not None and not self.mode.is_unordered

    def lenient(self) -> "Comparison":
        return self._replace(ignores_free_part=True)

    def for_search(self) -> "Comparison":
        """A search looks past the free part, if there is anything else to compare."""
        has_more = self.fixed_part and (self.fixed_part.exists or self.mode.is_unordered)
        return self.lenient() if has_more else self


class Setting(StrEnum):
    """What an option or problem.toml may say of the comparison, by its key there."""

    COMPARE = "compare"
    TOLERANCE = "tolerance"
    IGNORE_CASE = "ignore_case"


class Checking(NamedTuple):
    """A checker or an interactor replaces the comparison."""

    comparison: Comparison = Comparison()
    checkers: tuple[Path, ...] = ()  # all must accept
    interactor: Path | None = None
    protocol: Protocol = Protocol.TESTLIB
    sees_submission: bool = False  # a checker finds the solver's files in its working folder
    max_passes: int = 1  # a Kattis checker may ask for further runs, on inputs that it writes
    given: frozenset[Setting] = frozenset()  # by the user, so the statement does not change them
    stated: tuple[tuple[Setting, str], ...] = ()  # those from the statement, with their sentences

    @property
    def drives_the_solver(self) -> bool:
        """Whether a run takes more than the case's input, so that it cannot be made alone."""
        return self.interactor is not None or self.max_passes > 1

    @property
    def programs(self) -> list[Path]:
        return [path for path in (self.interactor, *self.checkers) if path]
