"""Verdicts, and the ones that a solver is expected to get."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal, NamedTuple


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIP = "SKIP"
    DIFF = "DIFF"  # it fails, but the input may be illegal or another answer right

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.AC, Verdict.SKIP)

    @property
    def is_limit(self) -> bool:
        return self in (Verdict.TLE, Verdict.MLE, Verdict.OLE)

    @staticmethod
    def overall(verdicts: "Sequence[Verdict]") -> "Verdict":
        """The first failure, or else DIFF. It is AC only if every case was judged."""
        unfailed = next(
            (own for own in (Verdict.DIFF, Verdict.SKIP) if own in verdicts), Verdict.AC
        )
        return next(
            (own for own in verdicts if own.is_failure and own is not Verdict.DIFF), unfailed
        )


RUN_VERDICTS = Verdict.AC, Verdict.WA, Verdict.TLE, Verdict.RE, Verdict.MLE, Verdict.OLE


class Rule(NamedTuple):
    permitted: tuple[Verdict, ...] = RUN_VERDICTS  # every case gets one of these
    required: tuple[Verdict, ...] = ()  # some case gets one of these
    message: str = ""  # the checker says this of some case
    cases: frozenset[str] | None = None  # the cases that it is about, if not all
    scope: str = ""  # those cases, as the user named them
    bounds_time_limit: tuple[Literal["lower", "upper"], ...] = ()

    def covers(self, case_name: str) -> bool:
        return self.cases is None or case_name in self.cases


class ScoreRange(NamedTuple):
    subtask: str  # empty for the total
    low: float
    high: float


class Expectation(NamedTuple):
    """All of its rules must hold."""

    rules: tuple[Rule, ...] = (Rule(permitted=(Verdict.AC,)),)
    scores: tuple[ScoreRange, ...] = ()
    is_partial: bool = False  # it gets some points, but not all
    graded: tuple[Verdict, ...] = ()  # its grader gives one of these, in place of what is required
    overall: tuple[Verdict, ...] = ()  # the solver's verdict is one of these, which may be CE

    @staticmethod
    def to_fail(*verdicts: Verdict) -> "Expectation":
        return Expectation((Rule((Verdict.AC, *verdicts), verdicts),))

    @property
    def may_fail(self) -> bool:
        return any(verdict.is_failure for verdict in self.permitted())

    def permitted(self, case_name: str = "") -> list[Verdict]:
        """With no name, on an input that is none of the problem's cases."""
        return [verdict for verdict in RUN_VERDICTS if self.permits(verdict, case_name)]

    def permits(self, verdict: Verdict, case_name: str = "") -> bool:
        rules = (rule for rule in self.rules if rule.covers(case_name))
        is_permitted = verdict is not Verdict.DIFF and all(
            verdict in own.permitted for own in rules
        )
        return verdict is Verdict.SKIP or is_permitted

    def bounds(self, side: str, case_name: str | None = None) -> bool:
        """Whether the solver bounds the time limit from that side, on this case or on any."""
        rules = (rule for rule in self.rules if case_name is None or rule.covers(case_name))
        return any(side in rule.bounds_time_limit for rule in rules)


def any_of(verdicts: Sequence[Verdict]) -> str:
    """In words. A package has no names for MLE and OLE, so they go unsaid beside another."""
    named = [verdict for verdict in verdicts if verdict not in (Verdict.MLE, Verdict.OLE)]
    return " or ".join(named or verdicts)


EXPECTATION_BY_FOLDER = {
    "accepted": Expectation(),
    "partially_accepted": Expectation((Rule(),), is_partial=True),
    "wrong_answer": Expectation.to_fail(Verdict.WA),
    "time_limit_exceeded": Expectation.to_fail(Verdict.TLE),
    "memory_limit_exceeded": Expectation.to_fail(Verdict.MLE),
    "output_limit_exceeded": Expectation.to_fail(Verdict.OLE),
    # Judges that have no MLE call it a run-time error, so such solvers are filed here too.
    "run_time_error": Expectation.to_fail(Verdict.RE, Verdict.MLE),
}
