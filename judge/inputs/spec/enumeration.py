"""List every legal input, in order of size.

At size k, each number is less than k from the simplest that its field allows, and each letter or
word is among the first k of its set. So every size has finitely many inputs.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

from judge.inputs.spec.instance import Instance
from judge.inputs.spec.model import Field, Scope, Spec
from judge.inputs.spec.properties import ORDERS, holds
from judge.inputs.spec.reading import IllegalInput, check


def largest_size(spec: Spec) -> int:
    sizes = [1]
    for field in spec.fields[bool(spec.tests) :]:
        sizes += [len(field.alphabet), len(field.words)]
        if field.is_number and not field.words:
            reach = max(field.high - field.simplest, field.simplest - field.low)
            sizes.append(int(reach * 10**field.decimals) + 1)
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
    items, instance = list(spec.root.walk()), Instance(spec)

    def fill(at: int, is_new: bool) -> Iterator[bytes]:
        tick()
        if at == len(items):
            with suppress(IllegalInput):
                if is_new:
                    check(instance)
                    yield instance.text()
            return
        with suppress(ArithmeticError):
            if isinstance(item := items[at], Scope):
                instance.counts[item] = instance.counts_of(item)
                yield from fill(at + 1, is_new)
                return
            is_test_count = at == 0 and spec.tests
            for column, own_size in (
                [([1], 1)] if is_test_count else _columns(instance, item, size, tick)
            ):
                instance.columns[item] = column
                yield from fill(at + 1, is_new or own_size > above)

    return fill(0, above == 0)


def _columns(
    instance: Instance, field: Field, size: int, tick: Callable[[], None]
) -> Iterator[tuple[list[Any], int]]:
    """Depth first, so that a start which breaks the rules of its list is not continued."""
    scope = field.scope
    ends = instance.limits(field, with_guesses=False) if field.is_number else (0, 0)
    lows, highs = (instance.spread(end, scope) for end in ends)
    starts = [start for start, end in instance.spans(scope) for _ in range(start, end)]
    kinds = ("distinct", "permutation", *ORDERS)
    rules = [r for r in instance.spec.properties if r.fields == (field,) and r.kind in kinds]

    def choices(row: int) -> Iterator[tuple[Any, int]]:
        if field.length:
            for places in product(
                range(min(size, len(field.alphabet))), repeat=instance.columns[field.length][row]
            ):
                yield "".join(field.alphabet[at] for at in places), max(places) + 1
        elif field.words:
            yield from zip(field.words[:size], range(1, size + 1), strict=False)
        else:
            scale = 10**field.decimals
            origin = int(field.simplest * scale)
            first, last = (
                max(lows[row] * scale, origin - size + 1),
                min(highs[row] * scale, origin + size - 1),
            )
            for step in range(math.ceil(first), math.floor(last) + 1):
                yield Fraction(step, scale) if scale > 1 else step, abs(step - origin) + 1

    if not starts:
        yield [], 0
        return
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
        if not all(holds(rule, [column[starts[len(column) - 1] :]], 0, 0) for rule in rules):
            continue
        if len(column) == len(starts):
            yield list(column), max(sizes)
        else:
            stack.append(choices(len(column)))
