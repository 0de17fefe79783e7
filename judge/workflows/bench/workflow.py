"""`judge bench`: check the solvers, then time the right ones, one run at a time."""

import math
import random
import statistics
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from judge.grading.oracle import BuiltSolver
from judge.grading.ranking import spread, standings
from judge.grading.tally import Tally
from judge.grading.task import Task, grade
from judge.model.errors import Interrupted
from judge.model.problem import Problem
from judge.model.results import CaseResult, Event, ProblemResult, Progress
from judge.model.timing import Benchmark, StartUp, Timing
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.workflows.bench.start_up import measure_start_up
from judge.workflows.context import Resources
from judge.workflows.judging import Judged, judge_cases
from judge.workflows.solvers import NotApplicable, each_problem
from judge.workflows.time_limit import settle_time_limit

_MIN_ROUNDS_TO_SETTLE, _MAX_ROUNDS = 10, 1000
_WARM_UP_SECONDS = 0.3
_WORKER_SECONDS = 1
_TIGHT_SPREAD, _NOISY_SPREAD = 0.02, 0.08
_BUSY_WALL_SHARE, _WALL_SLACK_MS = 1.5, 2


def bench(
    problems: Sequence[Problem], resources: Resources, *, seconds: float, fewest_rounds: int
) -> Iterator[Event]:
    """`seconds` is each problem's budget for timing. The fewest rounds are run whatever it is."""
    work = partial(_bench, seconds=seconds, fewest_rounds=fewest_rounds)
    return each_problem(work, problems, resources._replace(reuses_results=False))


@dataclass
class _Log:
    """One solver's totals, round by round."""

    cpu_ms: list[float] = field(default_factory=list)
    wall_ms: list[float] = field(default_factory=list)
    peak_kib: int = 0
    runs: int = 0

    def add(self, results: Sequence[CaseResult]) -> None:
        self.cpu_ms.append(round(sum(result.cpu_ms for result in results), 3))
        self.wall_ms.append(round(sum(result.wall_ms for result in results), 3))
        self.runs += len(results)
        self.peak_kib = max(self.peak_kib, *(result.memory_kib for result in results))


class _Stopwatch:
    def __init__(self, judged: Judged, problem: Problem) -> None:
        self.logs = {
            entrant: _Log()
            for entrant, result in judged.results.items()
            if result.verdict is Verdict.AC and not entrant.solver.expectation.may_fail
        }
        self.rounds = 0
        self._judged = judged
        self._problem = problem
        self._rng = random.Random(0)

    def run(self, seconds: float, fewest_rounds: int, runner: Runner) -> None:
        with runner.on_one_core():  # cores differ in speed from moment to moment
            self._run(seconds, fewest_rounds, runner)

    def _run(self, seconds: float, fewest_rounds: int, runner: Runner) -> None:
        started = renewed = time.monotonic()
        self._round(runner, until=started + _WARM_UP_SECONDS)
        while self.logs and self.rounds < _MAX_ROUNDS:
            round_started = time.monotonic()
            # Forks share their worker's memory layout, whose luck must not last for all rounds.
            if round_started > renewed + _WORKER_SECONDS:
                runner.close_workers()
                renewed = round_started
            for entrant, results in self._round(runner).items():
                self.logs[entrant].add(results)
            self.rounds += 1
            now = time.monotonic()
            next_would_overrun = now + (now - round_started) > started + seconds
            if self.rounds >= fewest_rounds and (next_would_overrun or self._is_settled()):
                return

    def _round(
        self, runner: Runner, until: float | None = None
    ) -> dict[BuiltSolver, list[CaseResult]]:
        """Every solver on every case, taking turns on each case in a new order."""
        results: dict[BuiltSolver, list[CaseResult]] = {entrant: [] for entrant in self.logs}
        for index, case in enumerate(self._judged.cases):
            for entrant in self._rng.sample(list(results), len(results)):
                task = Task(entrant.program, entrant.setup.limits, case, self._judged.check)
                results[entrant].append(result := grade(task, runner))
                if result.verdict is not Verdict.AC:
                    self._disqualify(entrant, index, result)
                    del results[entrant]
            if until and time.monotonic() > until:
                break
        return results

    def _disqualify(self, entrant: BuiltSolver, index: int, failure: CaseResult) -> None:
        del self.logs[entrant]
        cases = list(self._judged.results[entrant].cases)
        cases[index] = failure
        tally = Tally(entrant.solver, entrant.setup, [case.name for case in cases])
        for place, case in enumerate(cases):
            tally.record(place, case)
        self._judged.results[entrant] = tally.conclude(has_all_cases=self._problem.has_all_cases)

    def _is_settled(self) -> bool:
        times = [log.cpu_ms for log in self.logs.values()]
        if self.rounds < _MIN_ROUNDS_TO_SETTLE:
            return False
        if len(times) == 1:
            return spread(times[0]) / math.sqrt(self.rounds) < _TIGHT_SPREAD / 2
        return all(standing.is_settled for standing in standings(times))


def _bench(
    problem: Problem, resources: Resources, *, seconds: float, fewest_rounds: int
) -> Generator[Event, None, ProblemResult]:
    problem, known = yield from settle_time_limit(problem, resources)
    judged = yield from judge_cases(problem, resources, known=known)
    problem = judged.problem
    stopwatch = _Stopwatch(judged, problem)
    checked = judged.lineup.in_order(judged.results.values())
    has_other_news = resources.pool.is_interrupted or not all(one.as_expected for one in checked)
    if not stopwatch.logs and not has_other_news:
        raise NotApplicable("nothing to time: it takes an accepted solver, on cases with answers")
    start_up: list[StartUp] = []
    resources.pool.keep_workers_for(len(stopwatch.logs) + 2)
    with suppress(Interrupted):
        yield Progress(f"{problem.name}: measuring start-up")
        start_up = measure_start_up([entrant.setup for entrant in stopwatch.logs], resources)
        started = time.monotonic()
        for _ in resources.pool.drive(partial(stopwatch.run, seconds), [fewest_rounds]):
            elapsed = min(time.monotonic() - started, seconds)
            yield Progress(f"{problem.name}: timing", elapsed, seconds, rounds=stopwatch.rounds)
    logs = stopwatch.logs if stopwatch.rounds > 1 else {}
    for entrant, timing in zip(logs, _timings(list(logs.values())), strict=True):
        judged.results[entrant] = judged.results[entrant]._replace(timing=timing)
    benchmark = Benchmark(stopwatch.rounds, any(map(_is_noisy, logs.values())), tuple(start_up))
    return ProblemResult(
        problem, judged.lineup.in_order(judged.results.values()), benchmark=benchmark
    )


def _timings(logs: Sequence[_Log]) -> Iterator[Timing]:
    for log, standing in zip(logs, standings([log.cpu_ms for log in logs]), strict=True):
        yield Timing(
            rank=standing.rank,
            median_cpu_ms=statistics.median(log.cpu_ms),
            spread=spread(log.cpu_ms),
            ratio=standing.ratio,
            ratio_interval=standing.interval,
            peak_memory_kib=log.peak_kib,
            samples_cpu_ms=tuple(log.cpu_ms),
            samples_wall_ms=tuple(log.wall_ms),
        )


def _is_noisy(log: _Log) -> bool:
    """Whether its times scatter, or it spent much of them waiting for a core."""
    has_waited = sum(log.wall_ms) > _BUSY_WALL_SHARE * sum(log.cpu_ms) + _WALL_SLACK_MS * log.runs
    return has_waited or spread(log.cpu_ms) > _NOISY_SPREAD
