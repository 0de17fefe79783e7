"""Make the inputs of a batch of seeds and run solvers on them, here or on a cluster's worker."""

import math
import time
from collections import abc
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple, Protocol

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import MAX_PACK_BYTES, InputFormat
from judge.model.errors import BrokenProblem, OutOfTime
from judge.runtime.runner import Runner

_GATHER_SECONDS = 0.05  # files that are made within this go to each program in one request
_MAX_REMOTE_SECONDS = 1  # the rest goes back, so that the client hears of the batch


class Batch(NamedTuple):
    generator: Generator
    recipes: Sequence[Recipe]
    input_format: InputFormat
    solvers: Sequence[BuiltSolver]
    steering: Host | None  # of Hypothesis, if it is to steer the generator's choices

    @property
    def is_trusted(self) -> bool:
        return not self.steering or self.input_format.validator is not None


class State(Protocol):
    """What a batch needs to know of its campaign."""

    seen: set[int]  # the digests of the tests that have been run

    @property
    def oracle(self) -> Oracle: ...

    def is_searching(self) -> bool: ...

    def wanted_bytes(self, is_trusted: bool) -> Sequence[float]:
        """For each solver, the size that an input must be below to be worth a run."""


class Generated(NamedTuple):
    recipe: Recipe
    digest: int
    text: bytes | None  # of a batch's first sample alone


class Ran(NamedTuple):
    """One file."""

    recipe: Recipe  # the first that went into it
    tests: Sequence[int]  # their digests
    text_bytes: int
    test_bytes: int  # of the largest
    solvers: Sequence[int]
    failures: dict[int, Trial]
    samples: Sequence[Sample]  # if there are failures
    reference_seconds: float
    host: str


class Broke(NamedTuple):
    """One of the problem's own programs failed."""

    error: BrokenProblem
    ends_the_batch: bool  # it was the generator or the validator


Report = Generated | Ran | Broke


class _File(NamedTuple):
    text: bytes
    tests: Sequence[bytes]
    samples: Sequence[Sample]  # that they came from


def run_batch(batch: Batch, state: State, runner: Runner) -> abc.Generator[Report, None, None]:
    """Lazily: what its caller makes of one report decides what is run next."""
    recipes = batch.recipes
    if batch.steering:
        patterns = batch.steering.call("patterns", runner, recipes[0].seed, len(recipes))
        pairs = zip(recipes, patterns, strict=False)
        recipes = [recipe._replace(pattern=pattern) for recipe, pattern in pairs]
    files: list[_File] = []
    due = time.monotonic() + _GATHER_SECONDS
    for item in _made(batch._replace(recipes=recipes), state, runner):
        if isinstance(item, Generated):
            yield item
            continue
        files += [item] if isinstance(item, _File) else []
        if isinstance(item, Broke) or time.monotonic() > due:
            yield from _run_files(files, batch, state, runner)
            files, due = [], time.monotonic() + _GATHER_SECONDS
        if isinstance(item, Broke):
            yield item
    yield from _run_files(files, batch, state, runner)


def _made(batch: Batch, state: State, runner: Runner) -> Iterator[Generated | _File | Broke]:
    rules, gathered, size, is_first = batch.input_format, list[Sample](), 0, True
    made: set[int] = set()

    def files() -> Iterator[_File]:
        """With the tests that are new. A sample stays whole: a repeated test may leak state."""
        parts = rules.split([sample.text for sample in gathered], runner) if gathered else []
        new = [part for part in parts if not all(map(is_known, part))]
        fresh = [test for part in new for test in part]
        made.update(map(digest_of, fresh))
        if fresh and rules.max_tests == 1:
            yield _File(gathered[0].text, fresh, gathered)
        else:
            yield from (_File(*file, gathered) for file in rules.pack(fresh, runner))

    def is_known(test: bytes) -> bool:
        return (digest := digest_of(test)) in made or digest in state.seen

    try:
        for sample in batch.generator.samples(batch.recipes, rules, runner):
            yield Generated(
                sample.recipe, digest_of(sample.text), sample.text if is_first else None
            )
            gathered.append(sample)
            size, is_first = size + len(sample.text), False
            if not state.is_searching():
                break
            if rules.max_tests == 1 or size > MAX_PACK_BYTES:
                yield from files()
                gathered, size = [], 0
        yield from files()
    except BrokenProblem as error:
        yield Broke(error, True)


def _run_files(files: list[_File], batch: Batch, state: State, runner: Runner) -> Iterator[Report]:
    with runner.expecting(file.text for file in files):
        for text, tests, samples in files:
            bounds = state.wanted_bytes(batch.is_trusted)
            wanted = [at for at, bound in enumerate(bounds) if len(text) < bound]
            oracle, recipe, trials, seconds = state.oracle, samples[0].recipe, [], 0.0
            try:
                if wanted:
                    case = oracle.case(text, runner)
                    trials = oracle.trials([batch.solvers[at] for at in wanted], case, runner)
                    seconds = case.reference_cost[0]
            except BrokenProblem as error:
                yield Broke(error, False)
                continue
            failures = {at: own for at, own in zip(wanted, trials, strict=True) if own.is_failure}
            facts = list(map(digest_of, tests)), len(text), max(map(len, tests)), wanted
            yield Ran(recipe, *facts, failures, samples if failures else (), seconds, runner.host)


def digest_of(text: bytes) -> int:
    """Unlike `hash`, it is the same in every process."""
    return int.from_bytes(blake2b(text, digest_size=8).digest())


@dataclass
class RemoteBatch:
    """A batch, with the state of its campaign as it was when it was sent."""

    batch: Batch
    oracle: Oracle
    bounds: Sequence[float]
    seconds: float  # that the campaign has left
    seen: set[int] = field(default_factory=set)

    def is_searching(self) -> bool:
        return True

    def wanted_bytes(self, is_trusted: bool) -> Sequence[float]:
        return self.bounds


class RemoteOutcome(NamedTuple):
    reports: list[Report]
    seconds: float
    last_refusal: str
    rest: Sequence[Recipe] = ()  # to be sent again, with the tests that they have given so far:
    seen: frozenset[int] = frozenset()


def run_remote_batch(unit: RemoteBatch, runner: Runner) -> RemoteOutcome:
    """It ends at a failure, since that changes what the campaign wants."""
    started, batch, reports = time.monotonic(), unit.batch, list[Report]()
    rest: Sequence[Recipe] = ()
    deadline = None if unit.seconds == math.inf else started + unit.seconds
    with (
        suppress(OutOfTime),
        runner.until(deadline),
        closing(run_batch(batch, unit, runner)) as own,
    ):
        for report in own:
            reports.append(report)
            if isinstance(report, Broke):
                if report.error.is_limit:
                    break
            elif isinstance(report, Ran):
                unit.seen.update(report.tests)
                if report.failures or time.monotonic() > started + _MAX_REMOTE_SECONDS:
                    seeds = [recipe.seed for recipe in batch.recipes]
                    # Patterns depend on a batch's first seed and its length.
                    rest = batch.recipes[0 if batch.steering else seeds.index(report.recipe.seed) :]
                    break
    if rest:  # its samples will be made again, and must count once
        later = {recipe.seed for recipe in rest}
        reports = [r for r in reports if not (isinstance(r, Generated) and r.recipe.seed in later)]
    facts = reports, time.monotonic() - started, batch.generator.last_refusal
    return RemoteOutcome(*facts, rest, frozenset(unit.seen if rest else ()))
