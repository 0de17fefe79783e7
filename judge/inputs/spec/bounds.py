"""Work out each field's bounds from the rules, and find the rules that contradict each other."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from judge.inputs.spec.expressions import AGGREGATES, interval
from judge.inputs.spec.model import (
    Bound,
    Condition,
    Expr,
    Field,
    Property,
    Spec,
    SpecError,
    apply,
    number,
)
from judge.inputs.spec.names import scope_of

_ROUNDS = 12
_MAX_LATER_FIELDS = 3


def derive_bounds(spec: Spec, *, needs_bounds: bool) -> None:
    for field in spec.fields:
        numbers = [word for word in field.words if isinstance(word, int)]
        field.low, field.high = (min(numbers), max(numbers)) if numbers else (field.low, field.high)
    for scope in (scope for scope in spec.scopes if scope.count.op != "="):
        _require(spec, apply("<=", 0, scope.count), scope.line)
    spec.properties = [_with_implied_conditions(rule, spec) for rule in spec.properties]
    solved = [pair for condition in spec.conditions for pair in _solved(condition)]
    for _ in range(_ROUNDS):
        if not sum(_tighten(*pair) for pair in solved):
            break
    for condition in spec.conditions:
        _refuse_impossible(condition)
    for field, bound, _ in solved:
        if usable := _before(field, bound):
            field.bounds.append(usable)
    _mark_sizes(spec)
    for field in spec.fields if needs_bounds else ():
        if field.is_number and math.inf in (-field.low, field.high):
            side = "an upper" if field.high == math.inf else "a lower"
            text = f", or for a string '{field.name} in [a-z]'" * (not field.is_hidden)
            raise SpecError(
                field.line, f"{field.name} needs {side} bound: add '1 <= {field.name} <= 100'{text}"
            )


def rounded(value: Any, bound: Bound, field: Field) -> Any:
    """The nearest value that the field can have within the bound."""
    if isinstance(value, float):
        return value
    scale = 10**field.decimals
    if bound.is_upper:
        steps = math.ceil(value * scale) - 1 if bound.is_strict else math.floor(value * scale)
    else:
        steps = math.floor(value * scale) + 1 if bound.is_strict else math.ceil(value * scale)
    return Fraction(steps, scale) if field.decimals else steps


def _require(spec: Spec, test: Expr, line: int) -> None:
    spec.conditions.append(Condition(test, scope_of(test, spec.root), line))


def _with_implied_conditions(rule: Property, spec: Spec) -> Property:
    """A tree has n-1 edges, and a short range has few distinct values."""
    field, count, line = rule.fields[0], rule.scope.count, rule.line
    if rule.kind in ("permutation", "parents"):
        first = _end(rule.fields, spec, is_upper=False) or number(1)
        length = count if rule.kind == "permutation" else Expr("index", leaf=rule.scope)
        _require(spec, apply("<=", first, field.expr), line)
        _require(spec, apply("<", field.expr, apply("+", first, length)), line)
    elif rule.kind == "graph":
        first = _end(rule.fields, spec, is_upper=False) or number(1)
        last = _end(rule.fields, spec, is_upper=True)
        if last is None and not rule.traits >= {"connected", "forest"}:
            raise SpecError(line, f"its vertices need bounds, as in 1 <= {field.name} <= n")
        last = last or apply("+", first, count)
        for end in rule.fields:
            _require(spec, apply("<=", first, end.expr), line)
            _require(spec, apply("<=", end.expr, last), line)
        span = apply("-", last, first)  # one less than the vertices
        is_ordered = "directed" in rule.traits and "acyclic" not in rule.traits
        pairs = apply("/", apply("*", span, apply("+", span, 1)), 1 if is_ordered else 2)
        tests = {"connected": (span, count), "forest": (count, span), "simple": (count, pairs)}
        for trait in sorted(rule.traits & tests.keys()):
            _require(spec, apply("<=", *tests[trait]), line)
        return rule._replace(vertices=(first, last))
    elif rule.kind in ("distinct", "increasing", "decreasing"):
        room = number(rule.amount)
        for member in rule.fields:
            low, high = (_end((member,), spec, is_upper=side) for side in (False, True))
            if member.decimals or not (member.words or (low and high)):
                return rule
            size = apply("+", apply("-", high, low), 1) if low and high else len(member.words)
            room = apply("*", room, size)
        _require(spec, apply("<=", count, room), line)
    return rule


def _end(fields: tuple[Field, ...], spec: Spec, *, is_upper: bool) -> Expr | None:
    """A bound of these that is the same all along their list. One with a field is preferred."""
    above = fields[0].scope.path[:-1]
    ends = [
        apply("-" if is_upper else "+", bound.value, 1) if bound.is_strict else bound.value
        for condition in spec.conditions
        for field, bound, _ in _solved(condition)
        if field is fields[-is_upper] and bound.is_upper == is_upper
        if scope_of(bound.value, spec.root) in above
    ]
    return max(ends, key=lambda end: (bool(end.fields), -len(list(end.walk()))), default=None)


def _solved(condition: Condition) -> Iterator[tuple[Field, Bound, int]]:
    """The comparison as a bound on each field that it can be solved for."""
    test = condition.test
    if test.op == "!=":
        return
    for field in dict.fromkeys(test.fields):
        if test.fields.count(field) == 1 and field.is_number:
            for left, right in [test.args, test.args[::-1]][: 1 + (test.op == "=")]:
                is_upper = field in left.fields
                own, other = (left, right) if is_upper else (right, left)
                for bound in _isolated(field, own, Bound(other, is_upper, test.op == "<")):
                    yield field, bound, condition.line


def _isolated(field: Field, own: Expr, bound: Bound) -> Iterator[Bound]:
    """`bound` is on `own`, which holds the field once."""
    if own.op == "field":
        yield bound
        return
    flipped, value = bound._replace(is_upper=not bound.is_upper), bound.value
    inner = next(arg for arg in own.args if field in arg.fields)
    other = own.args[-1] if inner is own.args[0] else own.args[0]
    steps = []
    if own.op == "+":
        steps = [bound._replace(value=apply("-", value, other))]
    elif own.op == "-" and inner is own.args[0]:
        steps = [bound._replace(value=apply("+", value, other))]
    elif own.op == "-":
        steps = [flipped._replace(value=apply("-", other, value))]
    elif own.op == "*" and (other.fields or interval(other)[0] > 0):
        steps = [bound._replace(value=Expr("/", (value, other), leaf="if positive"))]
    elif own.op == "abs" and bound.is_upper:
        steps = [bound, flipped._replace(value=apply("-", 0, value))]
    elif own.op == "sum" and bound.is_upper:
        steps = [bound._replace(value=Expr("max", (value, value), leaf=inner))]
    elif own.op == ("max" if bound.is_upper else "min"):
        steps = [bound]
    for step in steps:
        yield from _isolated(field, inner, step)


def _is_sound(bound: Bound) -> bool:
    """Solving took a factor for positive, or the items of a sum for not negative."""
    parts = [part for part in bound.value.walk() if part.leaf is not None]
    are_positive = all(interval(part.args[1])[0] > 0 for part in parts if part.op == "/")
    return are_positive and all(interval(part.leaf)[0] >= 0 for part in parts if part.op == "max")


def _in_words(value: Any) -> str:
    return f"{float(value):.18g}" if abs(value) < 1e300 else "huge"


def _tighten(field: Field, bound: Bound, line: int) -> bool:
    """A rule of a list that may be empty says nothing of the values outside it."""
    deeper = [s for f in bound.value.fields for s in f.scope.path if s not in field.scope.path]
    if not _is_sound(bound) or any(interval(scope.count)[0] < 1 for scope in deeper):
        return False
    before = field.low, field.high
    value = rounded(interval(bound.value)[bound.is_upper], bound, field)
    if bound.is_upper:
        field.high = min(field.high, value)
    else:
        field.low = max(field.low, value)
    if field.low > field.high:
        low, high = map(_in_words, (field.low, field.high))
        cause = f"with the other rules, {field.name} must be at least {low} and at most {high}"
        raise SpecError(line, f"this cannot hold: {cause}")
    return before != (field.low, field.high)


def _refuse_impossible(condition: Condition) -> None:
    if all(field.is_number for field in condition.test.fields) and condition.test.op != "!=":
        (low, high), (least, most) = map(interval, condition.test.args)
        if low > most or (condition.test.op == "=" and high < least):
            raise SpecError(condition.line, "this cannot hold with the other rules")


def _before(field: Field, bound: Bound) -> Bound | None:
    """The bound in terms of what is known when the field is made, if it depends on any of that."""
    parts = list(bound.value.walk())
    if not _is_sound(bound) or any(part.op in AGGREGATES for part in parts):
        return None
    if any(part.op == "index" and part.leaf not in field.scope.path for part in parts):
        return None
    others = set(bound.value.fields)
    later = [f for f in others if f.order > field.order or f.scope not in field.scope.path]
    if len(later) == len(others) and not any(part.op == "index" for part in parts):
        return None
    if not later:
        return bound
    ends: list[Any] = list(product(*((f.low, f.high) for f in later)))
    if len(later) > _MAX_LATER_FIELDS or any(
        isinstance(end, float) for pair in ends for end in pair
    ):
        return None
    corners = [_with(bound.value, dict(zip(later, corner, strict=True))) for corner in ends]
    return bound._replace(value=apply("max" if bound.is_upper else "min", *corners), is_guess=True)


def _with(expr: Expr, values: dict[Field, Any]) -> Expr:
    if expr.op == "field" and expr.leaf in values:
        return number(values[expr.leaf])
    return expr._replace(args=tuple(_with(arg, values) for arg in expr.args))


def _mark_sizes(spec: Spec) -> None:
    """Also a field that a size may not be below, as n in |s| = n or in n - 1 <= m."""
    sizes = [field.length for field in spec.fields if field.length]
    sizes += [
        field for scope in spec.scopes if scope.count.op != "=" for field in scope.count.fields
    ]
    for size in sizes:
        size.is_size = True
        lower = (f for bound in size.bounds if not bound.is_upper for f in bound.value.fields)
        sizes += [field for field in lower if field not in sizes]
