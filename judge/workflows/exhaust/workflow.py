"""`judge exhaust`: every solver on every input of a finite space."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial

from judge.grading.oracle import BuiltSolver
from judge.grading.tally import MAX_TIMEOUTS
from judge.inputs.space import Chunk, list_space
from judge.model.errors import Interrupted
from judge.model.problem import Problem
from judge.model.results import Event, ProblemResult, Progress
from judge.model.search import Exhaustion, Method
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.workflows.context import Resources
from judge.workflows.exhaust.chunks import ChunkRunner, Count
from judge.workflows.findings import Findings
from judge.workflows.search_tools import build_format, build_oracle
from judge.workflows.solvers import NotApplicable, build_solvers, each_problem

_CUTTING_SECONDS = 30


def exhaust(problems: Sequence[Problem], resources: Resources, *, save: bool) -> Iterator[Event]:
    """Each finished chunk is cached, so the same command resumes after an interruption."""
    return each_problem(partial(_exhaust, save=save), problems, resources)


def _exhaust(
    problem: Problem, resources: Resources, *, save: bool
) -> Generator[Event, None, ProblemResult]:
    pool = resources.pool
    lineup = yield from build_solvers(problem, resources)
    input_format = build_format(problem, resources)
    if (inputs := input_format.inputs_with("every_input")) is None:
        raise NotApplicable("nothing to exhaust: write every_input() in its inputs.py")
    oracle = build_oracle(problem, lineup.entrants, resources)
    chunks: list[Chunk] = []
    listing = partial(list_space, input_format=input_format, cache=resources.cache)
    for _ in pool.drive(lambda one, runner: chunks.extend(listing(one, runner=runner)), [inputs]):
        yield Progress(f"{problem.name}: listing every input")
    if not chunks:
        raise NotApplicable("nothing to exhaust: every_input() yields nothing")
    census = ChunkRunner(oracle, input_format, resources.cache)
    counts = {entrant: Count() for entrant in lineup.entrants}
    todo = _left_to_do(census, chunks, counts, reuse=resources.reuses_results)
    search = Exhaustion(
        total=sum(chunk.size for chunk in chunks),
        scope=input_format.scope,
        resumed=any(count.inputs for count in counts.values()),
    )
    reducers: dict[BuiltSolver, Reducer] = {}
    with suppress(Interrupted):
        try:
            yield from _count(problem, census, todo, counts, search.total, resources)
        finally:
            reducers = {one: _reducer(one, n, census) for one, n in counts.items() if n.failures}
        pool.map(_settle, reducers.values())
    findings = Findings(problem, oracle, resources, save=save)
    results = [
        findings.with_fault(entrant, count.tried, reducers[entrant])
        if count.failures
        else findings.without_fault(entrant, count.tried, is_complete=count.inputs == search.total)
        for entrant, count in counts.items()
    ]
    problem = problem._replace(warnings=(*problem.warnings, *findings.warnings))
    return ProblemResult(problem, lineup.in_order(results), search=search)


def _left_to_do(
    census: ChunkRunner, chunks: list[Chunk], counts: dict[BuiltSolver, Count], *, reuse: bool
) -> dict[Chunk, list[BuiltSolver]]:
    """Add what earlier commands found to the counts."""
    todo: dict[Chunk, list[BuiltSolver]] = {chunk: [] for chunk in chunks}
    for entrant, count in counts.items():
        earlier = [census.earlier(entrant, chunk) if reuse else None for chunk in chunks]
        # A solver that may have changed unseen resumes a run, but does not skip a whole one.
        is_trusted = entrant.program.is_tracked or not all(earlier)
        for chunk, found in zip(chunks, earlier, strict=True):
            if found and is_trusted:
                count.add(found)
            else:
                todo[chunk].append(entrant)
    return {chunk: entrants for chunk, entrants in todo.items() if entrants}


def _count(
    problem: Problem,
    census: ChunkRunner,
    todo: dict[Chunk, list[BuiltSolver]],
    counts: dict[BuiltSolver, Count],
    total: int,
    resources: Resources,
) -> Iterator[Progress]:
    done = done_before = total - sum(chunk.size for chunk in todo)

    def units() -> Iterator[tuple[Chunk, list[BuiltSolver]]]:
        for chunk, entrants in todo.items():
            if running := [one for one in entrants if counts[one].timeouts < MAX_TIMEOUTS]:
                yield chunk, running

    def is_wanted(unit: tuple[Chunk, list[BuiltSolver]]) -> bool:
        return any(counts[one].timeouts < MAX_TIMEOUTS for one in unit[1])

    def record(unit: tuple[Chunk, list[BuiltSolver]], found: list[Count]) -> None:
        nonlocal done
        done += unit[0].size
        for entrant, count in zip(unit[1], found, strict=True):
            counts[entrant].add(count)
            census.remember(entrant, unit[0], count)

    resources.pool.keep_workers_for(len(counts) + 4)
    started = time.monotonic()
    for _ in resources.crew.drive(census.take, units(), record, is_wanted):
        rate = (done - done_before) / (time.monotonic() - started)
        yield Progress(
            f"{problem.name}: exhausting",
            done,
            total,
            inputs=done,
            seconds_left=(total - done) / rate if rate else None,
            failing=sum(count.failures > 0 for count in counts.values()),
        )


def _reducer(entrant: BuiltSolver, count: Count, census: ChunkRunner) -> Reducer:
    """The simplest failure, or the simplest that this solver was not meant to show."""
    permits = entrant.solver.expectation.permits
    verdict = min(count.simplest, key=lambda one: (permits(one), count.simplest[one][0]))
    reducer = Reducer(entrant, count.simplest[verdict][1], census.oracle, census.input_format)
    reducer.method = Method.SIMPLEST
    return reducer


def _settle(reducer: Reducer, runner: Runner) -> None:
    reducer.cut_tests(time.monotonic() + _CUTTING_SECONDS, runner)
    reducer.confirm(runner)
