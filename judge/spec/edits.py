"""Small random changes to the values of one field, for spec/mutation.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
_NUDGES = -1, 0, 0, 0, 1


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Values that the programs or the statement name, and that random ones would never hit."""

    numbers: Sequence[int] = ()
    words: Sequence[str] = ()


def rearranged(items: list[Item], rng: Random) -> list[Item]:
    """As many items, all taken from these."""
    if len(items) < 2:
        return items
    first, last = sorted(rng.sample(range(len(items)), 2))
    if rng.random() < 0.25:
        first, last = 0, len(items) - 1
    part = items[first : last + 1]
    middle = part[1:-1]
    options: tuple[Callable[[], list[Item]], ...] = (
        lambda: [part[-1], *middle, part[0]],
        lambda: [part[-1], *middle, part[0]],
        lambda: [part[0], *middle, part[0]],
        lambda: [part[-1], *middle, part[-1]],
        lambda: [rng.choice(part)] * len(part),
        lambda: part[::-1],
        lambda: part[1:] + part[:1],
        lambda: part[-1:] + part[:-1],
        lambda: rng.sample(part, len(part)),
        lambda: part[: (len(part) + 1) // 2] + part[: len(part) // 2][::-1],
        lambda: (part[: (len(part) + 1) // 2] * 2)[: len(part)],
    )
    return [*items[:first], *rng.choice(options)(), *items[last + 1 :]]


class NumberEditor(NamedTuple):
    rng: Random
    known: Sequence[int]  # from the dictionary
    others: Sequence[int]  # in the same input
    gaps: Sequence[int] = ()  # by which the programs' comparisons have missed

    def edited(self, value: int, low: int, high: int) -> int:
        """Within the bounds."""
        for _ in range(4):
            if low <= (new := self._candidate(value, low, high)) <= high and new != value:
                return new
        return self.rng.randint(low, high)

    def resized(self, size: int, low: int, high: int) -> int:
        rng = self.rng
        named = [number for number in self.known if 0 <= number <= 1000] or [size]
        options = size + 1, size - 1, size + 1, size - 1, size + rng.randint(-4, 4), 2 * size
        new = rng.choice((*options, size // 2, low, low + 1))
        new = rng.choice(named) + rng.choice(_NUDGES) if rng.random() < 0.08 else new
        if (near := [gap for gap in self.gaps if abs(gap) < 64]) and rng.random() < 0.2:
            new = size + rng.choice((-1, 1)) * rng.choice(near)
        return max(low, min(high, new))

    def _candidate(self, value: int, low: int, high: int) -> int:
        rng, chance = self.rng, self.rng.random()
        other, nudge = rng.choice(self.others), rng.choice(_NUDGES)
        if self.gaps and rng.random() < 0.4:  # the value may have been multiplied on its way
            gap, factors = rng.choice(self.gaps), (*range(2, 11), *self.others[:8])
            divisors = [factor for factor in factors if factor and not gap % factor] or [1]
            steps = gap, gap, gap, gap // rng.choice(divisors), gap * rng.choice(factors)
            return value + rng.choice((-1, -1, 1)) * rng.choice(steps)
        if chance < 0.2 and self.known:
            known = rng.choice(self.known)
            multiple = known and value - value % known
            return (
                rng.choice((known, known, known, -known, multiple, known * rng.randint(2, 9)))
                + nudge
            )
        if chance < 0.35:
            return other + nudge
        if chance < 0.55:
            return value + rng.choice((-1, 1)) * rng.choice((1, 1, 1, 2, 2, 3, rng.randint(1, 10)))
        if chance < 0.68:  # steps of every size, to follow a comparison's distance
            return value + rng.choice((-1, 1)) * rng.getrandbits(
                rng.randint(1, abs(value).bit_length() + 2)
            )
        if chance < 0.78:
            return rng.choice((low, high, low + 1, high - 1, 0, 1, -value))
        if chance < 0.92:
            third, factor = rng.choice(self.others), rng.randint(2, 10)
            sums = other + third, other - third, other * third, sum(self.others) - value
            multiples = value - value % (other or 1), other * factor, other // factor, value * value
            return rng.choice((*sums, *multiples, 2 * value, value // 2)) + nudge
        return self._with_other_digits(value)

    def _with_other_digits(self, value: int) -> int:
        if value.bit_length() > 4000:  # too long for str()
            return value // 10
        digits = StringEditor(self.rng, "0123456789", (), ()).edited(str(abs(value)))
        return int(digits or "0") * (-1 if value < 0 else 1)


class StringEditor(NamedTuple):
    rng: Random
    alphabet: str
    known: Sequence[str]  # the dictionary's words in that alphabet
    others: Sequence[str]  # in the same input

    def edited(self, text: str) -> str:
        rng, chance = self.rng, self.rng.random()
        at = rng.choice((0, len(text), *[rng.randint(0, len(text))] * 3))
        if chance < 0.12:
            return rng.choice(self.known or self.others or [text])
        if chance < 0.2 and self.others:
            return rng.choice(self.others)[:: rng.choice((1, 1, 1, -1))]
        if chance < 0.5:
            piece = self._piece(text)
            at = max(0, min(at, len(text) - len(piece)))
            return text[:at] + piece + text[at + len(piece) :]
        if chance < 0.68:
            return text[:at] + self._piece(text) + text[at:]
        if chance < 0.8:
            at = max(0, min(at, len(text) - 1))
            return text[:at] + text[at + rng.choice((1, 1, 2, rng.randint(1, len(text) + 1))) :]
        if chance < 0.86 and text:
            return text.replace(rng.choice(text), self._piece(text)[0])
        return "".join(rearranged(list(text), rng))

    def fitted(self, text: str, length: int, pivot: float) -> str:
        """It grows or shrinks at that share of its length."""
        if len(text) >= length:
            at = round(pivot * length)
            return text[:at] + text[len(text) - length + at :]
        filling, at = "", round(pivot * len(text))
        while len(text) + len(filling) < length:
            filling += self._piece(text) * self.rng.choice((1, 1, 1, length))
        return text[:at] + filling[: length - len(text)] + text[at:]

    def _piece(self, text: str) -> str:
        """Never empty."""
        rng, chance = self.rng, self.rng.random()
        if chance < 0.35 and self.known:
            word = rng.choice(self.known)
            return word if rng.random() < 0.8 else word[: rng.randint(1, len(word))]
        if chance < 0.7 and (source := rng.choice((text, text, *self.others[:8]))):
            start = rng.randrange(len(source))
            piece = source[start : start + rng.choice((1, 1, 2, 3, len(source)))]
            return piece if set(piece) <= set(self.alphabet) else self.alphabet[0]
        return rng.choice((rng.choice(self.alphabet),) * 4 + (self.alphabet[0], self.alphabet[-1]))
