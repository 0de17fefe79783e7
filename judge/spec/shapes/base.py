"""What a shape of a list or a string is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple


class Span(NamedTuple):
    """So many numbers to draw between two, both included."""

    low: int
    high: int
    rows: int
    rng: Random
    is_distinct: bool = False
    source: Callable[[int], list[int]] | None = None  # of so many values, if not all are as likely

    def drawn(self, rows: int | None = None) -> list[int]:
        rows, width = self.rows if rows is None else rows, self.high - self.low + 1
        if self.source:
            return self.source(rows)
        if width > 2**48:
            return [self.rng.randint(self.low, self.high) for _ in range(rows)]
        values = range(self.low, self.high + 1)
        is_sampled = self.is_distinct and rows <= width
        return self.rng.sample(values, rows) if is_sampled else self.rng.choices(values, k=rows)

    def repeated(self, values: Iterable[int]) -> list[int]:
        return list(islice(cycle(values), self.rows))

    def few(self, count: int) -> list[int]:
        return self.rng.choices(self.drawn(count), k=self.rows)


@dataclass(frozen=True)
class Shape:
    name: str
    draw: Callable[[Span], list[int]]
    test: Callable[[list[Any], Span], bool] | None = None  # None if it has just one list
    weight: float = 0  # how often `fuzz` draws it
    is_audited: bool = False
    may_be_distinct: bool = False
    is_constant: bool = False  # so it also suits a single value

    def matches(self, values: list[Any], span: Span) -> bool:
        return self.test(values, span) if self.test else values == self.draw(span)

    def label(self, *, is_list: bool) -> str:
        return "all " * (is_list and self.is_constant) + self.name


def by_name(*shapes: Shape) -> dict[str, Shape]:
    return {shape.name: shape for shape in shapes}


RANDOM = Shape("random", Span.drawn, lambda values, span: True, weight=70, may_be_distinct=True)
SORTED = Shape(
    "sorted",
    lambda span: sorted(span.drawn()),
    lambda values, span: values[0] < values[-1] and values == sorted(values),
    weight=5,
    is_audited=True,
    may_be_distinct=True,
)
REVERSED = Shape(
    "reversed",
    lambda span: SORTED.draw(span)[::-1],
    lambda values, span: SORTED.matches(values[::-1], span),
    weight=5,
    is_audited=True,
    may_be_distinct=True,
)
PERIODIC = Shape(
    "periodic",
    lambda span: span.repeated(span.drawn(span.rng.randint(2, 4))),
    lambda values, span: any(values[period:] == values[:-period] for period in (2, 3, 4)),
    weight=3,
)
