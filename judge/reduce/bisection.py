"""Find the failing tests in a file of T tests by bisection."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Failure = TypeVar("Failure")
Tests = Sequence[bytes]


def bisect_tests(
    tests: Tests,
    failure: Failure,
    run: Callable[[Tests], Failure | None],
    is_final: Callable[[Tests, Failure], bool] = lambda tests, failure: False,
    first: int = 0,
) -> Iterator[tuple[int, Tests, Failure]]:
    """The smallest failing parts, in order, each with its first test's index and its failure.

    A part has several tests if `is_final` says so, or if neither of its halves fails alone.
    """
    has_failing_half = False
    if len(tests) > 1 and not is_final(tests, failure):
        middle = len(tests) // 2
        for offset, half in ((0, tests[:middle]), (middle, tests[middle:])):
            if found := run(half):
                has_failing_half = True
                yield from bisect_tests(half, found, run, is_final, first + offset)
    if not has_failing_half:
        yield first, tests, failure
