"""A batch, and what it reports to its campaign."""

from collections.abc import Container, Sequence
from hashlib import blake2b
from typing import NamedTuple, Protocol

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.storage.blobs import read_all


class FuzzBatch(NamedTuple):
    generator: Generator
    recipes: Sequence[Recipe]
    input_format: InputFormat
    solvers: Sequence[BuiltSolver]  # perhaps with a short time limit
    steering: Host | None  # of Hypothesis, if it is to steer the generator's choices
    samples: Sequence[Sample] = ()  # if they are made already, by mutation

    @property
    def is_steered(self) -> bool:
        return bool(self.steering) or any(sample.recipe.is_steered for sample in self.samples[:1])

    @property
    def is_trusted(self) -> bool:
        return not self.is_steered or self.input_format.validator is not None


class Lanes(NamedTuple):
    """Solvers, by their positions."""

    set_aside: frozenset[int]  # the inputs wait for them
    short_limited: frozenset[int]  # a broken limit only sets them aside
    needs_answers: bool  # the reference is to run even if no solver does


class State(Protocol):
    """What a batch needs to know of its campaign."""

    @property
    def seen(self) -> Container[int]:
        """The digests of the tests that have been run."""

    @property
    def distinct(self) -> int: ...

    @property
    def oracle(self) -> Oracle: ...

    @property
    def lanes(self) -> "Lanes": ...

    def is_searching(self) -> bool: ...

    def wanted_bytes(self, is_trusted: bool) -> Sequence[float]:
        """For each solver, the size that an input must be below to be worth a run."""

    def last_run_ends(self, solvers: Sequence[BuiltSolver]) -> float:
        """When these must be stopped, in a batch that has no deadline of its own."""


class Generated(NamedTuple):
    recipe: Recipe
    digest: int
    text: bytes | None  # of a batch's first sample alone


class Offered(NamedTuple):
    """The tests of some samples, whether or not they are new."""

    tests: Sequence[int]  # their digests


class Postponed(NamedTuple):
    """A file with all that it takes to run a solver on it later."""

    case: Case
    samples: Sequence[Sample]
    test_bytes: int  # of its largest test

    @property
    def text(self) -> bytes:
        return read_all(self.case.input)


class Ran(NamedTuple):
    """One file, or several on which all went well."""

    recipe: Recipe  # the first that went into it
    tests: Sequence[int]  # their digests
    text_bytes: int  # of the largest file
    test_bytes: int  # of the largest
    seconds: dict[int, float]  # of each solver that ran, or was cut short
    failures: dict[int, Trial]
    samples: Sequence[Sample]  # if there are failures
    reference_seconds: float
    has_output: bool  # its answer is not empty
    host: str
    waiting: Sequence[int] = ()  # the solvers that are still to run it
    postponed: Postponed | None = None  # if there are any
    files: int = 1
    is_followed: bool = False  # by a report that is ready, and must not be lost


class HelperFailed(NamedTuple):
    """One of the problem's own programs failed."""

    error: BrokenProblem
    ends_the_batch: bool  # it was the generator or the validator


Report = Generated | Offered | Ran | HelperFailed


def digest_of(text: bytes) -> int:
    """Unlike `hash`, it is the same in every process."""
    return int.from_bytes(blake2b(text, digest_size=8).digest())
