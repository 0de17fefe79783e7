"""Scores, in one model for all formats: a tree of subtasks whose leaves are cases."""

import math
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from judge.model.verdict import Verdict

SCORE_DIGITS = 6  # after the point, of a score as it is shown and compared


class Objective(StrEnum):
    MAX = "max"
    MIN = "min"


class Aggregation(StrEnum):
    SUM = "sum"
    MIN = "min"
    MAX = "max"
    AVG = "avg"
    PASS_FAIL = "pass-fail"


class VerdictRule(StrEnum):
    FIRST_ERROR = "first_error"
    WORST_ERROR = "worst_error"
    ALWAYS_ACCEPT = "always_accept"


class Scale(StrEnum):
    """What a testlib checker's number counts."""

    FRACTION = "fraction"
    PERCENT = "percent"
    POINTS = "points"


class Points(NamedTuple):
    """What a checker gave for one output."""

    value: float
    is_share: bool = False  # from 0 to 1, of what the case is worth


class PointsRule(NamedTuple):
    """What a checker may give on one case."""

    scale: Scale = Scale.POINTS
    minimum: float = 0.0
    maximum: float = math.inf
    is_required: bool = False
    refusal: str = ""  # why it may give none at all
    accepts_partial: bool = False  # else less than the maximum is a wrong answer
    is_measured_by_answer: bool = False  # full points are what the checker gives the jury's answer
    is_worthless: bool = False  # they decide only the verdict


ANY_POINTS = PointsRule(minimum=-math.inf, accepts_partial=True)


class ScoredCase(NamedTuple):
    name: str
    points: float  # if it is accepted, and the checker gives none
    rejected_points: float = 0.0


class Subtask(NamedTuple):
    name: str
    members: tuple["Subtask | ScoredCase", ...]
    aggregation: Aggregation = Aggregation.SUM
    points: float | None = None  # the best score, if there is one
    requires: tuple[str, ...] = ()  # it scores 0 unless these subtasks pass wholly
    stops_at_failure: bool = False
    bounds: tuple[float, float] = (-math.inf, math.inf)  # a score outside is the problem's fault
    # As the grader of a legacy Kattis package decides:
    verdict_rule: VerdictRule = VerdictRule.FIRST_ERROR
    accepts_if_any: bool = False
    takes_last_only: bool = False
    grader_flags: tuple[str, ...] | None = None  # for the package's own grader, if that decides
    rules: tuple[str, ...] = ()  # lines that it adds to the problem's spec
    folder: str = ""  # among the problem's cases, for new ones that are to be its alone

    def subtasks(self) -> Iterator["Subtask"]:
        """Itself, and all below it."""
        yield self
        for member in self.members:
            yield from member.subtasks() if isinstance(member, Subtask) else ()

    @property
    def own_cases(self) -> list[str]:
        return [member.name for member in self.members if isinstance(member, ScoredCase)]


class Scoring(NamedTuple):
    root: Subtask  # its name is empty
    objective: Objective | None = Objective.MAX  # none, if a grader gives only verdicts
    is_heuristic: bool = False  # solvers are also held against the best on each case
    decides_verdict: bool = False  # a solver's verdict is the root's, not its first failure
    grader: Path | None = None

    @property
    def listed(self) -> list[Subtask]:
        """The subtasks that reports show. A top folder that only holds others adds nothing."""
        tops = {member.name for member in self.root.members}
        below = list(self.root.subtasks())[1:]
        return [subtask for subtask in below if subtask.own_cases or subtask.name not in tops]


class SubtaskResult(NamedTuple):
    name: str
    verdict: Verdict
    score: float | None  # unknown, if a case that counts was not judged
    max_score: float | None = None
    detail: str = ""


class Score(NamedTuple):
    """One solver's."""

    total: float | None
    subtasks: tuple[SubtaskResult, ...] = ()
    rank: int | None = None
    # Of a heuristic problem:
    relative: float | None = None  # the mean of its shares of the best, from 0 to 1
    relative_rank: int | None = None
    best_on: int = 0  # cases


def format_score(score: float | None) -> str:
    """Without an exponent, or needless zeros."""
    return "-" if score is None else f"{score + 0:.{SCORE_DIGITS}f}".rstrip("0").removesuffix(".")
