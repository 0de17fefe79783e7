"""The state of one problem's fuzzing: what to do next, and what has been found."""

import operator
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from judge.executors.threads import ThreadExecutor
from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.plan import Diagnostics
from judge.model.search import Method
from judge.reduce.passes import ShrinkSample, remove_tests
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner

_MAX_REMEMBERED = 2_000_000
_STEERED_EVERY = 16  # one batch in this many has its choices steered by Hypothesis
_PLAIN_BEFORE_STEERING = 3
_GRACE_SECONDS = 3  # for cutting down a file that fails just as the time ends
_MAX_BATCH_SECONDS = 1
_SAME_INPUTS_TO_GIVE_UP, _SECONDS_TO_GIVE_UP = 20, 2


@dataclass(eq=False)
class FuzzTarget:
    """One solver, and what has been found of it."""

    solver: BuiltSolver
    inputs: int = 0
    failures: int = 0
    reducer: Reducer | None = None
    is_active: bool = True

    def wants(self, text: bytes) -> bool:
        """After a failure that cannot be shrunk, only a smaller input is worth a run."""
        return self.is_active and (not self.reducer or len(text) < len(self.reducer.best.input))


class _FileRun(NamedTuple):
    """One file that was run: the hashes of its tests, and how each solver did."""

    tests: set[int]
    trials: list[tuple[FuzzTarget, Trial]]
    samples: Sequence[Sample]
    generator: Generator


Step = Callable[[Runner], Callable[[], None]]  # does some work; returns how to record it


@dataclass
class FuzzCampaign:
    """An iterator of steps for an executor, which draws and records them under one lock."""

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
    samples_made: int = 0
    _texts_made: set[int] = field(default_factory=set)  # only as many as show that they vary
    _seen: set[int] = field(default_factory=set)
    _to_shrink: deque[Step] = field(default_factory=deque)
    _shrinking: int = 0
    _batches: Iterator[int] = field(default_factory=count)
    _recipes_given: int = 0
    _started: float = field(default_factory=time.monotonic)

    @property
    def generator_is_constant(self) -> bool:
        return len(self._texts_made) == 1 and self.samples_made > 1

    def run(self, executor: ThreadExecutor) -> Iterator[int]:
        return executor.map_unordered(operator.call, self, lambda _, record: record())

    def __iter__(self) -> Iterator[Step]:
        return self

    def __next__(self) -> Step:
        now = time.monotonic()
        is_futile = (
            self.generator_is_constant
            and self.samples_made > _SAME_INPUTS_TO_GIVE_UP
            and now > self._started + _SECONDS_TO_GIVE_UP
        )
        in_time = now < self.deadline or not self._recipes_given
        can_search = in_time and not is_futile and any(target.is_active for target in self.targets)
        # Half of the jobs go on searching, so one failure does not hold up the others.
        if self._to_shrink and (not can_search or self._shrinking < max(1, self.jobs // 2)):
            self._shrinking += 1
            return self._to_shrink.popleft()
        if not can_search:
            raise StopIteration
        return self._next_batch()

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
        return partial(self._search, generator, seeds, is_steered)

    def _search(
        self, generator: Generator, seeds: list[int], is_steered: bool, runner: Runner
    ) -> Callable[[], None]:
        recipes = list(map(Recipe, seeds))
        if is_steered:
            patterns = self.hypothesis.call("patterns", runner, seeds[0], len(seeds))
            recipes = list(map(Recipe, seeds, patterns))
        made: list[int] = []
        files: list[_FileRun] = []
        until = min(self.deadline, time.monotonic() + _MAX_BATCH_SECONDS)
        for text, tests, samples in self._files(generator, recipes, made, until, runner):
            targets = [target for target in self.targets if target.wants(text)]
            try:
                solvers, oracle = [target.solver for target in targets], self.oracle
                trials = (
                    oracle.trials(solvers, oracle.case(text, runner), runner) if solvers else []
                )
            except BrokenProblem:
                if is_steered:  # a brute force need not cope with extremes that it never meets
                    break
                raise
            outcomes = list(zip(targets, trials, strict=True))
            files.append(_FileRun(set(map(hash, tests)), outcomes, samples, generator))
            if any(trial.is_failure for _, trial in outcomes):
                break
        return partial(self._record, made, files)

    def _files(
        self,
        generator: Generator,
        recipes: list[Recipe],
        made: list[int],
        until: float,
        runner: Runner,
    ) -> Iterator[tuple[bytes, Sequence[bytes], Sequence[Sample]]]:
        """Files with tests that have not been run yet, each with its tests and samples."""
        gathered: list[Sample] = []
        for sample in generator.samples(recipes, self.input_format, runner):
            made.append(hash(sample.text))
            if self.input_format.max_tests > 1:
                gathered.append(sample)
            elif made[-1] not in made[:-1]:
                (tests,) = self.input_format.split([sample.text], runner)
                if not self._seen.issuperset(map(hash, tests)):
                    yield sample.text, tests, [sample]
            if time.monotonic() > until:
                break
        if gathered:
            parts = self.input_format.split([sample.text for sample in gathered], runner)
            # A sample stays whole, since a test that repeats may be what leaks state.
            unseen = (part for part in parts if not self._seen.issuperset(map(hash, part)))
            fresh = [test for part in unseen for test in part]
            for text, packed in self.input_format.pack(fresh, runner):
                yield text, packed, gathered

    def _record(self, made: list[int], files: list[_FileRun]) -> None:
        self.samples_made += len(made)
        if len(self._texts_made) < _PLAIN_BEFORE_STEERING:
            self._texts_made.update(made)
        for file in files:
            fresh = file.tests - self._seen if file.trials else set()
            self.distinct += len(fresh)
            if len(self._seen) < _MAX_REMEMBERED:
                self._seen |= fresh
            for target, trial in file.trials:
                target.inputs += len(fresh)
                if trial.is_failure:
                    self._record_failure(target, trial, file, is_fresh=bool(fresh))

    def _record_failure(
        self, target: FuzzTarget, trial: Trial, file: _FileRun, *, is_fresh: bool
    ) -> None:
        target.failures += is_fresh or not target.failures
        if target.reducer is None:
            if not trial.result.disputed:  # a solver that crashes or hangs is no longer asked
                voters = tuple(voter for voter in self.oracle.voters if voter is not target.solver)
                self.oracle = self.oracle._replace(voters=voters or self.oracle.voters)
            target.reducer = Reducer(target.solver, trial, self.oracle, self.input_format)
            target.is_active = False
            self._to_shrink.append(partial(self._shrink, target, target.reducer, file))
        elif target.is_active:
            target.reducer.offer(trial)

    def _shrink(
        self, target: FuzzTarget, reducer: Reducer, file: _FileRun, runner: Runner
    ) -> Callable[[], None]:
        now = time.monotonic()
        others = len(self._to_shrink) + any(target.is_active for target in self.targets)
        fair_end = now + (self.deadline - now) * min(1, self.jobs / (others + 1))
        reducer.apply(remove_tests, max(self.deadline, now + _GRACE_SECONDS), runner)
        shrink = ShrinkSample(file.generator, file.samples, self.hypothesis, self.diagnostics)
        reducer.apply(shrink, fair_end, runner)
        reducer.confirm(runner)

        def record() -> None:
            self._shrinking -= 1
            target.is_active = reducer.method is Method.SMALLEST_SEEN

        return record
