"""What the reports say of a search by `fuzz` or `exhaust`."""

from collections.abc import Iterator, Sequence

from judge.model.results import FailingInput, SolverResult
from judge.model.search import Confirmation, Exhaustion, Fuzzing, Method
from judge.model.verdict import Verdict
from judge.reporting.formatting import pluralize
from judge.storage.files import display_path

_METHODS = {
    Method.AS_FOUND: "As it was found.",
    Method.TESTS: "Cut down from a file of many tests.",
    Method.CHOICES: "Shrunk by its generator's random choices.",
    Method.STRATEGY: "Shrunk by Hypothesis, within the strategy.",
    Method.SMALLEST_SEEN: "The smallest failure seen: this generator's choices cannot be shrunk, "
    "and there is no validator (see --validator).",
    Method.VALIDATOR: "Reduced as text, with the validator vouching for it.",
    Method.SIMPLEST: "The simplest input that fails.",
}
_CONFIRMATIONS = {
    Confirmation.CONFIRMED: "Confirmed by a cold run.",
    Confirmation.NONDETERMINISTIC: "This solver is nondeterministic: it answered this input in "
    "two ways.",
    Confirmation.NEAR_LIMIT: "A cold run did not repeat it, so it is close to the limit.",
    Confirmation.NOT_TRIED: "Not confirmed by a cold run.",
}


def search_terms(search: Fuzzing | Exhaustion) -> str:
    if isinstance(search, Fuzzing):
        return f"fuzzed for {search.seconds:.1f} s, seed {search.seed}"
    return pluralize(search.total, "input")


def failing_share(solver: SolverResult) -> str:
    if solver.tried is None:
        return "-"
    # A file that times out is not taken apart, so it counts as one failure.
    least = "at least " if solver.verdict is Verdict.TLE else ""
    return f"{least}{solver.tried.failures:,} of {solver.tried.inputs:,}"


def coverage_lines(solvers: Sequence[SolverResult], search: Exhaustion) -> Iterator[str]:
    """Exactly what was covered, and no more."""
    counts = {one.solver.name: one.tried.inputs for one in solvers if one.tried}
    scope = search.scope or "All that every_input() yields."
    if counts and min(counts.values()) == search.total:
        yield f"Covered: {scope}"
    elif counts:
        yield f"Covered only in part: {scope}"
        if any(one.verdict is Verdict.TLE for one in solvers):
            yield "A solver that keeps timing out is not run on the rest."
        else:
            yield "The same command goes on from here."
    if search.resumed:
        yield "Resumed from an earlier run's results; --no-cache starts afresh."


def provenance(example: FailingInput) -> str:
    """How the input was reduced, whether it was confirmed, and where it is saved."""
    sentences = [_METHODS[example.method]]
    if not example.is_final:
        sentences.append("Shrinking was cut short; this is the best so far.")
    elif example.tests > 1:
        sentences.append(f"It takes these {example.tests} tests together: does state leak?")
    sentences.append(_CONFIRMATIONS[example.confirmation])
    if example.case_file:
        verb = "Saved as" if example.is_new_case else "Already caught by"
        sentences.append(f"{verb} {display_path(example.case_file)}.")
    return " ".join(sentences)
