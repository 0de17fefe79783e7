"""The shapes that a description's inputs can take: a named pattern for each of its parts."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from random import Random
from typing import Any

from judge.inputs.spec import patterns
from judge.inputs.spec.expressions import interval
from judge.inputs.spec.graphs import TREES, Edges, relabelled, shaped_edges, tree_parents
from judge.inputs.spec.model import Field, Property, Spec
from judge.inputs.spec.patterns import Span
from judge.inputs.spec.styles import MAX_SIZE, Style

MAX_VOLUME = 2_000_000  # values or letters of one field, where the description allows more
_MAX_COUNT, _MAX_SCALED = 10**7, 10**30
_STEPS = 2**30  # of a pattern that is stretched to each row's own bounds

_SIZES: dict[str, Callable[[int], int]] = {
    "at its maximum": lambda size: size,
    "at its minimum": lambda size: 0,
    "at half its maximum": lambda size: size // 2,
    "near the root of the size": lambda size: math.isqrt(2 * size) + 1,
    "near 10": lambda size: 10,
}
_ONE_TEST, _MANY_TESTS = "one large test", "many tests"
# What two neighbours in a row are, as in `l r` or `u v`. None stands for the first's own values.
_PAIRS: dict[str, tuple[str, str | None]] = {
    "long ranges": ("near its minimum", "near its maximum"),
    "short ranges": ("random", None),
    "prefixes": ("at its minimum", "counting up"),
    "suffixes": ("counting up", "at its maximum"),
    "a chain": ("counting up", None),
    "a chain, backwards": ("counting down", None),
    "all joined to the first": ("counting up", "at its minimum"),
}
_GRAPHS = [*TREES, *(f"{tree}, numbered in order" for tree in TREES)]

Part = tuple[Field, ...]  # one field, or a pair
Choices = Mapping[Part, str]  # the pattern of each part that does not have its first


class Shapes:
    """`options` has each part's patterns, and the first is its default."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        bounding = {
            f for field in spec.fields for bound in field.bounds for f in bound.value.fields
        }
        single = [f for f in spec.fields if _is_single(f) and f.is_number]
        single = [f for f in single if not f.words and not f.decimals]
        self.sizes = [f for f in spec.fields if f.is_size and f.low < f.high]
        self.sizes += [
            f for f in single if f in bounding and not f.is_size and f.high <= _MAX_COUNT
        ]
        # With no list to grow, as when the input is one number, the numbers grow.
        self.scaled = self.sizes or [f for f in single if f.high <= _MAX_SCALED]
        largest = max([1, *(int(field.high) for field in self.scaled)])
        self.largest = min(largest, _MAX_COUNT) if self.sizes else largest
        self.options: dict[Part, list[str]] = dict(self._options())

    def describe(self, choices: Choices) -> str:
        by_pattern: dict[str, list[str]] = {}
        for part, pattern in choices.items():
            if pattern != self.options[part][0]:
                name = " ".join(field.name or "queries" for field in part)
                by_pattern.setdefault(pattern, []).append(name + ":" * (len(part) > 1))
        words = (
            pattern if pattern == _MANY_TESTS else f"{', '.join(names)} {pattern}"
            for pattern, names in by_pattern.items()
        )
        return "; ".join(words).replace(":,", ",") or "random"

    def _options(self) -> Iterator[tuple[Part, list[str]]]:
        spec = self.spec
        graphs = [rule.fields for rule in spec.properties if rule.kind == "graph"]
        yield from ((fields, _GRAPHS) for fields in graphs)
        free = [f for f in spec.fields if not _is_fixed(f) and not any(f in g for g in graphs)]
        yield from (((field,), self._patterns_of(field)) for field in free)
        for first, second in pairwise(free):
            are_numbers = all(_is_plain_number(f) and f not in self.sizes for f in (first, second))
            is_alike = first.scope is second.scope and -1 <= first.high - second.high <= 1
            if are_numbers and is_alike and first.high - first.low > 2:
                names = list(_PAIRS)
                yield (first, second), ["apart", *(names[:2] if _is_single(first) else names)]

    def _patterns_of(self, field: Field) -> list[str]:
        kinds = {rule.kind for rule in self.spec.properties if field in rule.fields}
        if any(scope.is_tests and field in scope.count.fields for scope in self.spec.scopes):
            return [_ONE_TEST, _MANY_TESTS, "near the root of the size", "near 10"]
        if field in self.sizes:
            return [*_SIZES, *["random"] * (not _is_single(field))]
        if not _is_plain_number(field):
            return list(patterns.choice_patterns(_names_of(field)))
        if "parents" in kinds:
            return list(TREES)
        if _is_single(field):
            return ["random", *patterns.CONSTANT, "prime", "near its maximum", "near its minimum"]
        is_spread = kinds & {"distinct", "increasing", "decreasing", "permutation"}
        return list(patterns.SPREAD if is_spread else patterns.NUMBERS)


class ShapedStyle(Style):
    """Draws an input of one shape."""

    def __init__(
        self, shapes: Shapes, choices: Choices, size: int, rng: Random, check: Callable[[], None]
    ) -> None:
        super().__init__(rng, MAX_SIZE, None, is_exact=True, check_time=check)
        self._shapes, self._size = shapes, size
        self._patterns = {part: names[0] for part, names in shapes.options.items()} | dict(choices)
        self._drawn: dict[Field, list[int]] = {}

    def sizes(self, field: Field, low: Any, high: Any, rows: int, is_outer: bool) -> list[int]:
        pattern = self._pattern(field, "at its maximum")
        largest, most = self._shapes.largest, self._scaled(field)
        # Many rows share what one might have had.
        share = _total_allowed(field, self._shapes.spec) * self._size // largest // rows
        most = min(most, max(share, 1)) if rows > 1 else most
        if pattern == _MANY_TESTS:
            most = min(most, _most_tests(self._shapes.spec) * self._size // largest)
        if pattern == "random":
            wanted = Span(0, most, rows, self.rng).drawn()
        else:
            pattern = {_ONE_TEST: "at its minimum", _MANY_TESTS: "at its maximum"}.get(
                pattern, pattern
            )
            is_root = pattern == "near the root of the size"
            wanted = [min(most, _SIZES[pattern](self._size if is_root else most))] * rows
        return self._clipped([max(1, size) for size in wanted], low, high)

    def numbers(self, field: Field, low: Any, high: Any, rows: int, room: int = 1) -> list[int]:
        if field in self._shapes.sizes:
            return self.sizes(field, low, high, rows, False)
        if field in self._shapes.scaled:
            high = self._clipped([self._scaled(field)] * rows, low, high)
            high = high[0] if rows == 1 else high
        pattern: str | None = self._pattern(field, "random")
        for (first, *second), name in self._patterns.items():
            if name in _PAIRS and field in (first, *second):
                pattern = _PAIRS[name][field is not first]
                if pattern is None:
                    values = [value + 1 for value in self._drawn[first]]
                    self._drawn[field] = self._clipped(values, low, high)
                    return list(self._drawn[field])
        assert pattern
        self._drawn[field] = self._numbers(pattern, low, high, rows, room > 1)
        return list(self._drawn[field])

    def words(self, field: Field, words: tuple[Any, ...], rows: int) -> list[Any]:
        pattern = patterns.choice_patterns(_names_of(field))[self._pattern(field, "random")]
        return [words[at] for at in pattern(Span(0, len(words) - 1, rows, self.rng))]

    def strings(self, field: Field, lengths: list[int]) -> list[str]:
        pattern = patterns.choice_patterns(_names_of(field))[self._pattern(field, "random")]
        spans = (Span(0, len(field.alphabet) - 1, length, self.rng) for length in lengths)
        return ["".join(map(field.alphabet.__getitem__, pattern(span))) for span in spans]

    def edges(self, rule: Property, vertices: int, count: int) -> Edges:
        tree, is_in_order, _ = self._patterns[rule.fields].partition(",")
        edges = shaped_edges(vertices, count, rule.traits, tree, self.rng)
        used = min(vertices, count + 1)
        return edges if is_in_order else relabelled(edges, used, vertices, rule.traits, self.rng)

    def _pattern(self, field: Field, default: str) -> str:
        return self._patterns.get((field,), default)

    def _scaled(self, field: Field) -> int:
        """Sizes of about the same range grow in step, and much smaller ones fill up first."""
        largest = self._shapes.largest
        high = int(min(field.high, largest))
        return high * self._size // largest if 10 * high >= largest else min(high, self._size)

    def _numbers(
        self, pattern: str, low: Any, high: Any, rows: int, is_distinct: bool
    ) -> list[int]:
        lows, highs = self._each(low, rows), self._each(high, rows)
        if pattern in TREES and pattern != "random":  # each list of parents starts from one choice
            starts = [at for at in range(rows) if not at or lows[at] == highs[at]]
            lists = (end - start + 1 for start, end in pairwise([*starts, rows]))
            parents = (up for count in lists for up in tree_parents(count, pattern, self.pick))
            return self._clipped([a + b for a, b in zip(lows, parents, strict=True)], low, high)
        draw = patterns.NUMBERS[pattern]
        if min(lows) == max(lows) and min(highs) == max(highs):
            return draw(Span(lows[0], highs[0], rows, self.rng, is_distinct))
        if pattern.startswith("counting"):
            return self._clipped(draw(Span(min(lows), max(highs), rows, self.rng)), low, high)
        steps = zip(draw(Span(0, _STEPS - 1, rows, self.rng)), lows, highs, strict=True)
        return [
            most if step == _STEPS - 1 else least + step * (most - least + 1) // _STEPS
            for step, least, most in steps
        ]

    def _clipped(self, values: list[int], low: Any, high: Any) -> list[int]:
        ends = self._each(low, len(values)), self._each(high, len(values))
        return list(map(max, ends[0], map(min, ends[1], values)))


def _is_single(field: Field) -> bool:
    """Whether a test has just one of it."""
    return all(scope.is_tests for scope in field.scope.path[1:])


def _is_plain_number(field: Field) -> bool:
    return bool(field.name) and field.is_number and not field.words


def _is_fixed(field: Field) -> bool:
    """As the length in |s| = n is."""
    ends = [{b.value for b in field.bounds if b.is_upper == side} for side in (False, True)]
    return field.low == field.high or bool(ends[0] & ends[1])


def _names_of(field: Field) -> list[str]:
    if field.alphabet or field.words:
        return [f"'{choice}'" for choice in field.alphabet or field.words]
    kinds = (scope for scope in field.scope.children if field in scope.count.fields)
    return [f"of kind {scope.items[0]}" for scope in kinds]


def _most_tests(spec: Spec) -> int:
    """As many as the limits on their sums allow."""
    sizes = (field for field in spec.fields if field.is_size and field.scope.is_tests)
    return min((_total_allowed(f, spec) // int(max(1, f.low)) for f in sizes), default=MAX_VOLUME)


def _total_allowed(field: Field, spec: Spec) -> int:
    """The limit on its sum."""
    for test, *_ in spec.conditions:
        if test.op in ("<=", "<") and test.args[0].op == "sum" and field in test.args[0].fields:
            return int(min(MAX_VOLUME, interval(test.args[1])[1]))
    return MAX_VOLUME
