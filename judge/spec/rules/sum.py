"""`sum(n) <= 2*10^5`, or `sum(a) = s`."""

from typing import Any

from judge.spec.expressions.nodes import Aggregate, Expr, Reducer
from judge.spec.layout import Field
from judge.spec.rules.aggregate import AggregateRule
from judge.spec.sampling.column import Column


class Sum(AggregateRule):
    @classmethod
    def is_total(cls, part: Expr, field: Field) -> bool:
        is_sum = isinstance(part, Aggregate) and part.reducer is Reducer.SUM
        return is_sum and field.is_number and field in part.fields

    def change(self, column: Column, total: Expr, changes: list[tuple[range, Any, int]]) -> None:
        for rows, current, gap in changes:
            own, current = sum(column.values[rows.start : rows.stop]), column.scaled(current)
            if current > own > 0:  # as in sum(n * m), where a small change does much
                gap = own * gap // current or (1 if gap > 0 else -1)
            column.shift_sum(rows, gap)
