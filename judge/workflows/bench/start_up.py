"""What each language costs before a solver does anything: the time of an empty program."""

import statistics
from collections.abc import Sequence
from contextlib import suppress

from judge.build.builder import Builder
from judge.build.compiling import CompileError
from judge.model.results import Setup
from judge.model.timing import StartUp
from judge.runtime.program import Program
from judge.runtime.runner import Runner

_RUNS = 7


def measure_start_up(setups: Sequence[Setup], builder: Builder, runner: Runner) -> list[StartUp]:
    found = []
    for setup in {setup.language: setup for setup in setups}.values():
        with suppress(CompileError):
            if program := builder.empty_program(setup.language, runner):
                cold = _median_ms(program._replace(warm=False), setup, runner)
                warm = _median_ms(program, setup, runner) if setup.warm else None
                found.append(StartUp(setup.language_name, cold, warm))
    return found


def _median_ms(program: Program, setup: Setup, runner: Runner) -> float:
    runs = [runner.run(program, setup.limits) for _ in range(_RUNS)]
    return round(statistics.median(run.cpu_seconds for run in runs) * 1000, 3)
