"""Work out each field's bounds from the conditions, and find those that contradict each other."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from judge.spec.errors import SpecError
from judge.spec.expressions.intervals import always_holds, interval
from judge.spec.expressions.nodes import (
    Aggregate,
    Apply,
    Comparison,
    Exists,
    Expr,
    FieldValue,
    Function,
    Item,
    Member,
    Number,
    Position,
    Reducer,
    at_most,
    times,
)
from judge.spec.expressions.solving import whole_limit
from judge.spec.layout import Bound, Field, Scope, needed_by, scopes_in
from judge.spec.rules.condition import Condition

_ROUNDS = 12
_MAX_LATER_FIELDS = 3


class Limit(NamedTuple):
    field: Field
    bound: Bound
    condition: Condition

    @property
    def is_valid(self) -> bool:
        return all(map(always_holds, self.bound.assumes))

    @property
    def always_applies(self) -> bool:
        """A rule of a list that may be empty says nothing of the values outside it."""
        inner = has_rows(self.condition.scope, self.field.scope)
        return self.is_valid and all(map(always_holds, inner))


def limits_of(condition: Condition, assumes: tuple[Comparison, ...] = ()) -> list[Limit]:
    return [
        Limit(field, bound._replace(assumes=bound.assumes + assumes), condition)
        for field, bound in condition.bounds
    ]


def has_rows(inner: Scope, outer: Scope) -> tuple[Comparison, ...]:
    """What must hold for `inner` to have a row wherever `outer` has one."""
    if inner.twin_in(outer) is not None:
        return ()
    return tuple(at_most(1, scope.count) for scope in inner.path if scope not in outer.path)


def tighten(limits: Sequence[Limit]) -> None:
    """Set what each field may be in any input. Raises SpecError."""
    for _ in range(_ROUNDS):
        if not sum(_tighten(limit) for limit in limits if limit.always_applies):
            break


def attach_bounds(limits: Iterable[Limit]) -> None:
    """Give each field the bounds that depend on what comes before it."""
    for limit in limits:
        if limit.is_valid and (bound := _in_known_terms(limit)):
            if bound not in limit.field.bounds:
                limit.field.bounds.append(bound)
            _require_first_item(limit)


def mark_sizes(fields: Sequence[Field], scopes: Sequence[Scope]) -> None:
    """Also a field that a size may not be below, as n in |s| = n or in n - 1 <= m."""
    sizes = [field.length for field in fields if field.length]
    sizes += [field for scope in scopes if not scope.is_kind for field in scope.count.fields]
    for size in sizes:
        size.is_size = True
        lower = (f for bound in size.bounds if not bound.is_upper for f in bound.value.fields)
        sizes += [field for field in lower if field not in sizes]
    for scope in scopes:
        inner = (item for item in scope.walk() if isinstance(item, Field))
        if any(field.is_size and not field.is_hidden for field in inner):
            for field in scope.count.fields:
                field.is_outer_size = True


def require_bounds(fields: Iterable[Field]) -> None:
    for field in fields:
        if field.is_number and math.inf in (-field.low, field.high):
            side = "an upper" if field.high == math.inf else "a lower"
            string = f", or for a string '{field.name} in [a-z]'" * (not field.is_hidden)
            cause = f"{field.name} needs {side} bound: add '1 <= {field.name} <= 100'{string}"
            raise SpecError(field.line, cause)


def _end(field: Field, bound: Bound, value: Expr) -> Any:
    """The furthest that the bound can let the field go."""
    whole = whole_limit(interval(value).end(is_upper=bound.is_upper), bound, field.scale)
    return (
        Fraction(whole, field.scale) if field.decimals and not isinstance(whole, float) else whole
    )


def _tighten(limit: Limit) -> bool:
    field, bound, condition = limit
    before, end = (field.low, field.high), _end(field, bound, bound.value)
    if bound.is_upper:
        field.high = min(field.high, end)
    else:
        field.low = max(field.low, end)
    if field.low > field.high:
        low, high = map(_in_words, (field.low, field.high))
        cause = f"with the other rules, {field.name} must be at least {low} and at most {high}"
        raise SpecError(condition.line, f"this cannot hold: {cause}")
    return before != (field.low, field.high)


def _in_words(value: Any) -> str:
    return f"{float(value):.18g}" if abs(value) < 1e300 else "huge"


def _require_first_item(limit: Limit) -> None:
    """Otherwise `1 <= p < i` would quietly allow only the empty list."""
    field, bound, condition = limit
    if Position(field.scope) in bound.value.walk() and condition.scope is field.scope:
        first = bound.value.replace(
            lambda part: Number(1) if part == Position(field.scope) else None
        )
        end = _end(field, bound, first)
        if end < field.low if bound.is_upper else end > field.high:
            cause = f"this leaves no value for the first item of {field.name}, where i is 1"
            raise SpecError(condition.line, cause)


def _in_known_terms(limit: Limit) -> Bound | None:
    """The bound in terms of what is known when the field is made, if it depends on any of that."""
    field, bound, condition = limit
    estimate = bound.value.replace(lambda part: _as_product(part, field))
    is_estimate = estimate != bound.value or condition.scope not in field.scope.path
    bound = bound._replace(value=estimate, is_estimate=is_estimate)
    parts, path = list(bound.value.walk()), field.scope.path
    if any(isinstance(part, Position) and part.scope not in path for part in parts):
        return None
    if any(isinstance(part, Item | Exists | Aggregate | Member) for part in parts):
        is_known = all(item.order < field.order for item in needed_by(bound.value))
        return bound if is_known and all(own in path for own in scopes_in(bound.value)) else None
    others = list(dict.fromkeys(bound.value.fields))
    later = [own for own in others if own.order > field.order or own.scope not in path]
    if len(later) == len(others) and not any(isinstance(part, Position) for part in parts):
        return None
    if not later:
        return bound
    ends = [end for own in later for end in (own.low, own.high)]
    if len(later) > _MAX_LATER_FIELDS or any(isinstance(end, float) for end in ends):
        return None
    loosest = Function.MAX if bound.is_upper else Function.MIN
    return bound._replace(
        value=Apply(loosest, tuple(_corners(bound.value, later))), is_estimate=True
    )


def _as_product(part: Expr, field: Field) -> Expr | None:
    """A sum that is not yet known lies between its count times its least and its largest item."""
    match part:
        case Aggregate(Reducer.SUM, FieldValue(item), scope, None) if item.order > field.order:
            return times(scope.count, item.expr)
    return None


def _corners(expr: Expr, fields: list[Field]) -> Iterator[Expr]:
    """The formula with each of these fields at either end of its range."""
    for ends in product(*((Number(field.low), Number(field.high)) for field in fields)):
        values: dict[Expr, Expr] = dict(zip(map(FieldValue, fields), ends, strict=True))
        yield expr.replace(values.get)
