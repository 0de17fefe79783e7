"""The one driver of Hypothesis. It runs in a host, so its global state stays out of the judge."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import FailedHealthCheck, Flaky


class TooLarge(Exception):
    """The strategy's smallest example is beyond Hypothesis's size limit."""


class _Failed(Exception):
    pass


def search(
    strategy: strategies.SearchStrategy[Any],
    fails: Callable[[Any], bool | None],
    seed: int,
    count: int,
    backend: str = "hypothesis",
) -> None:
    """Call `fails` on up to `count` examples. After a failure, call it on ever smaller ones."""
    set_hypothesis_home_dir(os.getcwd())  # a scratch folder

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # not the one that CI=true loads
        backend=backend,
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
        # With this check off too, a strategy that is too large stalls for minutes.
        suppress_health_check=list(set(HealthCheck) - {HealthCheck.large_base_example}),
    )
    @hypothesis.given(strategy)
    def attempt(value: object) -> None:
        if fails(value):
            raise _Failed

    try:
        with suppress(_Failed):
            attempt()
    except FailedHealthCheck:
        raise TooLarge from None


def patterns(seed: int, count: int) -> list[list[int]]:
    """Short lists with what plain chance seldom gives: zeros, extremes and repeats."""
    found: list[list[int]] = []
    small_or_any = strategies.integers(-3, 3) | strategies.integers()
    search(strategies.lists(small_or_any, min_size=1, max_size=24), found.append, seed, count)
    return found


def shrink_list(start: list[int], fails: Callable[[list[int]], bool]) -> str | None:
    """Shrink a list that Hypothesis did not draw. Returns a warning if that no longer works."""
    has_started = False

    def attempt(values: list[int]) -> bool:
        nonlocal has_started
        # If the empty list fails, Hypothesis need not ask the provider at all.
        has_started |= ((result := fails(values)) and not values) or values == start
        return result

    try:
        from _judge_provider import replaying_backend

        lists = strategies.lists(strategies.integers(min_value=0))
        with suppress(Flaky):  # the generator or the solver is nondeterministic
            search(lists, attempt, 0, 10, replaying_backend(start))
        cause = "" if has_started else "it did not draw from the provider"
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
    return cause and (
        f"Hypothesis {hypothesis.__version__} has changed its provider interface ({cause}), so "
        "failing inputs may be larger than they need be; upgrade the judge, or install an "
        "earlier Hypothesis"
    )
