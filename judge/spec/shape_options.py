"""The shapes that each part of a spec's inputs can take, for `slowest` and `audit` to try."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from judge.spec.graphs import Trait
from judge.spec.layout import Field, Role
from judge.spec.model import Spec
from judge.spec.rules.graph import Graph
from judge.spec.rules.parents import Parents
from judge.spec.shapes.base import RANDOM
from judge.spec.shapes.choices import choice_shapes
from judge.spec.shapes.graphs import GRAPH_SHAPES
from judge.spec.shapes.numbers import (
    AT_MAXIMUM,
    AT_MINIMUM,
    DISTINCT_SHAPES,
    LIST_SHAPES,
    PAIR_SHAPES,
    SINGLE_SHAPES,
)

ONE_TEST, MANY_TESTS, NEAR_ROOT = "one large test", "many tests", "near the root of the size"
IN_ORDER = ", numbered in order"
# A count or a length, given the most that it may be and the size of the whole input.
SIZES: dict[str, Callable[[int, int], int]] = {
    AT_MAXIMUM.name: lambda most, size: most,
    AT_MINIMUM.name: lambda most, size: 0,
    "at half the maximum": lambda most, size: most // 2,
    NEAR_ROOT: lambda most, size: math.isqrt(2 * size) + 1,
    "near 10": lambda most, size: 10,
}
_APART = "apart"  # each of a pair has a shape of its own
_MAX_COUNT, _MAX_SCALED = 10**7, 10**30

Part = tuple[Field, ...]  # one field, or a pair
Choices = Mapping[Part, str]  # the shape of each part that does not have its first


class ShapeOptions:
    """`names` has the names of each part's shapes, and the first is its default."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        bounding = {f for own in spec.fields for bound in own.bounds for f in bound.value.fields}
        single = [
            f for f in spec.fields if _is_single(f) and _is_plain_number(f) and not f.decimals
        ]
        self.sizes = [f for f in spec.fields if f.is_size and f.low < f.high]
        self.sizes += [
            f for f in single if f in bounding and not f.is_size and f.high <= _MAX_COUNT
        ]
        # With no list to grow, as when the input is one number, the numbers grow.
        self.scaled = self.sizes or [f for f in single if f.high <= _MAX_SCALED]
        largest = max([1, *(int(field.high) for field in self.scaled)])
        self.largest = min(largest, _MAX_COUNT) if self.sizes else largest
        self.names: dict[Part, list[str]] = dict(self._names())

    def describe(self, choices: Choices) -> str:
        by_shape: dict[str, list[str]] = {}
        for part, name in choices.items():
            if name != self.names[part][0]:
                shape, is_list = LIST_SHAPES.get(name), not _is_single(part[0])
                subject = " ".join(field.name or "queries" for field in part) + ":" * (
                    len(part) > 1
                )
                by_shape.setdefault(shape.label(is_list=is_list) if shape else name, []).append(
                    subject
                )
        words = (
            name if name == MANY_TESTS else f"{', '.join(subjects)} {name}"
            for name, subjects in by_shape.items()
        )
        return "; ".join(words).replace(":,", ",") or RANDOM.name

    def _names(self) -> Iterator[tuple[Part, list[str]]]:
        spec = self.spec
        graphs = [rule for rule in spec.rules if isinstance(rule, Graph | Parents)]
        for rule in graphs:
            traits = rule.traits if isinstance(rule, Graph) else Trait.TREE
            names = [name for name, shape in GRAPH_SHAPES.items() if shape.suits(traits)]
            may_renumber = isinstance(rule, Graph) or not rule.is_ordered
            yield rule.fields, [*names, *(name + IN_ORDER for name in names if may_renumber)]
        in_graphs = {field for rule in graphs for field in rule.fields}
        free = [field for field in spec.fields if not _is_fixed(field) and field not in in_graphs]
        yield from (((field,), self._names_for(field)) for field in free)
        for first, second in pairwise(free):
            are_numbers = all(_is_plain_number(f) and f not in self.sizes for f in (first, second))
            is_alike = first.scope is second.scope and -1 <= first.high - second.high <= 1
            if are_numbers and is_alike and first.high - first.low > 2:
                yield (
                    (first, second),
                    [_APART, *list(PAIR_SHAPES)[: 2 if _is_single(first) else None]],
                )

    def _names_for(self, field: Field) -> list[str]:
        if any(scope.is_tests and field in scope.count.fields for scope in self.spec.scopes):
            return [ONE_TEST, MANY_TESTS, NEAR_ROOT, "near 10"]
        if field in self.sizes:
            return [*SIZES, *[RANDOM.name] * (not _is_single(field))]
        if not _is_plain_number(field):
            return list(choice_shapes(field))
        if _is_single(field):
            return list(SINGLE_SHAPES)
        is_distinct = any(rule.is_distinct for rule in self.spec.rules_on[field])
        return list(DISTINCT_SHAPES if is_distinct else LIST_SHAPES)


def _is_single(field: Field) -> bool:
    """Whether a test has just one of it."""
    return all(scope.is_tests for scope in field.scope.path[1:])


def _is_plain_number(field: Field) -> bool:
    return field.role is not Role.KIND and field.is_number and not field.words


def _is_fixed(field: Field) -> bool:
    """As the length in |s| = n is."""
    ends = [{b.value for b in field.bounds if b.is_upper == side} for side in (False, True)]
    return field.low == field.high or bool(ends[0] & ends[1])
