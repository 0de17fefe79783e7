"""Parse and evaluate arithmetic. Nothing here runs a user's text as code."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import product, repeat
from typing import Any

from judge.inputs.spec.model import Expr, Number, apply, number

MAX_BITS = 4_000_000
NAME = r"[^\W\d]\w*'*"
COMPARISONS = ("<=", ">=", "!=", "==", "<", ">", "=")
AGGREGATES: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum,
    "least": lambda values: min(values, default=0),
    "most": lambda values: max(values, default=0),
}
_TOKEN = re.compile(rf"\s*(\d[\d_]*(?:\.\d+)?(?:[eE]-?\d+)?|{NAME}|<=|>=|!=|==|\*\*|\S)")
_MAX_TOKENS = 200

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
}


def elementwise(function: Callable[..., Any], *values: Any) -> Any:
    """A list has a value for each row, and anything else is the same in all."""
    if not any(isinstance(value, list) for value in values):
        return function(*values)
    return list(map(function, *(v if isinstance(v, list) else repeat(v) for v in values)))


def evaluate(expr: Expr, lookup: Callable[[Expr], Any]) -> Any:
    """`lookup` gives fields, indexes and aggregates. Raises ArithmeticError."""
    if expr.op == "number":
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


class Parser:
    """Its methods raise ValueError with the cause."""

    def __init__(self, text: str) -> None:
        self._tokens = ["^" if token == "**" else token for token in _TOKEN.findall(text)][::-1]
        if len(self._tokens) > _MAX_TOKENS:
            raise ValueError(f"it has more than {_MAX_TOKENS} words and signs")

    def whole(self) -> Expr:
        expr = self._sum()
        self._expect("")
        return expr

    def chain(self) -> tuple[list[list[Expr]], list[str]]:
        """As in `1 <= a, b < n`: the lists of terms, and the comparisons between them."""
        terms, signs = [self._list()], []
        while sign := self._take(*COMPARISONS):
            signs.append("=" if sign == "==" else sign)
            terms.append(self._list())
        self._expect("")
        return terms, signs

    def _take(self, *tokens: str) -> str:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in tokens else ""

    def _expect(self, token: str) -> None:
        if (found := self._tokens.pop() if self._tokens else "") != token:
            wanted = f"'{token}' is missing" if token else "a sign is missing"
            raise ValueError(f"{wanted} before '{found}'" if found else f"{wanted} at the end")

    def _list(self) -> list[Expr]:
        terms = [self._sum()]
        while self._take(","):
            terms.append(self._sum())
        return terms

    def _sum(self) -> Expr:
        expr = self._product()
        while sign := self._take("+", "-"):
            expr = apply(sign, expr, self._product())
        return expr

    def _product(self) -> Expr:
        expr = self._factor()
        while True:
            following = self._tokens[-1] if self._tokens else ""
            is_implied = following == "(" or (expr.op == "number" and re.fullmatch(NAME, following))
            if not (sign := "*" if is_implied else self._take("*", "/", "%")):
                return expr
            expr = apply(sign, expr, self._factor())

    def _factor(self) -> Expr:
        if self._take("-"):
            return apply("-", 0, self._factor())
        base = self._atom()
        return apply("^", base, self._factor()) if self._take("^") else base

    def _atom(self) -> Expr:
        token = self._tokens.pop() if self._tokens else ""
        if token in ("(", "|"):
            expr = self._sum()
            self._expect(")" if token == "(" else "|")
            return expr if token == "(" else apply("abs", expr)
        if token[:1].isdigit():
            return _literal(token)
        if not re.fullmatch(NAME, token):
            where = f"before '{token}'" if token else "at the end"
            raise ValueError(f"a number or a name is missing {where}")
        if token not in ("min", "max", "sum", "abs", "len", "gcd") or not self._take("("):
            return Expr("name", leaf=token)
        args = self._list()
        self._expect(")")
        if args[1:] and token in ("min", "max", "gcd"):
            return apply(token, *args)
        if args[1:] or token == "gcd":
            raise ValueError(f"{token}() has the wrong number of values")
        return apply({"min": "least", "max": "most", "len": "abs"}.get(token, token), *args)


def _literal(token: str) -> Expr:
    exponent = token.lower().partition("e")[2]
    if len(exponent) > 6 or not token.isascii():
        raise ValueError(f"{token[:20]} is too large, or not a number")
    value = Fraction(Decimal(token.replace("_", "")))
    literal = number(int(value) if value.denominator == 1 else value)
    # 1.00 shows how many decimals its field has.
    decimals = (
        0 if exponent and value.denominator == 1 else -int(Decimal(token).as_tuple().exponent)
    )
    return literal._replace(args=(number(decimals),)) if decimals > 0 else literal
