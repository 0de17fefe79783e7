"""List every legal input, in order of size.

At size k, each number is less than k from the simplest that its field allows, and each letter or
word is among the first k of its set. So every size has finitely many inputs.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from judge.spec.errors import IllegalInput
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.model import Spec
from judge.spec.writing import write_input

Sized = tuple[Any, int]  # a value or a column, with the size at which it first comes


def largest_size(spec: Spec) -> int:
    sizes = [1]
    for field in spec.fields[bool(spec.tests) :]:
        sizes += [len(field.alphabet), len(field.words)]
        if field.is_number and not field.words:
            reach = max(field.high - field.simplest, field.simplest - field.low)
            sizes.append(int(reach * field.scale) + 1)
    return max(sizes)


def sizes_of(spec: Spec) -> Iterator[tuple[int, int]]:
    """Each size to list, with the one before it. The steps grow, since each starts afresh."""
    size, largest = 0, largest_size(spec)
    while size < largest:
        yield size, (size := min(largest, size + 1 + size // 8))


def every_input(spec: Spec, above: int, size: int, tick: Callable[[], None]) -> Iterator[bytes]:
    """Those of this size that are not of the size `above` too. `tick` may raise, to stop.

    A file of T tests has just one.
    """
    instance = Instance(spec.root)

    def sizes_after_setting(item: Field | Scope) -> Iterator[int]:
        if isinstance(item, Scope):
            try:
                instance.counts[item] = instance.counts_of(item)
            except IllegalInput:
                return
            yield 0
            return
        is_test_count = spec.tests and item is spec.items[0]
        for column, own in (
            [([1], 1)] if is_test_count else _columns(spec, instance, item, size, tick)
        ):
            instance.store(item, column)
            yield own

    def fill(at: int, is_new: bool) -> Iterator[bytes]:
        tick()
        if at == len(spec.items):
            yield from [write_input(instance)] if is_new else []
            return
        for own_size in sizes_after_setting(item := spec.items[at]):
            if all(rule.holds(instance) for rule in spec.rules_after[item]):
                yield from fill(at + 1, is_new or own_size > above)

    return fill(0, above == 0)


def _columns(
    spec: Spec, instance: Instance, field: Field, size: int, tick: Callable[[], None]
) -> Iterator[Sized]:
    """Depth first, so that a start which breaks the rules of its list is not continued."""
    starts = [start for start, end in instance.spans(field.scope) for _ in range(start, end)]
    if not starts:
        yield [], 0
        return
    rules = [rule for rule in spec.rules_on[field] if rule.fields == (field,)]
    choices = _choices(instance, field, size)
    column: list[Any] = []
    sizes: list[int] = []
    stack = [choices(0)]
    while stack:
        tick()
        del column[len(stack) - 1 :], sizes[len(stack) - 1 :]
        if (choice := next(stack[-1], None)) is None:
            stack.pop()
            continue
        column.append(choice[0])
        sizes.append(choice[1])
        start = column[starts[len(column) - 1] :]
        if not all(rule.allows_start(start) for rule in rules):
            continue
        if len(column) == len(starts):
            yield list(column), max(sizes)
        else:
            stack.append(choices(len(column)))


def _choices(instance: Instance, field: Field, size: int) -> Callable[[int], Iterator[Sized]]:
    """Gives the values that a row may have."""
    if field.words:
        return lambda row: zip(field.words[:size], range(1, size + 1), strict=False)
    if field.length:
        lengths, places = instance.columns[field.length], range(min(size, len(field.alphabet)))
        return lambda row: (
            ("".join(field.alphabet[at] for at in own), max(own, default=0) + 1)
            for own in product(places, repeat=lengths[row])
        )
    ranges, origin = instance.ranges(field, with_estimates=False), int(field.simplest * field.scale)
    lows, highs = ranges.lows, ranges.highs

    def numbers(row: int) -> Iterator[Sized]:
        first, last = max(lows[row], origin - size + 1), min(highs[row], origin + size - 1)
        return ((value, abs(value - origin) + 1) for value in range(first, last + 1))

    return numbers
