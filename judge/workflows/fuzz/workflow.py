"""`judge fuzz`: look for inputs on which solvers fail, and shrink them."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial

from judge.model.errors import Interrupted
from judge.model.problem import Problem
from judge.model.results import Event, ProblemResult, Progress
from judge.model.search import Fuzzing, SearchCounts
from judge.workflows.context import Resources
from judge.workflows.findings import Findings
from judge.workflows.fuzz.campaign import FuzzCampaign, FuzzTarget
from judge.workflows.search_tools import build_format, build_generators, build_oracle
from judge.workflows.solvers import build_solvers, each_problem
from judge.workflows.time_limit import settle_time_limit


def fuzz(
    problems: Sequence[Problem], resources: Resources, *, seconds: float, seed: int, save: bool
) -> Iterator[Event]:
    """`seconds` is each problem's budget. A run that is under way when it ends is seen out."""
    return each_problem(partial(_fuzz, seconds=seconds, seed=seed, save=save), problems, resources)


def _fuzz(
    problem: Problem, resources: Resources, *, seconds: float, seed: int, save: bool
) -> Generator[Event, None, ProblemResult]:
    pool = resources.pool
    problem = (yield from settle_time_limit(problem, resources))[0]
    lineup = yield from build_solvers(problem, resources)
    input_format = build_format(problem, resources)
    generators = build_generators(problem, input_format, resources)
    oracle = build_oracle(problem, lineup.entrants, resources)
    quarries = list(map(FuzzTarget, lineup.entrants))
    pool.keep_workers_for(len(quarries) + 5)
    started = time.monotonic()
    hunt = FuzzCampaign(
        quarries, generators, oracle, input_format, seed, started + seconds, pool.jobs
    )
    with suppress(Interrupted):
        for _ in pool.drive(lambda step, runner: step(runner), hunt, lambda _, record: record()):
            elapsed = time.monotonic() - started
            yield Progress(
                f"{problem.name}: fuzzing",
                done=min(elapsed, seconds),
                total=seconds,
                inputs=hunt.distinct,
                rate=hunt.distinct / elapsed,
                failing=sum(one.reducer is not None for one in quarries),
            )
        reducers = [one.reducer for one in quarries if one.reducer]
        pool.map(lambda reducer, runner: reducer.confirm(runner), reducers)
    search = Fuzzing(seed, time.monotonic() - started)
    findings = Findings(problem, oracle, resources, save=save)
    results = [
        findings.with_fault(one.entrant, SearchCounts(one.inputs, one.failures), one.reducer)
        if one.reducer
        else findings.without_fault(one.entrant, SearchCounts(one.inputs, 0), is_complete=True)
        for one in quarries
    ]
    if hunt.generator_is_constant:
        findings.warnings.append(
            f"{generators[0].name} printed the same input for all {hunt.samples_made:,} seeds; "
            "it should vary with the seed that it is given"
        )
    problem = problem._replace(warnings=(*problem.warnings, *findings.warnings))
    return ProblemResult(problem, lineup.in_order(results), search=search)
