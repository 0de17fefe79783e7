"""A spec, as a Hypothesis strategy."""

import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judge.model.errors import JudgeError, describe_error
from judge.spec.building import build_input
from judge.spec.errors import IllegalInput
from judge.spec.graphs import Edge, GraphBuilder, GraphRequest, Trait
from judge.spec.instance import Ranges
from judge.spec.layout import Field
from judge.spec.loading import load_spec, read_spec
from judge.spec.model import Spec
from judge.spec.sampling.base import ValueSampler
from judge.spec.shapes.graphs import RANDOM_GRAPH
from judge.spec.writing import write_input

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_MAX_ABOVE_LEAST, _MAX_IF_SEVERAL = 20, 6  # of a size; Hypothesis has room for few choices


def strategy(spec: str | os.PathLike[str]) -> "SearchStrategy[str]":
    """Legal inputs, which shrink to legal ones. `spec` is a spec's text, or its file."""
    from hypothesis import strategies

    try:
        is_text = isinstance(spec, str) and "\n" in spec
        parsed = load_spec(str(spec)) if is_text else read_spec(Path(spec))
    except OSError as error:
        raise JudgeError(describe_error(error)) from error
    return strategies.composite(lambda draw: _input(draw, parsed))()


def _input(draw: Callable[[Any], Any], spec: Spec) -> str:
    from hypothesis import reject, strategies

    sampler = _HypothesisSampler(lambda low, high: draw(strategies.integers(low, high)))
    try:
        return write_input(build_input(spec, sampler)).decode()
    except IllegalInput:
        reject()


class _HypothesisSampler(ValueSampler):
    """Hypothesis chooses each value. Only the repair of a broken rule has a fixed seed."""

    size = _MAX_ABOVE_LEAST

    def __init__(self, pick: Callable[[int, int], int]) -> None:
        super().__init__(random.Random(0))
        self._pick = pick

    def pick(self, low: int, high: int) -> int:
        return self._pick(low, high)

    def sizes(self, field: Field, ranges: Ranges) -> list[int]:
        more = _MAX_IF_SEVERAL if field.is_outer_size or ranges.rows > 1 else _MAX_ABOVE_LEAST
        ends = zip(ranges.lows, ranges.highs, strict=True)
        return [self.pick(least, min(most, least + more)) for least, most in ends]

    def numbers(self, field: Field, ranges: Ranges, room: int) -> list[int]:
        return list(map(self.pick, ranges.lows, ranges.highs))

    def choices(self, field: Field, options: tuple[Any, ...], rows: int) -> list[Any]:
        return [options[self.pick(0, len(options) - 1)] for _ in range(rows)]

    def strings(self, field: Field, lengths: list[int]) -> list[str]:
        return ["".join(self.choices(field, tuple(field.alphabet), length)) for length in lengths]

    def edges(self, fields: tuple[Field, ...], request: GraphRequest) -> list[Edge]:
        seed = self.pick(0, 255)
        builder = GraphBuilder(request, 2 * request.edges + 2, random.Random(seed))
        if request.traits & (Trait.CONNECTED | Trait.FOREST):
            RANDOM_GRAPH.draw(builder, self.pick)
        builder.fill()
        return builder.renumbered() if seed else builder.edges
