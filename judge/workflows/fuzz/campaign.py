"""The state of one problem's fuzzing: what to do next, and what has been found.

A seed fixes the batches and their inputs. Timing decides only how far the sequence gets and, with
{size} or a description, the sizes.
"""

import operator
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from judge.executors.threads import ThreadExecutor
from judge.grading.oracle import Oracle
from judge.inputs.described import SpecGenerator
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import InputFormat
from judge.inputs.package_generators import PackageGenerator
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.plan import Diagnostics
from judge.reduce.passes import ShrinkSample
from judge.runtime.runner import Runner
from judge.workflows.common.cluster import Step, idle
from judge.workflows.common.schedule import Cost, Schedule
from judge.workflows.common.sizes import SizeSchedule
from judge.workflows.fuzz.batches import Batch, Broke, Generated, Ran, Report, run_batch
from judge.workflows.fuzz.reductions import OVERRUN_SECONDS, Reductions
from judge.workflows.fuzz.target import FuzzTarget

_MAX_REMEMBERED = 2_000_000
_MAX_TEXTS_COUNTED = 10_000
_STEERED_EVERY = 16  # one batch in this many has its choices steered by Hypothesis
_PLAIN_BEFORE_STEERING = 3
_SAME_INPUTS_TO_GIVE_UP, _SECONDS_TO_GIVE_UP = 20, 2
# After the reference has failed, the solvers still get some other inputs.
_INPUTS_AFTER_AN_ERROR, _MAX_ERRORS = 50, 5


@dataclass
class FuzzCampaign:
    """An iterator of steps for an executor."""

    targets: list[FuzzTarget]
    generators: Sequence[Generator]
    reductions: Reductions
    schedules: Mapping[Generator, Schedule]  # of those that take a size
    hypothesis: Host
    diagnostics: Diagnostics
    seed: int
    distinct: int = 0
    dropped: int = 0  # inputs of a description that the reference failed on
    last_dropped: BrokenProblem | None = None
    samples_made: int = 0  # from plain seeds
    first_sample: tuple[Generator, Sample] | None = None
    error: BrokenProblem | None = None  # the first of the problem's own programs
    seen: set[int] = field(default_factory=set)
    _errors: int = 0
    _distinct_at_error: int = 0
    _texts_made: set[int] = field(default_factory=set)
    _batches: Iterator[int] = field(default_factory=count)
    _spent: dict[Generator, float] = field(default_factory=lambda: defaultdict(float))
    _recipes_given: int = 0
    _started: float = field(default_factory=time.monotonic)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def input_format(self) -> InputFormat:
        return self.reductions.input_format

    @property
    def oracle(self) -> Oracle:
        return self.reductions.oracle

    @property
    def has_yet_to_begin(self) -> bool:
        return bool(self.targets) and not self._recipes_given

    @property
    def generator_is_constant(self) -> bool:
        return len(self._texts_made) == 1 and self.samples_made > 1

    def generator_ignores_its_seed(self, runner: Runner) -> bool:
        """Whether it mostly repeats itself, yet gives another input for the same seed."""
        if self.first_sample is None or 2 * len(self._texts_made) > self.samples_made:
            return False
        if len(self._texts_made) >= _MAX_TEXTS_COUNTED:
            return False
        generator, sample = self.first_sample
        with suppress(BrokenProblem):
            return next(generator.batches([sample.recipe], runner))[0].text != sample.text
        return False

    def run(self, executor: ThreadExecutor) -> Iterator[int]:
        return executor.map_unordered(operator.call, self)

    def __iter__(self) -> Iterator[Step]:
        return self

    def __next__(self) -> Step:
        if reduction := self._take_reduction():
            return reduction
        # The first batch may take its time, so that even a short search runs one input.
        if self.has_yet_to_begin:
            return partial(self._search, self.next_batch(), None)
        if self.is_searching():
            until = self.reductions.deadline + OVERRUN_SECONDS
            return partial(self._search, self.next_batch(), until)
        if self.reductions.is_busy:  # afterwards, its solver may be searched again
            return idle
        raise StopIteration

    def is_searching(self) -> bool:
        now = time.monotonic()
        is_futile = (
            self.generator_is_constant
            and self.samples_made > _SAME_INPUTS_TO_GIVE_UP
            and now > self._started + _SECONDS_TO_GIVE_UP
        )
        is_broken = self._errors >= _MAX_ERRORS or (
            self.error and self.distinct > self._distinct_at_error + _INPUTS_AFTER_AN_ERROR
        )
        has_work = any(target.is_searching for target in self.targets)
        return has_work and now < self.reductions.deadline and not (is_futile or is_broken)

    def wanted_bytes(self, is_trusted: bool) -> list[float]:
        return [target.wanted_bytes(is_trusted) for target in self.targets]

    def next_batch(self) -> Batch:
        """Batches grow from one input, so that a simple fault is found on a simple file."""
        number = next(self._batches)
        generator = self.generators[number % len(self.generators)]
        if generator.is_heavy and 2 * self._spent[generator] > sum(self._spent.values()):
            generator = self.generators[-1]
        self._spent[generator] += 0.05 * generator.is_heavy  # so that another job takes another
        recipe, inputs = (
            Recipe(0),
            min(2 ** min(number, 9), 128 if self.input_format.max_tests > 1 else 64),
        )
        if generator in self.schedules:
            recipe, inputs = self.schedules[generator].next_batch()
        first = self.seed * 1_000_003 + self._recipes_given + 1
        self._recipes_given += inputs
        recipes = [recipe._replace(seed=(first + offset) % 2**31) for offset in range(inputs)]
        # Steering would hide that a generator always prints the same.
        is_steered = (
            generator.can_be_steered
            and number // len(self.generators) % _STEERED_EVERY == _STEERED_EVERY - 1
            and len(self._texts_made) >= _PLAIN_BEFORE_STEERING
        )
        solvers = [target.solver for target in self.targets]
        steering = self.hypothesis if is_steered else None
        return Batch(generator, recipes, self.input_format, solvers, steering)

    def record(self, batch: Batch, reports: Iterable[Report], clock: Callable[[], float]) -> bool:
        """`clock` says how long the batch has taken. Returns whether the rest is worth running."""
        generator, recipe = batch.generator, batch.recipes[0]
        schedule, seconds, text_bytes = self.schedules.get(generator), 0.0, 0
        for report in reports:
            if isinstance(report, Generated):
                self._count(generator, report)
            elif isinstance(report, Ran):
                self._record_file(batch, report)
                seconds = max(seconds, report.reference_seconds)
                text_bytes = max(text_bytes, report.text_bytes)
            elif not self._survives(batch, report):
                return False
        with self._lock:
            self._spent[generator] += clock()
        if schedule and not batch.steering:
            schedule.record(recipe, Cost(clock(), seconds, text_bytes))
        return True

    def end(self, error: BrokenProblem) -> None:
        self._record_error(error, _MAX_ERRORS)

    def _take_reduction(self) -> Step | None:
        return self.reductions.take(is_searching=self.is_searching())

    def _search(self, batch: Batch, until: float | None, runner: Runner) -> None:
        started = time.monotonic()

        def with_reductions(reports: Iterator[Report]) -> Iterator[Report]:
            """Reducing here, and not after the batch, keeps the rest of the batch."""
            nonlocal started
            for report in reports:
                yield report
                if isinstance(report, Generated):
                    continue
                while reduction := self._take_reduction():
                    paused = time.monotonic()
                    with runner.expecting(()):
                        reduction(runner)
                    started += time.monotonic() - paused
                if not self.is_searching():
                    return

        reports = run_batch(batch, self, runner)
        with suppress(OutOfTime), runner.until(until), closing(reports):
            self.record(batch, with_reductions(reports), lambda: time.monotonic() - started)

    def _survives(self, batch: Batch, broke: Broke) -> bool:
        """Returns whether the batch goes on."""
        error, recipe = broke.error, batch.recipes[0]
        if broke.ends_the_batch:
            schedule = self.schedules.get(batch.generator)
            has_other_sizes = isinstance(schedule, SizeSchedule) and (
                schedule.is_too_small(recipe) or schedule.is_too_large(recipe, str(error))
            )
            if not has_other_sizes:
                self.end(error)
            return False
        if batch.steering:  # a brute force need not cope with extremes that it never meets
            return False
        if self._is_excused(error, batch.generator, recipe):
            return not error.is_limit
        self._record_error(error, 1)
        return True

    def _is_excused(self, error: BrokenProblem, generator: Generator, recipe: Recipe) -> bool:
        """Whether the reference's failure may be due to an input that is too large, or illegal."""
        schedule = self.schedules.get(generator)
        is_too_large = bool(
            schedule and error.is_limit and schedule.is_too_large(recipe, str(error))
        )
        if not isinstance(generator, SpecGenerator):
            return is_too_large
        if is_excused := is_too_large or self.input_format.may_be_illegal:
            with self._lock:
                self.dropped, self.last_dropped = self.dropped + 1, error
        return is_excused

    def _count(self, generator: Generator, made: Generated) -> None:
        if made.recipe.is_steered or isinstance(generator, SpecGenerator | PackageGenerator):
            return
        with self._lock:
            self.samples_made += 1
            if self.first_sample is None and made.text is not None:
                self.first_sample = generator, Sample(made.text, made.recipe)
            if len(self._texts_made) < _MAX_TEXTS_COUNTED:
                self._texts_made.add(made.digest)

    def _record_file(self, batch: Batch, ran: Ran) -> None:
        if not ran.solvers:
            return
        with self._lock:
            fresh = set(ran.tests) - self.seen
            self.distinct += len(fresh)
            if len(self.seen) < _MAX_REMEMBERED:
                self.seen |= fresh
            for at in ran.solvers:
                target = self.targets[at]
                target.inputs += len(fresh)
                target.max_bytes = max(target.max_bytes, ran.test_bytes)
                target.hosts.add(ran.host)
                if trial := ran.failures.get(at):
                    target.failures += bool(fresh) or not target.failures
                    tools = self.hypothesis, self.diagnostics
                    shrink = ShrinkSample(batch.generator, ran.samples, *tools)
                    self.reductions.add(target, trial, shrink, is_steered=bool(batch.steering))

    def _record_error(self, error: BrokenProblem, weight: int) -> None:
        with self._lock:
            self._errors += weight
            if self.error is None:
                self.error, self._distinct_at_error = error, self.distinct
