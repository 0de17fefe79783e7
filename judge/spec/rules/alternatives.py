"""`x = -1 or x >= 1`."""

from collections import defaultdict
from functools import cached_property

from judge.spec.expressions.nodes import And, Expr, Or
from judge.spec.layout import Field, Scope
from judge.spec.rules.condition import Condition
from judge.spec.sampling.column import Column


class Alternatives(Condition):
    @classmethod
    def fits(cls, core: Expr, field: Field, scope: Scope) -> bool:
        return isinstance(core, And | Or)

    @cached_property
    def _parts(self) -> list[Condition]:
        return [self.make_part(part, self.scope) for part in self.core.operands]

    def repair_rows(self, column: Column, rows: list[int]) -> None:
        """Each row takes one of the options that its field has a say in."""
        parts = [part for part in self._parts if column.field in part.fields]
        chosen: dict[Condition, list[int]] = defaultdict(list)
        for row in rows:
            for part in parts if isinstance(self.core, And) else column.rng.sample(parts, 1):
                chosen[part].append(row)
        for part, own in chosen.items():
            broken = set(part.broken_rows(column.instance))
            part.repair_rows(column, [row for row in own if row in broken])
            column.publish()
