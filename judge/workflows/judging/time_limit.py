"""A Kattis package's time limit, which its submissions bound from below and from above."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial

from judge.grading.oracle import BuiltSolver
from judge.grading.result_cache import digest_of_case, grading_key
from judge.grading.task import Task, grade
from judge.model.errors import BrokenProblem, Interrupted, NotApplicable
from judge.model.events import Event, InterruptedEarly, Progress
from judge.model.limits import Allowance
from judge.model.plan import Plan
from judge.model.problem import Groups, Solver, filter_cases
from judge.model.results import CaseResult, ProblemResult, SolverResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged, Known, judge_cases

_PROVISIONAL_SECONDS = 60.0
_RAN_TO_THE_END = (Verdict.AC, Verdict.WA, Verdict.RE, Verdict.MLE)


def infer_time_limit(plan: Plan, context: Context) -> Generator[Event, None, tuple[Plan, Known]]:
    """Infer a limit that nobody stated. The runs that this takes need not be repeated."""
    rule, groups = plan.problem.time_rule, plan.problem.groups or plan.groups
    if rule is None or rule.is_stated or plan.overrides.seconds or not groups:
        return plan, {}
    whole = plan._replace(solvers=rule.lower_bound_submissions, groups=groups, scoring=None)
    measured = yield from _measure(whole, context)
    if context.local.is_interrupted:
        raise InterruptedEarly(_so_far(whole, plan.solvers, measured, context))
    for case in (case for result in measured for case in result.cases):
        if case.verdict is Verdict.JE:
            raise BrokenProblem(case.detail)
    runs = [(result.solver, case) for result in measured for case in result.cases]
    if not (runs := [run for run in runs if run[1].verdict in _RAN_TO_THE_END]):
        cause = "no time limit is stated, and no accepted submission ran to infer one from"
        raise NotApplicable(f"{cause}; give --time-limit")
    solver, slowest = max(runs, key=lambda run: run[1].cpu_ms)
    steps = max(1, math.ceil(slowest.cpu_ms / 1000 * rule.factor / rule.resolution))
    limits = plan.limits._replace(seconds=round(steps * rule.resolution, 6))
    basis = f"{rule.factor:g} times the {slowest.cpu_ms:,.0f} ms of {solver.name}"
    context.diagnostics.notes.append(f"The time limit is {basis}, rounded up.")
    known: dict[Solver, dict[str, CaseResult]] = {}
    # Other cases may have the names of the package's own.
    for solver, result in () if context.options.gives_cases and not plan.has_all_cases else runs:
        if result.wall_ms <= limits.wall_seconds * 1000:  # or it might have been stopped as idle
            known.setdefault(solver, {})[result.name] = result
    return plan._replace(limits=limits), known


def check_margins(judged: Judged, context: Context) -> Iterator[Progress]:
    """Warn of submissions nearer to the limit than the package allows. That depends on the
    machine, so it changes no verdict."""
    plan, rule = judged.plan, judged.plan.problem.time_rule
    if rule is None or plan.overrides.seconds or not plan.has_all_cases:
        return
    for built, result in judged.results.items():
        max_ms = built.setup.limits.seconds * 1000 / rule.factor
        bounding = (
            case for case in result.cases if built.solver.expectation.bounds("lower", case.name)
        )
        if slow := [
            case for case in bounding if case.verdict is Verdict.AC and case.cpu_ms > max_ms
        ]:
            context.diagnostics.warn(
                f"{built.solver.name} takes over 1/{rule.factor:g} of the time limit on "
                f"{slow[0].name}, which the package does not allow"
            )
    expected = [built for built, result in judged.results.items() if result.as_expected]
    is_too_quick: dict[BuiltSolver, bool] = {}
    with suppress(Interrupted):
        work = partial(_is_too_quick, judged, rule.margin, context)
        for _ in context.local.map_unordered(work, expected, is_too_quick.__setitem__):
            yield Progress(f"{plan.problem.heading}: checking the margin of the time limit")
    for built in filter(is_too_quick.get, expected):
        cause = f"times out, but not at {rule.margin:g} times the limit, as the package asks"
        context.diagnostics.warn(f"{built.solver.name} {cause}")


def _so_far(
    plan: Plan, asked: Sequence[Solver], measured: list[SolverResult], context: Context
) -> ProblemResult:
    """No solver is called accepted, since the limit that it has to meet is not known."""
    note = f"The time limit was still being inferred, so these ran with {_PROVISIONAL_SECONDS:g} s."
    context.diagnostics.notes.append(note)
    results = {
        each: SolverResult(each, Verdict.SKIP, True, (), "not run: interrupted") for each in asked
    }
    for result in measured:
        verdict = result.verdict if result.verdict.is_failure else Verdict.SKIP
        results[result.solver] = result._replace(verdict=verdict)
    limits = plan.limits._replace(seconds=_PROVISIONAL_SECONDS)
    return ProblemResult(plan._replace(limits=limits), tuple(results.values()))


def _measure(plan: Plan, context: Context) -> Generator[Event, None, list[SolverResult]]:
    solvers_by_cases: dict[Groups, list[Solver]] = {}
    for solver in plan.solvers:
        if groups := filter_cases(plan.groups, partial(solver.expectation.bounds, "lower")):
            solvers_by_cases.setdefault(groups, []).append(solver)
    limits = plan.limits._replace(seconds=_PROVISIONAL_SECONDS)
    context = context._replace(options=context.options._replace(run_first={}, fail_fast=False))
    results: list[SolverResult] = []
    with suppress(Interrupted):
        for groups, solvers in solvers_by_cases.items():
            has_all_cases = groups == plan.groups
            part = plan._replace(solvers=tuple(solvers), groups=groups, has_all_cases=has_all_cases)
            judged = yield from judge_cases(part._replace(limits=limits), context, {}, 1)
            results += judged.results.values()
    return results


def _is_too_quick(
    judged: Judged, margin: float, context: Context, built: BuiltSolver, runner: Runner
) -> bool:
    # The cases on which it must time out and did, or which were not run after that.
    cases = [
        case
        for case, result in zip(judged.cases, judged.results[built].cases, strict=True)
        if result.verdict in (Verdict.TLE, Verdict.SKIP)
        and built.solver.expectation.bounds("upper", case.name)
    ]
    program, limits = built.program, Allowance(time_multiplier=margin).apply(built.setup.limits)
    digests = list(map(digest_of_case, cases))
    key = grading_key("timeout at a margin", [program], judged.check, program.warm, limits, digests)
    if not cases or context.cache.get(key):
        return False
    for case in cases:
        result = grade(Task(program, limits, case, judged.check), runner)
        if result.verdict in (Verdict.TLE, Verdict.OLE):
            context.cache.put(key, True)
            return False
    return True
