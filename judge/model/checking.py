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

    @property
    def programs(self) -> list[Path]:
        return [path for path in (self.interactor, *self.checkers) if path]
