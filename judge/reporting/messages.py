"""What the reports say of results, in the same words in all of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from judge.model.checking import Mode
from judge.model.events import Finished
from judge.model.limits import Limits
from judge.model.plan import Plan
from judge.model.problem import Solver, cases_in
from judge.model.results import NEAR_LIMIT, CaseResult, FailingInput, ProblemResult, SolverResult
from judge.model.scoring import format_score
from judge.model.search import Confirmation, Exhaustion, Fuzzing, Method, Search
from judge.model.verdict import Verdict, any_of
from judge.reporting import audits
from judge.reporting.formatting import escape_control, pluralize
from judge.storage.files import display_path
from judge.storage.text import first_lines


def conclusion(finished: Finished) -> Iterator[tuple[str, str]]:
    """The closing lines, each with its colour."""
    results, interrupted = finished.results, finished.interrupted
    solvers = [solver for result in results for solver in result.solvers]
    faulty = [result for result in results if not result.was_judged]
    unexpected = [solver for solver in solvers if not solver.as_expected]
    unexpected = [solver for solver in unexpected if solver.verdict is not Verdict.JE]
    differing = sum(solver.verdict is Verdict.DIFF for solver in unexpected)
    unjudged = sum(solver.verdict is Verdict.SKIP and solver.as_expected for solver in solvers)
    if interrupted:
        yield "Interrupted; these are the results so far.", "yellow"
    elif faulty:
        names = ", ".join(escape_control(result.problem.heading) for result in faulty)
        cases = [case for result in faulty for solver in result.solvers for case in solver.cases]
        if cases and all(case.is_unchecked for case in cases):
            yield f"Could not be judged, for want of answers: {names}.", "yellow"
        else:
            yield f"Could not be judged: {names}.", "red"
    total = pluralize(len(solvers), "solver")
    if failing := len(unexpected) - differing:
        yield f"{failing:,} of {total} did not do as expected.", "red"
    if differing:
        yield f"{differing:,} of {total} got DIFF: check that the input is legal.", "yellow"
    if unexpected and unjudged and finished.options.command in ("fuzz", "exhaust"):
        yield f"{unjudged:,} could not be judged in full.", "yellow"
    if audited := [result.audit for result in results if result.audit]:
        line, colour = audits.conclusion(audited, finished.options.add)
        if colour == "red" or not (interrupted or faulty or unexpected):
            yield line, colour
    elif unexpected:
        return
    elif not interrupted and not faulty and finished.options.command == "slowest":
        if unjudged:
            yield f"{pluralize(unjudged, 'solver')} could not be judged in full.", "yellow"
        elif any(solver.counterexample for solver in solvers):
            yield "Limits were broken only as expected; answers were not checked.", "green"
        else:
            yield "No input that was tried broke a limit; answers were not checked.", "green"
    elif not interrupted and not faulty and all(_is_unchecked(result.search) for result in results):
        yield "No crash or broken limit found; answers were not checked.", "yellow"
    elif not interrupted and not faulty and (clean := _fuzzed_in_vain(results)):
        others = f"; {len(solvers) - clean - unjudged:,} failed as expected"
        line = f"No failure found in {pluralize(clean, 'solver')}"
        line += others if len(solvers) > clean + unjudged else ""
        line += f"; {unjudged:,} could not be judged in full" if unjudged else ""
        yield f"{line}.", "yellow" if unjudged else "green"
    elif not interrupted and not faulty:
        line = f"{pluralize(len(solvers) - unjudged, 'solver')} did as expected"
        if unjudged:
            line += f"; {unjudged:,} could not be judged in full"
        yield f"{line}.", "yellow" if unjudged else "green"


def _is_unchecked(search: Search | None) -> bool:
    return isinstance(search, Fuzzing) and not search.answers_checked


def not_built(solver: Solver) -> str:
    return f"{solver.name} {'has no program to judge' if solver.defect else 'does not compile'}"


def _fuzzed_in_vain(results: Sequence[ProblemResult]) -> int:
    fuzzed = (result for result in results if isinstance(result.search, Fuzzing))
    return sum(solver.verdict is Verdict.AC for result in fuzzed for solver in result.solvers)


def no_failure(solver: SolverResult, search: Search | None) -> str:
    """What to say in place of AC, which a random search cannot show."""
    if solver.tried and solver.tried.shortfall:
        return ""
    if _is_unchecked(search) and solver.verdict is Verdict.SKIP and solver.tried:
        return f"no crash in {pluralize(solver.tried.inputs, 'input')}"
    if not (isinstance(search, Fuzzing) and solver.verdict is Verdict.AC and solver.tried):
        return ""
    return f"no failure in {pluralize(solver.tried.inputs, 'input')}"


def instead_of(result: SolverResult) -> str:
    """The end of a headline about a solver that is meant to fail, but not in the way it did."""
    if result.verdict is Verdict.DIFF:
        return ""
    surprise = result.first_unexpected
    permitted = result.solver.expectation.permitted(surprise.name if surprise else "")
    expected = any_of([verdict for verdict in permitted if verdict.is_failure])
    return f", where {expected} was expected" if expected and not result.as_expected else ""


def terms(result: ProblemResult) -> str:
    """The cases and the limits, with each language's that differ from the problem's."""
    if result.error and not any(solver.cases for solver in result.solvers):
        return ""
    plan, search = result.plan, result.search
    limits = plan.overrides.apply(plan.limits)
    work = search_terms(search) if search else pluralize(len(plan.case_names()), "case")
    if (scoring := plan.scoring) and scoring.objective and not search:
        if scoring.is_heuristic:
            work += ", higher is better" if scoring.objective == "max" else ", lower is better"
        elif scoring.root.points is not None:
            work += f", {format_score(scoring.root.points)} points"
    if audit := result.audit:
        work += f", audited for {audit.seconds:.1f} s, seed {audit.seed}"
    parts = [f"{work}; {_limits(limits)}", *_tolerances(plan)]
    parts += [" and ".join(names)] if (names := [*filter(None, plan.named_files[:2])]) else []
    for setup in (solver.setup for solver in result.solvers):
        if setup and setup.limits != limits:
            parts.append(f"{setup.language_name}: {_limits(setup.limits, limits)}")
    return escape_control("; ".join(dict.fromkeys(parts)))


def _tolerances(plan: Plan) -> Iterator[str]:
    comparison = plan.checking.comparison
    if plan.checking.programs:
        return
    if comparison.ignores_case:
        yield "letter case ignored"
    if comparison.tolerance is not None:
        yield f"tolerance {comparison.tolerance:g}"
    if comparison.mode is Mode.KATTIS:
        flags = dict.fromkeys(case.settings.check_flags for case in cases_in(plan.groups))
        pairs = (pair for words in flags for pair in pairwise(words))
        yield from (f"{name} {value}" for name, value in pairs if name.endswith("tolerance"))


def _limits(limits: Limits, base: Limits | None = None) -> str:
    time, memory = f"{limits.seconds:g} s", f"{limits.memory_mb:g} MB"
    if base and limits.seconds != base.seconds:
        time += f" ({limits.seconds / base.seconds:g}x)"
    if base and limits.memory_mb != base.memory_mb:
        memory += f" (+{limits.memory_mb - base.memory_mb:g})"
    return f"{time}, {memory}"


def expected_failure(solver: SolverResult, result: ProblemResult) -> str:
    if isinstance(result.search, Exhaustion):
        where = f"on {failing_share(solver)}"
    elif solver.tried:
        where = f"within {pluralize(solver.tried.inputs, 'input')}"
    else:
        where = f"on {solver.first_failure.name}" if solver.first_failure else "by its grader"
    return f"{solver.solver.name}: {solver.verdict} as expected, {where}"


def notes(result: SolverResult, search: Search | None) -> Iterator[tuple[str, str]]:
    """Each in general terms, which many solvers may share, and in full."""
    if result.setup is None:
        if result.verdict is Verdict.SKIP:
            yield (note := f"skipped: {result.detail}"), note
        return
    if search and result.verdict is Verdict.SKIP and result.detail:
        yield result.detail, result.detail
    elif _is_unchecked(search):
        yield (note := "answers were not checked; --against BRUTE_FORCE would do that"), note
    elif isinstance(search, Fuzzing) and result.verdict is Verdict.SKIP and result.as_expected:
        yield (note := "no fault seen, but it was not held against a reference"), note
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
    Method.SPEC: "Shrunk within the description of the input.",
    Method.SIMPLEST: "The simplest input that fails.",
}
_CONFIRMATIONS = {
    Confirmation.CONFIRMED: "Confirmed by a cold run.",
    Confirmation.NONDETERMINISTIC: "This solver is nondeterministic: it answered this input in "
    "two ways.",
    Confirmation.NEAR_LIMIT: "A cold run did not repeat it, so it is close to the limit.",
    Confirmation.NOT_TRIED: "Not confirmed by a cold run.",
}


def search_terms(search: Search) -> str:
    if isinstance(search, Exhaustion):
        return pluralize(search.total, "input")
    verb = "fuzzed" if isinstance(search, Fuzzing) else "searched"
    return f"{verb} for {search.seconds:.1f} s, seed {search.seed}"


def failing_share(solver: SolverResult) -> str:
    if solver.tried is None:
        return "-"
    # A file that times out is not taken apart, so it counts as one failure.
    least = "at least " if _has_timed_out(solver) else ""
    return f"{least}{solver.tried.failures:,} of {solver.tried.inputs:,}"


def _has_timed_out(solver: SolverResult) -> bool:
    return bool(solver.counterexample and solver.counterexample.failure is Verdict.TLE)


def coverage_lines(solvers: Sequence[SolverResult], search: Exhaustion) -> Iterator[str]:
    """Exactly what was covered, and no more."""
    counts = {solver.solver.name: solver.tried.inputs for solver in solvers if solver.tried}
    scope = search.scope or "All that every_input() yields."
    if search.complete_size is not None and min(counts.values(), default=0) == search.total:
        yield scope if scope.startswith(("Complete", "No size")) else f"Covered: {scope}"
    elif counts and min(counts.values()) == search.total:
        yield f"Covered: {scope}"
    elif counts:
        yield f"Covered only in part: {scope}"
        if any(map(_has_timed_out, solvers)):
            yield "A solver that keeps timing out is not run on the rest."
        elif search.complete_size is None:
            yield "The same command goes on from here."
    if search.resumed:
        yield "Resumed from an earlier run's results; --no-cache starts afresh."


def descriptions(result: ProblemResult) -> Iterator[tuple[str, str]]:
    """Each description of the input that was used, after a line that says where it is from."""
    if used := result.description:
        basis = "the statement and the cases" if result.plan.statement else "the cases"
        inferred = f"Inputs follow this description, inferred from {basis} (see judge spec):"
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
    for text in [example.description for example in examples if example.description][:1]:
        yield "Shrinking followed this description, inferred from the generator's outputs:", text


def provenance(example: FailingInput) -> str:
    """How the input was reduced, whether it was confirmed, and where it is saved."""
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
    if original := example.original:
        sentences.append("That description is a guess, so this input is no case.")
        where = f", saved as {display_path(original.case_file)}" if original.case_file else ""
        size = pluralize(len(original.input), "byte")
        sentences.append(f"The solver also fails on the generator's own input, of {size}{where}.")
    elif example.case_file and example.doubts is None:
        verb = "Saved as" if example.is_new_case else "Already caught by"
        sentences.append(f"{verb} {display_path(example.case_file)}.")
    return " ".join(sentences)
