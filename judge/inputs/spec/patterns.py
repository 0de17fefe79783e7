"""The patterns of numbers and letters on which programs are known to be slow, or wrong."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from judge.inputs.spec import collisions

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


class Span(NamedTuple):
    """So many numbers to draw between two, both included."""

    low: int
    high: int
    rows: int
    rng: Random
    is_distinct: bool = False

    def drawn(self, rows: int | None = None) -> list[int]:
        rows, width = self.rows if rows is None else rows, self.high - self.low + 1
        if width > 2**48:
            return [self.rng.randint(self.low, self.high) for _ in range(rows)]
        values = range(self.low, self.high + 1)
        is_sampled = self.is_distinct and rows <= width
        return self.rng.sample(values, rows) if is_sampled else self.rng.choices(values, k=rows)

    def repeated(self, values: Iterable[int]) -> list[int]:
        return list(islice(cycle(values), self.rows))

    def counted(self) -> list[int]:
        first = max(self.low, min(1, self.high - self.rows + 1))
        return self.repeated(range(first, self.high + 1))

    def topmost(self) -> list[int]:
        return self.repeated(range(max(self.low, self.high - self.rows + 1), self.high + 1))

    def few(self, count: int) -> list[int]:
        return self.rng.choices(self.drawn(count), k=self.rows)

    def narrowed(self, *, to_top: bool) -> "Span":
        width = max(self.rows * self.is_distinct, min(9, (self.high - self.low) // 10))
        if to_top:
            return self._replace(low=max(self.low, self.high - width))
        return self._replace(high=min(self.high, self.low + width))


def _rising_then_falling(span: Span) -> list[int]:
    values = sorted(span.drawn())
    return values[::2] + values[1::2][::-1]


def _zigzag(span: Span) -> list[int]:
    values = sorted(span.drawn())
    return [values[~(at // 2) if at % 2 else at // 2] for at in range(span.rows)]


def _primes(span: Span) -> list[int]:
    """The largest ones, by Fermat's test."""
    near = range(span.high, max(span.low, 2, span.high - 5000) - 1, -1)
    primes = (n for n in near if all(pow(a, n - 1, n) == 1 for a in _SMALL_PRIMES if a < n))
    count = max(20, span.rows * span.is_distinct) * (span.high < 2**128)
    return span.repeated([*islice(primes, count)] or [span.high])


def _with_many_divisors(span: Span) -> list[int]:
    powers, value = dict.fromkeys(_SMALL_PRIMES, 0), 1
    for _ in range(60):  # each step takes the prime that gains the most divisors for its size
        fitting = [prime for prime in powers if value * prime <= span.high]
        best = max(fitting, key=lambda p: math.log(1 + 1 / (powers[p] + 1), p), default=1)
        powers[best], value = powers.get(best, 0) + 1, value * best
        powers.pop(1, None)
    return span.repeated([max(value, span.low)])


def _all_ones(span: Span) -> list[int]:
    return span.repeated(
        [max(span.low, min(span.high, 2 ** ((span.high + 1).bit_length() - 1) - 1))]
    )


Pattern = Callable[[Span], list[int]]

# These can also be distinct.
SPREAD: dict[str, Pattern] = {
    "random": Span.drawn,
    "sorted": lambda span: sorted(span.drawn()),
    "reversed": lambda span: sorted(span.drawn(), reverse=True),
    "counting up": Span.counted,
    "counting down": lambda span: span.counted()[::-1],
    "counting up to its maximum": Span.topmost,
    "distinct": lambda span: span.rng.sample(span.counted(), span.rows),
    "near its maximum": lambda span: span.narrowed(to_top=True).drawn(),
    "near its minimum": lambda span: span.narrowed(to_top=False).drawn(),
    "rising then falling": _rising_then_falling,
    "zigzag": _zigzag,
    "prime": _primes,
}
# These also suit a single value.
CONSTANT: dict[str, Pattern] = {
    "at its maximum": lambda span: span.repeated([span.high]),
    "at its minimum": lambda span: span.repeated([span.low]),
    "at half its maximum": lambda span: span.repeated(
        [max(span.low, min(span.high, span.high // 2))]
    ),
    "equal to one random value": lambda span: span.few(1),
    "with many divisors": _with_many_divisors,
    "all ones in binary": _all_ones,
}
REPEATING: dict[str, Pattern] = {
    "of a few values": lambda span: span.few(3),
    "with many repeats": lambda span: span.few(math.isqrt(span.rows) + 1),
    "at both extremes": lambda span: span.rng.choices((span.low, span.high), k=span.rows),
    "alternating": lambda span: span.repeated((span.low, span.high)),
    "colliding in unordered_map": lambda span: collisions.for_unordered_map(*span[:3]),
    "colliding in Python's dict": lambda span: collisions.for_python(*span[:3], is_set=False),
    "colliding in Python's set": lambda span: collisions.for_python(*span[:3], is_set=True),
}
NUMBERS = SPREAD | CONSTANT | REPEATING


def _repeated(count: int, span: Span) -> list[int]:
    return span.repeated(range(min(count, span.high + 1)))


def _palindrome(span: Span) -> list[int]:
    half = span.drawn((span.rows + 1) // 2)
    return half + half[: span.rows // 2][::-1]


def _fibonacci(span: Span) -> list[int]:
    word, before = [0, min(1, span.high)], [0]
    while len(word) < span.rows:
        word, before = word + before, word
    return word[: span.rows]


def _mostly(choice: int, span: Span) -> list[int]:
    return [choice if span.rng.random() < 0.9 else other for other in span.drawn()]


def choice_patterns(names: list[str]) -> dict[str, Pattern]:
    """Of the letters of an alphabet, the words of a set or the kinds of query, by their places."""
    last, second = len(names) - 1, min(1, len(names) - 1)
    own = range(len(names)) if last < 5 else (0, last)
    patterns: dict[str, Pattern] = {name: SPREAD[name] for name in ("random", "sorted", "reversed")}
    for at in own:
        patterns[f"only {names[at]}"] = partial(lambda at, span: [at] * span.rows, at)
    return patterns | {
        "alternating": partial(_repeated, 2),
        "ending in an odd one": lambda span: [*[0] * (span.rows - 1), second][: span.rows],
        "beginning with an odd one": lambda span: [second, *[0] * (span.rows - 1)][: span.rows],
        "of two kinds": lambda span: span._replace(high=second).drawn(),
        "periodic": partial(_repeated, len(names)),
        "a palindrome": _palindrome,
        "a Fibonacci word": _fibonacci,
        **{f"mostly {names[at]}": partial(_mostly, at) for at in own},
    }
