"""Evaluate an expression, or bound it."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import product, repeat
from typing import Any

from judge.inputs.spec.model import Expr, Number

MAX_BITS = 4_000_000
COMPARISONS = ("<=", "<", "=", "!=")
TESTS = (*COMPARISONS, "not in", "and", "or", "if")
AGGREGATES: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum,
    "least": lambda values: min(values, default=0),
    "most": lambda values: max(values, default=0),
    "variety": lambda values: len(set(values)),
}

Interval = tuple[Any, Any]


def _divide(top: Number, bottom: Number) -> Number:
    return top // bottom if top % bottom == 0 else Fraction(top, bottom)


def _power(base: Any, exponent: Any) -> Number:
    if exponent != int(exponent) or abs(exponent) * math.log2(max(2, int(abs(base)))) > MAX_BITS:
        raise OverflowError
    power: Number = (base if exponent >= 0 else Fraction(base)) ** int(exponent)
    return power


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "%": operator.mod,
    "abs": abs,
    "min": min,
    "max": max,
    "gcd": math.gcd,
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "!=": operator.ne,
    "and": lambda *truths: all(truths),
    "or": lambda *truths: any(truths),
    "if": lambda guard, truth: truth or not guard,
    "when": lambda guard, value, otherwise: value if guard else otherwise,
    "count": str.count,
    "letters": lambda text: len(set(text)),
    "letter": lambda text, at: text[int(at) - 1] if text and 1 <= at <= len(text) else "",
}


def elementwise(function: Callable[..., Any], *values: Any) -> Any:
    """A list has a value for each row, and anything else is the same in all."""
    if not any(isinstance(value, list) for value in values):
        return function(*values)
    return list(map(function, *(v if isinstance(v, list) else repeat(v) for v in values)))


def evaluate(expr: Expr, lookup: Callable[[Expr], Any]) -> Any:
    """`lookup` gives fields, indexes and all that reads a list. Raises ArithmeticError."""
    if expr.op in ("number", "text"):
        return expr.leaf
    if expr.op not in _FUNCTIONS:
        return lookup(expr)
    return elementwise(_FUNCTIONS[expr.op], *(evaluate(arg, lookup) for arg in expr.args))


def interval(expr: Expr) -> Interval:
    """Bounds on its value in any input, from its fields' own."""
    everything = -math.inf, math.inf
    if expr.op in ("number", "field"):
        return (expr.leaf,) * 2 if expr.op == "number" else (expr.leaf.low, expr.leaf.high)
    if expr.op == "index":
        return 1, interval(expr.leaf.count)[1]
    if expr.op in TESTS:
        return 0, 1
    if expr.op in ("count", "letters", "variety"):
        return 0, math.inf
    if expr.op == "item":
        return interval(expr.args[0])
    if expr.op == "when":
        lows, highs = zip(*map(interval, expr.args[1:]), strict=True)
        return min(lows), max(highs)
    parts = list(map(interval, expr.args))
    if expr.op in ("least", "most"):
        return min(0, parts[0][0]), max(0, parts[0][1])
    if expr.op == "sum":
        parts = [parts[0], (0, interval(expr.leaf.count)[1])]
    if expr.op == "abs":
        return max(0, parts[0][0], -parts[0][1]), max(map(abs, parts[0]))
    if expr.op == "%":
        return (0, parts[1][1]) if parts[1][0] > 0 else everything
    if expr.op == "gcd" or (expr.op == "/" and parts[1][0] <= 0 <= parts[1][1]):
        return everything
    if expr.op == "^" and parts[0][0] < 0:
        return everything
    ends = [_at_ends("*" if expr.op == "sum" else expr.op, ends) for ends in product(*parts)]
    return everything if any(end != end for end in ends) else (min(ends), max(ends))


def _at_ends(op: str, ends: tuple[Any, ...]) -> Any:
    """With infinities. The result is NaN where nothing can be said."""
    try:
        if op in ("min", "max") or not any(isinstance(end, float) for end in ends):
            return _FUNCTIONS[op](*ends)
    except ArithmeticError:
        return math.inf if op == "^" else math.nan
    signs = [end if isinstance(end, float) else float((end > 0) - (end < 0)) for end in ends]
    if op == "^":
        return math.inf if ends[1] > 0 else math.nan
    if op == "*" and 0 in ends:
        return 0
    result = signs[0] / signs[1] if op == "/" else _FUNCTIONS[op](*signs)
    return result or 0
