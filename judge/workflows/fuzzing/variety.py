"""How many different inputs a campaign's generators make."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from judge.inputs.generators import Generator, Sample
from judge.model.errors import BrokenProblem
from judge.model.search import MIN_INPUTS
from judge.runtime.runner import Runner
from judge.workflows.fuzzing.records import Generated

_MAX_TEXTS_COUNTED = 10_000
_LEAST_REPEATS, _REPEATS_PER_TEST = 10, 3


class Variety:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self.samples = 0  # from plain seeds of a user's generator
        self.texts: set[int] = set()  # their digests
        self.first_sample: tuple[Generator, Sample] | None = None
        self.tests: set[int] = set()  # the first that any generator made
        self._repeats = 0  # of those
        self._lock = threading.Lock()

    @property
    def is_constant(self) -> bool:
        return len(self.texts) == 1 and self.samples > 1

    @property
    def keeps_repeating(self) -> bool:
        """Whether the few `tests` seem to be all that can be made."""
        count = len(self.tests)
        return count < MIN_INPUTS and self._repeats >= max(
            _LEAST_REPEATS, _REPEATS_PER_TEST * count
        )

    def add_sample(self, generator: Generator, made: Generated) -> None:
        with self._lock:
            self.samples += 1
            if self.first_sample is None and made.text is not None:
                self.first_sample = generator, Sample(made.text, made.recipe)
            if len(self.texts) < _MAX_TEXTS_COUNTED:
                self.texts.add(made.digest)

    def add_tests(self, digests: Sequence[int]) -> None:
        with self._lock:
            if (before := len(self.tests)) < MIN_INPUTS:
                self.tests.update(digests)
                self._repeats += len(digests) - (len(self.tests) - before)

    def ignores_its_seed(self, runner: Runner) -> bool:
        """Whether the generator mostly repeats itself, yet one seed gives two inputs."""
        if self.first_sample is None or 2 * len(self.texts) > self.samples:
            return False
        if len(self.texts) >= _MAX_TEXTS_COUNTED:
            return False
        generator, sample = self.first_sample
        with suppress(BrokenProblem):
            return next(generator.batches([sample.recipe], runner))[0].text != sample.text
        return False
