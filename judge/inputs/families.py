"""Inputs by shape and size, for the searches that steer towards the extreme ones."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, cycle, islice
from random import Random
from typing import NamedTuple

from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.runtime.runner import Runner
from judge.spec.building import build_input
from judge.spec.errors import IllegalInput
from judge.spec.model import Spec
from judge.spec.shape_options import Part, ShapeOptions
from judge.spec.shaped_sampler import ShapedSampler
from judge.spec.writing import write_input

_ATTEMPTS, _ATTEMPT_SECONDS = 20, 0.3
_MAX_SIZE_IF_BOUNDED, _MAX_SIZE = 1_000_000, 100_000  # of {size}, with a validator and without
_SEEDS_SURVEYED = 20
_MAX_DIFFERENT_SAMPLES = 100  # in a file of many tests


class InputShape(NamedTuple):
    seed: int
    patterns: tuple[tuple[Part, str], ...] = ()  # of a spec's parts
    choices: tuple[int, ...] | None = None  # a generator's random ones, once they are mutated
    repeats_one_test: bool = False


class Made(NamedTuple):
    text: bytes
    sizes: Mapping[str, int]  # of its lists, by name


class Family(ABC):
    """Safe to share between threads."""

    largest = 1  # size
    last_refusal = ""
    ends_where_refused = False  # nothing else says how large its inputs may be

    @abstractmethod
    def survey(self, rng: Random) -> Iterator[InputShape]:
        """The shapes that are worth trying first. The plainest leads."""

    @abstractmethod
    def mutate(self, shape: InputShape, rng: Random) -> InputShape: ...

    @abstractmethod
    def make(self, shape: InputShape, size: int, runner: Runner) -> Made | None:
        """A legal input, if that shape has one at that size."""

    @abstractmethod
    def describe(self, shape: InputShape) -> str: ...

    def is_full_size(self, shape: InputShape, size: int) -> bool:
        return size == self.largest


class SpecFamily(Family):
    def __init__(self, spec: Spec, input_format: InputFormat) -> None:
        self.shapes = ShapeOptions(spec)
        self.largest = self.shapes.largest
        self._others = input_format._replace(validator=input_format.other_validator)

    def survey(self, rng: Random) -> Iterator[InputShape]:
        """One pattern for all the values that can have it, then one size, then both."""
        options, seed = self.shapes.names, rng.getrandbits(30)
        sizes = [part for part in options if part[0] in self.shapes.sizes]
        names = dict.fromkeys(
            name for part in options if part not in sizes for name in options[part][1:]
        )
        uniform = [
            tuple((part, name) for part in options if part not in sizes and name in options[part])
            for name in names
        ]
        resized = [((part, name),) for part in sizes for name in options[part][1:]]
        both = [size + values for size in resized for values in uniform]
        rng.shuffle(both)
        yield from (InputShape(seed, patterns) for patterns in [(), *uniform, *resized])
        yield from (InputShape(seed, patterns) for patterns in both[: 2 * len(uniform)])

    def mutate(self, shape: InputShape, rng: Random) -> InputShape:
        options, patterns = self.shapes.names, dict(shape.patterns)
        for part in rng.sample(list(options), min(len(options), rng.choice((0, 1, 1, 1, 1, 2, 3)))):
            patterns[part] = name = rng.choice(options[part])
            if rng.random() < 0.2:
                patterns |= {other: name for other in options if options[other] == options[part]}
        kept = tuple(
            (part, patterns[part])
            for part in options
            if patterns.get(part, options[part][0]) != options[part][0]
        )
        return InputShape(rng.getrandbits(30), kept)

    def make(self, shape: InputShape, size: int, runner: Runner) -> Made | None:
        rng, until = Random(shape.seed), time.monotonic() + _ATTEMPT_SECONDS
        for _ in range(_ATTEMPTS):
            sampler = ShapedSampler(self.shapes, dict(shape.patterns), size, rng, runner.check_time)
            with suppress(IllegalInput):
                instance = build_input(self.shapes.spec, sampler)
                text = write_input(instance)
                if not (error := next(self._others.validation_errors([text], runner))):
                    parts = (part for part in self.shapes.names if not part[1:])
                    columns = {
                        f.name: instance.columns[f] for (f,) in parts if f in self.shapes.scaled
                    }
                    sizes = {
                        f"sum({name})" if values[1:] else name: sum(values)
                        for name, values in columns.items()
                    }
                    return Made(text, sizes)
                self.last_refusal = str(error)
            if time.monotonic() > until:
                break
        return None

    def describe(self, shape: InputShape) -> str:
        return self.shapes.describe(dict(shape.patterns))

    def is_full_size(self, shape: InputShape, size: int) -> bool:
        """A pattern such as "n at the minimum" keeps an input small at any size."""
        is_resized = any(part[0] in self.shapes.sizes for part, _ in shape.patterns)
        return size == self.largest and not is_resized


class GeneratedFamily(Family):
    """A user's generator. Its size is its {size}, or else the number of tests in a file."""

    def __init__(self, generator: Generator, input_format: InputFormat, takes_size: bool) -> None:
        self._generator, self._format, self._takes_size = generator, input_format, takes_size
        unbounded = _MAX_SIZE_IF_BOUNDED if input_format.validator else _MAX_SIZE
        self.largest = unbounded if takes_size else input_format.max_tests
        self._packs_tests = not takes_size and self.largest > 1
        self._choices: dict[InputShape, Sample] = {}

    def survey(self, rng: Random) -> Iterator[InputShape]:
        if (variety := self._generator.variety) > 1:
            yield from map(InputShape, range(first := rng.getrandbits(30), first + variety))
        for number in range(_SEEDS_SURVEYED):
            yield InputShape(rng.getrandbits(30), repeats_one_test=self._packs_tests and number > 0)

    def mutate(self, shape: InputShape, rng: Random) -> InputShape:
        """Only a validator can say that changed choices still give a legal input."""
        sample = self._choices.get(shape)
        choices = sample.choices if sample and self._format.validator else []
        if not choices or rng.random() < 0.3:
            return InputShape(rng.getrandbits(30), repeats_one_test=self._packs_tests)
        start = rng.randrange(len(choices))
        end = rng.choice((start + 1, start + 1, start + 3, rng.randint(start + 1, len(choices))))
        old = choices[start:end]
        choices[start:end] = rng.choice(
            (
                [rng.getrandbits(choice.bit_length() + 1) for choice in old],
                [2**63] * len(old),  # each is cut down to its largest
                [0] * len(old),
                old[:1] * len(old),
                sorted(old),
                sorted(old, reverse=True),
            )
        )
        return InputShape(shape.seed, choices=tuple(choices), repeats_one_test=self._packs_tests)

    def make(self, shape: InputShape, size: int, runner: Runner) -> Made | None:
        replay = None if shape.choices is None else list(shape.choices)
        is_mixed = self._packs_tests and not shape.repeats_one_test
        seeds = islice(count(shape.seed), min(size, _MAX_DIFFERENT_SAMPLES) if is_mixed else 1)
        recipes = [Recipe(seed, size * self._takes_size, replay=replay) for seed in seeds]
        try:
            samples = list(self._generator.samples(recipes, self._format, runner))
        except BrokenProblem as error:
            if not self._takes_size:  # which need not work at every size
                raise
            self.last_refusal, self.ends_where_refused = str(error), True
            return None
        if not samples:
            self.last_refusal = self._generator.refusals.last or self.last_refusal
            return None
        if not self._takes_size:
            self._choices[shape] = samples[0]._replace(text=b"")
        if not self._packs_tests:
            return Made(samples[0].text, {"size": size} if self._takes_size else {})
        parts = self._format.split([sample.text for sample in samples], runner)
        tests = [test for part in parts for test in part][: None if is_mixed else 1]
        text = self._format.join(list(islice(cycle(tests), size)), runner)
        return Made(text, {"T": size}) if tests and self._format.is_legal(text, runner) else None

    def describe(self, shape: InputShape) -> str:
        mutated = f"mutated random choices of {self._generator.name}"
        words = self._generator.describe(shape.seed) if shape.choices is None else mutated
        return words + ", one test repeated" * shape.repeats_one_test
