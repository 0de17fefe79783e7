"""`p is a permutation`, of the numbers from 1 or from its lower bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from judge.spec.expressions.nodes import ONE, Expr, at_most, less, plus
from judge.spec.instance import Instance
from judge.spec.rules.base import Rule
from judge.spec.rules.condition import stated_end
from judge.spec.rules.phrase import Phrase, require_integer
from judge.spec.sampling.column import Column

USAGE = ("a permutation",)


def read(phrase: Phrase) -> Iterator[Rule]:
    if phrase.take("permutation", "permutations"):
        for field in phrase.each_list():
            yield Permutation(phrase.line, (require_integer(field),))


@dataclass(eq=False)
class Permutation(Rule):
    first: Expr = ONE

    def holds(self, instance: Instance) -> bool:
        return all(map(self.allows_start, instance.lists(*self.fields)))

    def allows_start(self, values: list[Any]) -> bool:
        return len(set(values)) == len(values)

    def link(self, rules: Sequence[Rule]) -> None:
        self.first = stated_end(self.fields[0], rules, is_upper=False) or self.first

    def implied(self) -> Iterator[Expr]:
        (field,) = self.fields
        yield at_most(self.first, field.expr)
        yield less(field.expr, plus(self.first, field.scope.count))

    @property
    def is_distinct(self) -> bool:
        return True

    def repair(self, column: Column) -> None:
        """By rank, which keeps the order that was drawn, such as sorted or reversed."""
        values, lows, highs = column.values, column.lows, column.highs
        for start, end in column.spans():
            rows = [row for row in range(start, end) if lows[row] < highs[row]]
            taken = {lows[row] for row in range(start, end) if lows[row] == highs[row]}
            rows.sort(key=lambda row: (values[row], column.rng.random()))
            first = min(lows[start:end], default=0)
            free = (value for value in range(first, first + end - start) if value not in taken)
            for row, value in zip(rows, free, strict=False):
                values[row] = value
