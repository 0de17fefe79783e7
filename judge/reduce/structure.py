"""Shrink an input by its description, so that counts follow their lists and a tree stays one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from judge.inputs.spec.expressions import elementwise
from judge.inputs.spec.instance import Instance
from judge.inputs.spec.model import Expr, Field, Scope
from judge.inputs.spec.reading import IllegalInput, check
from judge.reduce.ddmin import delete_blocks
from judge.reduce.vertices import remove_vertices

_MAX_LISTS = 40  # of one field, that are shortened one by one
_MAX_VALUES_LOWERED = 150
_FEW_CHARACTERS = 300


class StructureShrinker:
    def __init__(
        self, instance: Instance, fails: Callable[[bytes], bool], check_time: Callable[[], None]
    ) -> None:
        self._best, self._fails, self._check_time = instance, fails, check_time
        self._spec, self._text = instance.spec, instance.text()

    def shrink(self) -> None:
        before = None
        while self._text != before:
            before = self._text
            for field in (field for field in self._spec.fields if self._is_count(field)):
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
        is_last_vertex = any(
            r.vertices and field in r.vertices[1].fields for r in self._spec.properties
        )
        is_small = max(self._best.columns[field], default=0) < 10**7 if field.is_number else False
        return (field.is_size or is_last_vertex) and is_small and not field.decimals

    def _attempt(self, candidate: Instance) -> bool:
        self._check_time()
        with suppress(IllegalInput, ArithmeticError):
            _mend(candidate)
            check(candidate)
            text = candidate.text()
            is_simpler = len(text) < len(self._text) or _weight(candidate) < _weight(self._best)
            if len(text) <= len(self._text) and is_simpler and self._fails(text):
                self._best, self._text = candidate, text
                return True
        return False

    def _without(self, count: Field, row: int, start: int, size: int) -> bool:
        """Drop the same places from all that `count` counts, in one of its rows."""
        if not count.low <= (left := self._best.columns[count][row] - size) or start > left:
            return False
        candidate = self._best.copy()
        candidate.columns[count] = _replaced(candidate.columns[count], row, left)

        def is_own(scope: Scope) -> list[bool]:
            owners = [at == row for at in range(len(candidate.columns[count]))]
            return candidate.spread(candidate.lift(owners, count.scope, scope), scope)

        graphs = [r for r in self._spec.properties if r.vertices and count in r.vertices[1].fields]
        for rule in graphs:
            remove_vertices(candidate, rule, is_own(rule.scope.path[-2]), start, size)
        for scope in self._spec.scopes:
            offset = _offset(scope.count, count)
            if offset is not None and all(rule.scope is not scope for rule in graphs):
                first, kept = max(0, start + min(offset, 0)), []
                for own, length in zip(
                    is_own(scope.path[-2]), candidate.counts[scope], strict=True
                ):
                    cut = min(size, max(0, length - first)) * own
                    kept += (
                        [True] * min(first, length)
                        + [False] * cut
                        + [True] * (length - min(first, length) - cut)
                    )
                candidate.keep_rows(scope, kept)
        for field in self._spec.fields:
            lower = [b.value for b in field.length.bounds if not b.is_upper] if field.length else []
            if field.length and (field.length is count or count.expr in lower):
                pairs = zip(candidate.columns[field], is_own(field.scope), strict=True)
                texts = [
                    text[:start] + text[start + size :] if own else text for text, own in pairs
                ]
                candidate.columns[field], candidate.columns[field.length] = (
                    texts,
                    list(map(len, texts)),
                )
        renumbered, has_places = candidate.copy(), False
        for field in self._spec.fields:
            if _is_place(field, count) and all(field not in rule.fields for rule in graphs):
                first, has_places = start + min(1, int(field.low)), True
                places = zip(renumbered.columns[field], is_own(field.scope), strict=True)
                renumbered.columns[field] = [
                    max(first, v - size) if own and v > first else v for v, own in places
                ]
        return (has_places and self._attempt(renumbered)) or self._attempt(candidate)

    def _compress(self) -> None:
        """Replace values by their ranks, which keeps what is equal and what is larger."""
        fields = [
            f
            for f in self._spec.fields
            if f.is_number and not (f.is_size or f.words or f.is_hidden)
        ]
        for group in [fields, *([field] for field in fields)]:
            candidate = self._best.copy()
            values = sorted({value for field in group for value in candidate.columns[field]})
            origin = max((field.simplest for field in group), default=0)
            ranks = {
                value: origin + at for at, value in enumerate(v for v in values if v >= origin)
            }
            for field in group:
                candidate.columns[field] = [
                    ranks.get(value, value) for value in candidate.columns[field]
                ]
            self._attempt(candidate)

    def _simplify(self, field: Field) -> None:
        for start, end in _blocks(len(self._best.columns[field])):
            column = self._best.columns[field]
            simple = [self._simplest(field, value) for value in column[start:end]]
            if simple != column[start:end]:
                self._attempt_column(field, column[:start] + simple + column[end:])
        if sum(map(len, self._best.columns.values())) > _MAX_VALUES_LOWERED:
            return
        for row in range(len(self._best.columns[field])):
            if field.alphabet:
                self._simplify_letters(field, row)
            elif field.is_number and not field.words:
                self._lower(field, row)

    def _simplest(self, field: Field, value: Any) -> Any:
        if field.alphabet:
            return field.alphabet[0] * len(value)
        return field.words[0] if field.words else field.simplest

    def _attempt_column(self, field: Field, column: list[Any]) -> bool:
        candidate = self._best.copy()
        candidate.columns[field] = column
        return self._attempt(candidate)

    def _simplify_letters(self, field: Field, row: int) -> None:
        if sum(map(len, column := self._best.columns[field])) > _FEW_CHARACTERS or row >= len(
            column
        ):
            return
        for letter in sorted(set(column[row])):  # the same letter everywhere at once
            for simple in field.alphabet[: min(3, field.alphabet.index(letter))]:
                candidate = self._best.copy()
                for other in (f for f in self._spec.fields if f.alphabet == field.alphabet):
                    swap = str.maketrans(letter + simple, simple + letter)
                    candidate.columns[other] = [
                        text.translate(swap) for text in candidate.columns[other]
                    ]
                if self._attempt(candidate):
                    break
        for at in range(len(column[row])):
            text = (column := self._best.columns[field])[row]
            self._attempt_column(
                field, _replaced(column, row, text[:at] + field.alphabet[0] + text[at + 1 :])
            )

    def _lower(self, field: Field, row: int) -> None:
        """By bisection, after the few smallest, together with the values that are equal to it."""
        if row >= len(self._best.columns[field]):
            return
        origin, scale = field.simplest, 10**field.decimals
        value = self._best.columns[field][row]
        side, low, high = (1 if value > origin else -1), -1, int(abs(value - origin) * scale)
        while high - low > 1 and row < len(column := self._best.columns[field]):
            middle = low + 1 if low < 3 else min((low + high) // 2, (low + 1) ** 2)
            simpler = origin + side * (type(value)(middle, scale) if scale > 1 else middle)
            together = [simpler if other == column[row] else other for other in column]
            alone = _replaced(column, row, simpler)
            if self._attempt_column(field, alone) or (
                together != alone and self._attempt_column(field, together)
            ):
                high = middle
            else:
                low = middle


def _replaced(column: list[Any], row: int, value: Any) -> list[Any]:
    return [*column[:row], value, *column[row + 1 :]]


def _blocks(count: int) -> Iterator[tuple[int, int]]:
    """The whole, its halves, and so on down to sixteenths."""
    for parts in (1, 2, 4, 8, 16):
        size = -(-count // parts)
        yield from (
            ((start, start + size) for start in range(0, count, size) if parts <= count)
            if count
            else ()
        )


def _weight(instance: Instance) -> Any:
    total: Any = 0
    for field, column in instance.columns.items():
        if field.alphabet:
            total += sum(map(field.alphabet.index, "".join(column))) + sum(map(len, column))
        else:
            total += sum(
                map(field.words.index, column)
                if field.words
                else (abs(v - field.simplest) for v in column)
            )
    return total


def _offset(expr: Expr, count: Field) -> int | None:
    """As -1 for `n - 1`."""
    if expr.op in ("+", "-") and expr.args[0] == count.expr and expr.args[1].op == "number":
        return int(expr.args[1].leaf) * (1 if expr.op == "+" else -1)
    return 0 if expr == count.expr else None


def _is_place(field: Field, count: Field) -> bool:
    """Whether it may be a position among the things that are counted."""
    uppers = [part for bound in field.bounds if bound.is_upper for part in bound.value.walk()]
    counts = [part.leaf.count if part.op == "index" else part for part in uppers]
    is_bounded = any(_offset(each, count) is not None for each in counts)
    return is_bounded and not field.is_size and count.scope in field.scope.path


def _mend(instance: Instance) -> None:
    """Cut each list to its count, and move each value into its bounds."""
    for item in instance.spec.root.walk():
        if isinstance(item, Scope):
            if (wanted := instance.counts_of(item)) != instance.counts[item]:
                pairs = list(zip(wanted, instance.counts[item], strict=True))
                if any(want > have for want, have in pairs):
                    raise IllegalInput("too short")
                instance.keep_rows(item, [at < want for want, have in pairs for at in range(have)])
        elif item.length:
            texts = [
                text[:n]
                for text, n in zip(
                    instance.columns[item], instance.columns[item.length], strict=True
                )
            ]
            instance.columns[item], instance.columns[item.length] = texts, list(map(len, texts))
        elif any(r.kind == "permutation" and item in r.fields for r in instance.spec.properties):
            column = list(instance.columns[item])
            for start, end in instance.spans(item.scope):
                for rank, at in enumerate(sorted(range(start, end), key=column.__getitem__)):
                    column[at] = int(item.low) + rank
            instance.columns[item] = column
        elif item.bounds and instance.columns[item] and not item.words:
            low, high = instance.limits(item, with_guesses=False)
            instance.columns[item] = elementwise(
                max, low, elementwise(min, high, instance.columns[item])
            )
