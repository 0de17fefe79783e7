"""Run one suspect on some cases for a short while, here or on a cluster's worker."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.checking.checker import Check
from judge.grading.oracle import BuiltSolver
from judge.grading.task import Capture, Task, grade
from judge.model.errors import OutOfTime
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner


class Turn(NamedTuple):
    solver: BuiltSolver
    check: Check
    cases: Sequence[tuple[Case, float]]  # each with the CPU time that it should take
    seconds: float
    max_hangs: int
    ends_on: Collection[Verdict] = ()


class TurnOutcome(NamedTuple):
    verdicts: list[Verdict]  # of its first cases
    seconds: float
    compiles: bool = True


def take_turn(turn: Turn, runner: Runner) -> TurnOutcome:
    if turn.solver.program.unavailable_reason:
        return TurnOutcome([], 0, compiles=False)
    started, verdicts, hangs = time.monotonic(), list[Verdict](), 0
    with suppress(OutOfTime):
        for case, seconds in turn.cases:
            if verdicts and time.monotonic() + seconds > started + turn.seconds:
                break
            _, program, setup = with_short_limit(turn.solver, seconds)
            result = grade(Task(program, setup.limits, case, turn.check, Capture(0)), runner)
            verdicts.append(result.verdict)
            hangs += result.verdict.is_limit
            if hangs >= turn.max_hangs or result.verdict in turn.ends_on:
                break
    return TurnOutcome(verdicts, time.monotonic() - started)


def with_short_limit(built: BuiltSolver, seconds: float) -> BuiltSolver:
    limits = built.setup.limits.for_a_run_of(seconds)
    return built._replace(setup=built.setup._replace(limits=limits))
