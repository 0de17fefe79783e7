"""Read the points that a checker gave, and hold them against the case's rule.

Each function raises ValueError with what the checker did wrong.
"""

import math
import re
from pathlib import Path

from judge.model.scoring import Points, PointsRule, Scale, format_score
from judge.storage.blobs import read_at

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_TESTLIB = re.compile(rf"^(?:points ({_NUMBER})(?!\S)|partially correct \((\d+)\))", re.MULTILINE)
_IN_A_MESSAGE = re.compile(rf"\A(?:ok )?({_NUMBER})\Z|\b[sS]core *[=:] *({_NUMBER})(?![\w,])")
_FILES = {"score.txt": False, "score_multiplier.txt": True}  # with whether it holds a share
_ROUNDING = 1e-6


def from_testlib(stderr: bytes, rule: PointsRule) -> Points:
    """Of `quitp` or `_pc`. The latter takes a whole number, which cannot be a fraction."""
    if not (found := _TESTLIB.search(stderr.decode(errors="replace"))):
        raise ValueError("its exit code says that it gave points, but its message has no number")
    value = float(found[1] or found[2])
    if rule.scale is Scale.POINTS:
        return Points(value)
    is_percent = rule.scale is Scale.PERCENT or found[2] is not None
    return Points(value / 100 if is_percent else value, is_share=True)


def from_files(feedback: Path, *, has_accepted: bool) -> Points | None:
    """Of the Kattis protocol."""
    if not (names := [name for name in _FILES if (feedback / name).is_file()]):
        return None
    if not has_accepted:
        raise ValueError(f"it rejected the output, yet wrote {names[0]}")
    if names[1:]:
        raise ValueError(f"it wrote both {' and '.join(names)}")
    text = read_at(feedback / names[0], 0, 1000).decode(errors="replace").strip()
    if not re.fullmatch(_NUMBER, text):
        raise ValueError(f"its {names[0]} holds {text[:40]!r}, which is not one number")
    return Points(float(text), is_share=_FILES[names[0]])


def from_message(message: str) -> Points | None:
    """A bare number, or `Score = 123` as the tools of heuristic contests print."""
    found = list(_IN_A_MESSAGE.finditer(message))
    return Points(float(found[-1][1] or found[-1][2])) if found else None


def is_accepted(points: Points | None, rule: PointsRule) -> bool:
    """For an output that the checker did not reject."""
    if points is None:
        if rule.is_required:
            raise ValueError("it accepted the output, but gave no score")
        return True
    given = format_score(points.value)
    if rule.refusal:
        raise ValueError(f"it gave a score, but {rule.refusal}")
    if points.is_share and rule.is_required:
        raise ValueError("it gave a share of the case's points, but those have no bound")
    low, high = (0, 1) if points.is_share else (rule.minimum, rule.maximum)
    if not (math.isfinite(points.value) and low <= points.value <= high + _ROUNDING):
        what = f"a share of {given}" if points.is_share else f"{given} points"
        raise ValueError(f"it gave {what}, outside {format_score(low)} to {format_score(high)}")
    return rule.accepts_partial or rule.is_measured_by_answer or reaches(points, Points(high))


def reaches(points: Points, full: Points) -> bool:
    return points.value >= full.value - _ROUNDING
