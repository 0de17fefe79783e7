"""Compare two tokens as numbers, within a tolerance."""

import math
import re

from judge.model.checking import ErrorKind

NUMBER = re.compile(rb"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,9})?")
_INTEGER = re.compile(rb"[+-]?\d+")


def are_close(
    expected: bytes, actual: bytes, tolerance: float, kind: ErrorKind = ErrorKind.EITHER
) -> bool:
    """Whether they differ by at most the tolerance. A relative error is relative to `expected`.

    Two whole numbers are compared exactly. `inf`, `nan` and `0x1p0` are words, not numbers.
    """
    if not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(actual)):
        return False
    if _INTEGER.fullmatch(expected) and _INTEGER.fullmatch(actual):
        return _are_close_exactly(expected, actual, 0.0, kind)
    size = abs(wanted := float(expected))
    scale = size if _is_relative(kind, is_zero=not size, is_large=size > 1) else 1.0
    excess = abs(float(actual) - wanted) / scale - tolerance
    if math.isfinite(excess) and abs(excess) > 1e-14 * (max(1.0, size / scale) + tolerance):
        return excess < 0
    return _are_close_exactly(expected, actual, tolerance, kind)  # too near or too large for floats


def _is_relative(kind: ErrorKind, *, is_zero: bool, is_large: bool) -> bool:
    """No error is relative to zero."""
    return is_large if kind is ErrorKind.EITHER else kind is ErrorKind.RELATIVE and not is_zero


def _are_close_exactly(expected: bytes, actual: bytes, tolerance: float, kind: ErrorKind) -> bool:
    from decimal import MAX_EMAX, MIN_EMIN, ROUND_UP, Decimal, localcontext

    digits = len(expected) + len(actual) + 50
    with localcontext(prec=digits, rounding=ROUND_UP, Emax=MAX_EMAX, Emin=MIN_EMIN):
        size = abs(wanted := Decimal(expected.decode()))
        scale = size if _is_relative(kind, is_zero=not size, is_large=size > 1) else 1
        return abs(Decimal(actual.decode()) - wanted) <= Decimal(repr(tolerance)) * scale
