"""Compare two tokens as numbers, within a tolerance."""

import math
import re

_NUMBER = re.compile(rb"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,9})?")
_INTEGER = re.compile(rb"[+-]?\d+")


def are_close(expected: bytes, actual: bytes, tolerance: float) -> bool:
    """Whether they differ by at most the tolerance, absolutely or relative to `expected`.

    Two whole numbers are compared exactly. `inf`, `nan` and `0x1p0` are words, not numbers.
    """
    if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(actual)):
        return False
    if _INTEGER.fullmatch(expected) and _INTEGER.fullmatch(actual):
        return _are_close_exactly(expected, actual, 0.0)
    wanted = float(expected)
    scale = max(1.0, abs(wanted))
    excess = abs(float(actual) - wanted) / scale - tolerance
    if math.isfinite(excess) and abs(excess) > 1e-14 * (1 + tolerance):
        return excess < 0
    return _are_close_exactly(expected, actual, tolerance)  # too near or too large for floats


def _are_close_exactly(expected: bytes, actual: bytes, tolerance: float) -> bool:
    from decimal import MAX_EMAX, MIN_EMIN, ROUND_UP, Decimal, localcontext

    digits = len(expected) + len(actual) + 50
    with localcontext(prec=digits, rounding=ROUND_UP, Emax=MAX_EMAX, Emin=MIN_EMIN):
        wanted = Decimal(expected.decode())
        allowed = Decimal(repr(tolerance)) * max(Decimal(1), abs(wanted))
        return abs(Decimal(actual.decode()) - wanted) <= allowed
