"""Work out each field's bounds from the rules, and find the rules that contradict each other."""

import math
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
from judge.inputs.spec.solving import is_sound, solutions

_ROUNDS = 12
_MAX_LATER_FIELDS = 3


def derive_bounds(spec: Spec, *, needs_bounds: bool) -> None:
    for field in spec.fields:
        numbers = [word for word in field.words if isinstance(word, int)]
        field.low, field.high = (min(numbers), max(numbers)) if numbers else (field.low, field.high)
    for scope in (scope for scope in spec.scopes if not scope.is_kind):
        _require(spec, apply("<=", 0, scope.count), scope.line)
    spec.properties = [_with_implied_conditions(rule, spec) for rule in spec.properties]
    solved = [(*pair, line) for test, _, line in spec.conditions for pair in solutions(test)]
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
        for field, bound in solutions(condition.test)
        if condition.test.op != "if"
        if field is fields[-is_upper] and bound.is_upper == is_upper
        if scope_of(bound.value, spec.root) in above
    ]
    return max(ends, key=lambda end: (bool(end.fields), -len(list(end.walk()))), default=None)


def _in_words(value: Any) -> str:
    return f"{float(value):.18g}" if abs(value) < 1e300 else "huge"


def _tighten(field: Field, bound: Bound, line: int) -> bool:
    """A rule of a list that may be empty says nothing of the values outside it."""
    deeper = [s for f in bound.value.fields for s in f.scope.path if s not in field.scope.path]
    if not is_sound(bound) or any(interval(scope.count)[0] < 1 for scope in deeper):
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
    are_numbers = all(field.is_number for field in condition.test.fields)
    if are_numbers and condition.test.op in ("<", "<=", "="):
        (low, high), (least, most) = map(interval, condition.test.args)
        if low > most or (condition.test.op == "=" and high < least):
            raise SpecError(condition.line, "this cannot hold with the other rules")


def _before(field: Field, bound: Bound) -> Bound | None:
    """The bound in terms of what is known when the field is made, if it depends on any of that."""
    parts = list(bound.value.walk())
    if not is_sound(bound) or any(part.op in (*AGGREGATES, "not in") for part in parts):
        return None
    if any(part.op == "index" and part.leaf not in field.scope.path for part in parts):
        return None
    others = set(bound.value.fields)
    if any(part.op == "item" for part in parts):
        is_known = all(other.order < field.order for other in others)
        is_above = scope_of(bound.value, field.scope) in field.scope.path
        return bound if is_known and is_above else None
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
    sizes += [field for scope in spec.scopes if not scope.is_kind for field in scope.count.fields]
    for size in sizes:
        size.is_size = True
        lower = (f for bound in size.bounds if not bound.is_upper for f in bound.value.fields)
        sizes += [field for field in lower if field not in sizes]
