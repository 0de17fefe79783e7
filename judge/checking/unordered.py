"""Compare two collections of tokens or lines, in which the order does not matter."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from judge.checking.numbers import NUMBER

Item = tuple[bytes, ...]  # a token, or the tokens of a line
_MAX_MATCHED_IN_PAIRS = 500


class Mismatch(NamedTuple):
    """At least one of the two is there."""

    missing: Item | None
    extra: Item | None


def first_mismatch(
    answer: Callable[[], Iterator[Item]],
    output: Callable[[], Iterator[Item]],
    accepts: Callable[[bytes, bytes], bool] | None,
) -> Mismatch | None:
    """`accepts` says whether two tokens that differ will do. The answer bounds the memory."""
    if sum(map(hash, map(b" ".join, answer()))) == sum(map(hash, map(b" ".join, output()))):
        return None
    wanted = Counter(answer())
    got = Counter(islice(output(), 2 * wanted.total() + 1))
    missing, extra = list((wanted - got).elements()), list((got - wanted).elements())
    if accepts and len(missing) == len(extra):
        # Equal items stay in play: one may be the only match of a close one.
        missing, extra = _unmatched(wanted.elements(), got.elements(), accepts)
    return Mismatch(next(iter(missing), None), next(iter(extra), None)) if missing + extra else None


def _unmatched(
    answer: Iterable[Item], output: Iterable[Item], accepts: Callable[[bytes, bytes], bool]
) -> tuple[list[Item], list[Item]]:
    def are_alike(wanted: Item, got: Item) -> bool:
        pairs = zip(wanted, got, strict=False)
        return len(wanted) == len(got) and all(a == b or accepts(a, b) for a, b in pairs)

    pairs = zip(sorted(answer, key=_by_value), sorted(output, key=_by_value), strict=True)
    unlike = [pair for pair in pairs if not are_alike(*pair)]
    # Rounding errors in their first numbers can sort two lines either way.
    missing, extra = [wanted for wanted, _ in unlike], [got for _, got in unlike]
    for wanted, _ in unlike:
        nearby = islice(extra, _MAX_MATCHED_IN_PAIRS)
        if (match := next((got for got in nearby if are_alike(wanted, got)), None)) is None:
            break
        missing.remove(wanted)
        extra.remove(match)
    return missing, extra


def _by_value(item: Item) -> list[tuple[float, str]]:
    return [
        (float(token), "") if NUMBER.fullmatch(token) else (0.0, token.decode("latin-1").casefold())
        for token in item
    ]
