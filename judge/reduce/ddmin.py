"""Delete ever smaller blocks of a sequence."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def delete_blocks(count: int, try_without: Callable[[int, int], bool]) -> None:
    """`try_without(start, size)` deletes that block for good if the failure survives it."""
    size = count
    while size := size // 2 + (size == 3):
        start = 0
        while start < count:
            taken = min(size, count - start)
            if taken < count and try_without(start, taken):
                count -= taken
            else:
                start += taken
        size = min(size, count)


def ddmin(items: Sequence[Item], fails: Callable[[list[Item]], bool]) -> list[Item]:
    """A part of the items, in order, that still fails and has no item to spare."""
    kept = list(items)

    def try_without(start: int, size: int) -> bool:
        if still_fails := fails(kept[:start] + kept[start + size :]):
            del kept[start : start + size]
        return still_fails

    before = None
    while len(kept) != before:
        before = len(kept)
        delete_blocks(before, try_without)
    return kept
