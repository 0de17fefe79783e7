"""One input as columns: all the values of each field in one list, however deep it is nested.

A rule is then computed for all its rows at once, which is what makes large inputs quick.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, compress, pairwise, repeat
from typing import Any, NamedTuple

from judge.spec.errors import IllegalInput, InputTooLarge
from judge.spec.expressions.evaluation import REDUCERS, UNDEFINED, defined, elementwise, evaluate
from judge.spec.expressions.nodes import (
    Aggregate,
    Exists,
    Expr,
    FieldValue,
    Item,
    Member,
    Position,
)
from judge.spec.expressions.solving import whole_limit
from judge.spec.layout import Bound, Field, Scope, needed_by

MAX_VALUES = 20_000_000


class Ranges(NamedTuple):
    """The whole numbers that each row may hold. An end is one number, or a list of them."""

    low: Any
    high: Any
    rows: int

    @property
    def lows(self) -> list[int]:
        return self.low if isinstance(self.low, list) else [self.low] * self.rows

    @property
    def highs(self) -> list[int]:
        return self.high if isinstance(self.high, list) else [self.high] * self.rows

    @property
    def is_uniform(self) -> bool:
        return not isinstance(self.low, list) and not isinstance(self.high, list)

    @property
    def has_an_empty_row(self) -> bool:
        if self.is_uniform:
            return bool(self.rows and self.low > self.high)
        return any(map(int.__gt__, self.lows, self.highs))

    def clamped(self, values: Sequence[int]) -> list[int]:
        return list(map(max, self.lows, map(min, self.highs, values)))


class Instance:
    def __init__(self, root: Scope) -> None:
        self.root = root
        self.columns: dict[Field, list[Any]] = {}
        self.counts: dict[Scope, list[int]] = {root: [1]}  # for each row of the parent

    def copy(self) -> "Instance":
        """The two share their lists, which are replaced and never changed."""
        other = Instance(self.root)
        other.columns, other.counts = dict(self.columns), dict(self.counts)
        return other

    def rows(self, scope: Scope) -> int:
        return sum(self.counts[scope])

    def spans(self, scope: Scope) -> Iterator[tuple[int, int]]:
        """Where each of its lists starts and ends."""
        return pairwise(accumulate(self.counts[scope], initial=0))

    def lists(self, *fields: Field) -> Iterator[list[Any]]:
        """Each list of one field, or each list of the rows of several."""
        columns = [self.columns[field] for field in fields]
        rows = list(zip(*columns, strict=True)) if columns[1:] else columns[0]
        return (rows[start:end] for start, end in self.spans(fields[0].scope))

    def rows_within(self, outer: Scope, inner: Scope) -> list[range]:
        """For each row of a scope, the rows that it holds of a scope within it."""
        edges = list(range(self.rows(outer) + 1))
        for scope in inner.path[len(outer.path) :]:
            starts = list(accumulate(self.counts[scope], initial=0))
            edges = [starts[edge] for edge in edges]
        return list(map(range, edges, edges[1:]))

    def lift(self, values: list[Any], home: Scope, scope: Scope) -> Any:
        """A column of an outer scope, for the rows of an inner one."""
        if len(values) == 1:
            return values[0]
        for inner in scope.path[len(home.path) :]:
            values = list(chain.from_iterable(map(repeat, values, self.counts[inner])))
        return values

    def spread(self, value: Any, scope: Scope) -> list[Any]:
        return value if isinstance(value, list) else [value] * self.rows(scope)

    def value(self, expr: Expr, scope: Scope) -> Any:
        """A list with a value for each row, or one value for all."""
        return evaluate(expr, partial(self._read, scope))

    def column(self, expr: Expr, scope: Scope) -> list[Any]:
        return self.spread(self.value(expr, scope), scope)

    def locate(self, read: FieldValue | Item | Exists, scope: Scope) -> list[Any]:
        """For each row of the scope, the row that is read there, or None if there is none."""
        if isinstance(read, FieldValue):
            return self.owners(read.field.scope, scope)
        rows: list[Any] = self.owners(read.lists[0].outer, scope)
        for inner, place in zip(read.lists, read.places, strict=True):
            counts = self.counts[inner]
            starts = list(accumulate(counts, initial=-1))
            rows = [
                starts[row] + int(at)
                if row is not None and at is not UNDEFINED and 1 <= at <= counts[row]
                else None
                for row, at in zip(rows, self.column(place, scope), strict=True)
            ]
        return rows

    def owners(self, outer: Scope, scope: Scope) -> list[int]:
        """For each row of the scope, the row of the outer one that holds it."""
        return self.spread(self.lift(list(range(self.rows(outer))), outer, scope), scope)

    def ranges(self, field: Field, *, with_estimates: bool = True) -> Ranges:
        """What a number may be, times its scale, given the fields that are known."""
        ends = [field.low, field.high]
        if field.decimals:
            ends = [int(end * field.scale) for end in ends]
        for bound in field.bounds:
            if (with_estimates or not bound.is_estimate) and self._knows(bound.value):
                limits = self.whole_limits(bound, field.scope, field.scale)
                tighter = min if bound.is_upper else max
                ends[bound.is_upper] = elementwise(tighter, ends[bound.is_upper], limits)
        return Ranges(ends[0], ends[1], self.rows(field.scope))

    def whole_limits(self, bound: Bound, scope: Scope, scale: int) -> Any:
        """The last whole number within the bound, for each row or for all."""
        value = self.value(bound.value, scope)
        is_whole = isinstance(bound.value, FieldValue) and not bound.value.field.decimals
        if is_whole and scale == 1 and not bound.is_strict:
            return value
        return elementwise(whole_limit, value, bound, scale)

    def scaled(self, field: Field) -> list[Any]:
        """A copy of its column, in which decimals are whole numbers."""
        column, scale = self.columns[field], field.scale
        return [int(value * scale) for value in column] if field.decimals else list(column)

    def store(self, field: Field, scaled: list[Any]) -> None:
        """The reverse of `scaled`."""
        scale = field.scale
        self.columns[field] = [Fraction(v, scale) for v in scaled] if field.decimals else scaled
        if field.length:
            self.columns[field.length] = list(map(len, scaled))

    def counts_of(self, scope: Scope) -> list[int]:
        """As its count says they should be. Raises IllegalInput if one makes no sense."""
        counts = self.column(scope.count, scope.outer)
        are_whole = set(map(type, counts)) <= {int, bool}
        if not are_whole and any(count is UNDEFINED or count % 1 for count in counts):
            raise IllegalInput(line=scope.line)
        if min(counts, default=0) < 0:
            raise IllegalInput(line=scope.line)
        if sum(counts) > MAX_VALUES:
            raise InputTooLarge(line=scope.line)
        return list(map(int, counts))

    def keep_rows(self, scope: Scope, is_kept: list[bool]) -> None:
        self.counts[scope] = [sum(is_kept[start:end]) for start, end in self.spans(scope)]
        self._keep_content(scope, is_kept)

    def _keep_content(self, scope: Scope, is_kept: list[bool]) -> None:
        for field in scope.fields:
            self.columns[field] = list(compress(self.columns[field], is_kept))
        for child in scope.children:
            inner = list(chain.from_iterable(map(repeat, is_kept, self.counts[child])))
            self.counts[child] = list(compress(self.counts[child], is_kept))
            self._keep_content(child, inner)

    def _knows(self, expr: Expr) -> bool:
        return all(item in self.columns or item in self.counts for item in needed_by(expr))

    def _read(self, scope: Scope, part: Expr) -> Any:
        match part:
            case FieldValue(field):
                return self.lift(self.columns[field], field.scope, scope)
            case Position(inner):
                numbers = (range(1, count + 1) for count in self.counts[inner])
                return self.lift(list(chain.from_iterable(numbers)), inner, scope)
            case Exists():
                return [row is not None for row in self.locate(part, scope)]
            case Item(FieldValue(field)):
                # A rule does not apply where its item is missing, so any value will do there.
                column = self.columns[field] or [UNDEFINED]
                return [column[row or 0] for row in self.locate(part, scope)]
            case Member(value, FieldValue(field), is_negated):
                sets = self.lift(list(map(frozenset, self.lists(field))), field.scope.outer, scope)
                return elementwise(
                    lambda own, items: (own in items) != is_negated, self.value(value, scope), sets
                )
            case Aggregate(reducer, operand, inner, where):
                values = self.column(operand, inner)
                lists = [values[start:end] for start, end in self.spans(inner)]
                if where:
                    are_counted = iter(self.column(where, inner))
                    lists = [list(compress(own, are_counted)) for own in lists]
                results = [defined(REDUCERS[reducer], own) for own in lists]
                return self.lift(results, inner.outer, scope)
        raise TypeError(f"{type(part).__name__} was not analysed")
