"""The state of one problem's fuzzing: what to do next, and what has been found.

A seed fixes the batches and their inputs. Timing decides only how far the sequence gets.
"""

import operator
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from judge.executors.threads import ThreadExecutor
from judge.grading.oracle import Oracle, Trial
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import MAX_PACK_BYTES, InputFormat
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.plan import Diagnostics
from judge.reduce.passes import ShrinkSample, remove_tests
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.workflows.fuzz.target import FuzzTarget

_MAX_REMEMBERED = 2_000_000
_MAX_TEXTS_COUNTED = 10_000
_STEERED_EVERY = 16  # one batch in this many has its choices steered by Hypothesis
_PLAIN_BEFORE_STEERING = 3
_OVERRUN_SECONDS = 1  # for the runs that are under way when the time ends
_GRACE_SECONDS = 3  # for cutting down and confirming a failure that comes just then
_SAME_INPUTS_TO_GIVE_UP, _SECONDS_TO_GIVE_UP = 20, 2
# After the reference has failed, the solvers still get some other inputs.
_INPUTS_AFTER_AN_ERROR, _MAX_ERRORS = 50, 5

Step = Callable[[Runner], None]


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
    oracle: Oracle
    input_format: InputFormat
    hypothesis: Host
    diagnostics: Diagnostics
    seed: int
    deadline: float
    jobs: int
    distinct: int = 0
    samples_made: int = 0  # from plain seeds
    error: BrokenProblem | None = None  # the first of the problem's own programs
    _errors: int = 0
    _distinct_at_error: int = 0
    _first_sample: tuple[Generator, Sample] | None = None
    _texts_made: set[int] = field(default_factory=set)
    _seen: set[int] = field(default_factory=set)
    _to_reduce: deque[Step] = field(default_factory=deque)
    _reducing: int = 0
    _batches: Iterator[int] = field(default_factory=count)
    _recipes_given: int = 0
    _started: float = field(default_factory=time.monotonic)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def generator_is_constant(self) -> bool:
        return len(self._texts_made) == 1 and self.samples_made > 1

    def generator_ignores_its_seed(self, runner: Runner) -> bool:
        """Whether it mostly repeats itself, yet gives another input for the same seed."""
        if self._first_sample is None or 2 * len(self._texts_made) > self.samples_made:
            return False
        if len(self._texts_made) >= _MAX_TEXTS_COUNTED:
            return False
        generator, sample = self._first_sample
        with suppress(BrokenProblem):
            return next(generator.batches([sample.recipe], runner))[0].text != sample.text
        return False

    def run(self, executor: ThreadExecutor) -> Iterator[int]:
        return executor.map_unordered(operator.call, self)

    def confirm(self, reducer: Reducer, runner: Runner) -> None:
        is_limit = reducer.best.result.verdict.is_limit
        until = max(self.deadline, time.monotonic()) + _GRACE_SECONDS
        with (
            suppress(OutOfTime),
            runner.until(self.deadline + _OVERRUN_SECONDS if is_limit else until),
        ):
            reducer.confirm(runner)

    def __iter__(self) -> Iterator[Step]:
        return self

    def __next__(self) -> Step:
        if reduction := self._take_reduction():
            return reduction
        if self._is_searching() or (self.targets and not self._recipes_given):
            return self._next_batch()
        if self._reducing:  # afterwards, its solver may be searched again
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
        return has_work and now < self.deadline and not (is_futile or is_broken)

    def _take_reduction(self) -> Step | None:
        """Half of the jobs go on searching, so that one failure does not hold up the others."""
        with self._lock:
            has_room = self._reducing < max(1, self.jobs // 2)
            if not self._to_reduce or (self._is_searching() and not has_room):
                return None
            self._reducing += 1
            return self._to_reduce.popleft()

    def _next_batch(self) -> Step:
        """Batches grow from one input, so that a simple fault is found on a simple file."""
        number = next(self._batches)
        generator = self.generators[number % len(self.generators)]
        size = min(2 ** min(number, 9), 128 if self.input_format.max_tests > 1 else 64)
        first = self.seed * 1_000_003 + self._recipes_given + 1
        self._recipes_given += size
        seeds = [(first + offset) % 2**31 for offset in range(size)]
        # Steering would hide that a generator always prints the same.
        is_steered = (
            generator.can_be_steered
            and number // len(self.generators) % _STEERED_EVERY == _STEERED_EVERY - 1
            and len(self._texts_made) >= _PLAIN_BEFORE_STEERING
        )
        # The first batch may take its time, so that even a short search runs one input.
        until = self.deadline + _OVERRUN_SECONDS if number else None
        return partial(self._search, generator, seeds, is_steered, until)

    def _search(
        self,
        generator: Generator,
        seeds: list[int],
        is_steered: bool,
        until: float | None,
        runner: Runner,
    ) -> None:
        recipes = list(map(Recipe, seeds))
        with suppress(OutOfTime), runner.until(until):
            if is_steered:
                patterns = self.hypothesis.call("patterns", runner, seeds[0], len(seeds))
                recipes = list(map(Recipe, seeds, patterns))
            for file in self._files(generator, recipes, runner):
                try:
                    self._run(file, is_steered, runner)
                except BrokenProblem as error:
                    if is_steered:  # a brute force need not cope with extremes that it never meets
                        return
                    self._record_error(error, 1)
                # Reducing here, and not after the batch, keeps the rest of the batch.
                while reduction := self._take_reduction():
                    reduction(runner)
                if not self._is_searching():
                    return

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
        except BrokenProblem as error:  # the generator's or the validator's, which ends the search
            self._record_error(error, _MAX_ERRORS)

    def _packed(
        self, generator: Generator, samples: list[Sample], runner: Runner
    ) -> Iterator[_File]:
        parts = self.input_format.split([sample.text for sample in samples], runner)
        # A sample stays whole, since a test that repeats may be what leaks state.
        unseen = (part for part in parts if not self._seen.issuperset(map(hash, part)))
        if (
            fresh := [test for part in unseen for test in part]
        ) and self.input_format.max_tests == 1:
            yield _File(samples[0].text, fresh, samples, generator)
            return
        for text, tests in self.input_format.pack(fresh, runner):
            yield _File(text, tests, samples, generator)

    def _count(self, generator: Generator, sample: Sample) -> None:
        with self._lock:
            if not sample.recipe.is_steered:
                self.samples_made += 1
                self._first_sample = self._first_sample or (generator, sample)
                if len(self._texts_made) < _MAX_TEXTS_COUNTED:
                    self._texts_made.add(hash(sample.text))

    def _run(self, file: _File, is_steered: bool, runner: Runner) -> None:
        is_trusted = not is_steered or self.input_format.validator is not None
        if not (
            targets := [target for target in self.targets if target.wants(file.text, is_trusted)]
        ):
            return
        solvers, oracle = [target.solver for target in targets], self.oracle
        trials = oracle.trials(solvers, oracle.case(file.text, runner), runner)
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
                    if target.record_failure(trial, is_trusted):
                        self._queue_reduction(target, trial, file, is_steered)

    def _record_error(self, error: BrokenProblem, weight: int) -> None:
        with self._lock:
            self._errors += weight
            if self.error is None:
                self.error, self._distinct_at_error = error, self.distinct

    def _queue_reduction(
        self, target: FuzzTarget, trial: Trial, file: _File, is_steered: bool
    ) -> None:
        if not trial.result.disputed:  # a solver that crashes or hangs is no longer asked
            voters = tuple(voter for voter in self.oracle.voters if voter is not target.solver)
            self.oracle = self.oracle._replace(voters=voters or self.oracle.voters)
        if target.reducer:
            target.reducer.cancel()
        target.reducer = Reducer(target.solver, trial, self.oracle, self.input_format, is_steered)
        target.is_reducing = True
        self._to_reduce.append(partial(self._reduce, target, target.reducer, file))

    def _reduce(self, target: FuzzTarget, reducer: Reducer, file: _File, runner: Runner) -> None:
        now = time.monotonic()
        others = len(self._to_reduce) + any(other.is_searching for other in self.targets)
        fair_end = now + (self.deadline - now) * min(1, self.jobs / (others + 1))
        grace = 0 if reducer.best.result.verdict.is_limit else _GRACE_SECONDS
        try:
            reducer.apply(remove_tests, max(self.deadline, now + grace), runner)
            shrink = ShrinkSample(file.generator, file.samples, self.hypothesis, self.diagnostics)
            reducer.apply(shrink, fair_end, runner)
            if target.reducer is reducer:
                self.confirm(reducer, runner)
        finally:
            with self._lock:
                self._reducing -= 1
                target.is_reducing &= target.reducer is not reducer
