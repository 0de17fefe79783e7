"""Make the inputs of a batch of seeds and run solvers on them, here or on a cluster's worker."""

import math
import time
from collections import abc, defaultdict, deque
from collections.abc import Container, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple, Protocol

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.screening import Screening, has_output
from judge.inputs.generators import Generator, Recipe, Refusals, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import MAX_PACK_BYTES, InputFormat
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.problem import Case
from judge.model.search import MIN_INPUTS
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all

_GATHER_SECONDS = 0.05  # files that are made within this go to each program in one request
_MAX_REMOTE_SECONDS = 1  # the rest goes back, so that the client hears of the batch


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


class HelperFailed(NamedTuple):
    """One of the problem's own programs failed."""

    error: BrokenProblem
    ends_the_batch: bool  # it was the generator or the validator


Report = Generated | Offered | Ran | HelperFailed


class _File(NamedTuple):
    text: bytes
    tests: Sequence[bytes]
    samples: Sequence[Sample]  # that they came from


def run_batch(batch: FuzzBatch, state: State, runner: Runner) -> abc.Generator[Report, None, None]:
    """Lazily: what its caller makes of one report decides what is run next."""
    recipes = batch.recipes
    if batch.steering:
        patterns = batch.steering.call("patterns", runner, recipes[0].seed, len(recipes))
        pairs = zip(recipes, patterns, strict=False)
        recipes = [recipe._replace(pattern=pattern) for recipe, pattern in pairs]
    files: list[_File] = []
    due = math.inf
    for item in _made(batch._replace(recipes=recipes), state, runner):
        if isinstance(item, Generated | Offered):
            yield item
            continue
        files += [item] if isinstance(item, _File) else []
        due = min(due, time.monotonic() + _GATHER_SECONDS)
        if isinstance(item, HelperFailed) or time.monotonic() > due:
            yield from _run_files(files, batch, state, runner)
            files, due = [], math.inf
        if isinstance(item, HelperFailed):
            yield item
    yield from _run_files(files, batch, state, runner)


def _made(
    batch: FuzzBatch, state: State, runner: Runner
) -> Iterator[Generated | Offered | _File | HelperFailed]:
    rules, gathered, size, is_first = batch.input_format, list[Sample](), 0, True
    has_tests, packs_tests = rules.has_tests, rules.max_tests > 1
    made: set[int] = set()

    def files() -> Iterator[Offered | _File]:
        """With the tests that are new. A sample stays whole: a repeated test may leak state."""
        parts = rules.split([sample.text for sample in gathered], runner) if gathered else []
        digests = [list(map(digest_of, part)) for part in parts]
        if state.distinct < MIN_INPUTS:
            yield Offered([digest for part in digests for digest in part])
        pairs = zip(parts, digests, strict=True)
        fresh = [test for part, own in pairs if not all(map(is_known, own)) for test in part]
        made.update(*digests)
        if fresh and not packs_tests:
            yield _File(gathered[0].text, fresh, gathered)
        elif fresh:
            yield from (_File(text, tests, gathered) for text, tests in rules.pack(fresh, runner))

    def is_known(digest: int) -> bool:
        return digest in made or digest in state.seen

    try:
        for sample in batch.samples or batch.generator.samples(batch.recipes, rules, runner):
            digest = digest_of(sample.text)
            yield Generated(sample.recipe, digest, sample.text if is_first else None)
            is_first = False
            if not has_tests and state.distinct >= MIN_INPUTS:  # a shortcut, for most problems
                yield from [] if is_known(digest) else [_File(sample.text, [sample.text], [sample])]
                made.add(digest)
                continue
            gathered.append(sample)
            size += len(sample.text)
            if not state.is_searching():
                break
            if not packs_tests or size > MAX_PACK_BYTES:
                yield from files()
                gathered, size = [], 0
        yield from files()
    except BrokenProblem as error:
        yield HelperFailed(error, ends_the_batch=True)


def _run_files(
    files: list[_File], batch: FuzzBatch, state: State, runner: Runner
) -> Iterator[Report]:
    """Files on which all goes well share a report, since each report costs more than a run."""
    screening = Screening(state.oracle, [file.text for file in files], runner)
    remaining = deque(enumerate(files))
    with runner.expecting((file.text for file in files), without=screening):
        while remaining:
            judging = _Judging(batch, state, screening, runner)
            due = time.monotonic() + _GATHER_SECONDS
            passed: list[_Outcome] = []
            last: list[Report] = []
            while remaining and not last and time.monotonic() < due:
                try:
                    outcome = judging.judge(*remaining.popleft())
                except BrokenProblem as error:
                    last.append(HelperFailed(error, ends_the_batch=False))
                    continue
                if outcome and outcome.is_like(passed[0] if passed else outcome):
                    passed.append(outcome)
                elif outcome:
                    last.append(_summary([outcome], runner.host))
            yield from [_summary(passed, runner.host)] if passed else []
            yield from last


class _Outcome(NamedTuple):
    """Of one file. Solvers go by their positions."""

    file: _File
    case: Case
    seconds: dict[int, float]
    has_output: bool
    failures: dict[int, Trial]
    waiting: list[int]

    def is_like(self, other: "_Outcome") -> bool:
        """Whether all went well, for the same solvers."""
        return not (self.failures or self.waiting) and self.seconds.keys() == other.seconds.keys()


class _Judging:
    """With the campaign's state as it is now."""

    def __init__(
        self, batch: FuzzBatch, state: State, screening: Screening, runner: Runner
    ) -> None:
        self._solvers, self._state, self._screening = batch.solvers, state, screening
        self._bounds, self._lanes = state.wanted_bytes(batch.is_trusted), state.lanes
        self._runner, screening.oracle = runner, state.oracle

    def judge(self, index: int, file: _File) -> _Outcome | None:
        screening, lanes, runner = self._screening, self._lanes, self._runner
        wanted = [at for at, bound in enumerate(self._bounds) if len(file.text) < bound]
        if not (wanted or lanes.needs_answers):
            return None
        case, running = screening.case(index), [at for at in wanted if at not in lanes.set_aside]
        runs = {at: screening.passing_run(self._solvers[at], index, case) for at in running}
        seconds = {at: run.seconds for at, run in runs.items() if run}
        trials: dict[int, Trial] = {}
        if suspects := [at for at in running if at not in seconds]:
            solvers = [self._solvers[at] for at in suspects]
            with runner.until(min(runner.deadline, self._state.last_run_ends(solvers))):
                trials = dict(zip(suspects, screening.trials(solvers, index, case), strict=True))
            seconds |= {at: trial.result.wall_ms / 1000 for at, trial in trials.items()}
        is_printed = has_output(case, runs.values(), trials.values())
        if not (trials or lanes.set_aside):
            return _Outcome(file, case, seconds, is_printed, {}, [])
        stopped = (at for at, trial in trials.items() if trial.result.verdict.is_limit)
        not_run = lanes.short_limited.intersection(stopped) | lanes.set_aside
        failures = {
            at: each for at, each in trials.items() if each.is_failure and at not in not_run
        }
        waiting = [at for at in wanted if at in not_run]
        return _Outcome(file, case, seconds, is_printed, failures, waiting)


def _summary(outcomes: list[_Outcome], host: str) -> Ran:
    """Only an outcome that stands alone may have failures, or solvers that wait."""
    first, seconds = outcomes[0], defaultdict[int, float](float)
    tests = [test for outcome in outcomes for test in outcome.file.tests]
    for outcome in outcomes:
        for place, taken in outcome.seconds.items():
            seconds[place] += taken
    test_bytes, samples = max(map(len, tests)), first.file.samples
    return Ran(
        recipe=samples[0].recipe,
        tests=list(map(digest_of, tests)),
        text_bytes=max(len(outcome.file.text) for outcome in outcomes),
        test_bytes=test_bytes,
        seconds=dict(seconds),
        failures=first.failures,
        samples=samples if first.failures else (),
        reference_seconds=max(outcome.case.reference_cost[0] for outcome in outcomes),
        has_output=any(outcome.has_output for outcome in outcomes),
        host=host,
        waiting=first.waiting,
        postponed=Postponed(first.case, samples, test_bytes) if first.waiting else None,
        files=len(outcomes),
    )


def digest_of(text: bytes) -> int:
    """Unlike `hash`, it is the same in every process."""
    return int.from_bytes(blake2b(text, digest_size=8).digest())


@dataclass
class RemoteBatch:
    """A batch, with the state of its campaign as it was when it was sent."""

    batch: FuzzBatch
    oracle: Oracle
    bounds: Sequence[float]
    lanes: Lanes
    seconds: float  # that the campaign has left
    seen: set[int] = field(default_factory=set)

    @property
    def distinct(self) -> int:
        return len(self.seen)

    def is_searching(self) -> bool:
        return True

    def wanted_bytes(self, is_trusted: bool) -> Sequence[float]:
        return self.bounds

    def last_run_ends(self, solvers: Sequence[BuiltSolver]) -> float:
        return math.inf


class RemoteOutcome(NamedTuple):
    reports: list[Report]
    seconds: float
    refusals: Refusals
    rest: Sequence[Recipe] = ()  # to be sent again, with the tests that they have given so far:
    seen: frozenset[int] = frozenset()


def run_remote_batch(unit: RemoteBatch, runner: Runner) -> RemoteOutcome:
    """It ends at a failure, since that changes what the campaign wants."""
    started, batch, reports = time.monotonic(), unit.batch, list[Report]()
    batch.generator.refusals = Refusals()  # the client adds them to its own
    rest: Sequence[Recipe] = ()
    deadline = None if unit.seconds == math.inf else started + unit.seconds
    with (
        suppress(OutOfTime),
        runner.until(deadline),
        closing(run_batch(batch, unit, runner)) as own,
    ):
        for report in own:
            reports.append(report)
            if isinstance(report, HelperFailed):
                if report.error.is_limit:
                    break
            elif isinstance(report, Ran):
                unit.seen.update(report.tests)
                is_set_aside = report.seconds.keys() & report.waiting
                if (
                    report.failures
                    or is_set_aside
                    or time.monotonic() > started + _MAX_REMOTE_SECONDS
                ):
                    seeds = [recipe.seed for recipe in batch.recipes]
                    # Patterns depend on a batch's first seed and its length.
                    rest = batch.recipes[0 if batch.steering else seeds.index(report.recipe.seed) :]
                    break
    if rest:  # its samples will be made again, and must count once
        later = {recipe.seed for recipe in rest}
        reports = [r for r in reports if not (isinstance(r, Generated) and r.recipe.seed in later)]
    seconds, seen = time.monotonic() - started, frozenset(unit.seen if rest else ())
    return RemoteOutcome(reports, seconds, batch.generator.refusals, rest, seen)
