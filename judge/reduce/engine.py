"""Hypothesis, put to work on lists of a generator's choices."""

import random
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import hypothesis
from hypothesis import HealthCheck, Phase, strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

_SETTINGS = hypothesis.settings(
    hypothesis.settings.get_profile("default"),  # not the one that CI=true brings
    database=None,
    deadline=None,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=list(HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)


class _Escape(BaseException):
    """Carries the caller's exception out. Hypothesis would take an ordinary one for a failure."""


def patterns(seed: int, count: int, scratch: Path) -> list[list[int]]:
    """Short lists with what plain chance seldom gives: zeros, extremes and repeats."""
    found: list[list[int]] = []
    small_or_any = strategies.integers(-3, 3) | strategies.integers()
    lists = strategies.lists(small_or_any, min_size=1, max_size=24)
    _find(lists, lambda pattern: bool(found.append(pattern)), seed, scratch, max_examples=count)  # type: ignore[func-returns-value]
    return found


def shrink(choices: list[int], fails: Callable[[list[int]], bool], scratch: Path) -> None:
    """Shrink a list that Hypothesis did not draw, by a backend that draws just that list."""

    class Replay(PrimitiveProvider):
        lifetime = "test_case"
        drawn = 0

        def draw_boolean(self, *args: Any, **kwargs: Any) -> bool:
            return self.drawn < len(choices)  # whether the list goes on

        def draw_integer(self, *args: Any, **kwargs: Any) -> int:
            self.drawn += 1
            return choices[self.drawn - 1]

        def draw_float(self, *args: Any, **kwargs: Any) -> NoReturn:
            raise TypeError("a list of integers holds nothing else")

        draw_string = draw_bytes = draw_float

    backend = f"replay-{id(Replay)}"
    AVAILABLE_PROVIDERS[backend] = Replay
    try:
        lists = strategies.lists(strategies.integers(min_value=0))
        _find(lists, fails, 0, scratch, max_examples=10, backend=backend)
    finally:
        del AVAILABLE_PROVIDERS[backend]


def _find(
    lists: strategies.SearchStrategy[list[int]],
    condition: Callable[[list[int]], bool],
    seed: int,
    scratch: Path,
    **settings: Any,
) -> None:
    def guarded(values: list[int]) -> bool:
        try:
            return condition(values)
        except Exception as error:
            raise _Escape(error) from None

    set_hypothesis_home_dir(scratch)  # or it writes .hypothesis/ into the user's folder
    try:
        with suppress(HypothesisException):  # it found nothing, or the generator is erratic
            chosen = hypothesis.settings(_SETTINGS, **settings)
            hypothesis.find(lists, guarded, settings=chosen, random=random.Random(seed))
    except _Escape as escape:
        raise escape.args[0] from None
