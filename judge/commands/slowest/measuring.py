"""Run one solver on inputs by shape and size, and keep what each cost."""

import threading
import time
from collections.abc import Mapping
from typing import NamedTuple

from judge.checking.checker import Check
from judge.grading.oracle import BuiltSolver
from judge.grading.task import Capture, Task, grade
from judge.inputs.families import Family, InputShape, Made
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.limits import MB
from judge.model.problem import Case, CaseSettings
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner

_MAX_KEPT_BYTES = 48 * MB


class Measurement(NamedTuple):
    shape: InputShape
    size: int
    sizes: Mapping[str, int]
    result: CaseResult
    seconds: float  # on the clock, with the making of the input

    @property
    def is_failure(self) -> bool:
        """Answers are not what this search is about, even where an interactor checks them."""
        return self.result.verdict.is_failure and self.result.verdict is not Verdict.WA


class Inputs:
    """Keeps the latest inputs, since several solvers ask for the same ones."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self._kept: dict[tuple[InputShape, int], tuple[Made | None, float]] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, shape: InputShape, size: int, runner: Runner) -> tuple[Made | None, float]:
        """With the seconds that it took to make."""
        if kept := self._kept.get((shape, size)):
            return kept
        started = time.monotonic()
        entry = self.family.make(shape, size, runner), time.monotonic() - started
        with self._lock:
            self._bytes += _weight(entry[0]) * ((shape, size) not in self._kept)
            self._kept[shape, size] = entry
            while self._bytes > _MAX_KEPT_BYTES:
                self._bytes -= _weight(self._kept.pop(next(iter(self._kept)))[0])
        return entry


def _weight(made: Made | None) -> int:
    return 1000 + len(made.text if made else b"")


class Meter:
    """Safe to share between threads."""

    def __init__(
        self, solver: BuiltSolver, inputs: Inputs, check: Check, settings: CaseSettings
    ) -> None:
        self.solver, self.inputs = solver, inputs
        self.measurements: dict[tuple[InputShape, int], Measurement] = {}
        self.worst: tuple[Measurement, bytes] | None = None
        self.max_bytes = 0
        self.longest_cut_off = 0.0  # seconds of a run that the end of the search broke off
        self._distinct: set[int] = set()
        self._check, self._settings = check, settings
        self._least_ms, self._least_kib = float("inf"), float("inf")
        self._lock = threading.Lock()

    @property
    def distinct_inputs(self) -> int:
        return len(self._distinct)

    def cost(self, measurement: Measurement) -> float:
        """The larger share of a limit that it used, beyond what any run takes."""
        result, limits = measurement.result, self.solver.setup.limits
        time_share = (result.cpu_ms - self._least_ms) / 1000 / limits.seconds
        memory_share = (result.memory_kib - self._least_kib) / limits.memory_kib
        # Memory that is far from its limit must not hide a time that grows faster.
        return max(time_share, memory_share**2)

    def measure(
        self, shape: InputShape, size: int, runner: Runner, *, is_cold: bool = False
    ) -> Measurement | None:
        """None if there is no such input. A failure counts only once a cold run has repeated it."""
        if not is_cold and (known := self.measurements.get((shape, size))):
            return known
        made, seconds = self.inputs.get(shape, size, runner)
        if made is None:
            return None
        started = time.monotonic()
        result = self._run(made.text, runner, is_cold=is_cold)
        measured = Measurement(
            shape, size, made.sizes, result, seconds + time.monotonic() - started
        )
        with self._lock:
            self.measurements[shape, size] = measured._replace(result=_without_texts(result))
            self._distinct.add(hash(made.text))
            self.max_bytes = max(self.max_bytes, len(made.text))
            self._least_ms = min(self._least_ms, result.cpu_ms)
            self._least_kib = min(self._least_kib, result.memory_kib)
            is_redone = self.worst is not None and self.worst[0][:2] == (shape, size)
            if self.worst is None or is_redone or self._rank(measured) > self._rank(self.worst[0]):
                self.worst = measured, made.text
        return measured

    def _rank(self, measured: Measurement) -> tuple[bool, int, float]:
        """A crash is of most use on a small input, and anything else on a large one."""
        if measured.is_failure:
            return True, measured.size * (-1 if measured.result.verdict is Verdict.RE else 1), 0
        return False, 0, self.cost(measured) + 1e-3 * (measured.size == self.inputs.family.largest)

    def _run(self, text: bytes, runner: Runner, *, is_cold: bool) -> CaseResult:
        program, limits = self.solver.program, self.solver.setup.limits
        program = program._replace(warm=program.warm and not is_cold)
        case, started = Case("a generated input", text, settings=self._settings), time.monotonic()
        runner.check_time()
        try:
            result = grade(Task(program, limits, case, self._check, Capture(), True), runner)
        except OutOfTime:
            self.longest_cut_off = max(self.longest_cut_off, time.monotonic() - started)
            raise
        if result.verdict is Verdict.JE:
            raise BrokenProblem(result.detail)
        return result


def _without_texts(result: CaseResult) -> CaseResult:
    return result._replace(streams=None, evidence=None, full_output=None)
