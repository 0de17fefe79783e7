"""The generator that a spec gives."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

from judge.inputs.generators import MAX_SEED, Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.inputs.validators import SpecValidator, Validator
from judge.model.errors import BrokenProblem
from judge.model.problem import Case, Generation
from judge.runtime.runner import Runner
from judge.spec.errors import SpecError
from judge.spec.extremes import generate_extreme
from judge.spec.generation import generate, generate_sized
from judge.spec.loading import read_spec
from judge.spec.model import Spec
from judge.spec.sampling.base import MAX_SIZE
from judge.storage.files import display_path, write_chunks

_ATTEMPTS = 30  # for one seed; a search has many others
_MAX_REFUSED = 2000  # before any is accepted
_SEEDS_FOR_ONE = 500
_CASE_SIZES, _CASE_BITS = (3, 10, 30, 100), (4, None)


class SpecGenerator(Generator):
    """Another validator only filters its inputs, since it may know more than the spec."""

    spec: Spec
    is_users_own = False

    def __init__(self, spec: Spec, name: str) -> None:
        self.name, self.spec = name, spec
        self._refused, self._has_passed = 0, False

    def one(
        self, recipe: Recipe, input_format: InputFormat, runner: Runner, *, is_exact: bool
    ) -> bytes:
        """An input that the other validator accepts. With `is_exact`, it is of just that size."""
        size, error = min(recipe.size, MAX_SIZE), None
        others = input_format._replace(validator=input_format.other_validator)
        for seed in range(recipe.seed * _SEEDS_FOR_ONE, (recipe.seed + 1) * _SEEDS_FOR_ONE):
            try:
                if is_exact:
                    text = generate_sized(self.spec, seed, size, runner.check_time)
                else:
                    text = generate(self.spec, seed, size, recipe.bits)
            except SpecError as cause:
                raise BrokenProblem(f"{self.name}: {cause}") from None
            if not (error := next(others.validation_errors([text], runner))):
                return text
        raise BrokenProblem(f"each of {_SEEDS_FOR_ONE} inputs from {self.name} is {error}")

    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        samples = []
        for recipe in recipes:
            with suppress(SpecError):
                seed, size, text = recipe.seed, recipe.size, None
                if recipe.extreme is not None:
                    text = generate_extreme(
                        self.spec, recipe.extreme, seed, size, runner.check_time
                    )
                text = text or generate(
                    self.spec, seed, size, recipe.bits, _ATTEMPTS, runner.check_time
                )
                samples.append(Sample(text, recipe))
        yield samples

    def samples(
        self, recipes: Sequence[Recipe], input_format: InputFormat, runner: Runner
    ) -> Iterator[Sample]:
        (batch,) = self.batches(recipes, runner)
        cases = [
            Case("a generated input", each.text, settings=input_format.settings) for each in batch
        ]
        other = input_format.other_validator if cases else None
        for sample, error in zip(
            batch, other.errors(cases, runner) if other else [None] * len(batch), strict=True
        ):
            self._has_passed |= error is None
            self._refused += error is not None
            if error is None:
                yield sample
                continue
            self.refusals.last = str(error)
            if self._refused > _MAX_REFUSED and not self._has_passed:
                raise BrokenProblem(f"every input from {self.name} is {error}")


class SpecCases:
    """Makes the cases of a generated group from a problem's input.spec."""

    def __init__(
        self, path: Path, generation: Generation, other_validator: Validator | None
    ) -> None:
        spec, name = read_spec(path, generation.subtasks), display_path(path)
        validator = SpecValidator(spec, name, other_validator)
        self.programs = validator.programs
        self._generator, self._format = SpecGenerator(spec, name), InputFormat(validator)

    def generate(self, generation: Generation, cases: Sequence[Case], runner: Runner) -> None:
        """Write these cases' input files. Each depends only on its name and the seed."""
        for case in cases:
            assert isinstance(case.input, Path)
            rng = Random(f"{generation.seed}/{case.name}")
            size = generation.size or rng.choice(_CASE_SIZES)
            recipe = Recipe(rng.randrange(MAX_SEED), size, rng.choice(_CASE_BITS))
            text = self._generator.one(recipe, self._format, runner, is_exact=bool(generation.size))
            write_chunks(case.input, [text])
