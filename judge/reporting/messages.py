"""What the reports say of results, in the same words in all of them."""

from collections import Counter
from collections.abc import Iterator

from judge.model.events import Finished
from judge.model.expectation import any_of
from judge.model.limits import Limits
from judge.model.results import NEAR_LIMIT, CaseResult, ProblemResult, SolverResult
from judge.model.search import Exhaustion, Fuzzing
from judge.model.verdict import Verdict
from judge.reporting.formatting import escape_control, pluralize
from judge.reporting.search_messages import failing_share, search_terms


def conclusion(finished: Finished) -> Iterator[tuple[str, str]]:
    """The closing lines, each with its colour."""
    results, interrupted = finished.results, finished.interrupted
    solvers = [solver for result in results for solver in result.solvers]
    faulty = [result for result in results if not result.was_judged]
    unexpected = [one for one in solvers if not one.as_expected and one.verdict != Verdict.JE]
    unjudged = sum(one.verdict is Verdict.SKIP and one.as_expected for one in solvers)
    if interrupted:
        yield "Interrupted; these are the results so far.", "yellow"
    elif faulty:
        names = ", ".join(escape_control(result.problem.name) for result in faulty)
        yield f"Could not be judged: {names}.", "red"
    if unexpected:
        share = f"{len(unexpected):,} of {pluralize(len(solvers), 'solver')}"
        yield f"{share} did not do as expected.", "red"
    elif not interrupted and not faulty:
        line = f"{pluralize(len(solvers) - unjudged, 'solver')} did as expected"
        if unjudged:
            line += f"; {unjudged:,} could not be judged in full"
        yield f"{line}.", "yellow" if unjudged else "green"


def instead_of(result: SolverResult) -> str:
    """The end of a headline about a solver that is meant to fail, but not in the way it did."""
    surprise = result.first_unexpected
    permitted = result.solver.expectation.permitted(surprise.name if surprise else "")
    expected = any_of([verdict for verdict in permitted if verdict.is_failure])
    return f", where {expected} was expected" if expected and not result.as_expected else ""


def terms(result: ProblemResult) -> str:
    """The cases and the limits, with each language's that differ from the problem's."""
    if result.error:
        return ""
    plan, search = result.plan, result.search
    limits = plan.overrides.apply(plan.limits)
    work = search_terms(search) if search else pluralize(len(plan.case_names()), "case")
    parts = [f"{work}; {_limits(limits)}"]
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


def expected_failure(solver: SolverResult, result: ProblemResult) -> str:
    if isinstance(result.search, Exhaustion):
        where = f"on {failing_share(solver)}"
    elif solver.tried:
        where = f"within {pluralize(solver.tried.inputs, 'input')}"
    else:
        where = f"on {next(case.name for case in solver.cases if case.verdict.is_failure)}"
    return f"{solver.solver.name}: {solver.verdict} as expected, {where}"


def notes(result: SolverResult, search: Fuzzing | Exhaustion | None) -> Iterator[tuple[str, str]]:
    """Each in general terms, which many solvers may share, and in full."""
    if result.setup is None:
        if result.verdict is Verdict.SKIP:
            yield (note := f"skipped: {result.detail}"), note
        return
    if isinstance(search, Fuzzing) and result.verdict is Verdict.SKIP and result.as_expected:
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
    for detail, count in Counter(case.detail for case in skipped).items():
        yield f"some cases: {detail}", f"{pluralize(count, 'case')}: {detail}"


def timed_on(result: ProblemResult) -> Iterator[str]:
    """A cluster's machines."""
    hosts = {case.host for solver in result.solvers for case in solver.cases if case.host}
    hosts.update(host for solver in result.solvers if solver.tried for host in solver.tried.hosts)
    if hosts:
        yield f"Run on {', '.join(sorted(hosts))}."
