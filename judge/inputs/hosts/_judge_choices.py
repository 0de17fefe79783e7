"""Record and steer the choices that a generator makes through the `random` module.

Every method of `random.Random` comes down to three, and each call of those is one choice: a
whole number below a bound. Smaller choices make smaller inputs, so shrinking them shrinks an
input without knowing its format. This may run on an old Python, so annotations are strings.
"""

import random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FLOAT_STEPS = 2**53
_PATTERN_DRAWS = 256
_MAX_PADDING = 1000

_Random = random.Random
_real_bits, _real_float = _Random.getrandbits, _Random.random


class Overrun(BaseException):
    """A replay needs far more choices than it has, as a loop that rejects zeros would."""


class Recorder:
    """The choices of one run.

    With `pattern`, the first draws repeat those values, where -1 means the largest. With
    `replay`, the draws are exactly those values, then zeros.
    """

    def __init__(
        self, seed: int, pattern: "list[int] | None" = None, replay: "list[int] | None" = None
    ) -> None:
        self.made: list[int] = []
        self.is_steered = bool(pattern) or replay is not None
        self._seed, self._seeds_given = seed, 0
        self._pattern, self._replay = pattern, replay

    def steer(self, natural: int, bound: int) -> int:
        at = len(self.made)
        if self._replay is not None:
            if at > len(self._replay) + _MAX_PADDING:
                raise Overrun
            return min(self._replay[at], bound - 1) if at < len(self._replay) else 0
        if self._pattern and at < _PATTERN_DRAWS:
            return self._pattern[at % len(self._pattern)] % bound
        return natural

    def fresh_seed(self) -> int:
        self._seeds_given += 1
        return self._seed + ((self._seeds_given - 1) << 64)


_recorder = Recorder(0)


class RecordedRandom(_Random):
    """Unsteered, it gives just what `random.Random` gives for the same seed."""

    def seed(self, a: "Any" = None, version: int = 2) -> None:
        super().seed(_recorder.fresh_seed() if a is None else a, version)

    def _randbelow(self, bound: int) -> int:
        bits = bound.bit_length()
        choice = _real_bits(self, bits)
        while choice >= bound > 0:
            choice = _real_bits(self, bits)
        if _recorder.is_steered:
            choice = _recorder.steer(choice, bound)
        _recorder.made.append(choice)
        return choice

    def getrandbits(self, k: int) -> int:
        return _chosen(_real_bits(self, k), 1 << k)

    def random(self) -> float:
        return _chosen(int(_real_float(self) * _FLOAT_STEPS), _FLOAT_STEPS) / _FLOAT_STEPS


def _chosen(choice: int, bound: int) -> int:
    if _recorder.is_steered:
        choice = _recorder.steer(choice, bound)
    _recorder.made.append(choice)
    return choice


_shared = RecordedRandom()


def install(recorder: Recorder) -> "random.Random":
    """Route all of the `random` module through this recorder, and return its shared generator."""
    global _recorder
    _recorder = recorder
    if random.Random is _Random:
        functions = vars(random)
        for name in random.__all__:
            if isinstance(getattr(functions[name], "__self__", None), _Random):
                functions[name] = getattr(_shared, name)
        functions["Random"] = RecordedRandom
    _shared.seed()
    return _shared
