"""Verdicts, and what a solver is expected to get."""

from collections.abc import Sequence, Set
from enum import StrEnum
from typing import NamedTuple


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

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.AC, Verdict.SKIP)

    @staticmethod
    def overall(verdicts: "Sequence[Verdict]") -> "Verdict":
        """The first failure. Without one it is AC only if every case was judged."""
        unfailed = Verdict.SKIP if Verdict.SKIP in verdicts else Verdict.AC
        return next((verdict for verdict in verdicts if verdict.is_failure), unfailed)


class Expectation(NamedTuple):
    """The failures that a solver may show. If there are any, it must show one."""

    failures: tuple[Verdict, ...] = ()

    def permits(self, verdict: Verdict) -> bool:
        return not verdict.is_failure or verdict in self.failures

    def is_fulfilled_by(self, verdicts: Set[Verdict]) -> bool:
        return not self.failures or not verdicts.isdisjoint(self.failures)


EXPECTATION_BY_FOLDER = {
    "accepted": Expectation(),
    "wrong_answer": Expectation((Verdict.WA,)),
    "time_limit_exceeded": Expectation((Verdict.TLE,)),
    "memory_limit_exceeded": Expectation((Verdict.MLE,)),
    "output_limit_exceeded": Expectation((Verdict.OLE,)),
    # Judges that have no MLE call it a run-time error, so such solvers are filed here too.
    "run_time_error": Expectation((Verdict.RE, Verdict.MLE)),
}
