"""The flags of the default output validator of Kattis packages, and its rule for numbers."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

_NUMBER = re.compile(rb"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}


class KattisFlags(NamedTuple):
    case_sensitive: bool
    space_change_sensitive: bool
    absolute: float | None
    relative: float | None
    repeats_a_tolerance: bool  # the last one holds, where the format allows that

    def are_close(self, expected: bytes, actual: bytes) -> bool:
        """In doubles, integers too, as the format's own validator computes."""
        wanted, got = _number(expected), _number(actual)
        if wanted is None or got is None:
            return False
        error = abs(got - wanted)
        return (self.absolute is not None and error <= self.absolute) or (
            self.relative is not None and error <= self.relative * abs(wanted)
        )


@lru_cache
def parse_flags(flags: tuple[str, ...]) -> KattisFlags:
    """Raises ValueError with the reason."""
    tolerances: list[tuple[str, float]] = []
    words = iter(flags)
    for word in words:
        if word in _TOLERANCES:
            value = _number(next(words, "").encode(errors="replace"))
            if value is None or value < 0:
                raise ValueError(f"{word} must be followed by a number that is at least 0")
            tolerances += [(kind, value) for kind in _TOLERANCES[word]]
        elif word not in _SWITCHES:
            known = ", ".join([*_SWITCHES, *_TOLERANCES])
            raise ValueError(f"the default validator has no flag '{word}'; it has {known}")
    last = dict(tolerances)
    return KattisFlags(
        case_sensitive=_SWITCHES[0] in flags,
        space_change_sensitive=_SWITCHES[1] in flags,
        absolute=last.get("absolute"),
        relative=last.get("relative"),
        repeats_a_tolerance=len(last) < len(tolerances),
    )


def _number(token: bytes) -> float | None:
    return float(token) if _NUMBER.fullmatch(token) and math.isfinite(float(token)) else None
