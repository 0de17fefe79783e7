"""Set up a search for each solver's worst input, share the time among them, and report."""

import operator
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial

from judge.checking.checker import Checker
from judge.commands.slowest.climb import Climb, Step
from judge.commands.slowest.measuring import Inputs, Meter
from judge.commands.slowest.result import CostSearch, WorstInput
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, Interrupted, OutOfTime
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.problem import Solver
from judge.model.results import FailingInput, ProblemResult, SolverResult
from judge.model.search import Doubts, Method, SearchCounts
from judge.model.verdict import Verdict, any_of
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all
from judge.workflows.building.checks import build_check
from judge.workflows.building.generators import build_generators, family_of
from judge.workflows.building.helpers import build_format
from judge.workflows.building.solvers import build_solvers
from judge.workflows.context import Context
from judge.workflows.judging.time_limit import infer_time_limit
from judge.workflows.searching.findings import with_input_file
from judge.workflows.searching.saving import (
    name_beside,
    save_numbered,
    save_unconfirmed,
    warning_if_unsaved,
)

_OVERRUN_SECONDS = 1  # for the runs that are under way when the time ends
_FOUND_HERE = {Verdict.TLE, Verdict.MLE, Verdict.RE, Verdict.OLE}


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    local, seed = context.local, context.options.seed or 0
    with_limit, _ = yield from infer_time_limit(plan._replace(spec=None), context)
    solvers = tuple(filter(_is_of_interest, plan.solvers)) or plan.solvers
    plan = plan._replace(limits=with_limit.limits, solvers=solvers)
    builds = yield from build_solvers(plan, context)
    input_format = build_format(plan, context)
    # A validator vouches for each input, so a spec may cover one family and not the cases.
    may_be_narrow = input_format.spec and input_format.other_validator
    compared = plan._replace(groups=()) if may_be_narrow else plan
    sources, input_format = build_generators(compared, input_format, context, takes_one=True)
    inputs = Inputs(family_of(sources[-1], input_format, plan))
    # With no answer, a checker has something to do only if the solver needs it to run.
    checking = plan.checking
    check = build_check(plan, context) if checking.drives_the_solver else checking.comparison
    if isinstance(check, Checker) and check.interacts and plan.problem.package:
        check = check._replace(then=None)
    local.keep_workers_for(len(builds.solvers) + 4)
    context.builder.stop_tracing()
    started = time.monotonic()
    deadline, share = (
        started + plan.seconds,
        plan.seconds * local.jobs / max(1, len(builds.solvers)),
    )
    meters = [Meter(built, inputs, check, plan.problem.settings) for built in builds.solvers]
    climbs = [Climb(meter, seed, min(share, plan.seconds), deadline) for meter in meters]
    with suppress(Interrupted):
        for _ in local.map_unordered(operator.call, _steps(climbs, deadline)):
            elapsed, count = time.monotonic() - started, sum(m.distinct_inputs for m in meters)
            failing = sum(bool(meter.worst and meter.worst[0].is_failure) for meter in meters)
            stage = f"{plan.problem.heading}: searching"
            done = min(elapsed, plan.seconds)
            yield Progress(stage, done, plan.seconds, count, count / elapsed, failing=failing)
    if (refusal := inputs.family.last_refusal) and not any(meter.worst for meter in meters):
        raise BrokenProblem(f"no legal input came from {sources[-1].name}: {refusal}")
    context.diagnostics.warn(*sources[-1].refusals.warnings())
    seconds = time.monotonic() - started
    found = [_result(climb, plan, input_format, context) for climb in climbs]
    search = CostSearch(seed, seconds, {own.solver: worst for own, worst in found if worst})
    used = input_format.spec_used() if sources[-1].spec else None
    if plan.generator_takes_size and not input_format.validator:
        note = (
            f"Nothing says which sizes are legal, so {{size}} goes up to {inputs.family.largest:,}."
        )
        context.diagnostics.notes.append(note)
    return ProblemResult(
        plan, builds.merged(own for own, _ in found), outcome=search, spec_used=used
    )


def _is_of_interest(solver: Solver) -> bool:
    """One that is only meant to give wrong answers is not."""
    permitted = solver.expectation.permitted()
    return Verdict.WA not in permitted or not _FOUND_HERE.isdisjoint(permitted)


def _steps(climbs: Sequence[Climb], deadline: float) -> Iterator[Step]:
    def timed(climb: Climb, step: Step, runner: Runner) -> None:
        started = time.monotonic()
        with suppress(OutOfTime), runner.until(deadline + _OVERRUN_SECONDS):
            step(runner)
        climb.spent += time.monotonic() - started

    while time.monotonic() < deadline and not all(climb.is_done for climb in climbs):
        for climb in sorted(climbs, key=lambda climb: climb.spent):
            if step := climb.next_step():
                yield partial(timed, climb, step)
                break
        else:
            yield lambda _: time.sleep(0.02)


def _result(
    climb: Climb, plan: Plan, input_format: InputFormat, context: Context
) -> tuple[SolverResult, WorstInput | None]:
    meter = climb.meter
    solver, _, setup = meter.solver
    has_failed = bool(meter.worst and meter.worst[0].is_failure)
    tried = SearchCounts(meter.distinct_inputs, int(has_failed), max_bytes=meter.max_bytes)
    result = SolverResult(solver, Verdict.SKIP, True, setup=setup, tried=tried)
    if meter.worst is None:
        return result._replace(detail="no run ended within the time; give more --time"), None
    (shape, _, sizes, run, _), text = meter.worst
    worst = WorstInput(
        shape=meter.inputs.family.describe(shape),
        sizes=tuple(sizes.items()),
        result=run,
        time_share=run.cpu_ms / 1000 / setup.limits.seconds,
        memory_share=run.memory_kib / setup.limits.memory_kib,
        file=None,
        growth=climb.growth(),
    )
    if not has_failed:
        worst = worst._replace(file=context.cache.export(text, ".in"))
        return _passed(result, worst, meter, input_format.doubts), worst
    actual = read_all(run.full_output or b"")
    example = FailingInput(run, text, None, actual, Method.AS_FOUND, climb.confirmation)
    example = example.in_doubt(input_format.open_doubts)
    as_expected = solver.expectation.permits(verdict := example.result.verdict)
    if not (as_expected or context.options.no_save):
        with warning_if_unsaved(context.diagnostics):
            example = _saved(example, solver, plan)
    example = with_input_file(example, context.cache)
    worst = worst._replace(file=example.result.evidence and example.result.evidence.input_file)
    return result._replace(verdict=verdict, as_expected=as_expected, counterexample=example), worst


def _passed(
    result: SolverResult, worst: WorstInput, meter: Meter, doubts: Doubts | None
) -> SolverResult:
    """It is no pass unless a large input has run to its end."""
    family, runs = meter.inputs.family, meter.measurements.values()
    # Only a generator's own refusal says how far its {size} may go.
    is_large = family.ends_where_refused or any(
        family.is_full_size(run.shape, run.size) for run in runs
    )
    if meter.longest_cut_off > max(1, 2 * worst.result.wall_ms / 1000):
        cause = f"a run was {meter.longest_cut_off:.1f} s long when the time ended"
        return result._replace(detail=f"{cause}; give more --time")
    if not is_large:
        refusal = " ".join(family.last_refusal.split())
        cause = f"the last was {refusal}" if refusal else "give more --time"
        return result._replace(detail=f"no input of the largest size was run; {cause}")
    if doubts and (doubts.guessed_limits or doubts.is_format_guessed):
        guesses = "; ".join(doubts.guessed_limits[:3]) or "the format"
        cause = f"no limit was broken, but the sizes are guessed ({guesses})"
        return result._replace(detail=f"{cause}; give the real bounds with --spec or --statement")
    rules = (rule for rule in result.solver.expectation.rules if rule.cases is None)
    for required in (rule.required for rule in rules if rule.required):
        if _FOUND_HERE.issuperset(required) and Verdict.RE not in required:
            detail = f"it should get {any_of(required)}, and never did"
            return result._replace(verdict=Verdict.AC, as_expected=False, detail=detail)
    return result._replace(verdict=Verdict.AC)


def _saved(example: FailingInput, solver: Solver, plan: Plan) -> FailingInput:
    """Not among the cases: it has no answer, and a brute force could not give it one."""
    if example.doubts is not None:
        return save_unconfirmed(example, solver, plan)
    if (start := name_beside(solver, "slowest", plan)) is None:
        return example
    path, is_new = save_numbered(start, example.input, None)
    return example._replace(case_file=path, is_new_case=is_new)
