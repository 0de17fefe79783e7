"""The state of one problem's fuzzing: what to do next, and what has been found."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.inputs.generators import Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.search import Method
from judge.reduce.reducer import Generator, Reducer
from judge.runtime.runner import Runner

_MAX_REMEMBERED = 2_000_000
_STEERED_EVERY = 16  # one batch in this many has its choices steered by Hypothesis
_PLAIN_BEFORE_STEERING = 3
_GRACE_SECONDS = 3  # for cutting down a file that fails just as the time ends
_MAX_BATCH_SECONDS = 1
_SAME_INPUTS_TO_GIVE_UP, _SECONDS_TO_GIVE_UP = 20, 2


@dataclass(eq=False)
class FuzzTarget:
    """One solver's part of the hunt."""

    entrant: BuiltSolver
    inputs: int = 0
    failures: int = 0
    reducer: Reducer | None = None
    is_hunted: bool = True

    def wants(self, text: bytes) -> bool:
        """After a failure that cannot be shrunk, only a smaller input is worth a run."""
        return self.is_hunted and (not self.reducer or len(text) < len(self.reducer.best.input))


class _File(NamedTuple):
    """One file that was run: the hashes of its tests, and how each solver did."""

    tests: set[int]
    trials: list[tuple[FuzzTarget, Trial]]
    samples: Sequence[Sample]
    generator: Generator


Step = Callable[[Runner], Callable[[], None]]  # does some work; returns how to record it


@dataclass
class FuzzCampaign:
    """An iterator of steps for a pool, which draws and records them under one lock."""

    quarries: list[FuzzTarget]
    generators: Sequence[Generator]
    oracle: Oracle
    input_format: InputFormat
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
        can_search = in_time and not is_futile and any(one.is_hunted for one in self.quarries)
        # Half of the pool goes on searching, so one failure does not hold up the others.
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
            from judge.reduce.engine import patterns

            recipes = list(map(Recipe, seeds, patterns(seeds[0], len(seeds), runner.folder)))
        made: list[int] = []
        files: list[_File] = []
        until = min(self.deadline, time.monotonic() + _MAX_BATCH_SECONDS)
        for text, tests, samples in self._files(generator, recipes, made, until, runner):
            quarries = [quarry for quarry in self.quarries if quarry.wants(text)]
            try:
                trials = quarries and self.oracle.trials(
                    [quarry.entrant for quarry in quarries], self.oracle.case(text, runner), runner
                )
            except BrokenProblem:
                if is_steered:  # a brute force need not cope with extremes that it never meets
                    break
                raise
            outcomes = list(zip(quarries, trials or [], strict=True))
            files.append(_File(set(map(hash, tests)), outcomes, samples, generator))
            if any(trial.is_fault for _, trial in outcomes):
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
        for sample in generator.samples(recipes, runner):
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
            fresh = [
                test
                for part in parts
                if not self._seen.issuperset(map(hash, part))
                for test in part
            ]
            for text, packed in self.input_format.pack(fresh, runner):
                yield text, packed, gathered

    def _record(self, made: list[int], files: list[_File]) -> None:
        self.samples_made += len(made)
        if len(self._texts_made) < _PLAIN_BEFORE_STEERING:
            self._texts_made.update(made)
        for file in files:
            fresh = file.tests - self._seen if file.trials else set()
            self.distinct += len(fresh)
            if len(self._seen) < _MAX_REMEMBERED:
                self._seen |= fresh
            for quarry, trial in file.trials:
                quarry.inputs += len(fresh)
                if trial.is_fault:
                    self._record_fault(quarry, trial, file, is_fresh=bool(fresh))

    def _record_fault(
        self, quarry: FuzzTarget, trial: Trial, file: _File, *, is_fresh: bool
    ) -> None:
        quarry.failures += is_fresh or not quarry.failures
        if quarry.reducer is None:
            if not trial.result.disputed:  # a solver that crashes or hangs is no longer asked
                peers = tuple(peer for peer in self.oracle.peers if peer is not quarry.entrant)
                self.oracle = self.oracle._replace(peers=peers or self.oracle.peers)
            quarry.reducer = Reducer(quarry.entrant, trial, self.oracle, self.input_format)
            quarry.is_hunted = False
            self._to_shrink.append(partial(self._shrink, quarry, quarry.reducer, file))
        elif quarry.is_hunted:
            quarry.reducer.offer(trial)

    def _shrink(
        self, quarry: FuzzTarget, reducer: Reducer, file: _File, runner: Runner
    ) -> Callable[[], None]:
        now = time.monotonic()
        others = len(self._to_shrink) + any(one.is_hunted for one in self.quarries)
        fair_end = now + (self.deadline - now) * min(1, self.jobs / (others + 1))
        reducer.cut_tests(max(self.deadline, now + _GRACE_SECONDS), runner)
        reducer.shrink(file.generator, file.samples, fair_end, runner)
        reducer.confirm(runner)

        def record() -> None:
            self._shrinking -= 1
            quarry.is_hunted = reducer.method is Method.SMALLEST_SEEN

        return record
