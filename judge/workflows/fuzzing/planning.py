"""Choose the generator and the seeds of each batch of blind inputs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from judge.inputs.generators import MAX_SEED, Generator, Recipe
from judge.workflows.searching.schedule import Schedule

_MAX_BATCH, _MAX_PACKED_BATCH, _MAX_STEERED_BATCH = 640, 128, 32  # packed tests share their files
_RECIPES_PER_SEED = 1_000_003  # so that two seeds of a search give different inputs
_ADVANCE_SECONDS = 0.05  # charged to a heavy generator at once, so that another job takes another
_STEERED_EVERY = 16  # one batch in this many has its choices steered by Hypothesis
_PLAIN_BEFORE_STEERING = 3


class SeedSequences:
    """Each size has its own, so that its inputs do not depend on the time that others took."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._given: dict[Recipe, int] = defaultdict(int)

    def take(self, recipe: Recipe, count: int) -> list[Recipe]:
        sequence = self._seed + 1009 * recipe.size + 31 * (recipe.bits or 0)
        first = sequence * _RECIPES_PER_SEED + self._given[recipe] + 1
        self._given[recipe] += count
        return [Recipe((first + offset) % MAX_SEED, *recipe[1:]) for offset in range(count)]


class BatchPlanner:
    def __init__(
        self,
        generators: Sequence[Generator],
        schedules: Mapping[Generator, Schedule],
        seed: int,
        packs_tests: bool,
    ) -> None:
        self.batches = 0  # so far
        self._generators, self._schedules, self._seeds = generators, schedules, SeedSequences(seed)
        self._most = _MAX_PACKED_BATCH if packs_tests else _MAX_BATCH
        self._spent = dict.fromkeys(generators, 0.0)

    def next(self, different_texts: int) -> tuple[Generator, list[Recipe], bool]:
        """Also returns whether it is to be steered. Batches grow from one input, so that a simple
        fault is found on a simple file."""
        number, generators = self.batches, self._generators
        self.batches += 1
        generator = generators[number % len(generators)]
        if generator.is_heavy and 2 * self._spent[generator] > sum(self._spent.values()):
            generator = generators[-1]
        self.charge(generator, _ADVANCE_SECONDS * generator.is_heavy)
        recipe, inputs = Recipe(0), min(2 ** min(number, self._most.bit_length()), self._most)
        if generator in self._schedules:
            recipe, inputs = self._schedules[generator].next_batch()
        # Steering would hide that a generator always prints the same.
        is_steered = (
            generator.can_be_steered
            and number // len(generators) % _STEERED_EVERY == _STEERED_EVERY - 1
            and different_texts >= _PLAIN_BEFORE_STEERING
        )
        inputs = min(inputs, _MAX_STEERED_BATCH) if is_steered else inputs
        return generator, self._seeds.take(recipe, inputs), is_steered

    def charge(self, generator: Generator, seconds: float) -> None:
        self._spent[generator] += seconds
