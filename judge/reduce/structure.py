"""Shrink an input by its spec, so that counts follow their lists and a tree stays one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from judge.reduce.ddmin import delete_blocks
from judge.reduce.removal import remove_items, renumber_places
from judge.spec.building import repair_input
from judge.spec.errors import IllegalInput
from judge.spec.instance import Instance
from judge.spec.layout import Field
from judge.spec.model import Spec
from judge.spec.rules.base import Removal
from judge.spec.sampling.base import Chance
from judge.spec.writing import write_input

_MAX_LISTS = 40  # of one field, that are shortened one by one
_MAX_VALUES_LOWERED = 150
_FEW_CHARACTERS = 300
_REPAIR_ROUNDS = 3


class StructureShrinker:
    def __init__(
        self,
        spec: Spec,
        instance: Instance,
        fails: Callable[[bytes], bool],
        check_time: Callable[[], None],
    ) -> None:
        self._spec, self._best, self._text = spec, instance, write_input(instance)
        self._fails, self._chance = fails, Chance(Random(0), check_time)

    def shrink(self) -> None:
        before = None
        while self._text != before:
            before = self._text
            for field in filter(self._is_count, self._spec.fields):
                row = 0
                while row < min(len(self._best.columns[field]), _MAX_LISTS):
                    delete_blocks(
                        self._best.columns[field][row], partial(self._without, field, row)
                    )
                    row += 1
            self._compress()
            for field in (field for field in self._spec.fields if not field.is_hidden):
                self._simplify(field)

    def _is_count(self, field: Field) -> bool:
        counts = field.is_size or any(rule.shrinks_with(field) for rule in self._spec.rules)
        return counts and not field.decimals and max(self._best.columns[field], default=0) < 10**7

    def _attempt(self, candidate: Instance) -> bool:
        self._chance.check_time()
        with suppress(IllegalInput):
            repair_input(self._spec, candidate, self._chance, _REPAIR_ROUNDS)
            text = write_input(candidate)
            is_simpler = len(text) < len(self._text) or (
                len(text) == len(self._text) and _weight(candidate) < _weight(self._best)
            )
            if is_simpler and self._fails(text):
                self._best, self._text = candidate, text
                return True
        return False

    def _without(self, count: Field, row: int, start: int, size: int) -> bool:
        column = self._best.columns[count]
        if row >= len(column) or column[row] - size < max(count.low, start):
            return False
        removal = Removal(count, row, start, size)
        candidate = remove_items(self._spec, self._best, removal)
        renumbered = renumber_places(self._spec, candidate, removal)
        return bool(renumbered and self._attempt(renumbered)) or self._attempt(candidate)

    def _compress(self) -> None:
        """Replace values by their ranks, which keeps what is equal and what is larger."""
        numbers = [field for field in self._spec.fields if field.is_number]
        fields = [f for f in numbers if not (f.is_size or f.words or f.is_hidden)]
        for group in [fields, *([field] for field in fields)]:
            candidate, columns = self._best.copy(), self._best.columns
            origin = max((field.simplest for field in group), default=0)
            values = sorted(
                {value for field in group for value in columns[field] if value >= origin}
            )
            ranks = {value: origin + at for at, value in enumerate(values)}
            if len({field.decimals for field in group}) == 1:
                for field in group:
                    candidate.columns[field] = [ranks.get(value, value) for value in columns[field]]
                self._attempt(candidate)

    def _simplify(self, field: Field) -> None:
        for start, end in _blocks(len(self._best.columns[field])):
            column = self._best.columns[field]
            simple = [_simplest(field, value) for value in column[start:end]]
            if simple != column[start:end]:
                self._attempt_column(field, column[:start] + simple + column[end:])
        if sum(map(len, self._best.columns.values())) > _MAX_VALUES_LOWERED:
            return
        for row in range(len(self._best.columns[field])):
            if field.alphabet:
                self._simplify_letters(field, row)
            elif field.is_number and not field.words:
                self._lower(field, row)

    def _attempt_column(self, field: Field, column: list[Any]) -> bool:
        candidate = self._best.copy()
        candidate.columns[field] = column
        return self._attempt(candidate)

    def _simplify_letters(self, field: Field, row: int) -> None:
        column, alphabet = self._best.columns[field], field.alphabet
        if row >= len(column) or sum(map(len, column)) > _FEW_CHARACTERS:
            return
        alike = [other for other in self._spec.fields if other.alphabet == alphabet]
        for letter in sorted(set(column[row])):  # the same letter everywhere at once
            for simple in alphabet[: min(3, alphabet.index(letter))]:
                candidate, swap = self._best.copy(), str.maketrans(letter + simple, simple + letter)
                for other in alike:
                    candidate.store(
                        other, [text.translate(swap) for text in candidate.columns[other]]
                    )
                if self._attempt(candidate):
                    break
        for at in range(len(column[row])):
            text = (column := self._best.columns[field])[row]
            simpler = text[:at] + alphabet[0] + text[at + 1 :]
            self._attempt_column(field, _replaced(column, row, simpler))

    def _lower(self, field: Field, row: int) -> None:
        """By bisection, after the few smallest, together with the values that are equal to it."""
        if row >= len(self._best.columns[field]):
            return
        origin, scale, value = field.simplest, field.scale, self._best.columns[field][row]
        side, low, high = (1 if value > origin else -1), -1, int(abs(value - origin) * scale)
        while high - low > 1 and row < len(column := self._best.columns[field]):
            middle = low + 1 if low < 3 else min((low + high) // 2, (low + 1) ** 2)
            simpler = origin + side * (Fraction(middle, scale) if scale > 1 else middle)
            together = [simpler if other == column[row] else other for other in column]
            alone = _replaced(column, row, simpler)
            if self._attempt_column(field, alone) or (
                together != alone and self._attempt_column(field, together)
            ):
                high = middle
            else:
                low = middle


def _simplest(field: Field, value: Any) -> Any:
    if field.alphabet:
        return field.alphabet[0] * len(value)
    return field.words[0] if field.words else field.simplest


def _replaced(column: list[Any], row: int, value: Any) -> list[Any]:
    return [*column[:row], value, *column[row + 1 :]]


def _blocks(count: int) -> Iterator[tuple[int, int]]:
    """The whole, its halves, and so on down to sixteenths."""
    for parts in (parts for parts in (1, 2, 4, 8, 16) if parts <= count):
        size = -(-count // parts)
        yield from ((start, start + size) for start in range(0, count, size))


def _weight(instance: Instance) -> Any:
    """How far its values are from the simplest."""
    total: Any = 0
    for field, column in instance.columns.items():
        if field.alphabet:
            total += sum(map(field.alphabet.index, "".join(column))) + sum(map(len, column))
        elif field.words:
            total += sum(map(field.words.index, column))
        else:
            simplest = field.simplest
            total += sum(abs(value - simplest) for value in column)
    return total
