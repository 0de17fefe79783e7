"""A description of the input, as a Hypothesis strategy."""

import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judge.inputs.spec.generation import Maker
from judge.inputs.spec.loading import load_spec, read_spec
from judge.inputs.spec.model import Field, Spec
from judge.inputs.spec.reading import IllegalInput
from judge.inputs.spec.styles import Style
from judge.model.errors import JudgeError, describe_error

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_MAX_ABOVE_LEAST, _MAX_IF_SEVERAL = 20, 6  # of a size; Hypothesis has room for few choices


def strategy(spec: str | os.PathLike[str]) -> "SearchStrategy[str]":
    """Legal inputs, which shrink to legal ones. `spec` is a description's text, or its file."""
    from hypothesis import strategies

    try:
        is_text = isinstance(spec, str) and "\n" in spec
        parsed = load_spec(str(spec)) if is_text else read_spec(Path(spec))
    except OSError as error:
        raise JudgeError(describe_error(error)) from error
    return strategies.composite(_input)(parsed)


def _input(draw: Callable[[Any], Any], spec: Spec) -> str:
    from hypothesis import reject, strategies

    style = _Drawn(lambda low, high: draw(strategies.integers(low, high)))
    try:
        return Maker(spec, style).make().text().decode()
    except IllegalInput:
        reject()


class _Drawn(Style):
    """Hypothesis chooses each value. Only the mending of a broken rule has a fixed seed."""

    is_plain = True

    def __init__(self, pick: Callable[[int, int], int]) -> None:
        super().__init__(random.Random(0), _MAX_ABOVE_LEAST, None)
        self._pick = pick

    def pick(self, low: int, high: int) -> int:
        return self._pick(low, high)

    def sizes(self, field: Field, low: Any, high: Any, rows: int, is_outer: bool) -> list[int]:
        more = _MAX_IF_SEVERAL if is_outer or rows > 1 else _MAX_ABOVE_LEAST
        ends = zip(self._each(low, rows), self._each(high, rows), strict=True)
        return [self.pick(least, min(most, least + more)) for least, most in ends]

    def numbers(self, field: Field, low: Any, high: Any, rows: int, room: int = 1) -> list[int]:
        return list(map(self.pick, self._each(low, rows), self._each(high, rows)))

    def words(self, field: Field, words: tuple[Any, ...], rows: int) -> list[Any]:
        return [words[self.pick(0, len(words) - 1)] for _ in range(rows)]

    def strings(self, field: Field, lengths: list[int]) -> list[str]:
        return ["".join(self.words(field, tuple(field.alphabet), length)) for length in lengths]
