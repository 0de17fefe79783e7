"""`x in a` and `b not in a`."""

from judge.spec.expressions.nodes import Expr, Member
from judge.spec.layout import Field, Scope
from judge.spec.rules.condition import Condition
from judge.spec.sampling.column import Column


class Membership(Condition):
    @classmethod
    def fits(cls, core: Expr, field: Field, scope: Scope) -> bool:
        return isinstance(core, Member)

    def repair_rows(self, column: Column, rows: list[int]) -> None:
        instance, core = column.instance, self.core
        assert isinstance(core, Member)
        items = core.items.field
        owners, spans = instance.owners(items.scope.outer, self.scope), instance.spans(items.scope)
        lists = [range(*span) for span in spans]
        if column.field is items:
            self._change_list(column, core, [(row, lists[owners[row]]) for row in rows])
        elif core.is_negated:
            super().repair_rows(column, rows)
        else:
            cells = instance.owners(column.field.scope, self.scope)
            for row in (row for row in rows if lists[owners[row]]):
                chosen = instance.columns[items][column.rng.choice(lists[owners[row]])]
                column.values[cells[row]] = column.scaled(chosen)

    def _change_list(self, column: Column, core: Member, broken: list[tuple[int, range]]) -> None:
        """The list comes after the values that it must have, or lack."""
        values = list(map(column.scaled, column.instance.column(core.value, self.scope)))
        by_list: dict[range, dict[object, None]] = {}
        for row, cells in broken:
            by_list.setdefault(cells, {})[values[row]] = None
        needed = set(values)
        for cells, own in by_list.items():
            if core.is_negated:
                for cell in (cell for cell in cells if column.values[cell] in own):
                    column.redraw(cell)
            else:
                order = column.rng.sample(cells, len(cells))
                order.sort(key=lambda cell: column.values[cell] in needed)
                for cell, value in zip(order, own, strict=False):
                    column.values[cell] = value
