"""What a run is called."""

from collections.abc import Sequence
from enum import StrEnum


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
