"""Rules on single items of a list: `a[i] != a[i+1]`, `a[i][j] = a[j][i]` or `a[1] < a[n]`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from judge.spec.errors import IllegalInput
from judge.spec.expressions.evaluation import operation_of, row_function
from judge.spec.expressions.nodes import Apply, Comparison, Expr, FieldValue, Item, Name, Sign
from judge.spec.expressions.solving import solve, whole_limit
from judge.spec.layout import Field, Scope
from judge.spec.rules.base import Rule
from judge.spec.rules.condition import Condition, core_of
from judge.spec.sampling.column import Column

_REDRAWS, _MAX_STUCK, _MAX_ATTEMPTS = 24, 10, 8


class ItemRule(Condition):
    """Changing one item may break the rule at its neighbour. So the list is repaired from its
    start, and each item is made to agree with those before it, under all such rules at once."""

    _group: Sequence["ItemRule"] = ()

    @classmethod
    def fits(cls, core: Expr, field: Field, scope: Scope) -> bool:
        return any(isinstance(read, Item) for read in _reads(core, field))

    def link(self, rules: Sequence[Rule]) -> None:
        self._group = [own for own in rules if isinstance(own, ItemRule)]

    def repair(self, column: Column) -> None:
        if column.attempt >= _MAX_ATTEMPTS:
            raise IllegalInput(line=self.line)
        self._rearrange(column)
        group = [own for own in self._group if own.fields[-1] is column.field] or [self]
        tests = [_RowTest(own.test, own.scope, column) for own in group]
        _sweep(column, [(test, range(test.rows)) for test in tests])

    def repair_rows(self, column: Column, rows: list[int]) -> None:
        _sweep(column, [(_RowTest(self.core, self.scope, column), rows)])

    def _rearrange(self, column: Column) -> None:
        """Under `a[i] + 2 <= a[i+1]`, one large value early on would leave no room for the rest."""
        core = self.core
        is_order = isinstance(core, Comparison) and core.sign in (Sign.LESS, Sign.AT_MOST)
        if not is_order or any(isinstance(part, Apply) for part in core.walk()):
            return
        if column.attempt > 1:
            column.values[:] = column.lows if column.attempt % 2 else column.highs
            column.publish()
            return
        lists = [column.values[start:end] for start, end in column.spans()]
        options = [list(column.values)]
        for reverse in (False, True):
            options.append([value for own in lists for value in sorted(own, reverse=reverse)])

        def broken_with(values: list[Any]) -> int:
            column.values[:] = values
            column.publish()
            return len(self.broken_rows(column.instance))

        broken_with(min(options, key=broken_with))


class _RowTest:
    """A test that can be computed for one row, while the column changes."""

    def __init__(self, test: Expr, scope: Scope, column: Column) -> None:
        self._column, self._scope, self.rows = column, scope, column.instance.rows(scope)
        # Each read of the field gets a name, so that the test can be solved for it.
        reads = _reads(test, column.field)
        names: dict[Expr, Expr] = {read: Name(str(at)) for at, read in enumerate(reads)}
        self._cells = {names[read]: column.instance.locate(read, scope) for read in reads}
        test = test.replace(lambda part: names.get(part, part) if _reads_input(part) else None)
        self.holds = row_function(test, self._reader)
        self._bounds = [
            (cells, bound, row_function(bound.value, self._reader))
            for name, cells in self._cells.items()
            for bound in (solve(core_of(test), name) if column.field.is_number else ())
        ]

    def last_cells(self) -> Iterator[int | None]:
        """For each row, the last value that it reads. None where the test does not apply."""
        for cells in zip(*self._cells.values(), strict=True):
            yield None if None in cells else max(cells)

    def suggestions(self, row: int, cell: int) -> Iterator[Any]:
        """Values for that cell with which the row may hold."""
        column = self._column
        if not column.field.is_number:
            yield from (column.values[cells[row]] for cells in self._cells.values())
            return
        value = column.values[cell]
        for cells, bound, limit_at in self._bounds:
            if cells[row] == cell:
                limit = whole_limit(limit_at(row), bound, column.field.scale)
                value = min(value, limit) if bound.is_upper else max(value, limit)
        if value != column.values[cell] and column.lows[cell] <= value <= column.highs[cell]:
            yield value

    def _reader(self, part: Expr) -> Callable[[int], Any]:
        if not isinstance(part, Name):
            return self._column.instance.column(part, self._scope).__getitem__
        values, cells, scale = self._column.values, self._cells[part], self._column.field.scale
        if scale > 1:
            return lambda row: Fraction(values[cells[row]], scale)
        return lambda row: values[cells[row]]


def _sweep(column: Column, tests: list[tuple[_RowTest, Sequence[int]]]) -> None:
    ending_at: dict[int, list[tuple[_RowTest, int]]] = defaultdict(list)
    for test, rows in tests:
        last_cells = list(test.last_cells())
        for row in rows:
            if (cell := last_cells[row]) is not None:
                ending_at[cell].append((test, row))
    stuck = 0
    for cell in sorted(ending_at):
        own = ending_at[cell]
        for _ in _changes(column, cell, own):
            if all(test.holds(row) for test, row in own):
                break
        else:
            # What came before leaves it no value, so the next round starts from something else.
            column.redraw(max(0, cell - 1))
            if (stuck := stuck + 1) > _MAX_STUCK:
                return


def _changes(column: Column, cell: int, tests: list[tuple[_RowTest, int]]) -> Iterator[None]:
    """Gives the cell one value after the other, beginning with the one that it has."""
    yield
    for tries in range(_REDRAWS):
        for test, row in tests:
            for value in () if test.holds(row) else test.suggestions(row, cell):
                column.values[cell] = value
                yield
        column.redraw(cell, tries)
        yield


def _reads_input(part: Expr) -> bool:
    return operation_of(part) is None


def _reads(expr: Expr, field: Field) -> list[FieldValue | Item]:
    """Where it reads one value of the field."""
    if isinstance(expr, FieldValue | Item):
        return [expr] * (expr.fields[0] is field)
    parts = () if _reads_input(expr) else expr.operands
    return list(dict.fromkeys(read for part in parts for read in _reads(part, field)))
