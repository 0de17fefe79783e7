"""What `explain` finds beyond verdicts."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from judge.model.problem import Solver
from judge.workflows.fuzzing.result import Fuzzing


class Reason(StrEnum):
    """Why a line is a suspect. The strongest is first."""

    CRASH = "crash"  # or a sanitizer's report
    FIX = "fix"  # an edit of it passed every input that it was run on
    PARTIAL_FIX = "partial_fix"
    TIME = "time"  # it runs most often, where the solver is too slow
    COVERAGE = "coverage"


class SuspectLine(NamedTuple):
    line: int
    text: str
    score: float
    reason: Reason


class Fix(NamedTuple):
    line: int
    before: str
    after: str
    inputs: int  # on which it agreed with the reference, or passed the checker
    largest_input_bytes: int
    survived_bytes: int  # of an input of the largest size, on which it did not crash
    cases: int  # of the problem, which it passed
    patch: bytes  # empty if the file is in an encoding that a patch cannot have


class Trait(NamedTuple):
    """Something that is true of every failing input."""

    words: str
    failing: int  # inputs that were looked at
    passing_with_it: int
    passing: int


class Explanation(NamedTuple):
    failing: int = 0  # inputs that were gathered
    passing: int = 0
    trait: Trait | None = None
    obstacle: str = ""  # why no line was ranked, or no edit tried
    source: tuple[str, ...] = ()  # its lines
    suspects: tuple[SuspectLine, ...] = ()
    fixes: tuple[Fix, ...] = ()
    edits_tried: int = 0
    has_edits_left: bool = False
    has_unproven_fix: bool = False  # too little could be checked to show it
    # On the smallest failing input, by line:
    counts: Mapping[int, int] = {}  # at least so many runs
    values: Mapping[int, tuple[str, ...]] = {}


class Explanations(NamedTuple):
    fuzzing: Fuzzing
    has_searched: bool
    by_solver: Mapping[Solver, Explanation]
