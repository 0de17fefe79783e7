"""The state of one problem's fuzzing: what to do next, and what has been found.

A seed fixes the batches and their inputs. Timing decides only how far the sequence gets and, with
{size} or a description, the sizes.
"""

import operator
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from judge.executors.threads import ThreadExecutor
from judge.inputs.described import SpecGenerator
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import MAX_PACK_BYTES, InputFormat
from judge.inputs.package_generators import PackageGenerator
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.plan import Diagnostics
from judge.reduce.passes import ShrinkSample
from judge.runtime.runner import Runner
from judge.workflows.common.schedule import Cost, Schedule
from judge.workflows.common.sizes import SizeSchedule
from judge.workflows.fuzz.reductions import OVERRUN_SECONDS, Reductions, Step
from judge.workflows.fuzz.target import FuzzTarget

_MAX_REMEMBERED = 2_000_000
_MAX_TEXTS_COUNTED = 10_000
_STEERED_EVERY = 16  # one batch in this many has its choices steered by Hypothesis
_PLAIN_BEFORE_STEERING = 3
_SAME_INPUTS_TO_GIVE_UP, _SECONDS_TO_GIVE_UP = 20, 2
# After the reference has failed, the solvers still get some other inputs.
_INPUTS_AFTER_AN_ERROR, _MAX_ERRORS = 50, 5


class _File(NamedTuple):
    """An input to run, with its tests and the samples that they came from."""

    text: bytes
    tests: Sequence[bytes]
    samples: Sequence[Sample]
    generator: Generator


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
    _errors: int = 0
    _distinct_at_error: int = 0
    _texts_made: set[int] = field(default_factory=set)
    _seen: set[int] = field(default_factory=set)
    _batches: Iterator[int] = field(default_factory=count)
    _spent: dict[Generator, float] = field(default_factory=lambda: defaultdict(float))
    _recipes_given: int = 0
    _started: float = field(default_factory=time.monotonic)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def input_format(self) -> InputFormat:
        return self.reductions.input_format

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
        if self._is_searching() or (self.targets and not self._recipes_given):
            return self._next_batch()
        if self.reductions.under_way:  # afterwards, its solver may be searched again
            return lambda _: time.sleep(0.02)
        raise StopIteration

    def _is_searching(self) -> bool:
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

    def _take_reduction(self) -> Step | None:
        return self.reductions.take(is_searching=self._is_searching())

    def _next_batch(self) -> Step:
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
        # The first batch may take its time, so that even a short search runs one input.
        until = self.reductions.deadline + OVERRUN_SECONDS if number else None
        return partial(self._search, generator, recipes, is_steered, until)

    def _search(
        self,
        generator: Generator,
        recipes: list[Recipe],
        is_steered: bool,
        until: float | None,
        runner: Runner,
    ) -> None:
        recipe, schedule = recipes[0], self.schedules.get(generator)
        started, seconds, text_bytes = time.monotonic(), 0.0, 0
        with suppress(OutOfTime), runner.until(until):
            if is_steered:
                patterns = self.hypothesis.call("patterns", runner, recipes[0].seed, len(recipes))
                pairs = zip(recipes, patterns, strict=False)
                recipes = [recipe._replace(pattern=pattern) for recipe, pattern in pairs]
            try:
                for file in self._files(generator, recipes, runner):
                    try:
                        seconds = max(seconds, self._run(file, is_steered, runner))
                        text_bytes = max(text_bytes, len(file.text))
                    except BrokenProblem as error:
                        # A brute force need not cope with extremes that it never meets.
                        if is_steered or self._is_excused(error, generator, recipe):
                            if is_steered or error.is_limit:
                                return
                        else:
                            self._record_error(error, 1)
                    # Reducing here, and not after the batch, keeps the rest of the batch.
                    while reduction := self._take_reduction():
                        paused = time.monotonic()
                        reduction(runner)
                        started += time.monotonic() - paused
                    if not self._is_searching():
                        break
            except _GeneratorFailed as failed:  # or the validator, which ends the search
                has_other_sizes = isinstance(schedule, SizeSchedule) and (
                    schedule.is_too_small(recipe)
                    or schedule.is_too_large(recipe, str(failed.error))
                )
                if not has_other_sizes:
                    self._record_error(failed.error, _MAX_ERRORS)
                return
            with self._lock:
                self._spent[generator] += time.monotonic() - started
            if schedule and not is_steered:
                schedule.record(recipe, Cost(time.monotonic() - started, seconds, text_bytes))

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

    def _files(
        self, generator: Generator, recipes: list[Recipe], runner: Runner
    ) -> Iterator[_File]:
        """Files with tests that have not been run yet."""
        gathered: list[Sample] = []
        try:
            for sample in generator.samples(recipes, self.input_format, runner):
                self._count(generator, sample)
                gathered.append(sample)
                is_full = sum(len(member.text) for member in gathered) > MAX_PACK_BYTES
                has_ended = not self._is_searching()
                if self.input_format.max_tests == 1 or is_full or has_ended:
                    yield from self._packed(generator, gathered, runner)
                    gathered = []
                if has_ended:
                    return
            yield from self._packed(generator, gathered, runner) if gathered else ()
        except BrokenProblem as error:
            raise _GeneratorFailed(error) from None

    def _packed(
        self, generator: Generator, samples: list[Sample], runner: Runner
    ) -> Iterator[_File]:
        parts = self.input_format.split([sample.text for sample in samples], runner)
        # A sample stays whole, since a test that repeats may be what leaks state.
        unseen = (part for part in parts if not self._seen.issuperset(map(hash, part)))
        fresh = [test for part in unseen for test in part]
        if fresh and self.input_format.max_tests == 1:
            yield _File(samples[0].text, fresh, samples, generator)
            return
        for text, tests in self.input_format.pack(fresh, runner):
            yield _File(text, tests, samples, generator)

    def _count(self, generator: Generator, sample: Sample) -> None:
        with self._lock:
            if not (
                sample.recipe.is_steered or isinstance(generator, SpecGenerator | PackageGenerator)
            ):
                self.samples_made += 1
                self.first_sample = self.first_sample or (generator, sample)
                if len(self._texts_made) < _MAX_TEXTS_COUNTED:
                    self._texts_made.add(hash(sample.text))

    def _run(self, file: _File, is_steered: bool, runner: Runner) -> float:
        """Returns the reference's CPU time."""
        is_trusted = not is_steered or self.input_format.validator is not None
        targets = [target for target in self.targets if target.wants(file.text, is_trusted)]
        if not targets:
            return 0
        oracle = self.reductions.oracle
        case = oracle.case(file.text, runner)
        trials = oracle.trials([target.solver for target in targets], case, runner)
        shrink = ShrinkSample(file.generator, file.samples, self.hypothesis, self.diagnostics)
        with self._lock:
            fresh = set(map(hash, file.tests)) - self._seen
            self.distinct += len(fresh)
            if len(self._seen) < _MAX_REMEMBERED:
                self._seen |= fresh
            for target, trial in zip(targets, trials, strict=True):
                target.inputs += len(fresh)
                target.max_bytes = max(target.max_bytes, *map(len, file.tests))
                if trial.is_failure:
                    target.failures += bool(fresh) or not target.failures
                    self.reductions.add(target, trial, shrink, is_steered=is_steered)
        return case.reference_cost[0]

    def _record_error(self, error: BrokenProblem, weight: int) -> None:
        with self._lock:
            self._errors += weight
            if self.error is None:
                self.error, self._distinct_at_error = error, self.distinct


class _GeneratorFailed(Exception):
    def __init__(self, error: BrokenProblem) -> None:
        self.error = error
