"""How a problem's outputs are judged."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Mode(StrEnum):
    TOKENS = "tokens"
    LINES = "lines"
    EXACT = "exact"
    KATTIS = "kattis"  # a package's default validator, with each case's flags


class Protocol(StrEnum):
    TESTLIB = "testlib"
    KATTIS = "kattis"
    OJ = "oj"


class Comparison(NamedTuple):
    mode: Mode = Mode.TOKENS
    tolerance: float | None = None
    ignores_case: bool = False


class Checking(NamedTuple):
    """A checker or an interactor replaces the comparison."""

    comparison: Comparison = Comparison()
    checkers: tuple[Path, ...] = ()  # all must accept
    interactor: Path | None = None
    protocol: Protocol = Protocol.TESTLIB
    sees_submission: bool = False  # a checker finds the solver's files in its working folder
    max_passes: int = 1  # a Kattis checker may ask for further runs, on inputs that it writes

    @property
    def drives_the_solver(self) -> bool:
        """Whether a run takes more than the case's input, so that it cannot be made alone."""
        return self.interactor is not None or self.max_passes > 1

    @property
    def programs(self) -> list[Path]:
        return [path for path in (self.interactor, *self.checkers) if path]
