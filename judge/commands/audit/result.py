"""What `audit` finds out about a problem's cases."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from judge.model.results import Evidence
from judge.model.search import Doubts


class GapKind(StrEnum):
    MUTANT = "mutant"  # it is wrong, and passes every case
    WRONG_SOLVER = "wrong_solver"  # likewise
    ACCEPTED_SOLVER = "accepted_solver"  # it fails, or disagrees with another, on a legal input
    BOUND = "bound"
    SHAPE = "shape"
    CHECKER = "checker"
    SUBTASK_RULE = "subtask_rule"  # a case breaks one


class Edit(NamedTuple):
    line: int
    before: str
    after: str


class Gap(NamedTuple):
    kind: GapKind
    summary: str
    input: bytes  # a legal one that shows it
    answer: bytes | None = None
    is_closable: bool = False  # every accepted solver passes that input, so it can be a case
    is_confirmed: bool = True  # its answer is the reference's, or that of two solvers
    needs_checker: bool = False  # to be closed, since its answer is one of several
    solver: str = ""
    edit: Edit | None = None
    detail: str = ""
    evidence: Evidence | None = None
    closed_by: Path | None = None  # a case that was added
    held_as: Path | None = None  # its input, saved apart from the cases
    second: tuple[bytes, bytes | None] | None = None  # another such input, with its answer


class MutantCounts(NamedTuple):
    """Of those that were tried and compile, the rest pass the cases and no input was found."""

    made: int = 0
    tried: int = 0
    caught: int = 0
    proved: int = 0  # wrong, though they pass the cases


class CaseWorth(NamedTuple):
    name: str
    alone: tuple[str, ...]  # the wrong solvers and mutants that no other case catches
    duplicate_of: str | None  # an earlier case with the same input


class TimeRange(NamedTuple):
    """Seconds as the problem's limit counts them, that is, before a language's multiplier."""

    slowest_accepted: str
    slowest_case: str
    lowest_s: float
    quickest_too_slow: str | None = None
    highest_s: float | None = None
    is_highest_exact: bool = False  # else that solver was stopped there
    times_out: bool = False  # that solver does, under the present limit


class Audit(NamedTuple):
    seed: int
    seconds: float
    inputs: int  # generated ones
    gaps: tuple[Gap, ...]
    mutants: MutantCounts
    unreached: tuple[str, ...]  # bounds that no case meets, and no generated input either
    cases: tuple[CaseWorth, ...]
    smallest_set: tuple[str, ...]  # of cases, that catches all that was caught
    is_worth_complete: bool  # every mutant that was caught has run on every case
    time_range: TimeRange
    checker_probes: int
    added: tuple[Path, ...] = ()
    held: tuple[Path, ...] = ()  # inputs that were saved apart from the cases
    is_added_elsewhere: bool = False  # not among the problem's cases
    doubts: Doubts | None = None  # why its inputs may be illegal
    case_folder: Path | None = None  # where the user may move those that were held apart

    def is_certain(self, gap: Gap) -> bool:
        is_plain = gap.kind in (GapKind.CHECKER, GapKind.SUBTASK_RULE)
        return is_plain or (gap.is_confirmed and self.doubts is None)

    @property
    def open_gaps(self) -> list[Gap]:
        return [gap for gap in self.gaps if gap.closed_by is None or self.is_added_elsewhere]
