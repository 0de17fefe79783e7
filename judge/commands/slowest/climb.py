"""One solver's search: compare shapes at a cheap size, and take the worst to the largest."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random
from statistics import median

from judge.commands.slowest import growth
from judge.commands.slowest.measuring import Measurement, Meter
from judge.commands.slowest.result import Growth
from judge.inputs.families import InputShape
from judge.model.search import Confirmation
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner

_RUNS_WANTED = 120  # at the cheap size, within the time
_MAX_STEPS = 16
_STANDS_OUT = 2.0  # times the median cost
_PARENTS = 4
_TINY_SIZE, _TINY_RUNS = 12, 3  # for each mutation
_MAX_PLOT_RUNS = 8
# A slope between close sizes is noise, but an exponential solver has only small ones.
_MIN_GAP, _FINE_SIZES = 1.5, 64
_PLOT_SECONDS = 1.5  # kept back at the end, at most

Step = Callable[[Runner], None]


class Climb:
    """`next_step` is called by one thread at a time; the steps may then run side by side."""

    def __init__(self, meter: Meter, seed: int, seconds: float, deadline: float) -> None:
        """`seconds` is its share of all the jobs' time."""
        self.meter = meter
        self.spent = 0.0
        self.is_done = False
        self.confirmation = Confirmation.NOT_TRIED
        self._family, self._rng = meter.inputs.family, Random(seed)
        self._survey = list(self._family.survey(self._rng))
        self._sizes = _sizes_up_to(self._family.largest)
        self._cheap_seconds = seconds / _RUNS_WANTED
        self._ends = deadline - min(_PLOT_SECONDS, seconds / 20)
        self._cheap = 0  # the size at which shapes are compared, once it is known
        self._compared: list[Measurement] = []
        self._promoted: set[object] = set()
        self._spent_at_largest = self._spent_at_tiny = 0.0
        self._steps = self._plan()
        self._is_alone = False  # a step is under way that the next ones depend on

    def next_step(self) -> Step | None:
        """None if there is nothing to do just now."""
        if self._is_alone or self.is_done:
            return None
        if (self.meter.worst and self.meter.worst[0].is_failure) or time.monotonic() > self._ends:
            self._is_alone = True
            return self._finish
        return next(self._steps)

    def growth(self) -> Growth | None:
        """Of the worst shape."""
        runs = self._runs_of_worst()
        if not runs[1:] or not (variable := _variable(runs)):
            return None
        ended = {run.sizes[variable]: run.result.cpu_ms for run in runs if not run.is_failure}
        stopped = {run.sizes[variable] for run in runs if run.result.verdict is Verdict.TLE}
        limit = self.meter.solver.setup.limits.seconds
        return growth.fit(variable, list(ended.items()), list(stopped), limit) if ended else None

    def _plan(self) -> Iterator[Step]:
        self._is_alone = True
        yield self._find_cheap_size
        surveyed = iter(self._survey)
        while True:
            shape = next(surveyed, None)
            if candidate := self._candidate(is_surveying=shape is not None):
                self._promoted.add(_kind(candidate))
                yield partial(self._promote, candidate)
            yield partial(self._compare, shape or self._family.mutate(self._parent(), self._rng))
            if shape is None and self._spent_at_tiny < self.spent / 10:
                yield from (self._tiny_step() for _ in range(_TINY_RUNS))

    def _tiny_step(self) -> Step:
        """An endless loop often needs an edge case, which no large input is."""
        shape = self._family.mutate(self._rng.choice(self._survey), self._rng)
        size = self._rng.randint(1, min(_TINY_SIZE, self._sizes[-1]))

        def step(runner: Runner) -> None:
            started = time.monotonic()
            self.meter.measure(shape, size, runner)
            self._spent_at_tiny += time.monotonic() - started

        return step

    def _find_cheap_size(self, runner: Runner) -> None:
        cheap, quickest = self._sizes[0], math.inf
        try:
            for size in self._sizes:
                runs = (self.meter.measure(shape, size, runner) for shape in self._survey[:12])
                if (measured := next(filter(None, runs), None)) is None:
                    continue
                quickest = min(quickest, measured.seconds)
                if measured.is_failure or measured.seconds > self._cheap_seconds + 2 * quickest:
                    break
                cheap = size
        finally:
            self._cheap, self._is_alone = cheap, False
        if measured and not measured.is_failure:
            self._promoted.add(_kind(measured.shape))
            self._promote(measured.shape, runner)

    def _compare(self, shape: InputShape, runner: Runner) -> None:
        if measured := self.meter.measure(shape, self._cheap, runner):
            self._compared.append(measured)

    def _candidate(self, *, is_surveying: bool) -> InputShape | None:
        """Large inputs get half of the time, and less of it while shapes remain to be seen."""
        if self._cheap == self._sizes[-1] or not self._compared:
            return None
        cost = self.meter.cost
        waiting = [run for run in self._compared if _kind(run.shape) not in self._promoted]
        if (best := max(waiting, key=cost, default=None)) is None:
            return None
        usual = median(map(cost, self._compared))
        noise = growth.MEASURABLE_MS / 1000 / self.meter.solver.setup.limits.seconds
        stands_out = cost(best) > _STANDS_OUT * usual + noise
        is_new_worst = stands_out and best is max(self._compared, key=cost)
        share = 0.8 if is_new_worst else 0.5 if stands_out or not is_surveying else 0
        return best.shape if self._spent_at_largest < share * self.spent else None

    def _parent(self) -> InputShape:
        """One of the worst so far, at the largest size or at the cheap one."""
        size = self._rng.choice((self._cheap, self._sizes[-1]))
        runs = [run for run in list(self.meter.measurements.values()) if run.size == size]
        worst = sorted(runs or self._compared, key=self.meter.cost)[-_PARENTS:]
        return (
            self._rng.choice([*worst, *worst[-1:]]).shape
            if worst
            else self._rng.choice(self._survey)
        )

    def _promote(self, shape: InputShape, runner: Runner) -> None:
        """If the largest size has no legal input of this shape, the next largest will do."""
        started = time.monotonic()
        try:
            for size in reversed([size for size in self._sizes if size > self._cheap]):
                if self.meter.measure(shape, size, runner):
                    break
        finally:
            self._spent_at_largest += time.monotonic() - started

    def _finish(self, runner: Runner) -> None:
        try:
            if self.meter.worst and self.meter.worst[0].is_failure:
                self._confirm(self.meter.worst[0], runner)
            else:
                self._plot(runner)
            has_failed = self.meter.worst and self.meter.worst[0].is_failure
            self.is_done = bool(has_failed) or time.monotonic() > self._ends
        finally:
            self._is_alone = False

    def _confirm(self, failure: Measurement, runner: Runner) -> None:
        """The smaller sizes go first: they are quick, and may show a crash on less."""
        self._plot(runner)
        assert self.meter.worst
        failure, _ = self.meter.worst
        is_crash = failure.result.verdict is Verdict.RE
        for size in dict.fromkeys([failure.size if is_crash else self._sizes[-1], failure.size]):
            again = self.meter.measure(failure.shape, size, runner, is_cold=True)
            if again and again.is_failure:
                self.confirmation = Confirmation.CONFIRMED
                self._plot(runner)  # a run that was under way may have changed the worst shape
                return

    def _plot(self, runner: Runner) -> None:
        """Run the worst shape at more sizes, until its growth can be told."""
        if self.meter.worst is None:
            return
        worst, _ = self.meter.worst
        long_ms = self.meter.solver.setup.limits.seconds * 1000 / 16
        for size in (size for size in self._sizes if size < worst.size):
            run = self.meter.measure(worst.shape, size, runner)
            if run and (run.is_failure or (worst.is_failure and run.result.cpu_ms > long_ms / 2)):
                break
        for _ in range(_MAX_PLOT_RUNS):
            runs = self._runs_of_worst()
            ended = [(run.size, run.result.cpu_ms) for run in runs if not run.is_failure]
            if len(last := growth.measurable(ended)) == 3 or not ended:
                return
            # Go on below the times that can be measured, or else above the last that cannot.
            below = (
                last[0][0]
                if last
                else min((r.size for r in runs if r.size > ended[-1][0]), default=0)
            )
            above = max((size for size, _ in ended if size < below), default=0)
            size = math.isqrt(above * below)
            is_apart = above < size < below and (size < _FINE_SIZES or below > _MIN_GAP * above)
            if not is_apart or not self.meter.measure(worst.shape, size, runner):
                return

    def _runs_of_worst(self) -> list[Measurement]:
        shape = self.meter.worst and self.meter.worst[0].shape
        runs = (run for run in list(self.meter.measurements.values()) if run.shape == shape)
        return sorted(runs, key=lambda run: run.size)


def _sizes_up_to(largest: int) -> list[int]:
    shift = 1 if largest < 300 else max(2, largest.bit_length() // _MAX_STEPS)
    sizes = (largest >> shift * step for step in range(_MAX_STEPS + 1))
    return sorted({largest, *(size for size in sizes if size >= 2)})


def _kind(shape: InputShape) -> object:
    """Shapes that differ only in their seed cost about the same, unless they are just seeds."""
    return shape.patterns or shape


def _variable(runs: list[Measurement]) -> str:
    """The first of the sizes that grew, among those that are about the largest."""
    first, last = runs[0].sizes, runs[-1].sizes
    grown = {name: size for name, size in last.items() if size > first.get(name, size)}
    grown = {name: size for name, size in grown.items() if all(name in run.sizes for run in runs)}
    large = (
        name
        for name, size in grown.items()
        if 10 * size >= max(grown.values()) and not name.startswith("sum(|")
    )
    return "".join(islice(large, 1)) or next(iter(grown), "")
