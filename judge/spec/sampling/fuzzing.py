"""The values of an input for `fuzz`. Faults hide in repeats, extremes and small alphabets."""

import math
from bisect import bisect
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import accumulate
from random import Random
from typing import Any, TypeVar

from judge.spec.graphs import Edge, GraphBuilder, GraphRequest, Trait
from judge.spec.instance import Ranges
from judge.spec.layout import Field
from judge.spec.sampling.base import MAX_SIZE, ValueSampler
from judge.spec.shapes.base import RANDOM, Shape, Span
from judge.spec.shapes.choices import COMMON_SHAPES
from judge.spec.shapes.graphs import GRAPH_SHAPES, GraphShape
from judge.spec.shapes.numbers import LIST_SHAPES

AnyShape = TypeVar("AnyShape", Shape, GraphShape)


class _Magnitude(Enum):
    """Where in its range a number is."""

    SMALL = auto()
    UNIFORM = auto()
    ANY_LENGTH = auto()  # each number of bits is as likely
    LARGE = auto()
    AT_AN_END = auto()
    LARGEST = auto()
    ROUND = auto()


_MAGNITUDES = list(_Magnitude)
_WEIGHTS = list(accumulate((1, 4, 3, 2, 1.5, 1.5, 1)))  # summed ahead, as this is a hot path
_WEIGHTS_WITH_FEW_BITS = list(accumulate((5, 5, 1, 1, 1, 0.5, 0.3)))
_UNIFORM_IN_WINDOW = (_Magnitude.SMALL, _Magnitude.UNIFORM, _Magnitude.LARGE)
_MAX_SPECIAL_VALUES = 5000
_LIST_SHAPES = [shape for shape in LIST_SHAPES.values() if shape.weight]
_STRING_SHAPES = [shape for shape in COMMON_SHAPES.values() if shape.weight]


class RandomSampler(ValueSampler):
    """`size` bounds counts and lengths, and `bits` how far other values are from their simplest.

    With `is_exact`, sizes are as near to `size` as they may be, not anything up to it.
    """

    def __init__(
        self,
        rng: Random,
        size: int,
        bits: int | None,
        *,
        is_exact: bool = False,
        check_time: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(rng, check_time)
        self.size, self._is_exact = size, is_exact or size >= MAX_SIZE
        self._reach = math.inf if bits is None else 2**bits - 1
        self._magnitude = self._new_magnitude()
        self._letters: dict[str, str] = {}

    def sizes(self, field: Field, ranges: Ranges) -> list[int]:
        rng, size, rows = self.rng, self.size, ranges.rows
        if field.is_outer_size and rng.random() < 0.5:
            size = 1 if self._is_exact else rng.randint(1, 3)
        elif 30 < size < MAX_SIZE and rows > 1:
            size = max(3, 30 * size // max(30, rows))
        elif not self._is_exact:
            larger = max(size, 2 * min(size, 50))
            size = rng.choice((size, size, size, size, larger, rng.randint(1, size)))
        if self._is_exact:
            return ranges.clamped([size] * rows)

        def draw(least: int, most: int) -> int:
            most = min(most, max(size, least + min(size - 1, 3)))
            return self.pick(least if rows > 1 else max(least, most // 2), most)

        return list(map(draw, ranges.lows, ranges.highs))

    def numbers(self, field: Field, ranges: Ranges, room: int) -> list[int]:
        magnitude = self._magnitude if self.rng.random() < 0.7 else self._new_magnitude()
        window = self._window(magnitude, room)
        if room > 1 and magnitude is not _Magnitude.ANY_LENGTH:
            magnitude = _Magnitude.UNIFORM
        if not ranges.is_uniform:
            draw = self._drawer(magnitude)
            return [draw(*ends) for ends in map(lru_cache(4)(window), ranges.lows, ranges.highs)]
        low, high = window(ranges.low, ranges.high)
        span = Span(low, high, ranges.rows, self.rng)
        if magnitude not in _UNIFORM_IN_WINDOW:
            span = span._replace(source=partial(self._draw_many, magnitude, low, high))
        return (self._shape(_LIST_SHAPES) if ranges.rows > 1 and room == 1 else RANDOM).draw(span)

    def choices(self, field: Field, options: tuple[Any, ...], rows: int) -> list[Any]:
        return self.rng.choices(options, self._weights(len(options)), k=rows)

    def strings(self, field: Field, lengths: list[int]) -> list[str]:
        letters, rng = self._letters_of(field.alphabet), self.rng
        weights, places = self._weights(len(letters)), range(len(letters))
        shape, texts = self._shape(_STRING_SHAPES), []

        def source(count: int) -> list[int]:
            return rng.choices(places, weights, k=count)

        if shape.name == RANDOM.name:  # one draw for all is quicker
            text, start = "".join(rng.choices(letters, weights, k=sum(lengths))), 0
            return [text[start : (start := start + length)] for length in lengths]
        for length in lengths:
            span = Span(0, len(letters) - 1, length, rng, source=source)
            texts.append("".join(map(letters.__getitem__, shape.draw(span))))
        return texts

    def edges(self, fields: tuple[Field, ...], request: GraphRequest) -> list[Edge]:
        rng, traits, count = self.rng, request.traits, request.edges
        # A sparse graph on very many vertices would have no path of two edges.
        used = 2 * count + 2
        if request.is_dense_on(request.vertices):
            used = request.vertices
        elif rng.random() < 0.3 and not request.limits:
            used = count + 1 if Trait.FOREST in traits else 2 * math.isqrt(2 * count) + 2
        builder = GraphBuilder(request, used, rng)
        if traits & (Trait.CONNECTED | Trait.FOREST) or rng.random() < 0.3:
            shape = self._shape(own for own in GRAPH_SHAPES.values() if own.suits(traits))
            shape.draw(builder, self.pick, drops_at_random=True)
        builder.fill()
        return builder.edges if rng.random() < 0.25 else builder.renumbered()

    def _shape(self, shapes: Iterable[AnyShape]) -> AnyShape:
        options = list(shapes)
        return self.rng.choices(options, [shape.weight for shape in options])[0]

    def _weights(self, count: int) -> list[float] | None:
        rng = self.rng
        return [rng.random() ** 2 + 0.02 for _ in range(count)] if rng.random() < 0.5 else None

    def _letters_of(self, alphabet: str) -> str:
        """Strings of one alphabet share their letters, or they would never match."""
        if alphabet not in self._letters:
            rng = self.rng
            count = min(len(alphabet), rng.choice((1, 2, 2, 2, 3, 3, 5, 1000, 1000)))
            if len(alphabet) <= 4 and rng.random() < 0.8:
                count = min(len(alphabet), max(count, 2))
            some = alphabet[:count], alphabet[-count:], "".join(rng.sample(alphabet, count))
            takes_all = len(alphabet) <= 6 and rng.random() < 0.5
            self._letters[alphabet] = alphabet if takes_all else rng.choice(some)
        return self._letters[alphabet]

    def _new_magnitude(self) -> _Magnitude:
        weights = _WEIGHTS if self._reach == math.inf else _WEIGHTS_WITH_FEW_BITS
        return _MAGNITUDES[bisect(weights, self.rng.random() * weights[-1])]

    def _window(self, magnitude: _Magnitude, room: int) -> Callable[[int, int], tuple[int, int]]:
        """Gives the part of a range to draw from."""
        near = max(self.rng.choice((1, 2, 3, 9, min(self.size, 10**6))), room - 1)
        reach = max(self._reach, room - 1)
        if magnitude is _Magnitude.SMALL and (reach == math.inf or self._reach < 16):
            reach = near if reach == math.inf else min(reach, max(near, 3))

        def window(low: int, high: int) -> tuple[int, int]:
            if reach < high - low:
                simplest = min(max(0, low), high)
                low, high = max(low, simplest - int(reach)), min(high, simplest + int(reach))
            return (max(low, high - near), high) if magnitude is _Magnitude.LARGE else (low, high)

        return window

    def _draw_many(self, magnitude: _Magnitude, low: int, high: int, rows: int) -> list[int]:
        """Where few values are possible, drawing each afresh would only take longer."""
        draw = self._drawer(magnitude)
        count = rows if magnitude is _Magnitude.ANY_LENGTH else min(rows, _MAX_SPECIAL_VALUES)
        values = [draw(low, high) for _ in range(count)]
        return values + self.rng.choices(values, k=rows - count) if count < rows else values

    def _drawer(self, magnitude: _Magnitude) -> Callable[[int, int], int]:
        rng, pick, is_round = self.rng, self.pick, magnitude is _Magnitude.ROUND

        def at_an_end(low: int, high: int) -> int:
            ends = low, high, low, high, low + 1, high - 1, min(max(0, low), high)
            return rng.choice(ends) if low < high else low

        def by_bits(low: int, high: int) -> int:
            bits = pick(0, max(-low, high).bit_length())
            value = _round_number(bits, rng) if is_round else rng.getrandbits(bits)
            value = -value if low < 0 and (high <= 0 or rng.random() < 0.5) else value
            return value if low <= value <= high else pick(low, high)

        if magnitude in _UNIFORM_IN_WINDOW:
            return pick
        if magnitude is _Magnitude.LARGEST:
            return max
        return at_an_end if magnitude is _Magnitude.AT_AN_END else by_bits


def _round_number(bits: int, rng: Random) -> int:
    """Next to a power of two or ten, or to a square."""
    choices = 2**bits, 10 ** int(bits * 0.301), rng.getrandbits(bits // 2 + 1) ** 2
    return int(rng.choice(choices)) + rng.randint(-1, 1)
