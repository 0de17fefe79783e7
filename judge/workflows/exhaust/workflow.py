"""Run the space chunk by chunk. Finished chunks are cached, so an interrupted command resumes."""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress

from judge.grading.oracle import BuiltSolver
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
from judge.workflows.common.oracle import build_oracle
from judge.workflows.common.solvers import build_solvers
from judge.workflows.context import Context
from judge.workflows.exhaust.chunks import ChunkResult, ChunkRunner, Unit

_REDUCING_SECONDS = 30

_Totals = dict[BuiltSolver, ChunkResult]
_Todo = dict[Chunk, list[BuiltSolver]]


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    name = plan.problem.name
    builds = yield from build_solvers(plan, context)
    input_format = build_format(plan, context)
    if (host := input_format.host_with("every_input")) is None:
        raise NotApplicable("nothing to exhaust: write every_input() in its inputs.py")
    oracle = build_oracle(plan, builds.solvers, context)
    if builds.solvers and not oracle.checks_answers:
        remedy = "give --against SOLVER, a checker or a second solver"
        raise NotApplicable(f"nothing to compare with: {remedy}")
    chunks: list[Chunk] = []
    for _ in context.local.map_unordered(
        lambda host, runner: chunks.extend(list_space(host, input_format, context.cache, runner)),
        [host],
    ):
        yield Progress(f"{name}: listing every input")
    if not chunks:
        raise NotApplicable("nothing to exhaust: every_input() yields nothing")
    chunk_runner = ChunkRunner(oracle, input_format, context.cache)
    totals, todo = _resume(chunk_runner, chunks, builds.solvers)
    size = sum(chunk.size for chunk in chunks)
    search = Exhaustion(size, input_format.scope, any(total.inputs for total in totals.values()))
    with suppress(Interrupted):
        yield from _run_chunks(f"{name}: exhausting", chunk_runner, todo, totals, size, context)
    failing = [built for built, total in totals.items() if total.failures]
    reducers = {built: _reducer(built, totals[built], chunk_runner) for built in failing}
    with suppress(Interrupted):
        context.local.map(_reduce, reducers.values())
    error = next((total.error for total in totals.values() if total.error), None)
    findings = Findings(plan, oracle, context, error)
    results = [
        findings.result(built, total.counts, reducers.get(built), is_complete=total.inputs == size)
        for built, total in totals.items()
    ]
    return ProblemResult(plan, builds.merged(results), findings.error, search)


def _resume(
    chunk_runner: ChunkRunner, chunks: list[Chunk], solvers: list[BuiltSolver]
) -> tuple[_Totals, _Todo]:
    """What earlier commands found, and what is left to do."""
    totals = {built: ChunkResult() for built in solvers}
    todo: _Todo = {chunk: [] for chunk in chunks}
    for built in solvers:
        keys = [chunk_runner.key(built, chunk) for chunk in chunks]
        earlier = list(map(chunk_runner.cache.get, keys))
        # With untracked dependencies, reuse chunks only to resume an unfinished run.
        is_reusable = keys[0].is_tracked or not all(earlier)
        for chunk, found in zip(chunks, earlier, strict=True):
            if found and is_reusable:
                totals[built].add(found)
            else:
                todo[chunk].append(built)
    return totals, {chunk: left for chunk, left in todo.items() if left}


def _run_chunks(
    stage: str, chunk_runner: ChunkRunner, todo: _Todo, totals: _Totals, size: int, context: Context
) -> Iterator[Progress]:
    done = done_before = size - sum(chunk.size for chunk in todo)

    def units() -> Iterator[Unit]:
        for chunk, solvers in todo.items():
            yield chunk, [built for built in solvers if not totals[built].has_given_up]

    def is_wanted(unit: Unit) -> bool:
        return not all(totals[built].has_given_up for built in unit[1])

    def record(unit: Unit, results: list[ChunkResult]) -> None:
        nonlocal done
        done += unit[0].size
        for built, result in zip(unit[1], results, strict=True):
            totals[built].add(result)
            if not result.timeouts and not result.error:  # a timeout may be due to the machine
                context.cache.put(chunk_runner.key(built, unit[0]), result)

    context.local.keep_workers_for(len(totals) + 4)
    started = time.monotonic()
    for _ in context.executor.map_unordered(chunk_runner.run, units(), record, is_wanted):
        rate = (done - done_before) / (time.monotonic() - started)
        seconds_left = (size - done) / rate if rate else None
        failing = sum(total.failures > 0 for total in totals.values())
        yield Progress(stage, done, size, inputs=done, seconds_left=seconds_left, failing=failing)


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
