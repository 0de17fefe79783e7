"""`a % 1000 = 7`, `sum(a) is even` and `n % d = 0`."""

import math
from functools import lru_cache
from typing import NamedTuple

from judge.spec.expressions.intervals import interval
from judge.spec.expressions.nodes import (
    Aggregate,
    Arithmetic,
    Comparison,
    Expr,
    Operator,
    Reducer,
    Sign,
)
from judge.spec.expressions.solving import linear_terms
from judge.spec.layout import Field, Scope
from judge.spec.rules.condition import Condition, lists_read
from judge.spec.sampling.column import Column

_LARGEST_TRIED_DIVISOR = 1000


class _Division(NamedTuple):
    dividend: Expr
    divisor: Expr
    remainder: Expr

    @classmethod
    def of(cls, core: Expr) -> "_Division | None":
        match core:
            case Comparison(Sign.EQUAL, Arithmetic(Operator.REMAINDER, top, bottom), remainder):
                return cls(top, bottom, remainder)
            case Comparison(Sign.EQUAL, remainder, Arithmetic(Operator.REMAINDER, top, bottom)):
                return cls(top, bottom, remainder)
        return None

    def direction(self, field: Field) -> int:
        """1 or -1 if the dividend rises or falls with the field, step for step. Otherwise 0."""
        own = [field.expr, Aggregate(Reducer.SUM, field.expr, field.scope)]
        factor = sum(linear_terms(self.dividend).get(term, 0) for term in own)
        return int(factor) if abs(factor) == 1 else 0


class Remainder(Condition):
    @classmethod
    def fits(cls, core: Expr, field: Field, scope: Scope) -> bool:
        if not (division := _Division.of(core)) or core.fields.count(field) != 1:
            return False
        is_changeable = division.direction(field) or division.divisor == field.expr
        return bool(is_changeable) and not field.decimals and not field.words

    @property
    def spacing(self) -> int:
        division = _Division.of(self.core)
        is_fixed = division and not division.divisor.fields
        return max(1, int(interval(division.divisor).low)) if division and is_fixed else 1

    def repair_rows(self, column: Column, rows: list[int]) -> None:
        division = _Division.of(self.core)
        assert division
        columns = [column.instance.column(part, self.scope) for part in division]
        lists, direction = lists_read(column, self.scope), division.direction(column.field)
        wanted: dict[int, tuple[int, int]] = {}  # for each row: a value that will do, and the step
        for row in rows:
            dividend, divisor, remainder = (own[row] for own in columns)
            cells = lists[row]
            if not cells or not all(type(own[row]) is int for own in columns):
                continue
            if not direction:
                _choose_divisor(column, cells[0], dividend - remainder)
            elif divisor > 0:
                gap = (remainder - dividend) * direction % divisor
                if len(cells) == 1:
                    wanted[cells[0]] = column.values[cells[0]] + gap - divisor, divisor
                else:
                    room = sum(column.highs[cell] - column.values[cell] for cell in cells)
                    column.shift_sum(cells, gap if gap <= room else gap - divisor)
        column.move_to_first(wanted, lambda cell: column.outwards(cell, *wanted[cell]))


def _choose_divisor(column: Column, cell: int, number: int) -> None:
    options = [d for d in _divisors(abs(number)) if column.lows[cell] <= d <= column.highs[cell]]
    if options:
        column.values[cell] = column.rng.choice(options)
    else:
        column.redraw(cell)


@lru_cache(maxsize=64)
def _divisors(number: int) -> list[int]:
    """The small ones, and their partners."""
    tried = range(1, min(math.isqrt(number), _LARGEST_TRIED_DIVISOR) + 1)
    return [own for small in tried if number % small == 0 for own in (small, number // small)]
