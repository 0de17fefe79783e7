"""Find each solver's failure, on the cases or by a search, and explain it."""

import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import partial

from judge.commands.explain.explainer import Explainer
from judge.commands.explain.failures import (
    Cases,
    Failure,
    doubt_of,
    failure_on_a_case,
    judged_cases,
)
from judge.commands.explain.result import Explanations
from judge.grading.oracle import BuiltSolver, Oracle
from judge.model.errors import Interrupted, NotApplicable
from judge.model.events import Event
from judge.model.plan import Plan
from judge.model.results import ProblemResult, SolverResult
from judge.model.search import SearchCounts
from judge.workflows.building.oracle import build_oracle
from judge.workflows.building.solvers import build_solvers
from judge.workflows.context import Context
from judge.workflows.fuzzing.fuzzer import Fuzzer, FuzzSetup, prepare_fuzzing
from judge.workflows.fuzzing.result import Fuzzing
from judge.workflows.fuzzing.strategies.variants import Variants
from judge.workflows.judging.all_cases import judge_cases
from judge.workflows.judging.feedback import with_scores
from judge.workflows.judging.time_limit import infer_time_limit
from judge.workflows.searching.findings import with_input_file

# Shares of the time.
_SEARCH_AFTER_A_FAILURE, _SHRINKING = 0.12, 0.15
_LEAST_EXPLAINING = 0.5  # however late the failure comes
_MAX_EXPLAINED = 5  # or none would get time enough


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    started = time.monotonic()
    plan, known = yield from infer_time_limit(plan, context)
    cases: dict[BuiltSolver, Cases] = {}
    if plan.groups:
        judged = yield from judge_cases(plan, context, known, max_timeouts=1)
        builds = judged.builds
        result = ProblemResult(plan, builds.merged(judged.results.values()))
        if context.local.is_interrupted or not builds.solvers:
            return result
        cases = {s: judged_cases(judged.cases, each.cases) for s, each in judged.results.items()}
    else:
        builds = yield from build_solvers(plan, context)
    failed = [built for built, own in cases.items() if own and not doubt_of(own[0][1])[0]]
    try:
        setup: FuzzSetup | None = prepare_fuzzing(plan, builds.solvers, context)
    except NotApplicable:
        if not plan.groups:
            raise
        setup = None
    oracle = setup.oracle if setup else build_oracle(plan, builds.solvers, context)
    have_all_failed = len(failed) == len(builds.solvers)
    fuzzing = Fuzzing(context.options.seed or 0, 0, oracle.checks_answers)
    if has_searched := setup is not None and (oracle.checks_answers or not have_all_failed):
        assert setup
        seconds = plan.seconds * (_SEARCH_AFTER_A_FAILURE if failed else 1)
        timed = setup._replace(plan=setup.plan._replace(seconds=seconds))
        fuzzer = Fuzzer(timed, builds.solvers, context, plan.seconds * _SHRINKING)
        yield from fuzzer.run(plan.seconds * _SEARCH_AFTER_A_FAILURE)
        searched = fuzzer.result(builds)._replace(plan=setup.plan)
        assert isinstance(searched.outcome, Fuzzing)
        if searched.error and failed:  # as with a checker that needs an answer
            cause = searched.error.partition("\n")[0]
            context.diagnostics.warn(f"only the cases were used, as the search failed: {cause}")
            setup, has_searched = None, False
        else:
            result, fuzzing = searched, searched.outcome
    context.builder.stop_tracing()
    explanations = {}
    with suppress(Interrupted):
        solvers, failures = _failures(result.solvers, builds.solvers, cases, oracle, context)
        result = result._replace(solvers=solvers)
        end = max(started + plan.seconds, time.monotonic() + _LEAST_EXPLAINING * plan.seconds)
        if context.options.time is None:  # each student gets a fair time
            end += plan.seconds / _MAX_EXPLAINED * max(0, len(failures) - _MAX_EXPLAINED)
        for at, failure in enumerate(failures if not result.error else ()):
            seconds = (end - time.monotonic()) / (len(failures) - at)
            explainer = Explainer(failure, plan, oracle, setup, context, max(seconds, 0.1))
            explanations[failure.solver.solver] = yield from explainer.run()
    fuzzing = fuzzing._replace(seconds=time.monotonic() - started)
    result = result._replace(outcome=Explanations(fuzzing, has_searched, explanations))
    return (yield from with_scores(result, context))


def _failures(
    results: Sequence[SolverResult],
    solvers: Sequence[BuiltSolver],
    cases: dict[BuiltSolver, Cases],
    oracle: Oracle,
    context: Context,
) -> tuple[tuple[SolverResult, ...], list[Failure]]:
    """The results with the failure of each solver, and those that are to be explained."""
    by_solver, failures = {result.solver: result for result in results}, []
    variants = Variants(context.builder, context.diagnostics)
    for built in solvers:
        result, own = by_solver[built.solver], cases.get(built, ())
        found, on_a_case = result.counterexample, own[0][1] if own else None
        failure = found and Failure(built, found, own)
        is_unsurpassed = on_a_case and not (
            found and oracle.checks_answers and doubt_of(found.result) <= doubt_of(on_a_case)
        )
        if on_a_case and on_a_case.verdict.is_failure and is_unsurpassed:
            failure = context.local.call(partial(failure_on_a_case, built, own, oracle, variants))
            result = _with_failure(result, failure, context)
        by_solver[built.solver] = result
        if failure and not failure.example.result.may_be_another_answer:
            failures.append(failure)
    surprising = [each for each in failures if not by_solver[each.solver.solver].as_expected]
    chosen = surprising or failures
    if context.options.feedback is not None:
        return tuple(by_solver.values()), chosen
    if len(chosen) > _MAX_EXPLAINED:
        note = (
            f"Only the first {_MAX_EXPLAINED} failures are explained; name a solver to see its own."
        )
        context.diagnostics.notes.append(note)
    return tuple(by_solver.values()), chosen[:_MAX_EXPLAINED]


def _with_failure(result: SolverResult, failure: Failure, context: Context) -> SolverResult:
    example = with_input_file(failure.example, context.cache)
    verdict, failing = example.result.verdict, sum(r.verdict.is_failure for _, r in failure.cases)
    return result._replace(
        verdict=verdict,
        as_expected=result.solver.expectation.permits(verdict, example.result.name),
        cases=(),
        detail="",
        score=None,
        setup=failure.solver.setup,
        tried=SearchCounts(sum(each.was_run for _, each in failure.cases), failing),
        counterexample=example,
    )
