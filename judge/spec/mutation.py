"""Make a legal input that is like another one.

The new input is built field by field, as any other is. Its rows come from the parent's rows, and a
few of its items are edited on the way, so the rules repair whatever an edit breaks.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from judge.spec.building import draw_field, meet_rules
from judge.spec.edits import Dictionary, NumberEditor, StringEditor, rearranged
from judge.spec.errors import IllegalInput
from judge.spec.instance import Instance
from judge.spec.layout import Field, Role, Scope
from judge.spec.model import Spec
from judge.spec.sampling.base import ValueSampler

_ROUNDS, _MAX_ROWS = 6, 5000
_EDIT_COUNTS = 1, 1, 1, 1, 2, 2, 3, 5

_Sources = list[int | None]  # for each new row of a scope, the parent's row that it comes from


def mutate_input(
    spec: Spec,
    parent: Instance,
    sampler: ValueSampler,
    dictionary: Dictionary,
    gaps: Sequence[int] = (),
) -> Instance:
    """`sampler` draws what the parent has no values for. Raises IllegalInput at a dead end."""
    return _Mutation(spec, parent, sampler, dictionary, gaps).build()


class _Mutation:
    def __init__(
        self,
        spec: Spec,
        parent: Instance,
        sampler: ValueSampler,
        dictionary: Dictionary,
        gaps: Sequence[int] = (),
    ) -> None:
        self._spec, self._parent, self._sampler, self._dictionary = (
            spec,
            parent,
            sampler,
            dictionary,
        )
        self._rng = rng = sampler.rng
        self._gaps = gaps
        self._child = Instance(spec.root)
        self._sources: dict[Scope, _Sources] = {spec.root: [0]}
        self._new_rows: dict[Scope, list[int]] = {spec.root: []}  # copies of their neighbours
        self._targets = rng.choices(*_targets(spec), k=rng.choice(_EDIT_COUNTS))
        self._pivot = rng.choice((0, 1, rng.random(), rng.random()))  # where lists grow or shrink

    def build(self) -> Instance:
        for item in self._spec.items:
            if isinstance(item, Scope):
                self._take_rows(item)
            elif item not in self._child.columns:
                self._take_values(item)
            meet_rules(self._spec, self._child, item, self._sampler, _ROUNDS)
        return self._child

    def _take_rows(self, scope: Scope) -> None:
        counts = self._child.counts[scope] = self._child.counts_of(scope)
        if sum(counts) > _MAX_ROWS:
            raise IllegalInput(line=scope.line)
        spans, sources, new_rows = list(self._parent.spans(scope)), _Sources(), list[int]()
        lists = [[] if at is None else [*range(*spans[at])] for at in self._sources[scope.outer]]
        for _ in range(self._targets.count(scope) if lists else 0):
            at = self._rng.randrange(len(lists))
            lists[at] = rearranged(lists[at], self._rng)
        for rows, count in zip(lists, counts, strict=True):
            at, more = round(self._pivot * min(count, len(rows))), count - len(rows)
            added = [self._rng.choice(rows) if rows else None for _ in range(more)]
            new_rows += range(len(sources) + at, len(sources) + at + more)
            sources += [*rows[:at], *added, *rows[at + max(0, -more) :]]
        self._sources[scope], self._new_rows[scope] = sources, new_rows

    def _take_values(self, field: Field) -> None:
        child, sources, edits = self._child, self._sources[field.scope], self._targets.count(field)
        if not sources or self._needs_drawing(field, edits):
            draw_field(self._spec, child, field, self._sampler)
            return
        old, new_rows = self._parent.scaled(field), self._new_rows[field.scope]
        is_varied = None in sources or (new_rows and self._rng.random() < 0.4)
        fresh = self._sampler.column(child, field) if is_varied else []
        if fresh is None:
            raise IllegalInput(line=field.line)
        values = [fresh[row] if at is None else old[at] for row, at in enumerate(sources)]
        for row in new_rows if is_varied else ():
            values[row] = fresh[row]
        if field.length:
            self._edit_strings(field, values, edits)
        for _ in range(0 if field.length else edits):
            self._edit(field, values)
        child.store(field, values)

    def _needs_drawing(self, field: Field, edits: int) -> bool:
        """A rule that draws its own fields, as a graph does, may not be able to repair them."""
        for rule in self._spec.drawing_rules[field]:
            if self._child.columns.keys().isdisjoint(rule.drawn_fields):
                is_resized = self._child.counts[field.scope] != self._parent.counts[field.scope]
                return is_resized or (edits > 0 and self._rng.random() < 0.5)
        return False

    def _edit(self, field: Field, values: list[Any]) -> None:
        rng, chance = self._rng, self._rng.random()
        row = rng.choice((0, len(values) - 1, *[rng.randrange(len(values))] * 4))
        if values[1:] and chance < 0.15:
            values[:] = rearranged(values, rng) if chance < 0.12 else sorted(values)
            return
        if field.words or field.role is Role.KIND:
            new = rng.choice(field.words or range(int(field.high) + 1))
        else:
            ranges = self._child.ranges(field, with_estimates=False)
            if (low := ranges.lows[row]) > (high := ranges.highs[row]):
                raise IllegalInput(line=field.line)
            editor = NumberEditor(rng, self._dictionary.numbers, self._numbers, self._gaps)
            new = (editor.resized if field.is_size else editor.edited)(values[row], low, high)
            if chance < 0.2 and values[1:] and not field.is_size:  # a run of consecutive numbers
                first, step = rng.choice((low, values[row])), rng.choice((1, 1, -1))
                start, end = rng.choice((0, row)), rng.choice((row + 1, len(values)))
                values[start:end] = range(first, first + step * (end - start), step)
                values[:] = ranges.clamped(values)
                return
        if chance > 0.85:  # what was equal stays so
            values[:] = [new if value == values[row] else value for value in values]
        values[row] = new

    def _edit_strings(self, field: Field, texts: list[str], edits: int) -> None:
        """An edit may change a length only where the rules leave that free."""
        assert field.length
        rng, lengths = self._rng, list(self._child.columns[field.length])
        if sum(lengths) > _MAX_ROWS:
            raise IllegalInput(line=field.line)
        known = _words_in(field.alphabet, self._dictionary)
        editor = StringEditor(rng, field.alphabet, known, self._strings)
        ranges = self._child.ranges(field.length) if edits else None
        for _ in range(edits if ranges else 0):
            row = rng.randrange(len(texts))
            texts[row] = editor.edited(texts[row])
            if ranges and ranges.lows[row] <= len(texts[row]) <= ranges.highs[row]:
                lengths[row] = len(texts[row])
        for row, length in enumerate(lengths):
            if len(texts[row]) != length:
                texts[row] = editor.fitted(texts[row], length, self._pivot)

    @cached_property
    def _numbers(self) -> list[int]:
        """Those of the new input so far, and the parent's for the rest."""
        columns = self._parent.columns | self._child.columns
        fields = (field for field in self._spec.fields if field.is_number and not field.decimals)
        lists = (columns[field] for field in fields if field.role is not Role.KIND)
        return [value for values in lists for value in self._some(values)] or [0]

    @cached_property
    def _strings(self) -> list[str]:
        columns = self._parent.columns | self._child.columns
        lists = (columns[field] for field in self._spec.fields if field.alphabet)
        return [text for texts in lists for text in self._some(texts)]

    def _some(self, values: list[Any]) -> list[Any]:
        return values if len(values) <= 8 else self._rng.sample(values, 8)


@lru_cache(maxsize=8)
def _targets(spec: Spec) -> tuple[list[Field | Scope], list[float]]:
    """What an edit may change, and how likely each is."""

    def weight(item: Field | Scope) -> float:
        if isinstance(item, Scope):
            return 0 if item.is_kind else 0.5
        if item.low == item.high:
            return 1e-9
        if item.role is Role.LENGTH or item.is_outer_size:
            return 0.3
        return 1 if item.is_size or not item.scope.lists else 2

    return spec.items, list(map(weight, spec.items))


@lru_cache(maxsize=32)
def _words_in(alphabet: str, dictionary: Dictionary) -> list[str]:
    forms = (form for word in dictionary.words for form in (word, word.lower(), word.upper()))
    return [form for form in dict.fromkeys(forms) if set(form) <= set(alphabet)]
