"""`min(a) = 0`, or `max(a) - min(a) <= k`."""

from typing import Any

from judge.spec.expressions.nodes import Aggregate, Expr, Reducer
from judge.spec.layout import Field
from judge.spec.rules.aggregate import AggregateRule
from judge.spec.sampling.column import Column


class Extremes(AggregateRule):
    @classmethod
    def is_total(cls, part: Expr, field: Field) -> bool:
        is_extreme = isinstance(part, Aggregate) and part.reducer in (Reducer.MIN, Reducer.MAX)
        return is_extreme and part.operands == (field.expr,)

    def change(self, column: Column, total: Expr, changes: list[tuple[range, Any, int]]) -> None:
        is_max = isinstance(total, Aggregate) and total.reducer is Reducer.MAX
        for rows, current, gap in changes:
            wanted = column.scaled(current) + gap
            for row in rows:
                column.set_nearest(row, (min if is_max else max)(column.values[row], wanted))
            if wanted not in column.values[rows.start : rows.stop]:
                column.set_nearest(column.rng.choice(rows), wanted)
