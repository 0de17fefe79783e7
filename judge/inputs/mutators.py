"""Make legal inputs that are like those of a corpus: within a spec, or by a generator's choices."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from judge.inputs.generators import MAX_SEED, Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.runtime.runner import Runner
from judge.spec.edits import Dictionary, NumberEditor, rearranged
from judge.spec.errors import IllegalInput
from judge.spec.model import Spec
from judge.spec.mutation import mutate_input
from judge.spec.reading import read_input, why_illegal
from judge.spec.sampling.fuzzing import RandomSampler
from judge.spec.writing import write_input

_SIZES, _BITS = (1, 2, 3, 4, 6, 9, 14), (2, 3, 5, 10, None, None)
_PARSED_PARENTS = 512


class Parent(NamedTuple):
    sample: Sample
    gaps: Sequence[int] = ()  # between the sides of the comparisons that made it worth keeping


class Mutator(ABC):
    def __init__(
        self, generator: Generator, input_format: InputFormat, dictionary: Dictionary
    ) -> None:
        self.generator, self._format, self._dictionary = generator, input_format, dictionary

    @property
    def gives_legal_inputs(self) -> bool:
        return self._format.validator is not None

    def fresh(self, count: int, rng: Random, runner: Runner) -> list[Sample]:
        """Small inputs that have no parent."""
        with suppress(BrokenProblem):  # the rest of the search reports a broken generator
            recipes = [self._recipe(rng) for _ in range(count)]
            return list(self.generator.samples(recipes, self._format, runner))
        return []

    def adopted(self, texts: Sequence[bytes], runner: Runner) -> list[Sample]:
        """Those of the problem's samples that can be parents."""
        return []

    @abstractmethod
    def mutants(self, parents: Sequence[Parent], rng: Random, runner: Runner) -> list[Sample]:
        """At most one of each."""

    @abstractmethod
    def _recipe(self, rng: Random) -> Recipe: ...


class SpecMutator(Mutator):
    def __init__(
        self, generator: Generator, spec: Spec, input_format: InputFormat, dictionary: Dictionary
    ) -> None:
        super().__init__(generator, input_format, dictionary)
        self._spec, self._read = spec, lru_cache(_PARSED_PARENTS)(partial(read_input, spec))

    def adopted(self, texts: Sequence[bytes], runner: Runner) -> list[Sample]:
        fitting = (text for text in texts if not why_illegal(self._spec, text))
        return self._allowed([write_input(self._read(text)) for text in fitting], runner)

    def mutants(self, parents: Sequence[Parent], rng: Random, runner: Runner) -> list[Sample]:
        texts, sampler = [], None
        for at, (parent, gaps) in enumerate(parents):
            if sampler is None or at % 8 == 0:
                sampler = RandomSampler(rng, rng.choice(_SIZES), rng.choice(_BITS))
            with suppress(IllegalInput):
                instance = self._read(parent.text)
                child = mutate_input(self._spec, instance, sampler, self._dictionary, gaps)
                texts.append(write_input(child))
        return self._allowed(texts, runner)

    def _recipe(self, rng: Random) -> Recipe:
        return Recipe(rng.randrange(MAX_SEED), rng.choice(_SIZES), rng.choice(_BITS))

    def _allowed(self, texts: list[bytes], runner: Runner) -> list[Sample]:
        others = self._format._replace(validator=self._format.other_validator)
        errors = others.validation_errors(texts, runner)
        return [
            Sample(text, Recipe(0)) for text, error in zip(texts, errors, strict=True) if not error
        ]


class ChoiceMutator(Mutator):
    """Its mutants are steered: the generator could print them, but its author may not have meant
    it to."""

    def __init__(
        self,
        generator: Generator,
        input_format: InputFormat,
        dictionary: Dictionary,
        *,
        takes_size: bool,
    ) -> None:
        super().__init__(generator, input_format, dictionary)
        self._takes_size = takes_size

    def mutants(self, parents: Sequence[Parent], rng: Random, runner: Runner) -> list[Sample]:
        recipes = [
            parent.recipe._replace(replay=self._mutated(choices, gaps, rng))
            for parent, gaps in parents
            if (choices := parent.choices)
        ]
        return list(self.generator.samples(recipes, self._format, runner)) if recipes else []

    def _recipe(self, rng: Random) -> Recipe:
        return Recipe(rng.randrange(MAX_SEED), rng.choice(_SIZES) * self._takes_size)

    def _mutated(self, choices: list[int], gaps: Sequence[int], rng: Random) -> list[int]:
        """A choice counts from its lowest value, which is most often 0 or 1. So the dictionary's
        numbers, and those next to them, still fit."""
        editor = NumberEditor(rng, self._dictionary.numbers, choices[:50], gaps)
        for _ in range(rng.choice((1, 1, 1, 2, 3))):
            if rng.random() < 0.2:
                choices = rearranged(choices, rng)
            else:
                at = rng.randrange(len(choices))
                choices[at] = editor.edited(choices[at], 0, 2**63)
        return choices + rng.choices(choices, k=min(len(choices), 16))  # in case a list has grown


def mutator_for(
    generators: Sequence[Generator],
    input_format: InputFormat,
    dictionary: Dictionary,
    *,
    takes_size: bool,
) -> Mutator | None:
    for generator in reversed(generators):
        if generator.spec:
            return SpecMutator(generator, generator.spec, input_format, dictionary)
        if generator.can_be_steered:
            return ChoiceMutator(generator, input_format, dictionary, takes_size=takes_size)
    return None
