"""Find the smallest {size} at which a generator still makes a failing input."""

from collections.abc import Callable
from itertools import count

_ALWAYS_TRIED = 6  # sizes; a fault may show at a small one and not at the next
_SEEDS_BY_ROUND = (3, 12, 40)


def smallest_size(size: int, fails: Callable[[int, range], bool]) -> int:
    """`fails` says whether any of these seeds fails at a size. Each round tries harder."""
    seeds = count(step=max(_SEEDS_BY_ROUND))
    for tries in _SEEDS_BY_ROUND:
        passing = 0
        while size - passing > 1:
            middle = passing + 1 if passing < _ALWAYS_TRIED else (passing + size) // 2
            if fails(middle, range(first := next(seeds), first + tries)):
                size = middle
            else:
                passing = middle
    return size
