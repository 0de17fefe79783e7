"""The shapes of a list of numbers on which programs are known to be slow, or wrong."""

import math
from itertools import islice, pairwise

from judge.spec.primes import is_prime, primes_among, with_many_divisors
from judge.spec.shapes import collisions
from judge.spec.shapes.base import PERIODIC, RANDOM, REVERSED, SORTED, Shape, Span, by_name


def _counting(span: Span) -> list[int]:
    first = max(span.low, min(1, span.high - span.rows + 1))
    return span.repeated(range(first, span.high + 1))


def _topmost(span: Span) -> list[int]:
    return span.repeated(range(max(span.low, span.high - span.rows + 1), span.high + 1))


def _margin(span: Span) -> int:
    return max(span.rows * span.is_distinct, min(9, (span.high - span.low) // 10))


def _rising_then_falling(span: Span) -> list[int]:
    values = sorted(span.drawn())
    return values[::2] + values[1::2][::-1]


def _rises_then_falls(values: list[int], span: Span) -> bool:
    peak = values.index(max(values))
    return values == sorted(values[:peak]) + sorted(values[peak:], reverse=True)


def _zigzag(span: Span) -> list[int]:
    values = sorted(span.drawn())
    return [values[~(at // 2) if at % 2 else at // 2] for at in range(span.rows)]


def _zigzags(values: list[int], span: Span) -> bool:
    steps = [after - before for before, after in pairwise(values)]
    return all(first * second <= 0 for first, second in pairwise(steps))


def _largest_primes(span: Span) -> list[int]:
    near = range(span.high, max(span.low, span.high - 5000) - 1, -1)
    count = max(20, span.rows * span.is_distinct) * (span.high < 2**128)
    return span.repeated([*islice(primes_among(near), count)] or [span.high])


def _constant(span: Span, value: int) -> list[int]:
    return [max(span.low, min(span.high, value))] * span.rows


COUNTING_UP = Shape("counting up", _counting, may_be_distinct=True)
COUNTING_DOWN = Shape("counting down", lambda span: _counting(span)[::-1], may_be_distinct=True)
NEAR_MAXIMUM = Shape(
    "near the maximum",
    lambda span: span._replace(low=max(span.low, span.high - _margin(span))).drawn(),
    lambda values, span: min(values) >= span.high - _margin(span),
    may_be_distinct=True,
)
NEAR_MINIMUM = Shape(
    "near the minimum",
    lambda span: span._replace(high=min(span.high, span.low + _margin(span))).drawn(),
    lambda values, span: max(values) <= span.low + _margin(span),
    may_be_distinct=True,
)
PRIME = Shape(
    "prime", _largest_primes, lambda values, span: all(map(is_prime, values)), may_be_distinct=True
)
AT_MAXIMUM = Shape(
    "at the maximum", lambda span: [span.high] * span.rows, is_audited=True, is_constant=True
)
AT_MINIMUM = Shape(
    "at the minimum", lambda span: [span.low] * span.rows, is_audited=True, is_constant=True
)

LIST_SHAPES = by_name(
    RANDOM,
    SORTED,
    REVERSED,
    COUNTING_UP,
    COUNTING_DOWN,
    Shape("counting up to the maximum", _topmost, may_be_distinct=True),
    Shape(
        "distinct",
        lambda span: span.rng.sample(_counting(span), span.rows),
        lambda values, span: len(set(values)) == len(values),
        is_audited=True,
        may_be_distinct=True,
    ),
    NEAR_MAXIMUM,
    NEAR_MINIMUM,
    Shape("rising then falling", _rising_then_falling, _rises_then_falls, 1, may_be_distinct=True),
    Shape("zigzag", _zigzag, _zigzags, weight=1, may_be_distinct=True),
    PRIME,
    AT_MAXIMUM,
    AT_MINIMUM,
    Shape("at half the maximum", lambda span: _constant(span, span.high // 2), is_constant=True),
    Shape(
        "equal",
        lambda span: span.few(1),
        lambda values, span: len(set(values)) == 1,
        weight=4,
        is_audited=True,
        is_constant=True,
    ),
    Shape(
        "with many divisors",
        lambda span: _constant(span, with_many_divisors(span.high)),
        is_constant=True,
    ),
    Shape(
        "one below a power of two",
        lambda span: _constant(span, 2 ** ((span.high + 1).bit_length() - 1) - 1),
        is_constant=True,
    ),
    Shape(
        "of a few values",
        lambda span: span.few(span.rng.choice((2, 2, 3, 5))),
        lambda values, span: len(set(values)) <= 5,
        weight=12,
    ),
    Shape(
        "with repeats",
        lambda span: span.few(math.isqrt(span.rows) + 1),
        lambda values, span: len(set(values)) < len(values),
        weight=1,
        is_audited=True,
    ),
    PERIODIC,
    Shape(
        "at both extremes",
        lambda span: span.rng.choices((span.low, span.high), k=span.rows),
        lambda values, span: set(values) == {span.low, span.high},
    ),
    Shape("alternating", lambda span: span.repeated((span.low, span.high))),
    Shape(
        "colliding in unordered_map",
        lambda span: collisions.for_unordered_map(span.low, span.high, span.rows),
    ),
    Shape(
        "colliding in Python's dict",
        lambda span: collisions.for_python(span.low, span.high, span.rows, is_set=False),
    ),
    Shape(
        "colliding in Python's set",
        lambda span: collisions.for_python(span.low, span.high, span.rows, is_set=True),
    ),
)
DISTINCT_SHAPES = by_name(*(shape for shape in LIST_SHAPES.values() if shape.may_be_distinct))
SINGLE_SHAPES = by_name(
    RANDOM,
    *(shape for shape in LIST_SHAPES.values() if shape.is_constant and not shape.test),
    PRIME,
    NEAR_MAXIMUM,
    NEAR_MINIMUM,
)

# Of two neighbours in a row, as in `l r` or `u v`. None stands for the first's values plus one.
PAIR_SHAPES: dict[str, tuple[Shape, Shape | None]] = {
    "long ranges": (NEAR_MINIMUM, NEAR_MAXIMUM),
    "short ranges": (RANDOM, None),
    "prefixes": (AT_MINIMUM, COUNTING_UP),
    "suffixes": (COUNTING_UP, AT_MAXIMUM),
    "a chain": (COUNTING_UP, None),
    "a chain, backwards": (COUNTING_DOWN, None),
    "all joined to the first": (COUNTING_UP, AT_MINIMUM),
}
