"""A comparison that holds in every row of its scope, such as `l <= r`.

Its subclasses are for the comparisons that need a better repair than drawing again.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from judge.spec.expressions.intervals import interval, is_whole, never_holds
from judge.spec.expressions.nodes import (
    Comparison,
    Exists,
    Expr,
    FieldValue,
    If,
    Letter,
    Number,
    Numeric,
    Sign,
    minus,
    plus,
)
from judge.spec.expressions.solving import difference, solve
from judge.spec.instance import Instance
from judge.spec.layout import Bound, Field, Scope, needed_by, scope_of
from judge.spec.rules.base import Rule
from judge.spec.sampling.column import Column
from judge.spec.writing import shortened


class Origin(Enum):
    STATED = auto()
    RULE = auto()  # it is part of what another rule means
    CHAIN = auto()  # as l <= n in l <= r <= n; it gives bounds, and needs no check


@dataclass(eq=False)
class Condition(Rule):
    test: Expr
    scope: Scope
    origin: Origin
    make_part: Callable[[Expr, Scope], "Condition"]  # of the right subclass for a part of it

    @classmethod
    def fits(cls, core: Expr, field: Field, scope: Scope) -> bool:
        """Whether this class can repair such a test by changing that field."""
        return True

    @cached_property
    def core(self) -> Expr:
        return core_of(self.test)

    @property
    def needs(self) -> Sequence[Field | Scope]:
        return [self.scope, *needed_by(self.test)]

    @cached_property
    def _plain_bound(self) -> tuple[Field, Numeric, bool] | None:
        """Its field, its limit, and whether that is the upper one. Most conditions are such."""
        match self.test:
            case Comparison(Sign.AT_MOST, Number(low), FieldValue(field)):
                return (field, low, False) if field.scope is self.scope else None
            case Comparison(Sign.AT_MOST, FieldValue(field), Number(high)):
                return (field, high, True) if field.scope is self.scope else None
        return None

    def holds(self, instance: Instance) -> bool:
        if bound := self._plain_bound:  # only the extreme value matters
            field, limit, is_upper = bound
            values = instance.columns[field]
            return not values or bool(max(values) <= limit if is_upper else min(values) >= limit)
        results = instance.value(self.test, self.scope)
        if isinstance(results, list):
            return all(results)
        return bool(results) or not instance.rows(self.scope)

    def broken_rows(self, instance: Instance) -> list[int]:
        results = instance.column(self.test, self.scope)
        return [row for row, result in enumerate(results) if not result]

    def violation(self, instance: Instance, quote: str) -> str:
        row = self.broken_rows(instance)[0]
        shown = [field for field in self.fields if field.scope in self.scope.path and field.name]
        values = [
            f"{f.name} = {shortened(instance.column(f.expr, self.scope)[row])}" for f in shown
        ]
        return f"{', '.join(values) or 'it'} breaks {quote}"

    @cached_property
    def bounds(self) -> list[tuple[Field, Bound]]:
        numbers = (field for field in self.fields if field.is_number)
        return [(field, bound) for field in numbers for bound in solve(self.test, field.expr)]

    def verify(self) -> None:
        is_of_numbers = all(field.is_number for field in self.fields)
        if is_of_numbers and isinstance(self.test, Comparison) and never_holds(self.test):
            raise ValueError("this cannot hold with the other rules")
        for part in self.test.walk():
            if isinstance(part, Exists):
                for scope, place in zip(part.lists, part.places, strict=True):
                    _require_place(place, scope.count)
            elif isinstance(part, Letter) and (length := part.string.fields[0].length):
                _require_place(part.place, length.expr)

    def repair(self, column: Column) -> None:
        self.repair_rows(column, self.broken_rows(column.instance))

    def repair_rows(self, column: Column, rows: list[int]) -> None:
        """Make the core hold in these rows of the scope."""
        instance, field = column.instance, column.field
        if field.scope not in self.scope.path:
            self._redraw_some(column, rows)
            return
        cells = instance.owners(field.scope, self.scope)
        if not field.is_number and (other := self._required_text(field)):
            texts = instance.column(other, self.scope)
            for row in rows:
                column.values[cells[row]] = texts[row]
            return
        before = list(column.values)
        for bound in solve(self.core, field.expr) if field.is_number else ():
            limits = instance.whole_limits(bound, self.scope, field.scale)
            limits, tighter = instance.spread(limits, self.scope), min if bound.is_upper else max
            for row in rows:
                column.set_nearest(cells[row], tighter(column.values[cells[row]], limits[row]))
        # A value that keeps being moved to a bound is being moved back by another rule.
        is_stuck = column.attempt % 4 == 3
        for cell in dict.fromkeys(cells[row] for row in rows):
            if is_stuck or column.values[cell] == before[cell]:
                column.redraw(cell)

    def _redraw_some(self, column: Column, rows: list[int]) -> None:
        """In each list that the test reads as a whole."""
        lists = lists_read(column, self.scope)
        for cells in (lists[row] for row in rows):
            for cell in column.rng.sample(cells, min(len(cells), 1 + column.attempt**2 // 4)):
                column.redraw(cell)

    def _required_text(self, field: Field) -> Expr | None:
        match self.core:
            case Comparison(Sign.EQUAL, left, right) if field.expr in (left, right):
                return right if left == field.expr else left
        return None


def core_of(test: Expr) -> Expr:
    """The test without the conditions under which it applies."""
    return core_of(test.then) if isinstance(test, If) else test


def lists_read(column: Column, scope: Scope) -> list[range]:
    """For each row of the scope, the rows of the column that a test there can read."""
    own = column.field.scope
    shared = [outer for outer in scope.path if outer in own.path][-1]
    lists = column.instance.rows_within(shared, own)
    return [lists[owner] for owner in column.instance.owners(shared, scope)]


def stated_end(field: Field, rules: Sequence[Rule], *, is_upper: bool) -> Expr | None:
    """A bound of a list that is known before it, and is the same all along it. One with a name
    is preferred."""

    def is_usable(bound: Bound) -> bool:
        is_above = scope_of(bound.value, field.scope.path[0]) in field.scope.path[:-1]
        is_known = all(item.order < field.scope.order for item in needed_by(bound.value))
        return bound.is_upper == is_upper and is_above and is_known and not bound.assumes

    def ends() -> Iterator[Expr]:
        for rule in rules:
            if isinstance(rule, Condition) and not isinstance(rule.test, If):
                for bound in (b for own, b in rule.bounds if own is field and is_usable(b)):
                    is_exact = not bound.is_strict or not is_whole(bound.value)
                    yield bound.value if is_exact else (minus if is_upper else plus)(bound.value, 1)

    def rank(end: Expr) -> tuple[bool, int]:
        return bool(end.fields), -len(list(end.walk()))

    return max(ends(), key=rank, default=None)


def value_count(field: Field, rules: Sequence[Rule]) -> Expr | None:
    """How many different values a list can have, if its rules say."""
    low, high = (stated_end(field, rules, is_upper=side) for side in (False, True))
    if field.words:
        return Number(len(field.words))
    return plus(minus(high, low), 1) if low and high and not field.decimals else None


def _require_place(place: Expr, count: Expr) -> None:
    low, high = interval(place)
    if high < 1:
        raise ValueError(
            "places count from 1: the first item of a[n] is a[1], and the last is a[n]"
        )
    if low > interval(count).high or (difference(place, count) or 0) > 0:
        raise ValueError("it names a place that is past the end of its list")
