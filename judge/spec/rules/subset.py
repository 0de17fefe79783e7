"""`b is a subset of a` and `b is a permutation of a`, for two lists or two strings.

A value comes in b no more often than it does in a.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from judge.spec.expressions.nodes import Aggregate, Expr, Reducer, at_most, equal
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.rules.base import Rule
from judge.spec.rules.phrase import Phrase, require_alike, require_list
from judge.spec.sampling.column import Column

USAGE = "a subset of b", "a permutation of b"


def read(phrase: Phrase) -> Iterator[Rule]:
    is_of_another = any(clause.preposition == "of" for clause in phrase.clauses)
    is_whole = bool(is_of_another and phrase.take("permutation", "anagram"))
    if not (phrase.take("subset") or is_whole):
        return
    if (source := phrase.take_field("of")) is None:
        raise ValueError("say of which list, as in 'b is a subset of a'")
    for field in phrase.each():
        require_alike(field, source)
        is_of_letters = bool(field.length and source.length) and _is_single(source)
        rule = Subset(phrase.line, (field, source), is_whole, is_of_letters)
        if field is source or rule.home(source) not in rule.home(field).path:
            raise ValueError(f"there must be one {source.name} for each {field.name}")
        yield rule


def _is_single(field: Field) -> bool:
    return all(scope.is_tests for scope in field.scope.lists)


@dataclass(eq=False)
class Subset(Rule):
    is_whole: bool
    is_of_letters: bool

    def home(self, field: Field) -> Scope:
        """The scope that has one of its lists in each row."""
        return field.scope if self.is_of_letters else require_list(field).scope.outer

    def holds(self, instance: Instance) -> bool:
        own, sources = (
            self._lists(instance, field, instance.columns[field]) for field in self.fields
        )
        counts = list(map(Counter, sources))
        pairs = zip(own, self._owners(instance), strict=True)
        return all(
            all(counts[owner][value] >= count for value, count in Counter(values).items())
            for values, owner in pairs
        )

    def implied(self) -> Iterator[Expr]:
        field, source = self.fields
        sizes = [
            f.length.expr if f.length and self.is_of_letters else f.scope.count for f in self.fields
        ]
        yield (equal if self.is_whole else at_most)(sizes[0], sizes[1])
        if field.is_number:
            yield at_most(Aggregate(Reducer.MIN, source.expr, source.scope), field.expr)
            yield at_most(field.expr, Aggregate(Reducer.MAX, source.expr, source.scope))

    def repair(self, column: Column) -> None:
        instance, rng = column.instance, column.rng
        own, sources = (
            self._lists(instance, field, instance.scaled(field)) for field in self.fields
        )
        is_own_changed = column.field is self.fields[0]
        for values, owner in zip(own, self._owners(instance), strict=True):
            if is_own_changed:
                _replace_surplus(values, sources[owner], rng)
            else:
                _replace_surplus(sources[owner], values, rng)
        changed = own if is_own_changed else sources
        if self.is_of_letters:
            column.values[:] = map("".join, changed)
        else:
            column.values[:] = [value for values in changed for value in values]

    def _lists(self, instance: Instance, field: Field, values: list[Any]) -> list[list[Any]]:
        if self.is_of_letters:
            return list(map(list, values))
        return [values[start:end] for start, end in instance.spans(field.scope)]

    def _owners(self, instance: Instance) -> list[int]:
        return instance.owners(self.home(self.fields[1]), self.home(self.fields[0]))


def _replace_surplus(values: list[Any], others: Sequence[Any], rng: Random) -> None:
    """Replace values that have no partner among the others by others that have none."""
    unmatched, surplus = Counter(others), []
    for at, value in enumerate(values):
        if unmatched[value]:
            unmatched[value] -= 1
        else:
            surplus.append(at)
    spare = list(unmatched.elements())
    count = min(len(spare), len(surplus))
    for at, value in zip(rng.sample(surplus, count), rng.sample(spare, count), strict=True):
        values[at] = value
