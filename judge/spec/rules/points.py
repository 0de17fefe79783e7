"""`(x, y) has no three on a line` and `(x, y) is a convex polygon`."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, count, islice
from typing import Any, NamedTuple

from judge.spec.errors import IllegalInput
from judge.spec.expressions.intervals import interval
from judge.spec.expressions.nodes import Expr, at_most, times
from judge.spec.instance import Instance
from judge.spec.layout import Field
from judge.spec.primes import primes_among
from judge.spec.rules.base import Rule
from judge.spec.rules.condition import value_count
from judge.spec.rules.phrase import Phrase
from judge.spec.sampling.base import ValueSampler

USAGE = "has no three on a line", "a convex polygon", "clockwise", "counterclockwise"
MAX_UNALIGNED = 5000  # checking them takes quadratic time
_FEW = 40

Point = tuple[Any, Any]


def read(phrase: Phrase) -> Iterator[Rule]:
    is_convex = bool(phrase.take("convex"))
    if not is_convex and not {"no", "three"} <= set(phrase.words):
        return
    groups = phrase.rows()
    if phrase.name_count != 2 or not all(field.is_number for own in groups for field in own):
        raise ValueError("name the two coordinates, as in '(x, y) is a convex polygon'")
    if not is_convex:
        phrase.take("no", "three", "points", "on", "line", "collinear")
        yield from (GeneralPosition(phrase.line, fields) for fields in groups)
        return
    phrase.take("polygon", "strictly")
    turns: tuple[int, ...] = (-1,) * bool(phrase.take("clockwise"))
    turns += (1,) * bool(phrase.take("counterclockwise", "counter-clockwise", "anticlockwise"))
    yield from (ConvexPolygon(phrase.line, fields, turns or (-1, 1)) for fields in groups)


class _Box(NamedTuple):
    left: int
    right: int
    bottom: int
    top: int


@dataclass(eq=False)
class _Points(Rule):
    """No line holds three of its points."""

    @abstractmethod
    def allows(self, points: list[Point]) -> bool: ...

    @abstractmethod
    def arrange(self, drawn: list[Point], box: _Box, sampler: ValueSampler) -> list[Point]:
        """As many points as were drawn, in the box, and spread about as widely. Or too few."""

    def holds(self, instance: Instance) -> bool:
        return all(map(self.allows, instance.lists(*self.fields)))

    def link(self, rules: Sequence[Rule]) -> None:
        self._value_counts = [value_count(field, rules) for field in self.fields]

    def implied(self) -> Iterator[Expr]:
        for values in filter(None, self._value_counts):
            yield at_most(self.fields[0].scope.count, times(2, values))

    @property
    def drawn_fields(self) -> tuple[Field, ...]:
        return self.fields

    def draw(self, instance: Instance, sampler: ValueSampler) -> None:
        scope, points = self.fields[0].scope, []
        xs, ys = (instance.ranges(field) for field in self.fields)
        if xs.has_an_empty_row or ys.has_an_empty_row:
            raise IllegalInput(line=self.line)
        room = max(instance.counts[scope])
        columns = (sampler.numbers(self.fields[at], own, room) for at, own in enumerate((xs, ys)))
        drawn = list(zip(*columns, strict=True))
        lefts, rights, bottoms, tops = xs.lows, xs.highs, ys.lows, ys.highs
        for own in (slice(start, end) for start, end in instance.spans(scope) if start < end):
            box = _Box(max(lefts[own]), min(rights[own]), max(bottoms[own]), min(tops[own]))
            if box.left <= box.right and box.bottom <= box.top:
                points += self.arrange(drawn[own], box, sampler)
        if len(points) != len(drawn):
            raise IllegalInput(line=self.line)
        for at, field in enumerate(self.fields):
            instance.store(field, [point[at] for point in points])


class GeneralPosition(_Points):
    def allows(self, points: list[Point]) -> bool:
        is_distinct = len(set(points)) == len(points)
        return is_distinct and all(_is_clear(own, points[:at]) for at, own in enumerate(points))

    def verify(self) -> None:
        if MAX_UNALIGNED < interval(self.fields[0].scope.count).high < math.inf:
            raise ValueError(f"this can be checked for at most {MAX_UNALIGNED:,} points")

    def arrange(self, drawn: list[Point], box: _Box, sampler: ValueSampler) -> list[Point]:
        pick, wanted = sampler.pick, len(drawn)
        if wanted > _FEW and (points := _on_parabola(drawn, box, sampler)):
            return points
        others = ((pick(box.left, box.right), pick(box.bottom, box.top)) for _ in count())
        points = []
        for point in chain(drawn, islice(others, 20 * wanted)):
            sampler.check_time()
            if len(points) < wanted and point not in points and _is_clear(point, points):
                points.append(point)
            if len(points) == wanted:
                break
        return points


@dataclass(eq=False)
class ConvexPolygon(_Points):
    turns: tuple[int, ...]  # 1 if it may be counterclockwise, and -1 if clockwise

    def allows(self, points: list[Point]) -> bool:
        corners = list(zip(points[-1:] + points, points, points[1:] + points[:1], strict=False))
        crosses = [_cross(_step(a, b), _step(b, c)) for a, b, c in corners]
        goes_round_once = sum(a > b < c for a, b, c in corners) == 1
        return goes_round_once and any(all(t * own > 0 for own in crosses) for t in self.turns)

    def implied(self) -> Iterator[Expr]:
        yield at_most(3, self.fields[0].scope.count)
        yield from super().implied()

    def arrange(self, drawn: list[Point], box: _Box, sampler: ValueSampler) -> list[Point]:
        rng, wanted = sampler.rng, len(drawn)
        corners = _hull(drawn)
        if len(corners) < wanted:
            corners = _polygon(wanted, box, _spread(drawn), sampler)
        if len(corners) < wanted:
            return []
        kept = [corners[at] for at in sorted(rng.sample(range(len(corners)), wanted))]
        start = rng.randrange(wanted)
        return (kept[start:] + kept[:start])[:: rng.choice(self.turns)]


def _step(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1]


def _cross(first: Point, second: Point) -> Any:
    return first[0] * second[1] - first[1] * second[0]


def _spread(points: list[Point]) -> int:
    return int(max(max(values) - min(values) for values in zip(*points, strict=True)))


def _is_clear(point: Point, others: list[Point]) -> bool:
    """Whether no two of the others are on a line with it. Equal slopes give equal floats."""
    x, y = point
    seen: dict[Any, list[Point]] = {}
    if len({(b - y) / (a - x) if a != x else None for a, b in others}) == len(others):
        return True
    for other in others:
        dx, dy = _step(point, other)
        for earlier in seen.setdefault(dy / dx if dx else None, []):
            if not _cross(earlier, (dx, dy)):
                return False
        seen[dy / dx if dx else None].append((dx, dy))
    return True


def _on_parabola(drawn: list[Point], box: _Box, sampler: ValueSampler) -> list[Point]:
    """Modulo a prime, a line meets a parabola at most twice."""
    side = min(box.right - box.left, box.top - box.bottom, 2**62) + 1
    largest = min(side, max(_spread(drawn), 2 * len(drawn)))
    if not (prime := next(primes_among(range(largest, len(drawn) - 1, -1)), 0)):
        return []
    a, b = sampler.pick(1, prime - 1), sampler.pick(0, prime - 1)
    left = min(min(x for x, _ in drawn), box.right - prime + 1)
    bottom = min(min(y for _, y in drawn), box.top - prime + 1)
    xs = sampler.rng.sample(range(prime), len(drawn))
    return [(left + x, bottom + (a * x + b) * x % prime) for x in xs]


def _hull(points: list[Point]) -> list[Point]:
    """Its corners, counterclockwise, by Andrew's monotone chain."""

    def half(ordered: list[Point]) -> list[Point]:
        chain: list[Point] = []
        for point in ordered:
            while chain[1:] and _cross(_step(*chain[-2:]), _step(chain[-1], point)) <= 0:
                chain.pop()
            chain.append(point)
        return chain[:-1]

    ordered = sorted(set(points))
    return half(ordered) + half(ordered[::-1])


def _short_steps() -> Iterator[Point]:
    """One in each direction of a half-plane, shortest first."""
    for length in count(1):
        for dx in range(1 - length, length + 1):
            if math.gcd(dx, length) == 1:
                yield dx, length - abs(dx)


def _polygon(corners: int, box: _Box, spread: int, sampler: ValueSampler) -> list[Point]:
    """With at least so many corners, if they fit. Opposite sides are parallel."""
    sides, width, height = (corners + 1) // 2, box.right - box.left, box.top - box.bottom
    for choices, taken in ((3 * sides, sides + sides // 2), (sides, sides)):
        steps = sampler.rng.sample(list(islice(_short_steps(), choices)), taken)
        steps.sort(key=lambda step: math.atan2(step[1], step[0]))
        steps += [(-dx, -dy) for dx, dy in steps]
        xs, ys = (list(accumulate(values)) for values in zip(*steps, strict=True))
        left, bottom = min(xs), min(ys)
        own_width, own_height = max(xs) - left, max(ys) - bottom
        if most := min(width // own_width, height // own_height):
            scale = max(1, min(most, spread // max(own_width, own_height)))
            x0 = _start(box.left, box.right - scale * own_width, spread, sampler)
            y0 = _start(box.bottom, box.top - scale * own_height, spread, sampler)
            points = zip(xs, ys, strict=True)
            return [(x0 + scale * (x - left), y0 + scale * (y - bottom)) for x, y in points]
    return []


def _start(low: int, high: int, spread: int, sampler: ValueSampler) -> int:
    """Near zero, so that a small polygon has small coordinates."""
    return max(low, min(high, sampler.pick(-spread, spread)))
