"""`a is sorted`, `a is increasing`, and the same downwards."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from judge.spec.instance import Instance
from judge.spec.rules.base import Rule
from judge.spec.rules.distinct import Distinct
from judge.spec.rules.phrase import Phrase
from judge.spec.sampling.column import Column

USAGE = "sorted", "non-decreasing", "increasing", "non-increasing", "decreasing"


def read(phrase: Phrase) -> Iterator[Rule]:
    for word in phrase.take(*USAGE):
        is_strict = word in ("increasing", "decreasing")
        if is_strict:
            phrase.take("strictly")
        for field in phrase.each_list():
            if is_strict:
                yield Distinct(phrase.line, (field,))
            yield Order(phrase.line, (field,), word in ("non-increasing", "decreasing"))


@dataclass(eq=False)
class Order(Rule):
    is_descending: bool

    def holds(self, instance: Instance) -> bool:
        return all(map(self.allows_start, instance.lists(*self.fields)))

    def allows_start(self, values: list[Any]) -> bool:
        return all(map(operator.ge if self.is_descending else operator.le, values, values[1:]))

    def repair(self, column: Column) -> None:
        for start, end in column.spans():
            column.values[start:end] = sorted(column.values[start:end], reverse=self.is_descending)
