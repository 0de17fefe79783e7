"""Change a few letters or values, so that there are as many of something as a rule asks for."""

import random
from collections.abc import Container, Sequence
from typing import Any


def set_count(
    cells: list[str],
    letter: str,
    gap: int,
    alphabet: str,
    counted: Container[str],
    rng: random.Random,
) -> list[str]:
    """With `gap` more of the letter. Letters that other rules count are left alone if possible."""
    others = [other for other in alphabet if other != letter]
    if letter not in list(alphabet) or not others:
        return cells
    places = [at for at, cell in enumerate(cells) if (cell == letter) != (gap > 0)]
    places.sort(key=lambda at: (cells[at] in counted, rng.random()))
    spare = [other for other in others if other not in counted] or others
    in_use = sorted(set(spare) & set(cells)) or spare
    for at in places[: abs(gap)]:
        cells[at] = letter if gap > 0 else rng.choice(in_use)
    return cells


def set_variety(
    cells: list[Any], gap: int, choices: Sequence[Any], rng: random.Random
) -> list[Any]:
    """With `gap` more different values."""
    places = rng.sample(range(len(cells)), len(cells))
    one_of_each = {cells[at]: at for at in places}
    if gap < 0:
        kept = dict.fromkeys(list(one_of_each)[: max(1, len(one_of_each) + gap)])
        options = list(kept)
        return [cell if cell in kept else rng.choice(options) for cell in cells]
    unused = [value for value in choices if value not in one_of_each]
    repeats = [at for at in places if one_of_each[cells[at]] != at]
    for at, value in zip(repeats, rng.sample(unused, min(gap, len(unused))), strict=False):
        cells[at] = value
    return cells
