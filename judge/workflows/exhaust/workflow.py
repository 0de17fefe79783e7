"""Run the space chunk by chunk. Finished chunks are cached, so an interrupted command resumes."""

import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress

from judge.grading.oracle import BuiltSolver
from judge.inputs.host import Host
from judge.inputs.space import Chunk, list_space
from judge.model.errors import Interrupted, NotApplicable
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.model.search import Exhaustion, Method
from judge.reduce.passes import remove_tests
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.workflows.common.findings import Findings
from judge.workflows.common.helpers import build_format
from judge.workflows.common.oracle import build_oracle, for_described_inputs
from judge.workflows.common.solvers import build_solvers
from judge.workflows.common.sources import described
from judge.workflows.context import Context
from judge.workflows.exhaust.chunks import ChunkResult, ChunkRunner, Unit
from judge.workflows.exhaust.spaces import SpaceBySize

_REDUCING_SECONDS = 30

_Totals = dict[BuiltSolver, ChunkResult]
_Todo = dict[Chunk, list[BuiltSolver]]


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    builds = yield from build_solvers(plan, context)
    input_format, options = build_format(plan, context), context.options
    host = None if options.spec or options.statement else input_format.host_with("every_input")
    input_format = input_format if host else described(plan, input_format, context)
    oracle = build_oracle(plan, builds.solvers, context)
    if builds.solvers and not oracle.checks_answers:
        remedy = "give --against SOLVER, a checker or a second solver"
        raise NotApplicable(f"nothing to compare with: {remedy}")
    oracle = for_described_inputs(oracle, plan) if input_format.is_guess else oracle
    chunk_runner = ChunkRunner(oracle, input_format, context.cache)
    totals = {built: ChunkResult() for built in builds.solvers}
    context.local.keep_workers_for(len(totals) + 4)
    if host:
        search = yield from _exhaust_listed(plan, host, chunk_runner, totals, context)
    else:
        search = yield from _exhaust_by_size(plan, chunk_runner, totals, context)
    failing = [built for built, total in totals.items() if total.failures]
    reducers = {built: _reducer(built, totals[built], chunk_runner) for built in failing}
    with suppress(Interrupted):
        context.local.map(_reduce, reducers.values())
    error = next((total.error for total in totals.values() if total.error), None)
    findings = Findings(plan, oracle, context, error)
    results = []
    for built, total in totals.items():
        is_complete = bool(search.complete_size) or total.inputs == search.total
        results.append(findings.result(built, total.counts, reducers.get(built), is_complete))
    dropped = max((total.dropped for total in totals.values()), default=0)
    used = None if host else input_format.description(dropped)
    return ProblemResult(plan, builds.merged(results), findings.error, search, description=used)


def _exhaust_listed(
    plan: Plan, host: Host, chunk_runner: ChunkRunner, totals: _Totals, context: Context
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
    deadline = started + plan.seconds if context.options.time else math.inf

    def record(chunk: Chunk) -> None:
        nonlocal done
        done += chunk.size

    units = (unit for unit in todo.items() if time.monotonic() < deadline)
    for failing in _run_chunks(chunk_runner, units, totals, record, context):
        rate = (done - done_before) / (time.monotonic() - started)
        left = (size - done) / rate if rate else None
        yield Progress(f"{name}: exhausting", done, size, done, seconds_left=left, failing=failing)
    return search


def _exhaust_by_size(
    plan: Plan, chunk_runner: ChunkRunner, totals: _Totals, context: Context
) -> Generator[Progress, None, Exhaustion]:
    started = time.monotonic()
    with closing(Runner(context.scratch)) as runner:
        space = SpaceBySize(chunk_runner.input_format, started + plan.seconds, context, runner)
        units = ((chunk, list(totals)) for chunk in space.chunks())
        for failing in _run_chunks(
            chunk_runner, units, totals, space.record, context, caches=False
        ):
            elapsed = time.monotonic() - started
            stage = f"{plan.problem.heading}: size {space.complete_size + 1:,}"
            rate = space.listed / elapsed
            yield Progress(stage, elapsed, plan.seconds, space.listed, rate, failing=failing)
    run = max((total.inputs for total in totals.values()), default=0)
    return Exhaustion(run, space.scope(), False, space.complete_size)


def _resume(chunk_runner: ChunkRunner, chunks: list[Chunk], totals: _Totals) -> _Todo:
    """Add what earlier commands found to the totals, and return what is left to do."""
    todo: _Todo = {chunk: [] for chunk in chunks}
    for built in totals:
        keys = [chunk_runner.key(built, chunk) for chunk in chunks]
        earlier = list(map(chunk_runner.cache.get, keys))
        # With untracked dependencies, reuse chunks only to resume an unfinished run.
        is_reusable = keys[0].is_tracked or not all(earlier)
        for chunk, found in zip(chunks, earlier, strict=True):
            if found and is_reusable:
                totals[built].add(found)
            else:
                todo[chunk].append(built)
    return {chunk: left for chunk, left in todo.items() if left}


def _run_chunks(
    chunk_runner: ChunkRunner,
    todo: Iterable[Unit],
    totals: _Totals,
    on_done: Callable[[Chunk], None],
    context: Context,
    caches: bool = True,
) -> Iterator[int]:
    """Yields now and then how many solvers have failed."""

    def units() -> Iterator[Unit]:
        for chunk, solvers in todo:
            if all(total.has_given_up for total in totals.values()):
                return
            yield chunk, [built for built in solvers if not totals[built].has_given_up]

    def is_wanted(unit: Unit) -> bool:
        return not all(totals[built].has_given_up for built in unit[1])

    def record(unit: Unit, results: list[ChunkResult]) -> None:
        on_done(unit[0])
        for built, result in zip(unit[1], results, strict=True):
            totals[built].add(result)
            if caches and not result.timeouts and not result.error:  # the machine may be to blame
                context.cache.put(chunk_runner.key(built, unit[0]), result)

    with suppress(Interrupted):
        for _ in context.executor.map_unordered(chunk_runner.run, units(), record, is_wanted):
            yield sum(total.failures > 0 for total in totals.values())


def _reducer(built: BuiltSolver, total: ChunkResult, chunk_runner: ChunkRunner) -> Reducer:
    """For the simplest failure, preferring a verdict that this solver is not meant to get."""
    permits = built.solver.expectation.permits
    verdict = min(total.simplest, key=lambda seen: (permits(seen), total.simplest[seen][0]))
    _, trial = total.simplest[verdict]
    reducer = Reducer(built, trial, chunk_runner.oracle, chunk_runner.input_format)
    reducer.method = Method.SIMPLEST
    return reducer


def _reduce(reducer: Reducer, runner: Runner) -> None:
    reducer.apply(remove_tests, time.monotonic() + _REDUCING_SECONDS, runner)
    reducer.confirm(runner)
