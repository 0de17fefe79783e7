"""What the rules on the sum, a count or the extremes of a list have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from judge.spec.expressions.evaluation import UNDEFINED
from judge.spec.expressions.nodes import Comparison, Expr
from judge.spec.expressions.solving import solve
from judge.spec.layout import Field, Scope
from judge.spec.rules.condition import Condition, lists_read
from judge.spec.sampling.column import Column


class AggregateRule(Condition):
    """It works out how far a total is off, and a subclass changes the total by that much."""

    @classmethod
    @abstractmethod
    def is_total(cls, part: Expr, field: Field) -> bool:
        """Whether this class can change that part of a formula by changing the field."""

    @abstractmethod
    def change(self, column: Column, total: Expr, changes: list[tuple[range, Any, int]]) -> None:
        """Each change has the rows of a list, its total and what to add to that."""

    def scale(self, field: Field) -> int:
        """A change of 1 is a change of the total by one over this."""
        return field.scale

    @classmethod
    def fits(cls, core: Expr, field: Field, scope: Scope) -> bool:
        return isinstance(core, Comparison) and any(cls._totals(core, field))

    @classmethod
    def _totals(cls, expr: Expr, field: Field) -> Iterator[Expr]:
        if cls.is_total(expr, field):
            yield expr
        else:
            yield from (total for part in expr.operands for total in cls._totals(part, field))

    def repair_rows(self, column: Column, rows: list[int]) -> None:
        instance, field, scale = column.instance, column.field, self.scale(column.field)
        total = column.rng.choice(list(self._totals(self.core, field)))
        totals = instance.column(total, self.scope)
        rows = [row for row in rows if totals[row] is not UNDEFINED]
        wanted = {row: int(totals[row] * scale) for row in rows}
        for bound in solve(self.core, total):
            limits = instance.spread(instance.whole_limits(bound, self.scope, scale), self.scope)
            tighter = min if bound.is_upper else max
            wanted = {row: tighter(value, limits[row]) for row, value in wanted.items()}
        # If the field is also on the other side, each change moves both.
        is_on_both_sides = self.core.fields.count(field) > total.fields.count(field)
        lists, changes = lists_read(column, self.scope), {}
        for row in rows:
            gap = wanted[row] - int(totals[row] * scale) or column.rng.choice((-1, 1))
            gap = (gap + (gap > 0)) // 2 if is_on_both_sides else gap
            changes[lists[row]] = lists[row], totals[row], gap
        self.change(column, total, [change for change in changes.values() if change[0]])
