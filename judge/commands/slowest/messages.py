"""What the reports of `slowest` say of a solver's worst input."""

import math
from collections.abc import Iterator

from judge.commands.slowest.result import Growth, WorstInput
from judge.model.results import SolverResult
from judge.model.search import Confirmation
from judge.model.verdict import Verdict
from judge.reporting.formatting import duration, megabytes
from judge.storage.files import display_path

_MAX_POLYNOMIAL = 5.5


def amount(value: float) -> str:
    return f"{value:,.0f}" if value < 1e13 else f"{value:.2g}".replace("e+", "e")


def shape(worst: WorstInput) -> str:
    sizes = ", ".join(f"{name} = {amount(size)}" for name, size in worst.sizes)
    return "; ".join(filter(None, (sizes, worst.shape)))


def time_used(worst: WorstInput) -> str:
    if worst.result.verdict is Verdict.TLE:
        return "over the limit"
    return f"{duration(worst.result.cpu_ms)} ({worst.time_share:.0%})"


def memory_used(worst: WorstInput) -> str:
    if worst.result.verdict is Verdict.MLE:
        return "over the limit"
    return f"{megabytes(worst.result.memory_kib)} ({worst.memory_share:.0%})"


def power(growth: Growth | None) -> str:
    if growth is None or growth.exponent is None:
        return ""
    is_steep = growth.exponent > _MAX_POLYNOMIAL
    return "exponential?" if is_steep else f"{growth.variable}^{growth.exponent:.1f}"


def growth_in_words(growth: Growth | None) -> str:
    if growth is None or growth.exponent is None:
        return ""
    if growth.exponent > _MAX_POLYNOMIAL:
        return f"faster than {growth.variable}^5, so probably exponentially"
    if (seconds := growth.estimate_seconds) is None:
        return f"about {power(growth)}"
    rough = round(seconds, -math.floor(math.log10(seconds)) + (seconds < 20))
    figure = f"{rough:g}" if rough < 1000 else amount(rough)
    size = f"{growth.variable} = {amount(growth.stopped_at[-1])}"
    return f"about {power(growth)}; some {figure} s at {size}"


def sentences(result: SolverResult, worst: WorstInput) -> Iterator[str]:
    """All that is known of its worst input but the verdict."""
    example = result.counterexample
    yield f"Shape: {shape(worst)}."
    if example is None:
        yield (
            f"It used {worst.time_share:.0%} of the time limit and "
            f"{worst.memory_share:.0%} of the memory limit."
        )
    if words := growth_in_words(worst.growth):
        yield f"Growth of time: {words}."
    if example and example.confirmation is not Confirmation.CONFIRMED:
        yield "The time ended before a second run could confirm it."
    if example and example.case_file:
        yield f"Saved as {display_path(example.case_file)}."
