"""Generate a random legal input of about some size."""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from judge.spec.building import build_input
from judge.spec.errors import IllegalInput, InputTooLarge, SpecError
from judge.spec.instance import MAX_VALUES
from judge.spec.model import Spec
from judge.spec.sampling.fuzzing import RandomSampler
from judge.spec.writing import write_input

ATTEMPTS = 300
_LARGE = 1000  # an attempt at such a size takes long


class _Failures:
    def __init__(self) -> None:
        self._lines: list[tuple[int, bool]] = []

    def add(self, error: IllegalInput) -> None:
        self._lines.append((error.line, isinstance(error, InputTooLarge)))

    def as_error(self, what: str, advice: str) -> SpecError:
        """It names the line that was in the way most often."""
        (line, is_too_large), _ = Counter(self._lines).most_common(1)[0]
        if is_too_large:
            return SpecError(line, f"a generated input may have at most {MAX_VALUES:,} values")
        tries = len(self._lines)
        return SpecError(line, f"no {what} that meets it was found in {tries} tries; {advice}")


def generate(
    spec: Spec,
    seed: int,
    size: int,
    bits: int | None,
    attempts: int = ATTEMPTS,
    check_time: Callable[[], None] = lambda: None,
) -> bytes:
    """If no input fits `size` and `bits`, it tries other values of them. Raises SpecError."""
    rng, failures = Random(seed), _Failures()
    for attempt in range(attempts):
        try:
            return write_input(
                build_input(spec, RandomSampler(rng, size, bits, check_time=check_time))
            )
        except IllegalInput as error:
            failures.add(error)
        if size > _LARGE and spec.largest_size > _LARGE:
            size = size if attempt < 3 else min(size, spec.largest_size, 10**6) // 2
        elif attempt % 10 == 9:
            size = rng.choice((1, 2, 3, 5, 10, 30))
            bits = None if bits is None or bits > 16 else bits + 2
    raise failures.as_error("input", "is it possible?")


def generate_sized(
    spec: Spec, seed: int, size: int, check_time: Callable[[], None] = lambda: None
) -> bytes:
    """With its counts and lengths at that size, or as near to it as the rules allow. Raises
    SpecError rather than give an input of under half that size."""
    rng, failures = Random(seed), _Failures()
    while True:
        for own in _sizes_to_try(size, spec.largest_size):
            try:
                sampler = RandomSampler(rng, own, None, is_exact=True, check_time=check_time)
                return write_input(build_input(spec, sampler))
            except InputTooLarge as error:
                failures.add(error)
                if own > 1 and spec.largest_size > 1:
                    size = min(own, spec.largest_size) * 3 // 4 or 1
                    break
            except IllegalInput as error:
                failures.add(error)
        else:
            raise failures.as_error("input of this size", "try a smaller size")


def _sizes_to_try(size: int, largest: int) -> Iterator[int]:
    reached = max(1, min(size, largest))
    tries = 3 if reached > _LARGE else 30
    yield from [size] * 3 * tries
    for smaller in (reached - 1, reached * 9 // 10, reached * 3 // 4, (reached + 1) // 2):
        yield from [max(1, smaller)] * tries
    while reached < min(largest, _LARGE):
        yield from [reached := reached + 1 + reached // 2] * tries
