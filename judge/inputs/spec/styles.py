"""How the values of one input are drawn. Faults hide in repeats, extremes and small alphabets."""

import math
import random
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

from judge.inputs.spec.expressions import elementwise
from judge.inputs.spec.graphs import Edges, make_edges
from judge.inputs.spec.model import Field, Property

MAX_SIZE = 10**9  # a size that no limit is above
_ANCHORS = ("low", "any", "scale", "high", "ends", "most", "power")


class Style:
    """`size` bounds counts and lengths, and `bits` how far other values are from their simplest."""

    is_plain = False

    def __init__(
        self,
        rng: random.Random,
        size: int,
        bits: int | None,
        is_exact: bool = False,
        check_time: Callable[[], None] = lambda: None,
    ) -> None:
        """With `is_exact`, sizes are as near to `size` as they may be, not anything up to it.
        `check_time` may raise, to end a long input early."""
        self.check_time = check_time
        self._is_exact = is_exact or size >= MAX_SIZE
        self.rng, self.size = rng, size
        self._reach = math.inf if bits is None else 2**bits - 1
        self._anchor = self._new_anchor()
        self._letters: dict[str, str] = {}

    def pick(self, low: int, high: int) -> int:
        if high - low < 2**48:
            return low + int(self.rng.random() * (high - low + 1))
        return self.rng.randint(low, high)

    def sizes(self, field: Field, low: Any, high: Any, rows: int, is_outer: bool) -> list[int]:
        """`is_outer` says that each of the rows which it counts has a size of its own."""
        rng, size = self.rng, self.size
        if is_outer and rng.random() < 0.5:
            size = 1 if self._is_exact else rng.randint(1, 3)
        elif size < MAX_SIZE and rows > 1 and size > 30:
            size = max(3, 30 * size // max(30, rows))
        elif not self._is_exact:
            size = rng.choice(
                (size, size, size, size, max(size, 2 * min(size, 50)), rng.randint(1, size))
            )
        if self._is_exact:
            return self._each(
                elementwise(lambda least, most: max(least, min(most, size)), low, high), rows
            )

        def draw(least: int, most: int) -> int:
            most = min(most, max(size, least + min(size - 1, 3)))
            return self.pick(least if rows > 1 else max(least, most // 2), most)

        return list(map(draw, self._each(low, rows), self._each(high, rows)))

    def numbers(self, field: Field, low: Any, high: Any, rows: int, room: int = 1) -> list[int]:
        """`room` is how many different values there must be to draw from."""
        anchor = self._anchor if self.rng.random() < 0.7 else self._new_anchor()
        draw = self._drawer(anchor, room)
        if isinstance(low, list) or isinstance(high, list):
            return list(map(draw, self._each(low, rows), self._each(high, rows)))
        pattern = self.rng.random() if rows > 1 and room == 1 else 1
        if pattern < 0.2:  # few values
            pool = [draw(low, high) for _ in range(self.rng.choice((1, 2, 2, 3, 5)))]
            return (
                list(islice(cycle(pool), rows))
                if pattern < 0.03
                else self.rng.choices(pool, k=rows)
            )
        values = [draw(low, high) for _ in range(rows)]
        return sorted(values, reverse=pattern < 0.25) if pattern < 0.3 else values

    def edges(self, rule: Property, vertices: int, count: int) -> Edges:
        return make_edges(vertices, count, rule.traits, self.rng, self.pick, self.is_plain)

    def words(self, field: Field, words: tuple[Any, ...], rows: int) -> list[Any]:
        weights = (
            [self.rng.random() ** 2 + 0.02 for _ in words] if self.rng.random() < 0.5 else None
        )
        return self.rng.choices(words, weights, k=rows)

    def strings(self, field: Field, lengths: list[int]) -> list[str]:
        """Strings of one alphabet share their letters, or they would never match."""
        rng, alphabet = self.rng, field.alphabet
        if alphabet not in self._letters:
            count = min(len(alphabet), rng.choice((1, 2, 2, 2, 3, 3, 5, 1000, 1000)))
            count = max(count, 2) if len(alphabet) <= 4 and rng.random() < 0.8 else count
            some = (
                alphabet[:count],
                alphabet[-count:],
                "".join(rng.sample(alphabet, min(count, len(alphabet)))),
            )
            self._letters[alphabet] = (
                alphabet if len(alphabet) <= 6 and rng.random() < 0.5 else rng.choice(some)
            )
        letters = "".join(self.words(field, tuple(self._letters[alphabet]), sum(lengths)))
        pattern, texts, start = rng.random(), [], 0
        for length in lengths:
            text, start = letters[start : start + length], start + length
            if pattern < 0.08:  # periodic
                text = (text[: rng.randint(1, 4)] * length)[:length]
            elif pattern < 0.14:  # a palindrome
                text = text[: (length + 1) // 2] + text[: length // 2][::-1]
            texts.append("".join(sorted(text)) if pattern > 0.95 else text)
        return texts

    def _new_anchor(self) -> str:
        weights = (
            (1, 4, 3, 2, 1.5, 1.5, 1) if self._reach == math.inf else (5, 5, 1, 1, 1, 0.5, 0.3)
        )
        return self.rng.choices(_ANCHORS, weights)[0]

    def _drawer(self, anchor: str, room: int) -> Callable[[int, int], int]:
        rng, pick = self.rng, self.pick
        reach = max(self._reach, room - 1)
        near = max(rng.choice((1, 2, 3, 9, min(self.size, 10**6))), room - 1)
        reach = min(reach, max(near, 3)) if anchor == "low" and self._reach < 16 else reach
        windows: dict[tuple[int, int], tuple[int, int]] = {}

        def window(low: int, high: int) -> tuple[int, int]:
            simplest, span = (
                min(max(0, low), high),
                near if anchor == "low" and reach == math.inf else reach,
            )
            if span < high - low:
                low, high = max(low, simplest - int(span)), min(high, simplest + int(span))
            return (max(low, high - near), high) if anchor == "high" else (low, high)

        def draw(low: int, high: int) -> int:
            if (ends := windows.get((low, high))) is None:
                ends = window(low, high)
                if len(windows) < 4:
                    windows[low, high] = ends
            low, high = ends
            if anchor in ("low", "any", "high") or (room > 1 and anchor != "scale") or low >= high:
                return pick(low, high)
            if anchor == "most":
                return high
            if anchor == "ends":
                return rng.choice((low, high, low, high, low + 1, high - 1, min(max(0, low), high)))
            bits = pick(0, max(-low, high).bit_length())
            value = pick(0, 2**bits) if anchor == "scale" else _round_number(bits, rng)
            value = -value if low < 0 and (high <= 0 or rng.random() < 0.5) else value
            return value if low <= value <= high else pick(low, high)

        return draw

    @staticmethod
    def _each(value: Any, rows: int) -> list[Any]:
        return value if isinstance(value, list) else [value] * rows


def _round_number(bits: int, rng: random.Random) -> int:
    """Next to a power of two or ten, or to a square."""
    choices = 2**bits, 10 ** int(bits * 0.301), rng.getrandbits(bits // 2 + 1) ** 2
    return int(rng.choice(choices)) + rng.randint(-1, 1)
