"""Run the space chunk by chunk. Finished chunks are cached, so an interrupted command resumes."""

import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial

from judge.commands.exhaust.chunks import ChunkResult, ChunkRunner, Unit
from judge.commands.exhaust.result import Exhaustion
from judge.grading.oracle import BuiltSolver
from judge.inputs.host import Host
from judge.inputs.space import Chunk, list_space
from judge.model.errors import Interrupted, NotApplicable, OutOfTime
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.model.search import MIN_INPUTS, Method
from judge.model.verdict import Verdict
from judge.reduce.passes import remove_tests
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.workflows.building.generators import with_usable_spec
from judge.workflows.building.helpers import build_format
from judge.workflows.building.oracle import build_oracle, for_spec_inputs
from judge.workflows.building.solvers import build_solvers
from judge.workflows.context import Context
from judge.workflows.searching.findings import Findings
from judge.workflows.searching.spec_space import SpaceBySize

_REDUCING_SECONDS = 30
_GRACE_SECONDS = 3  # in place of those, where the search has a time
_OVERRUN_SECONDS = 1  # for the runs that are under way when the time ends

_Totals = dict[BuiltSolver, ChunkResult]
_Todo = dict[Chunk, list[BuiltSolver]]


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    builds = yield from build_solvers(plan, context)
    input_format, options = build_format(plan, context), context.options
    host = None if options.spec or options.statement else input_format.host_with("every_input")
    input_format = input_format if host else with_usable_spec(plan, input_format, context)
    oracle = build_oracle(plan, builds.solvers, context)
    if builds.solvers and not oracle.checks_answers:
        remedy = "give --against SOLVER, a checker or a second solver"
        raise NotApplicable(f"nothing to compare with: {remedy}")
    oracle = for_spec_inputs(oracle, plan) if input_format.is_inferred else oracle
    seconds = math.inf if host and not options.time else plan.seconds
    share = seconds / max(1, len(builds.solvers))
    chunk_runner = ChunkRunner(
        oracle, input_format, context.cache, share if builds.solvers[1:] else math.inf
    )
    if not host:  # its chunks are not cached
        context.builder.stop_tracing()
    totals = {built: ChunkResult() for built in builds.solvers}
    context.local.keep_workers_for(len(totals) + 4)
    has_ended = True
    if host:
        search = yield from _exhaust_listed(plan, host, seconds, chunk_runner, totals, context)
    else:
        search, has_ended = yield from _exhaust_by_size(plan, chunk_runner, totals, context)
    failing = [built for built, total in totals.items() if total.failures]
    reducers = {built: _reducer(built, totals[built], chunk_runner) for built in failing}
    with suppress(Interrupted):
        until = time.monotonic() + (_REDUCING_SECONDS if seconds == math.inf else _GRACE_SECONDS)
        quickest_first = sorted(reducers.values(), key=lambda own: own.best.result.wall_ms)
        context.local.map(partial(_reduce, until), quickest_first)
    error = next((total.error for total in totals.values() if total.error), None)
    dropped = max(
        (total.dropped for total in totals.values() if total.dropped),
        key=lambda own: own.total,
        default=None,
    )
    answered = [total.has_output for total in totals.values() if total.inputs]
    is_silent = bool(answered) and not any(answered)
    findings = Findings(
        plan, oracle, input_format, context, error=error, dropped=dropped, is_silent=is_silent
    )
    results = []
    for built, total in totals.items():
        has_all = total.inputs == search.total
        is_whole = has_all and has_ended and total.inputs > (dropped.total if dropped else 0)
        counts = total.counts
        if total.inputs < MIN_INPUTS and not is_whole:
            cause = (
                "the reference failed on the rest" if has_ended and dropped else "the time ended"
            )
            cause = "interrupted" if context.local.is_interrupted else cause
            counts = counts._replace(shortfall=f"it got under {MIN_INPUTS} inputs: {cause}")
        is_complete = bool(search.complete_size) or has_all
        results.append(findings.result(built, counts, reducers.get(built), is_complete))
    used = None if host else input_format.spec_used(dropped)
    return ProblemResult(plan, builds.merged(results), findings.error, search, spec_used=used)


def _exhaust_listed(
    plan: Plan,
    host: Host,
    seconds: float,
    chunk_runner: ChunkRunner,
    totals: _Totals,
    context: Context,
) -> Generator[Progress, None, Exhaustion]:
    name, input_format = plan.problem.heading, chunk_runner.input_format
    chunks: list[Chunk] = []
    for _ in context.local.map_unordered(
        lambda host, runner: chunks.extend(list_space(host, input_format, context.cache, runner)),
        [host],
    ):
        yield Progress(f"{name}: listing every input")
    if not chunks:
        raise NotApplicable("nothing to exhaust: every_input() yields nothing")
    todo = _resume(chunk_runner, chunks, totals)
    size = sum(chunk.size for chunk in chunks)
    search = Exhaustion(size, input_format.scope, any(total.inputs for total in totals.values()))
    done = done_before = size - sum(chunk.size for chunk in todo)
    started = time.monotonic()

    def record(chunk: Chunk) -> None:
        nonlocal done
        done += chunk.size

    for failing in _run_chunks(
        chunk_runner, todo.items(), totals, record, started + seconds, context
    ):
        rate = (done - done_before) / (time.monotonic() - started)
        left = (size - done) / rate if rate else None
        yield Progress(f"{name}: exhausting", done, size, done, seconds_left=left, failing=failing)
    return search


def _exhaust_by_size(
    plan: Plan, chunk_runner: ChunkRunner, totals: _Totals, context: Context
) -> Generator[Progress, None, tuple[Exhaustion, bool]]:
    """Also returns whether the space came to its end."""
    started = time.monotonic()
    with closing(Runner(context.scratch)) as runner:
        space = SpaceBySize(chunk_runner.input_format, started + plan.seconds, context, runner)
        units = ((chunk, list(totals)) for chunk in space.chunks())
        for failing in _run_chunks(
            chunk_runner, units, totals, space.record, started + plan.seconds, context, caches=False
        ):
            elapsed = time.monotonic() - started
            stage = f"{plan.problem.heading}: size {space.complete_size + 1:,}"
            rate = space.listed / elapsed
            yield Progress(stage, elapsed, plan.seconds, space.listed, rate, failing=failing)
    run = max((total.inputs for total in totals.values()), default=0)
    has_gaps = any(total.dropped for total in totals.values())
    search = Exhaustion(run, space.scope(has_gaps=has_gaps), False, space.complete_size)
    return search, space.is_complete


def _resume(chunk_runner: ChunkRunner, chunks: list[Chunk], totals: _Totals) -> _Todo:
    """Add what earlier commands found to the totals, and return what is left to do."""
    todo: _Todo = {chunk: [] for chunk in chunks}
    for built in totals:
        for chunk in chunks:
            if found := chunk_runner.cache.get(chunk_runner.key(built, chunk)):
                totals[built].add(found)
            else:
                todo[chunk].append(built)
    return {chunk: left for chunk, left in todo.items() if left}


def _run_chunks(
    chunk_runner: ChunkRunner,
    todo: Iterable[tuple[Chunk, list[BuiltSolver]]],
    totals: _Totals,
    on_done: Callable[[Chunk], None],
    deadline: float,
    context: Context,
    caches: bool = True,
) -> Iterator[int]:
    """Yields now and then how many solvers have failed."""

    def goes_on(built: BuiltSolver) -> bool:
        return not (totals[built].error or chunk_runner.gives_up(built, totals[built]))

    def units() -> Iterator[Unit]:
        for number, (chunk, solvers) in enumerate(todo):
            if (left := deadline - time.monotonic()) < 0 or not any(map(goes_on, totals)):
                return
            # However short the time, the first runs may reach their limits.
            limits = (built.setup.limits.wall_seconds for built in solvers if not number)
            seconds = max([left, *limits]) + _OVERRUN_SECONDS
            yield Unit(chunk, list(filter(goes_on, solvers)), seconds)

    def is_wanted(unit: Unit) -> bool:
        return any(map(goes_on, unit.solvers))

    def record(unit: Unit, results: list[ChunkResult]) -> None:
        if is_whole := not any(result.is_cut_short for result in results):
            on_done(unit.chunk)
        for built, result in zip(unit.solvers, results, strict=True):
            totals[built].add(result)
            # The machine may be to blame for a timeout.
            if caches and is_whole and not result.timeouts and not result.error:
                context.cache.put(chunk_runner.key(built, unit.chunk), result)

    with suppress(Interrupted):
        for _ in context.executor.map_unordered(chunk_runner.run, units(), record, is_wanted):
            yield sum(total.failures > 0 for total in totals.values())


def _reducer(built: BuiltSolver, total: ChunkResult, chunk_runner: ChunkRunner) -> Reducer:
    """For the simplest failure, preferring a verdict that this solver is not meant to get."""
    permits = built.solver.expectation.permits
    verdict = min(
        total.simplest,
        key=lambda seen: (seen is Verdict.DIFF, permits(seen), total.simplest[seen][0]),
    )
    _, trial = total.simplest[verdict]
    reducer = Reducer(built, trial, chunk_runner.oracle, chunk_runner.input_format)
    reducer.method = Method.SIMPLEST
    return reducer


def _reduce(until: float, reducer: Reducer, runner: Runner) -> None:
    reducer.apply(remove_tests, until - _OVERRUN_SECONDS, runner)
    with suppress(OutOfTime), runner.until(until):
        reducer.confirm(runner)
