"""`a is distinct`, `(x, y) are distinct` and `a repeats at most 4 times`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from judge.spec.errors import IllegalInput
from judge.spec.expressions.nodes import Expr, Number, at_most, times
from judge.spec.instance import Instance
from judge.spec.rules.base import Rule
from judge.spec.rules.condition import value_count
from judge.spec.rules.phrase import Phrase
from judge.spec.sampling.column import Column

USAGE = "distinct", "repeats at most 4 times"
_REDRAWS, _MAX_REACH = 120, 60


def read(phrase: Phrase) -> Iterator[Rule]:
    repeats = phrase.take("repeat", "repeats")
    most = phrase.take_value("at most") if repeats else Number(1)
    if not (isinstance(most, Number) and isinstance(most.value, int) and most.value > 0):
        raise ValueError("give a number of times, as in 'a repeats at most 4 times'")
    if repeats or phrase.take("distinct"):
        groups = phrase.rows() if phrase.is_tuple else [(field,) for field in phrase.each_list()]
        for fields in groups:
            in_order = tuple(sorted(fields, key=lambda field: field.order))
            yield Distinct(phrase.line, in_order, most.value)


@dataclass(eq=False)
class Distinct(Rule):
    most: int = 1  # how often a value may come
    _value_counts: Sequence[Expr | None] = ()

    def holds(self, instance: Instance) -> bool:
        return all(map(self._allows, instance.lists(*self.fields)))

    def allows_start(self, values: list[Any]) -> bool:
        return self._allows(values)

    def _allows(self, rows: list[Any]) -> bool:
        if self.most == 1:
            return len(set(rows)) == len(rows)
        return max(Counter(rows).values(), default=0) <= self.most

    def link(self, rules: Sequence[Rule]) -> None:
        self._value_counts = [value_count(field, rules) for field in self.fields]

    def implied(self) -> Iterator[Expr]:
        """A short range has room for few values."""
        if all(self._value_counts):
            room = times(self.most, reduce(times, filter(None, self._value_counts)))
            yield at_most(self.fields[0].scope.count, room)

    @property
    def is_distinct(self) -> bool:
        return True

    def repair(self, column: Column) -> None:
        others = [column.instance.columns[field] for field in self.fields[:-1]]
        keys = list(zip(*others, strict=True)) if others else [()] * len(column.values)
        for start, end in column.spans():
            rows = list(range(start, end))
            if column.lows:  # a value that has no choice comes first
                rows.sort(key=lambda row: column.lows[row] < column.highs[row])
            self._separate(column, rows, keys)

    def _separate(self, column: Column, rows: list[int], keys: Sequence[Any]) -> None:
        values, uses = column.values, Counter[Any]()
        least_free: dict[Any, int] = {}  # so that no value is passed over twice
        for row in rows:
            key = keys[row]
            # Once drawing has failed, the range is crowded.
            for tries in range(2 if least_free else _REDRAWS):
                if uses[key, values[row]] < self.most:
                    break
                column.redraw(row, min(tries, _MAX_REACH))
            else:
                if not column.field.is_number or column.field.words:
                    raise IllegalInput(line=self.line)
                low = column.lows[row]
                rest = range(least_free.get((key, low), low), column.highs[row] + 1)
                if (free := next((v for v in rest if uses[key, v] < self.most), None)) is None:
                    raise IllegalInput(line=self.line)
                values[row] = least_free[key, low] = free
            uses[key, values[row]] += 1
