"""The inputs on which sums overflow, arrays end and recursion is deepest."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from random import Random

from judge.spec.building import build_input
from judge.spec.errors import IllegalInput
from judge.spec.model import Spec
from judge.spec.sampling.base import MAX_SIZE
from judge.spec.shape_options import IN_ORDER, ShapeOptions
from judge.spec.shaped_sampler import ShapedSampler
from judge.spec.shapes.numbers import AT_MAXIMUM, AT_MINIMUM, COUNTING_UP, NEAR_MAXIMUM
from judge.spec.writing import write_input

# Each part of the input takes the first of these shapes that it can have, and is otherwise random.
EXTREMES = (
    (AT_MAXIMUM.name, NEAR_MAXIMUM.name, "a path" + IN_ORDER, "of one letter"),
    (),
    (AT_MINIMUM.name, "a star", "alternating"),
    (NEAR_MAXIMUM.name, "a path", "sorted"),
    ("at both extremes", AT_MAXIMUM.name, "a star", "ending in an odd one"),
    (COUNTING_UP.name, AT_MAXIMUM.name, "a binary tree"),
)
_ATTEMPTS = 2


def generate_extreme(
    spec: Spec, number: int, seed: int, size: int, check_time: Callable[[], None]
) -> bytes | None:
    """With lists of that size, if the rules allow such an input."""
    options, rng = _options(spec), Random(seed)
    choices = {
        part: next((name for name in EXTREMES[number] if name in names), names[0])
        for part, names in options.names.items()
        if part[0] not in options.sizes
    }
    size = options.largest if size >= MAX_SIZE else min(size, options.largest)
    for _ in range(_ATTEMPTS):
        with suppress(IllegalInput):
            sampler = ShapedSampler(options, choices, size, rng, check_time)
            return write_input(build_input(spec, sampler))
    return None


_options = lru_cache(maxsize=8)(ShapeOptions)
