"""The passes of a Reducer. Each proposes smaller inputs in its own way."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from judge.inputs.generators import MAX_SEED, Generator, Recipe, Sample
from judge.inputs.host import Host, RemoteShrinker
from judge.model.errors import BrokenProblem
from judge.model.plan import Diagnostics
from judge.model.search import Method
from judge.reduce.bisection import bisect_tests
from judge.reduce.choices import MAX_CHOICES, ChoiceShrinker, Predicate
from judge.reduce.ddmin import ddmin
from judge.reduce.reducer import Reducer
from judge.reduce.sizes import smallest_size
from judge.reduce.structure import StructureShrinker
from judge.reduce.text import TextShrinker
from judge.runtime.runner import Runner
from judge.spec.errors import IllegalInput
from judge.spec.model import Spec
from judge.spec.reading import read_input


def remove_tests(reducer: Reducer, runner: Runner, failing: bytes | None = None) -> None:
    """Keep only the tests that the failure needs: one, or more if state leaks between them.

    It starts from the best input, or else from another `failing` one.
    """
    input_format = reducer.input_format
    if not input_format.has_tests:
        return
    (tests,) = input_format.split([failing or reducer.best.input], runner)
    reducer.test_count = len(tests)

    def fails(kept: Sequence[bytes]) -> bool:
        if still_fails := reducer.fails(input_format.join(kept, runner), runner):
            reducer.test_count = len(kept)
            reducer.method = Method.TESTS if reducer.method is Method.AS_FOUND else reducer.method
        return still_fails

    _, part, _ = next(bisect_tests(tests, True, fails))
    ddmin(part, fails)


def shrink_text(reducer: Reducer, runner: Runner) -> None:
    """Edit the text itself, which only a validator can keep legal."""
    has_validator = reducer.input_format.validator is not None
    reducer.method = Method.VALIDATOR if has_validator else Method.SMALLEST_SEEN
    if has_validator:
        TextShrinker(reducer.best.input, partial(reducer.fails, runner=runner)).shrink()


def shrink_structure(spec: Spec, reducer: Reducer, runner: Runner) -> None:
    reducer.method = Method.SPEC
    fails = partial(reducer.fails, runner=runner, fits_spec=spec is reducer.input_format.spec)
    with suppress(IllegalInput):
        instance = read_input(spec, reducer.best.input)
        StructureShrinker(spec, instance, fails, partial(reducer.check_time, runner)).shrink()


@dataclass(frozen=True)
class ShrinkSample:
    """Shrink the generated input that holds the failure, in the best way that works for it."""

    generator: Generator
    samples: Sequence[Sample]  # those that went into the failing file
    hypothesis: Host
    diagnostics: Diagnostics

    def __call__(self, reducer: Reducer, runner: Runner) -> None:
        if self.generator.spec:
            shrink_structure(self.generator.spec, reducer, runner)
            remove_tests(reducer, runner)
            return
        if (sample := self._failing_sample(reducer, runner)) is None:
            return
        if sample.recipe.size:
            sample = self._at_smallest_size(sample, reducer, runner)
        shrunk = sample.text

        def fails(text: bytes) -> bool:
            nonlocal shrunk
            if still_fails := reducer.fails(text, runner, max_bytes=len(sample.text)):
                shrunk = min(shrunk, text, key=lambda each: (len(each), each))
            return still_fails

        if shrink := self.generator.shrink:
            reducer.method = Method.STRATEGY
            shrink(sample, fails, partial(reducer.check_time, runner), runner)
        elif not self._shrink_choices(sample, fails, reducer, runner):
            self._shrink_otherwise(reducer, runner)
        if reducer.size and reducer.method is Method.SMALLEST_SEEN:
            reducer.method = Method.SIZE
        if shrunk not in (sample.text, reducer.best.input):  # longer, for its other tests
            remove_tests(reducer, runner, shrunk)
        remove_tests(reducer, runner)

    def _shrink_otherwise(self, reducer: Reducer, runner: Runner) -> None:
        """By the user's spec, or else by one that is inferred from the generator."""
        rules = reducer.input_format
        if (
            rules.is_inferred
            and not rules.has_tests
            and not rules.is_legal(reducer.best.input, runner)
        ):
            # A package's generator has shown that the guess is too narrow.
            reducer.input_format = rules._replace(validator=rules.other_validator, doubts=None)
        spec, has_validator = reducer.input_format.spec, reducer.input_format.validator is not None
        if spec is None and not reducer.size:
            from judge.statements.inference import NotInferred, infer_spec
            from judge.statements.statement import NO_STATEMENT

            with suppress(NotInferred, BrokenProblem):
                spec = infer_spec(
                    NO_STATEMENT, [reducer.best.input, *self.generator.survey(runner)]
                )
        before = reducer.best
        try:
            if spec:
                shrink_structure(spec, reducer, runner)
        finally:
            if spec and spec is not reducer.input_format.spec and reducer.best is not before:
                reducer.spec_used = spec.text
                reducer.original = None if has_validator else before
        if spec is None or (
            spec is not reducer.input_format.spec and (has_validator or reducer.best is before)
        ):
            shrink_text(reducer, runner)

    def _at_smallest_size(self, sample: Sample, reducer: Reducer, runner: Runner) -> Sample:
        first_seed = sample.recipe.seed + MAX_SEED // 2  # far from those that the search has tried
        reducer.method, reducer.size = Method.SIZE, sample.recipe.size

        def fails(size: int, offsets: range) -> bool:
            nonlocal sample
            recipes = [Recipe((first_seed + offset) % MAX_SEED, size) for offset in offsets]
            with suppress(BrokenProblem):  # it need not work at every size
                for batch in self.generator.batches(recipes, runner):
                    reducer.check_time(runner)
                    for made in batch:
                        if reducer.fails(made.text, runner):
                            sample, reducer.size = made, size
                            return True
            return False

        smallest_size(sample.recipe.size, fails)
        return sample

    def _failing_sample(self, reducer: Reducer, runner: Runner) -> Sample | None:
        """There is none if the failure takes tests from several samples."""
        texts = [reducer.best.input, *(sample.text for sample in self.samples)]
        needed, *held = reducer.input_format.split(texts, runner)
        for sample, tests in zip(self.samples, held, strict=True):
            if set(needed) <= set(tests):
                return sample if reducer.fails(sample.text, runner) else None
        return None

    def _shrink_choices(
        self, sample: Sample, fails: Callable[[bytes], bool], reducer: Reducer, runner: Runner
    ) -> bool:
        """Returns whether this way works for the sample."""
        if reducer.input_format.spec and len(sample.choices) > MAX_CHOICES:
            return False  # the spec is quicker, as it needs no run of the generator
        check_time = partial(reducer.check_time, runner)

        def replay(choices: list[int]) -> tuple[bytes, list[int]] | None:
            check_time()
            recipe = sample.recipe._replace(pattern=None, replay=choices)
            if recipe.size:
                size = min(recipe.size, 1 + sum(choices[:1]))
                recipe = recipe._replace(size=size, replay=choices[1:])
            with suppress(BrokenProblem):
                for made in next(self.generator.batches([recipe], runner)):
                    return made.text, _choices_of(made)
            return None

        def run_hypothesis(choices: list[int], fails: Predicate) -> None:
            if warning := remote.shrink("shrink_choices", (choices,), fails):
                self.diagnostics.warn(warning)

        # Another text from the same choices means that it has other sources of randomness.
        if not sample.choices or replay(start := _choices_of(sample)) != (sample.text, start):
            return False
        reducer.method = Method.CHOICES
        shrinker = ChoiceShrinker(start, replay, fails)
        with closing(RemoteShrinker(self.hypothesis, check_time, runner.folder)) as remote:
            shrinker.shrink(run_hypothesis)
        reducer.size = reducer.size and shrinker.choices[0] + 1
        return len(shrinker.choices) <= MAX_CHOICES


def _choices_of(sample: Sample) -> list[int]:
    """A size counts as the first choice, so that it is lowered together with what it counts."""
    size = sample.recipe.size
    return [size - 1, *sample.choices] if size else sample.choices
