"""Time solvers in rounds, one run at a time, and time each language's start-up."""

import math
import random
import statistics
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from judge.build.builder import Builder
from judge.build.compiling import CompileError
from judge.commands.bench.result import StartUp
from judge.grading.oracle import BuiltSolver
from judge.grading.ranking import spread, standings
from judge.grading.task import Task, grade
from judge.model.results import CaseResult, Setup
from judge.model.verdict import Verdict
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.workflows.judging.all_cases import Judged

_MIN_ROUNDS_TO_SETTLE, _MAX_ROUNDS = 10, 1000
_WARM_UP_SECONDS = 0.3
_WORKER_SECONDS = 1
_TIGHT_SPREAD = 0.02
_START_UP_RUNS = 7


@dataclass
class Measurements:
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


class Rounds:
    def __init__(self, judged: Judged) -> None:
        self.measurements = {
            built: Measurements()
            for built, result in judged.results.items()
            if result.passes_every_case and not built.solver.expectation.may_fail
        }
        self.failures: dict[BuiltSolver, CaseResult] = {}  # these solvers are no longer timed
        self.count = 0
        self._judged = judged
        self._rng = random.Random(0)

    def run(self, seconds: float, min_rounds: int, runner: Runner) -> None:
        with runner.on_one_core():  # cores differ in speed from moment to moment
            started = restarted = time.monotonic()
            self._round(runner, until=started + _WARM_UP_SECONDS)
            while self.measurements and self.count < _MAX_ROUNDS:
                round_started = time.monotonic()
                # Forks share their worker's memory layout, which may be a lucky or unlucky one.
                if round_started > restarted + _WORKER_SECONDS:
                    runner.close_workers()
                    restarted = round_started
                for built, results in self._round(runner).items():
                    self.measurements[built].add(results)
                self.count += 1
                now = time.monotonic()
                next_would_overrun = now + (now - round_started) > started + seconds
                if self.count >= min_rounds and (next_would_overrun or self._is_settled()):
                    return

    def _round(
        self, runner: Runner, until: float | None = None
    ) -> dict[BuiltSolver, list[CaseResult]]:
        """Every solver on every case, taking turns on each case in a new order."""
        results: dict[BuiltSolver, list[CaseResult]] = {built: [] for built in self.measurements}
        for case in self._judged.cases:
            for built in self._rng.sample(list(results), len(results)):
                # Skipping the shutdown is possible only for some solvers, and would favour them.
                program = built.program._replace(always_shuts_down=True)
                task = Task(program, built.setup.limits, case, self._judged.check)
                results[built].append(result := grade(task, runner))
                if result.verdict is not Verdict.AC:
                    self.failures[built] = result
                    del results[built], self.measurements[built]
            if until and time.monotonic() > until:
                break
        return results

    def _is_settled(self) -> bool:
        times = [measured.cpu_ms for measured in self.measurements.values()]
        if self.count < _MIN_ROUNDS_TO_SETTLE:
            return False
        if len(times) == 1:
            return spread(times[0]) / math.sqrt(self.count) < _TIGHT_SPREAD / 2
        return all(standing.is_settled for standing in standings(times))


def measure_start_up(setups: Sequence[Setup], builder: Builder, runner: Runner) -> list[StartUp]:
    """The time of an empty program, in each language."""
    found = []
    for setup in {setup.language: setup for setup in setups}.values():
        with suppress(CompileError):
            if program := builder.empty_program(setup.language, runner):
                program.stop_tracing()
                cold = _median_ms(program._replace(warm=False), setup, runner)
                program = program._replace(always_shuts_down=True)
                warm = _median_ms(program, setup, runner) if setup.warm else None
                found.append(StartUp(setup.language_name, cold, warm))
    return found


def _median_ms(program: Program, setup: Setup, runner: Runner) -> float:
    runs = [runner.run(program, setup.limits) for _ in range(_START_UP_RUNS)]
    return round(statistics.median(run.cpu_seconds for run in runs) * 1000, 3)
