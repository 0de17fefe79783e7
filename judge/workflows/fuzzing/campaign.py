"""The state of one problem's fuzzing: what to do next, and what has been found.

Batches of blind inputs take turns with the other strategies. A seed fixes a sequence of inputs for
each strategy and size, and timing decides only how far each gets.
"""

import math
import operator
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

from judge.executors.threads import ThreadExecutor
from judge.grading.oracle import BuiltSolver, Oracle, Reference, Trial, as_dropped
from judge.inputs.generators import Generator, Sample
from judge.inputs.host import Host
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.plan import Diagnostics
from judge.model.search import MIN_INPUTS, Dropped
from judge.reduce.passes import ShrinkSample
from judge.runtime.runner import Runner
from judge.workflows.fuzzing.batches import run_batch
from judge.workflows.fuzzing.planning import BatchPlanner
from judge.workflows.fuzzing.records import (
    FuzzBatch,
    Generated,
    HelperFailed,
    Lanes,
    Offered,
    Postponed,
    Ran,
    Report,
    digest_of,
)
from judge.workflows.fuzzing.reductions import OVERRUN_SECONDS, Reductions
from judge.workflows.fuzzing.seen import SeenInputs
from judge.workflows.fuzzing.slow_solvers import SlowSolvers, Waiting
from judge.workflows.fuzzing.strategies.scheduler import Strategies
from judge.workflows.fuzzing.target import FuzzTarget
from judge.workflows.fuzzing.variety import Variety
from judge.workflows.searching.cluster import Step, idle
from judge.workflows.searching.schedule import Cost, Schedule

_MAX_BATCH_SECONDS = 0.6  # of a spec, whose batches are meant to be much shorter
_MAX_DROPPED_REMEMBERED = 100_000
_SHORT_REFERENCE_SECONDS, _SHORT_REFERENCE_FACTOR = 0.25, 5  # of its quickest run
_EARLY_SHARE = 1 / 3  # of the time
_FIRST_INPUTS = 100  # for each quick solver, before other work may take most of the time
_SAME_INPUTS_TO_GIVE_UP, _SECONDS_TO_GIVE_UP = 20, 2
# After the reference has failed, the solvers still get some other inputs.
_INPUTS_AFTER_AN_ERROR, _MAX_ERRORS = 50, 5


@dataclass
class FuzzCampaign:
    """An iterator of steps for an executor."""

    targets: list[FuzzTarget]
    generators: Sequence[Generator]
    reductions: Reductions
    schedules: Mapping[Generator, Schedule]  # of those that take a size
    hypothesis: Host
    diagnostics: Diagnostics
    seed: int
    strategies: Strategies | None = None
    distinct: int = 0
    dropped: Dropped | None = None  # inputs of a spec
    last_dropped: BrokenProblem | None = None
    variety: Variety = field(default_factory=Variety)
    doubts_reference: bool = False  # it is not known to print anything
    error: BrokenProblem | None = None  # the first of the problem's own programs
    seen: SeenInputs = field(default_factory=SeenInputs)
    _least_reference_seconds: float = math.inf
    _short_reference: Reference | None = None  # once it has been too slow for an input of a spec
    _errors: int = 0
    _distinct_at_error: int = 0
    _dropped_inputs: set[int] = field(default_factory=set)
    _files: int = 0  # that have been answered
    _has_output: bool = False
    _started: float = field(default_factory=time.monotonic)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.seconds = self.reductions.deadline - self._started
        packs_tests = self.input_format.max_tests > 1
        self._planner = BatchPlanner(self.generators, self.schedules, self.seed, packs_tests)
        self.slow = SlowSolvers(self.targets, self.seconds, self.reductions.jobs)
        self._solvers = [self.slow.with_short_limit(target.solver) for target in self.targets]

    @property
    def input_format(self) -> InputFormat:
        return self.reductions.input_format

    @property
    def oracle(self) -> Oracle:
        """A solver that is set aside has no vote, as long as two others do."""
        oracle = self.reductions.oracle
        if self._short_reference:
            return oracle._replace(reference=self._short_reference)
        pairs = zip(self.targets, self._solvers, strict=True) if oracle.voters else ()
        quick = (own for target, own in pairs if not target.is_set_aside)
        voting = {voter.solver for voter in oracle.voters}
        voters = tuple(own for own in quick if own.solver in voting)
        return oracle._replace(voters=voters) if voters[1:] else oracle

    @property
    def has_yet_to_begin(self) -> bool:
        return bool(self.targets) and not self._planner.batches

    @property
    def lanes(self) -> Lanes:
        pairs = list(enumerate(zip(self.targets, self._solvers, strict=True)))
        return Lanes(
            set_aside=frozenset(at for at, (target, _) in pairs if target.is_set_aside),
            short_limited=frozenset(at for at, (target, own) in pairs if own is not target.solver),
            needs_answers=self._needs_answers,
        )

    @property
    def is_silent(self) -> bool:
        """Whether there were answers, and all of them were empty."""
        return self._files > 0 and not self._has_output

    @property
    def _needs_answers(self) -> bool:
        return self.doubts_reference and not self._has_output and self._files < MIN_INPUTS

    def run(self, executor: ThreadExecutor) -> Iterator[int]:
        return executor.map_unordered(operator.call, self)

    def __iter__(self) -> Iterator[Step]:
        return self

    def __next__(self) -> Step:
        if step := self.take_side_step():
            return step
        # The first batch may take its time, so that even a short search runs one input.
        if self.has_yet_to_begin:
            return partial(self._search, self.next_batch(), None)
        if self.is_searching():
            until = self.reductions.deadline + OVERRUN_SECONDS
            return partial(self._search, self.next_batch(), until)
        if self.reductions.is_busy:  # afterwards, its solver may be searched again
            return idle
        raise StopIteration

    def is_searching(self) -> bool:
        now = time.monotonic()
        is_futile = (
            self.variety.is_constant
            and self.variety.samples > _SAME_INPUTS_TO_GIVE_UP
            and now > self._started + _SECONDS_TO_GIVE_UP
        )
        is_broken = self._errors >= _MAX_ERRORS or (
            self.error and self.distinct > self._distinct_at_error + _INPUTS_AFTER_AN_ERROR
        )
        has_work = self._needs_answers or any(target.is_searching for target in self.targets)
        return has_work and now < self.reductions.deadline and not (is_futile or is_broken)

    def wanted_bytes(self, is_trusted: bool) -> list[float]:
        return [target.wanted_bytes(is_trusted) for target in self.targets]

    def last_run_ends(self, solvers: Sequence[BuiltSolver]) -> float:
        longest = max((solver.setup.limits.wall_seconds for solver in solvers), default=0)
        return max(self.reductions.deadline, time.monotonic() + longest) + OVERRUN_SECONDS

    def take_side_step(self, *, shares_jobs: bool = True) -> Step | None:
        """A reduction, a turn of a solver that is set aside, or one of another strategy."""
        if step := self._take_follow_up(shares_jobs=shares_jobs):
            return step
        if not (self.strategies and self.is_searching()):
            return None
        # Mutations would hide that a generator always prints the same.
        lacks_inputs = self._lacks_inputs(MIN_INPUTS) or self.variety.is_constant
        return self.strategies.take(self, has_had_inputs=not lacks_inputs)

    def _take_follow_up(self, *, shares_jobs: bool) -> Step | None:
        """Where these `shares_jobs` with the batches, half of the jobs stay with solvers that have
        had few inputs."""
        slow, reductions, is_searching = self.slow, self.reductions, self.is_searching()
        shares_jobs &= is_searching
        is_urgent = shares_jobs and self._is_search_urgent()
        under_way = reductions.under_way + slow.under_way.total()
        if is_urgent and under_way >= max(1, reductions.jobs // 2):
            return None
        with_limits = not (is_urgent or (is_searching and slow.has_undecided))
        if step := reductions.take(is_searching=shares_jobs, with_limits=with_limits):
            return step
        is_due = not shares_jobs or slow.is_within_share
        has_a_turn = is_searching and (is_due or not is_urgent)
        if has_a_turn and (taken := slow.take(only_undecided=not is_due)):
            target, backlog = taken
            return partial(self._run_backlog, target, backlog)
        return None

    def next_batch(self) -> FuzzBatch:
        generator, recipes, is_steered = self._planner.next(len(self.variety.texts))
        steering = self.hypothesis if is_steered else None
        return FuzzBatch(generator, recipes, self.input_format, self._solvers, steering)

    def judge_samples(self, generator: Generator, samples: list[Sample], runner: Runner) -> None:
        """Inputs that the guided search has made. A batch is steered as a whole, or not at all."""
        for is_steered in (False, True):
            if alike := [sample for sample in samples if sample.recipe.is_steered == is_steered]:
                recipes = [sample.recipe for sample in alike]
                batch = FuzzBatch(generator, recipes, self.input_format, self._solvers, None, alike)
                with closing(run_batch(batch, self, runner)) as reports:
                    self.record(batch, reports, lambda: 0.0)

    def record_self_check(
        self,
        target: FuzzTarget,
        trial: Trial,
        oracle: Oracle,
        generator: Generator,
        samples: Sequence[Sample],
    ) -> None:
        shrink = ShrinkSample(generator, samples, self.hypothesis, self.diagnostics)
        is_steered = any(sample.recipe.is_steered for sample in samples)
        self_check = oracle if oracle.self_check else None
        with self._lock:
            if self.reductions.add(
                target, trial, shrink, is_steered=is_steered, self_check=self_check
            ):
                target.count_failure(len(trial.input))

    def record(
        self, batch: FuzzBatch, reports: Iterable[Report], clock: Callable[[], float]
    ) -> bool:
        """`clock` says how long the batch has taken. Returns whether the rest is worth running."""
        generator, recipe = batch.generator, batch.recipes[0]
        schedule, seconds, text_bytes, tests = self._schedule_of(batch), 0.0, 0, 0
        for report in reports:
            if isinstance(report, Generated):
                if generator.is_users_own and not (report.recipe.is_steered or batch.samples):
                    self.variety.add_sample(generator, report)
            elif isinstance(report, Offered):
                self.variety.add_tests(report.tests)
            elif isinstance(report, Ran):
                self._record_file(batch, report)
                seconds = max(seconds, report.reference_seconds)
                text_bytes, tests = max(text_bytes, report.text_bytes), tests + len(report.tests)
            elif not self._survives(batch, report):
                return False
        self._planner.charge(generator, clock())
        is_cut_short = _is_overlong(batch, clock())
        if schedule and not batch.steering:
            schedule.record(recipe, Cost(clock(), seconds, text_bytes, tests, is_cut_short))
        return not is_cut_short

    def end(self, error: BrokenProblem) -> None:
        self._record_error(error, weight=_MAX_ERRORS)

    def _is_search_urgent(self) -> bool:
        is_early = time.monotonic() < self._started + self.seconds * _EARLY_SHARE
        return self._lacks_inputs(_FIRST_INPUTS if is_early else MIN_INPUTS)

    def _lacks_inputs(self, due: int) -> bool:
        quick = (target for target in self.targets if not (target.reducer or target.is_set_aside))
        return not self.variety.keeps_repeating and any(target.inputs < due for target in quick)

    def _schedule_of(self, batch: FuzzBatch) -> Schedule | None:
        return None if batch.samples else self.schedules.get(batch.generator)

    def _run_backlog(self, target: FuzzTarget, backlog: list[Waiting], runner: Runner) -> None:
        def run(batch: FuzzBatch, file: Postponed, new_tests: int) -> None:
            try:
                (trial,) = self.oracle.trials([target.solver], file.case, runner)
            except BrokenProblem as error:
                self._survives(batch, HelperFailed(error, ends_the_batch=False))
                return
            with self._lock:
                seconds = trial.result.wall_ms / 1000
                target.count_run(new_tests, file.test_bytes, seconds, runner.host)
                if trial.is_failure:
                    self._record_failure(target, trial, batch, file.samples, is_new=new_tests > 0)

        started, until = time.monotonic(), self.reductions.deadline + OVERRUN_SECONDS
        texts = (waiting.file.text for waiting in backlog)
        with suppress(OutOfTime), runner.until(until), runner.expecting(texts):
            for batch, file, new_tests, was_cut_short in backlog:
                if len(file.text) < target.wanted_bytes(batch.is_trusted):
                    run(batch, file, new_tests)
                self.slow.cut_short[target] -= was_cut_short
        self.slow.end(target, time.monotonic() - started)

    def _search(self, batch: FuzzBatch, until: float | None, runner: Runner) -> None:
        started = time.monotonic()

        def with_reductions(reports: Iterator[Report]) -> Iterator[Report]:
            """Doing other work here, and not after the batch, keeps the rest of the batch."""
            nonlocal started
            for report in reports:
                yield report
                if isinstance(report, Generated | Offered) or (
                    isinstance(report, Ran) and report.is_followed
                ):
                    continue
                while step := self.take_side_step():
                    paused = time.monotonic()
                    with runner.expecting(()):
                        step(runner)
                    started += time.monotonic() - paused
                if not self.is_searching() or _is_overlong(batch, time.monotonic() - started):
                    return

        reports = run_batch(batch, self, runner)
        with suppress(OutOfTime), runner.until(until), closing(reports):
            self.record(batch, with_reductions(reports), lambda: time.monotonic() - started)

    def _survives(self, batch: FuzzBatch, failure: HelperFailed) -> bool:
        """Returns whether the batch goes on."""
        error, recipe = failure.error, batch.recipes[0]
        if failure.ends_the_batch:
            schedule = self._schedule_of(batch)
            if not (schedule and schedule.avoids_failure(recipe, str(error))):
                self.end(error)
            return False
        if batch.is_steered:  # a brute force need not cope with extremes that it never meets
            return False
        if self._is_excused(error, batch):
            return not error.is_limit
        if error.input is not None and not error.input.strip():
            cause = f"{batch.generator.name} printed nothing for {recipe}, and on that empty input"
            error = BrokenProblem(f"the generator {cause} {error.cause}")
        self._record_error(error, weight=1)
        return True

    def _is_excused(self, error: BrokenProblem, batch: FuzzBatch) -> bool:
        """Whether the reference's failure may be due to an input that is too large, or illegal."""
        schedule = self._schedule_of(batch)
        is_too_large = error.is_limit and bool(
            batch.samples or (schedule and schedule.is_too_large(batch.recipes[0], str(error)))
        )
        if batch.generator.spec is None:
            return is_too_large
        if is_too_large:
            self._shorten_reference()
        if is_excused := is_too_large or self.input_format.may_be_illegal:
            with self._lock:
                if (digest := digest_of(error.input or b"")) not in self._dropped_inputs:
                    self.dropped, self.last_dropped = as_dropped(error).merged(self.dropped), error
                if len(self._dropped_inputs) < _MAX_DROPPED_REMEMBERED:
                    self._dropped_inputs.add(digest)
        return is_excused

    def _shorten_reference(self) -> None:
        """A brute force has many ways to be too slow, and each would take its whole limit."""
        reference = self.reductions.oracle.reference
        seconds = _SHORT_REFERENCE_FACTOR * self._least_reference_seconds
        if reference and not self._short_reference and not self.generators[1:]:
            seconds = min(max(seconds, _SHORT_REFERENCE_SECONDS), reference.limits.seconds)
            limits = reference.limits._replace(seconds=round(seconds, 2))
            self._short_reference = reference._replace(limits=limits)

    def _record_file(self, batch: FuzzBatch, ran: Ran) -> None:
        with self._lock:
            self._files += ran.files
            least = min(self._least_reference_seconds, ran.reference_seconds)
            self._least_reference_seconds = least
            self._has_output |= ran.has_output
            if ran.failures and not batch.is_trusted:  # a plain seed may yet show it to be legal
                fresh = sum(test not in self.seen for test in set(ran.tests))
            else:
                fresh = sum(map(self.seen.add, ran.tests))
            self.distinct += fresh
            for at, seconds in ran.seconds.items():
                target = self.targets[at]
                if at not in ran.waiting:
                    target.count_run(fresh, ran.test_bytes, seconds, ran.host, ran.files)
                    self.slow.review(target, ran.reference_seconds)
                if trial := ran.failures.get(at):
                    self._record_failure(target, trial, batch, ran.samples, is_new=bool(fresh))
            for at in ran.waiting:
                assert ran.postponed
                waiting = Waiting(batch, ran.postponed, fresh, at in ran.seconds)
                self.slow.postpone(self.targets[at], waiting)

    def _record_failure(
        self,
        target: FuzzTarget,
        trial: Trial,
        batch: FuzzBatch,
        samples: Sequence[Sample],
        *,
        is_new: bool,
    ) -> None:
        target.failures += is_new or not target.failures
        shrink = ShrinkSample(batch.generator, samples, self.hypothesis, self.diagnostics)
        self.reductions.add(target, trial, shrink, is_steered=batch.is_steered)

    def _record_error(self, error: BrokenProblem, *, weight: int) -> None:
        with self._lock:
            self._errors += weight
            if self.error is None:
                self.error, self._distinct_at_error = error, self.distinct


def _is_overlong(batch: FuzzBatch, seconds: float) -> bool:
    return batch.generator.spec is not None and seconds > _MAX_BATCH_SECONDS
