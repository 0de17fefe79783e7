"""What the reports say of results, in the same words in all of them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from judge.model.limits import Limits
from judge.model.problem import Solver
from judge.model.results import NEAR_LIMIT, CaseResult, FailingInput, ProblemResult, SolverResult
from judge.model.search import Confirmation, Method, SelfCheckKind
from judge.model.verdict import Verdict, any_of
from judge.reporting.formatting import escape_control, pluralize
from judge.reporting.rules import rules_used
from judge.storage.files import display_path
from judge.storage.text import first_lines


def not_built(solver: Solver) -> str:
    return f"{solver.name} {'has no program to judge' if solver.defect else 'does not compile'}"


def instead_of(result: SolverResult) -> str:
    """The end of a headline about a solver that is meant to fail, but not in the way it did."""
    if result.verdict is Verdict.DIFF:
        return ""
    surprise = result.first_unexpected
    permitted = result.solver.expectation.permitted(surprise.name if surprise else "")
    expected = any_of([verdict for verdict in permitted if verdict.is_failure])
    return f", where {expected} was expected" if expected and not result.as_expected else ""


def terms(result: ProblemResult, work: str) -> str:
    """The work and the limits, with each language's limits that differ from the problem's."""
    if result.error and not any(solver.cases for solver in result.solvers):
        return ""
    plan = result.plan
    limits = plan.overrides.apply(plan.limits)
    parts = [f"{work}; {_limits(limits)}", *rules_used(plan)]
    parts += [" and ".join(names)] if (names := [*filter(None, plan.named_files[:2])]) else []
    for setup in (solver.setup for solver in result.solvers):
        if setup and setup.limits != limits:
            parts.append(f"{setup.language_name}: {_limits(setup.limits, limits)}")
    return escape_control("; ".join(dict.fromkeys(parts)))


def _limits(limits: Limits, base: Limits | None = None) -> str:
    time, memory = f"{limits.seconds:g} s", f"{limits.memory_mb:g} MB"
    if base and limits.seconds != base.seconds:
        time += f" ({limits.seconds / base.seconds:g}x)"
    if base and limits.memory_mb != base.memory_mb:
        memory += f" (+{limits.memory_mb - base.memory_mb:g})"
    return f"{time}, {memory}"


def notes(result: SolverResult) -> Iterator[tuple[str, str]]:
    """Each in general terms, which many solvers may share, and in full."""
    if result.setup is None:
        if result.verdict is Verdict.SKIP:
            yield (note := f"skipped: {result.detail}"), note
        return
    near: dict[str, list[CaseResult]] = {}
    for case in result.cases:
        for limit in case.near_limits(result.setup.limits):
            near.setdefault(limit, []).append(case)
    for limit, cases in near.items():
        others = f" and {len(cases) - 1:,} more" if cases[1:] else ""
        note = f"above {NEAR_LIMIT:.0%} of the {limit} limit"
        yield note, f"{note} on {cases[0].name}{others}"
    skipped = (case for case in result.cases if case.verdict is Verdict.SKIP and not case.disputed)
    for detail, count in Counter(case.detail for case in skipped if case.is_needed).items():
        yield f"some cases: {detail}", f"{pluralize(count, 'case')}: {detail}"


def subtask_notes(solvers: Sequence[SolverResult]) -> Iterator[str]:
    """What explains the gaps in a table of subtasks."""
    subtasks = (own for solver in solvers if solver.score for own in solver.score.subtasks)
    if any(subtask.detail for subtask in subtasks):
        yield "A subtask is SKIP with 0 if one that it requires has failed."
    if not all(case.is_needed for solver in solvers for case in solver.cases):
        yield "Cases that could not change a score were not run (see --all-cases)."


def timed_on(result: ProblemResult) -> Iterator[str]:
    """A cluster's machines."""
    hosts = {case.host for solver in result.solvers for case in solver.cases if case.host}
    hosts.update(host for solver in result.solvers if solver.tried for host in solver.tried.hosts)
    if hosts:
        yield f"Run on {', '.join(sorted(hosts))}."


_METHODS = {
    Method.AS_FOUND: "It was not shrunk.",
    Method.TESTS: "Cut down from a file of many tests.",
    Method.SIZE: "Shrunk by asking the generator for smaller sizes.",
    Method.CHOICES: "Shrunk by its generator's random choices.",
    Method.STRATEGY: "Shrunk by Hypothesis, within the strategy.",
    Method.SMALLEST_SEEN: "The smallest failure seen. It was not shrunk: this generator's "
    "choices are too many or cannot be replayed, and there is no validator (see --validator, "
    "and {size} in --gen).",
    Method.VALIDATOR: "Reduced as text, with the validator vouching for it.",
    Method.SPEC: "Shrunk within the spec.",
    Method.SIMPLEST: "The simplest input that fails.",
}
_CONFIRMATIONS = {
    Confirmation.CONFIRMED: "It fails again in a fresh process.",
    Confirmation.NONDETERMINISTIC: "This solver is nondeterministic: it answered this input in "
    "two ways.",
    Confirmation.NEAR_LIMIT: "A fresh process did not repeat it, so it is close to the limit.",
    Confirmation.NOT_TRIED: "It was not run again in a fresh process.",
}


def failing_share(solver: SolverResult) -> str:
    if solver.tried is None:
        return "-"
    # A file that times out is not taken apart, so it counts as one failure.
    least = "at least " if has_timed_out(solver) else ""
    return f"{least}{solver.tried.failures:,} of {solver.tried.inputs:,}"


def has_timed_out(solver: SolverResult) -> bool:
    return bool(solver.counterexample and solver.counterexample.failure is Verdict.TLE)


def specs_used(result: ProblemResult) -> Iterator[tuple[str, str]]:
    """Each spec that was used, after a line that says where it is from."""
    if used := result.spec_used:
        basis = "the statement and the cases" if result.plan.statement else "the cases"
        inferred = f"Inputs follow this spec, inferred from {basis} (see judge spec):"
        yield f"Inputs follow {used.source}:" if used.source else inferred, used.text
        if dropped := used.dropped:
            lines = dropped.cause.partition(": ")[2].splitlines() or [""]
            cause = ": ".join(dict.fromkeys([lines[0], lines[-1].strip()]))[:200]
            which = "On this one" if dropped.total > 1 else "On it"
            start = (
                f"{pluralize(dropped.total, 'input')} dropped, as the reference crashed or hung."
            )
            yield f"{start} {which}, {cause}", first_lines(dropped.input)
    examples = (solver.counterexample for solver in result.solvers if solver.counterexample)
    for text in [example.spec_used for example in examples if example.spec_used][:1]:
        yield "Shrinking followed this spec, inferred from the generator's outputs:", text


def provenance(example: FailingInput) -> str:
    """How the input was reduced, whether it was confirmed, and where it is saved."""
    if example.self_check is SelfCheckKind.SAMPLE:
        return f"Its answer is known, so it was not shrunk. {_CONFIRMATIONS[example.confirmation]}"
    sentences = [_METHODS[example.method]]
    if example.size:
        doubt = "; check that the problem allows it" * (
            example.size > 20 and not example.is_validated
        )
        sentences.append(f"Its size is {example.size:,}{doubt}.")
    if not example.is_final:
        sentences.append("Shrinking was cut short; this is the best so far.")
    elif example.tests > 1:
        sentences.append(f"It takes these {example.tests} tests together: does state leak?")
    sentences.append(_CONFIRMATIONS[example.confirmation])
    if example.is_reference_as_heavy:
        sentences.append(
            "The reference is as heavy on it: is the input too large, or the limit too low?"
        )
    if example.is_steered:
        sentences.append("It came from steering the generator; plain seeds would hardly give it.")
    if example.is_steered and not example.is_validated:
        sentences.append("Check that it is legal: with no validator, it is not saved as a case.")
    if example.is_undefined:
        sentences.append(
            "The output may be right here, and wrong with another compiler or machine."
        )
    if example.self_check:
        where = f"; it is saved as {display_path(example.case_file)}" if example.case_file else ""
        return " ".join(
            [*sentences, f"This check knows no answer, so the input is no case{where}."]
        )
    if example.has_free_part:
        sentences.append("It is not saved as a case, since it may have several right answers.")
    if original := example.original:
        sentences.append("That spec is a guess, so this input is no case.")
        where = f", saved as {display_path(original.case_file)}" if original.case_file else ""
        size = pluralize(len(original.input), "byte")
        sentences.append(f"The solver also fails on the generator's own input, of {size}{where}.")
    elif example.case_file and example.doubts is None:
        verb = "Saved as" if example.is_new_case else "Already caught by"
        sentences.append(f"{verb} {display_path(example.case_file)}.")
    return " ".join(sentences)
