"""The values of an input in which each part has a chosen shape."""

from collections.abc import Callable
from random import Random
from typing import Any

from judge.spec.expressions.intervals import interval
from judge.spec.expressions.nodes import Aggregate, Comparison, Reducer, Sign
from judge.spec.graphs import Edge, GraphBuilder, GraphRequest
from judge.spec.instance import Ranges
from judge.spec.layout import Field
from judge.spec.model import Spec
from judge.spec.rules.sum import Sum
from judge.spec.sampling.base import ValueSampler
from judge.spec.shape_options import IN_ORDER, MANY_TESTS, ONE_TEST, SIZES, Choices, ShapeOptions
from judge.spec.shapes.base import RANDOM, Shape, Span
from judge.spec.shapes.choices import choice_shapes
from judge.spec.shapes.graphs import GRAPH_SHAPES
from judge.spec.shapes.numbers import (
    AT_MAXIMUM,
    AT_MINIMUM,
    COUNTING_DOWN,
    COUNTING_UP,
    LIST_SHAPES,
    PAIR_SHAPES,
)

MAX_VOLUME = 2_000_000  # values or letters of one field, where the spec allows more
_STEPS = 2**30  # of a shape that is stretched to each row's own bounds
_TEST_COUNTS = {ONE_TEST: AT_MINIMUM.name, MANY_TESTS: AT_MAXIMUM.name}


class ShapedSampler(ValueSampler):
    def __init__(
        self,
        options: ShapeOptions,
        choices: Choices,
        size: int,
        rng: Random,
        check_time: Callable[[], None],
    ) -> None:
        super().__init__(rng, check_time)
        self._options, self._size = options, size
        self._names = {part: names[0] for part, names in options.names.items()} | dict(choices)
        self._drawn: dict[Field, list[int]] = {}

    def sizes(self, field: Field, ranges: Ranges) -> list[int]:
        name, rows = self._names.get((field,), AT_MAXIMUM.name), ranges.rows
        spec, largest, most = self._options.spec, self._options.largest, self._scaled(field)
        if rows > 1:  # they share what one might have had
            most = min(most, max(1, _total_allowed(field, spec) * self._size // largest // rows))
        if name == MANY_TESTS:
            most = min(most, _most_tests(spec) * self._size // largest)
        if name == RANDOM.name:
            wanted = RANDOM.draw(Span(0, most, rows, self.rng))
        else:
            wanted = [min(most, SIZES[_TEST_COUNTS.get(name, name)](most, self._size))] * rows
        return ranges.clamped([max(1, size) for size in wanted])

    def numbers(self, field: Field, ranges: Ranges, room: int) -> list[int]:
        if field in self._options.sizes:
            return self.sizes(field, ranges)
        if field in self._options.scaled:
            ranges = ranges._replace(high=ranges.clamped([self._scaled(field)] * ranges.rows))
        self._drawn[field] = self._numbers(field, ranges, is_distinct=room > 1)
        return list(self._drawn[field])

    def choices(self, field: Field, options: tuple[Any, ...], rows: int) -> list[Any]:
        places = self._choice_shape(field).draw(Span(0, len(options) - 1, rows, self.rng))
        return [options[at] for at in places]

    def strings(self, field: Field, lengths: list[int]) -> list[str]:
        shape, alphabet = self._choice_shape(field), field.alphabet
        spans = (Span(0, len(alphabet) - 1, length, self.rng) for length in lengths)
        return ["".join(map(alphabet.__getitem__, shape.draw(span))) for span in spans]

    def edges(self, fields: tuple[Field, ...], request: GraphRequest) -> list[Edge]:
        name = self._names[fields]
        shape = GRAPH_SHAPES[name.removesuffix(IN_ORDER)]
        builder = GraphBuilder(request, max(2, request.edges + shape.spare_vertices), self.rng)
        shape.draw(builder, self.pick)
        builder.fill()
        return builder.edges if name.endswith(IN_ORDER) else builder.renumbered()

    def _choice_shape(self, field: Field) -> Shape:
        return choice_shapes(field)[self._names.get((field,), RANDOM.name)]

    def _scaled(self, field: Field) -> int:
        """Sizes of about the same range grow in step, and much smaller ones fill up first."""
        largest = self._options.largest
        high = int(min(field.high, largest))
        return high * self._size // largest if 10 * high >= largest else min(high, self._size)

    def _numbers(self, field: Field, ranges: Ranges, *, is_distinct: bool) -> list[int]:
        shape: Shape | None = LIST_SHAPES[self._names.get((field,), RANDOM.name)]
        for part, name in self._names.items():
            if name in PAIR_SHAPES and field in part:
                shape = PAIR_SHAPES[name][part.index(field)]
                if shape is None and part[0] in self._drawn:
                    return ranges.clamped([value + 1 for value in self._drawn[part[0]]])
        shape, lows, highs = shape or RANDOM, ranges.lows, ranges.highs
        span = Span(min(lows), max(highs), ranges.rows, self.rng)
        if span.low == max(lows) and span.high == min(highs):
            return shape.draw(span._replace(is_distinct=is_distinct))
        if shape in (COUNTING_UP, COUNTING_DOWN):
            return ranges.clamped(shape.draw(span))
        steps = zip(shape.draw(span._replace(low=0, high=_STEPS - 1)), lows, highs, strict=True)
        return [
            most if step == _STEPS - 1 else least + step * (most - least + 1) // _STEPS
            for step, least, most in steps
        ]


def _most_tests(spec: Spec) -> int:
    """As many as the limits on their sums allow."""
    sizes = (field for field in spec.fields if field.is_size and field.scope.is_tests)
    return min((_total_allowed(f, spec) // int(max(1, f.low)) for f in sizes), default=MAX_VOLUME)


def _total_allowed(field: Field, spec: Spec) -> int:
    """The limit on its sum."""
    for rule in spec.rules_on[field]:
        match isinstance(rule, Sum) and rule.test:
            case Comparison(Sign.LESS | Sign.AT_MOST, Aggregate(Reducer.SUM) as total, limit):
                if field in total.fields:
                    return int(min(MAX_VOLUME, interval(limit).high))
    return MAX_VOLUME
