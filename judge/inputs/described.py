"""The generator and the validator that a description gives."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.runtime.runner import Runner
from judge.spec.errors import SpecError
from judge.spec.generation import generate
from judge.spec.model import Spec

_ATTEMPTS = 30  # for one seed; a search has many others
_MAX_REFUSED = 2000  # before any is accepted


class SpecGenerator(Generator):
    """Another validator only filters its inputs, since it may know more than the description."""

    def __init__(self, spec: Spec, name: str) -> None:
        self.name, self.spec = name, spec
        self._refused, self._has_passed = 0, False

    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        samples = []
        for recipe in recipes:
            with suppress(SpecError):
                text = generate(
                    self.spec, recipe.seed, recipe.size, recipe.bits, _ATTEMPTS, runner.check_time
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
