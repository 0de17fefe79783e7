"""A corpus of legal inputs with their answers, to try mutants on and to take new cases from."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import cycle
from random import Random
from typing import NamedTuple

from judge.commands.audit.accepted import AcceptedSolvers
from judge.commands.audit.batches import AnsweredBatch, CorpusBatch, files_of
from judge.inputs.families import InputShape, SpecFamily
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.limits import MB
from judge.model.problem import Case
from judge.runtime.runner import Runner
from judge.spec.features import Feature, Features
from judge.spec.shapes.numbers import AT_MAXIMUM
from judge.storage.blobs import size_of
from judge.workflows.searching.cluster import Step
from judge.workflows.searching.schedule import Cost, Schedule

_MAX_ENTRIES, _MAX_BYTES, _MAX_REPEATS = 5000, 64 * MB, 500
_BATCH = 16
_SMALL_SIZES = 6, 40


class Entry(NamedTuple):
    case: Case
    features: frozenset[Feature]
    generator: Generator | None = None  # with the samples that went into it, to shrink it by
    samples: Sequence[Sample] = ()

    @property
    def size(self) -> int:
        return size_of(self.case.input)


class Corpus:
    """Safe to share between threads."""

    def __init__(
        self,
        sources: Mapping[Generator, Schedule | None],
        accepted: AcceptedSolvers,
        input_format: InputFormat,
        rng: Random,
    ) -> None:
        self.entries: list[Entry] = []
        self.input_format = input_format
        self.features = Features(input_format.spec) if input_format.spec else None
        self.last_dropped: BrokenProblem | None = None
        self._sources, self._accepted, self._rng = sources, accepted, rng
        self._seen: set[int] = set()
        self._bytes = self._repeats = 0

    def features_of(self, text: bytes) -> frozenset[Feature]:
        return self.features.of(text) if self.features else frozenset()

    def random_batches(self) -> Iterator[CorpusBatch]:
        """As in fuzzing. They end when it is full, or if the inputs keep repeating."""
        for generator, schedule in cycle(self._sources.items()):
            is_full = len(self.entries) >= _MAX_ENTRIES or self._bytes > _MAX_BYTES
            if is_full or self._repeats > _MAX_REPEATS:
                return
            recipe, inputs = schedule.next_batch() if schedule else (Recipe(0), _BATCH)
            recipes = [recipe._replace(seed=self._rng.getrandbits(31)) for _ in range(inputs)]
            yield CorpusBatch(generator, recipes, self.input_format, self._accepted.oracle)

    def small_shapes(self) -> Iterator[Step]:
        """Of the spec."""
        shapes = list(self._family.survey(self._rng))
        for size in sorted({min(size, self._family.largest) for size in _SMALL_SIZES}):
            yield from (partial(self._add_shape, shape, size) for shape in shapes)

    def large_shapes(self, are_wanted: Callable[[], bool]) -> Iterator[Step]:
        """The plainest two, and then others for as long as they are wanted."""
        family = self._family
        shapes, sizes = list(family.survey(self._rng)), family.shapes.sizes
        shapes.sort(
            key=lambda shape: any(
                part[0] not in sizes and name != AT_MAXIMUM.name for part, name in shape.patterns
            )
        )
        for number, shape in enumerate([*shapes, *(family.mutate(s, self._rng) for s in shapes)]):
            if number < 2 or are_wanted():
                yield partial(self._add_shape, shape, family.largest)

    @cached_property
    def _family(self) -> SpecFamily:
        assert self.input_format.spec
        return SpecFamily(self.input_format.spec, self.input_format)

    def _add_shape(self, shape: InputShape, size: int, runner: Runner) -> None:
        if made := self._family.make(shape, size, runner):
            with suppress(BrokenProblem):
                self._add(made.text, runner)

    def add_batch(self, batch: CorpusBatch, done: AnsweredBatch | None, runner: Runner) -> None:
        """What a cluster has not `done` is done here, so its errors are seen again."""
        generator, recipe, schedule = (
            batch.generator,
            batch.recipes[0],
            self._sources[batch.generator],
        )
        started = time.monotonic() - (done.seconds if done else 0)
        try:
            files = done.files if done else files_of(batch, runner)
        except BrokenProblem as error:
            if schedule and schedule.avoids_failure(recipe, str(error)):
                return
            raise
        self._repeats += not files
        seconds = 0.0
        for text, own in files:
            try:
                known = done.cases.get(text) if done else None
                seconds = max(seconds, self._add(text, runner, generator, own, known))
            except BrokenProblem as error:
                if error.is_limit and schedule and schedule.is_too_large(recipe, str(error)):
                    return
        if schedule:
            size = max((len(text) for text, _ in files), default=0)
            schedule.record(recipe, Cost(time.monotonic() - started, seconds, size))

    def _add(
        self,
        text: bytes,
        runner: Runner,
        generator: Generator | None = None,
        samples: Sequence[Sample] = (),
        known: Case | None = None,
    ) -> float:
        """Returns the CPU time that its answer took."""
        if hash(text) in self._seen:
            self._repeats += 1
            return 0
        self._seen.add(hash(text))
        try:
            case = known or self._accepted.answered(text, runner)
        except BrokenProblem as error:
            self.last_dropped = error
            raise
        self.entries.append(Entry(case, self.features_of(text), generator, samples))
        self._bytes, self._repeats = self._bytes + len(text) + size_of(case.answer or b""), 0
        return case.reference_cost[0]
