"""Check the solvers, then time the accepted ones."""

import statistics
import time
from collections.abc import Generator
from contextlib import suppress
from functools import partial

from judge.commands.bench.result import Benchmark, StartUp, Timing
from judge.commands.bench.timing import Measurements, Rounds, measure_start_up
from judge.grading.ranking import Standing, spread, standings
from judge.model.errors import Interrupted, NotApplicable
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import CaseResult, ProblemResult, SolverResult
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import judge_cases
from judge.workflows.judging.time_limit import infer_time_limit

_NOISY_SPREAD = 0.08
_BUSY_WALL_SHARE, _WALL_SLACK_MS = 1.5, 2


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    plan, known = yield from infer_time_limit(plan, context)
    judged = yield from judge_cases(plan, context, known)
    rounds, name = Rounds(judged), plan.problem.name
    checked = judged.builds.merged(judged.results.values())
    as_expected = all(result.as_expected for result in checked)
    if not rounds.measurements and as_expected and not context.local.is_interrupted:
        raise NotApplicable("nothing to time: it takes an accepted solver, on cases with answers")
    # Fewer than five rounds separate almost nothing, so only a stated budget cuts them short.
    min_rounds = 2 if context.options.time else 5
    start_up: list[StartUp] = []
    context.builder.stop_tracing()
    context.local.keep_workers_for(len(rounds.measurements) + 2)
    with suppress(Interrupted):
        yield Progress(f"{name}: measuring start-up")
        setups = [built.setup for built in rounds.measurements]
        start_up = context.local.call(partial(measure_start_up, setups, context.builder))
        started = time.monotonic()
        for _ in context.local.map_unordered(partial(rounds.run, plan.seconds), [min_rounds]):
            elapsed = min(time.monotonic() - started, plan.seconds)
            yield Progress(f"{name}: timing", elapsed, plan.seconds, rounds=rounds.count)
    measurements = rounds.measurements if rounds.count > 1 else {}
    ranking = standings([measured.cpu_ms for measured in measurements.values()])
    timings = {
        built.solver: _timing(measured, standing)
        for (built, measured), standing in zip(measurements.items(), ranking, strict=True)
        if built not in rounds.failures
    }
    results = [
        _with_failure(result, failure) if (failure := rounds.failures.get(built)) else result
        for built, result in judged.results.items()
    ]
    is_noisy = any(map(_is_noisy, measurements.values()))
    benchmark = Benchmark(rounds.count, is_noisy, tuple(start_up), timings)
    return ProblemResult(plan, judged.builds.merged(results), outcome=benchmark)


def _with_failure(accepted: SolverResult, failure: CaseResult) -> SolverResult:
    cases = tuple(failure if case.name == failure.name else case for case in accepted.cases)
    as_expected = accepted.solver.expectation.permits(failure.verdict, failure.name)
    return accepted._replace(verdict=failure.verdict, as_expected=as_expected, cases=cases)


def _timing(measured: Measurements, standing: Standing) -> Timing:
    return Timing(
        rank=standing.rank,
        median_cpu_ms=statistics.median(measured.cpu_ms),
        spread=spread(measured.cpu_ms),
        ratio=standing.ratio,
        ratio_interval=standing.interval,
        peak_memory_kib=measured.peak_kib,
        samples_cpu_ms=tuple(measured.cpu_ms),
        samples_wall_ms=tuple(measured.wall_ms),
    )


def _is_noisy(measured: Measurements) -> bool:
    """Whether its times scatter, or it spent much of them waiting for a core."""
    max_wall_ms = _BUSY_WALL_SHARE * sum(measured.cpu_ms) + _WALL_SLACK_MS * measured.runs
    return sum(measured.wall_ms) > max_wall_ms or spread(measured.cpu_ms) > _NOISY_SPREAD
