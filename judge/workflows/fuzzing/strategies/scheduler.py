"""Give each strategy its steps, and its share of the time."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Protocol

from judge.build.instrumentation import Instrumentation
from judge.grading.oracle import Oracle, Trial
from judge.inputs.generators import Generator, Sample
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.search import SelfCheckKind
from judge.runtime.program import Program
from judge.runtime.runner import Runner, WorkerLost
from judge.workflows.fuzzing.strategies.guidance import REFERENCE, Guidance, Observed
from judge.workflows.fuzzing.strategies.self_checks import SelfChecks
from judge.workflows.fuzzing.strategies.time_share import TimeShare
from judge.workflows.fuzzing.strategies.variants import Variants
from judge.workflows.fuzzing.target import FuzzTarget
from judge.workflows.searching.cluster import Step

# Shares of the time. The second is for when the part has long found nothing.
_BUILDING = 0.5
_GUIDANCE, _STALLED_GUIDANCE, _GUIDANCE_ALONE = 0.4, 0.08, 0.2
_SELF_CHECKS, _LATE_SELF_CHECKS, _SELF_CHECKS_ALONE = 0.15, 0.04, 0.55
_HEAD_START_SECONDS = 0.3  # for the blind inputs, which find most faults at once
_MAX_OBSERVED_SOLVERS = 3


class Search(Protocol):
    """What the parts need of their campaign."""

    targets: list[FuzzTarget]

    @property
    def oracle(self) -> Oracle: ...

    def judge_samples(
        self, generator: Generator, samples: list[Sample], runner: Runner
    ) -> None: ...

    def record_self_check(
        self,
        target: FuzzTarget,
        trial: Trial,
        oracle: Oracle,
        generator: Generator,
        samples: Sequence[Sample],
    ) -> None: ...


class Strategies:
    """Safe to share between threads."""

    def __init__(
        self,
        guidance: Guidance | None,
        self_checks: SelfChecks | None,
        variants: Variants,
        unsampled: Sequence[FuzzTarget],
        jobs: int,
        deadline: float,
    ) -> None:
        """The `unsampled` solvers are first run on the samples."""
        self._guidance, self._self_checks, self._variants = guidance, self_checks, variants
        self._unsampled, self._deadline = deque(unsampled), deadline
        self._building, self._guiding, self._checking = (TimeShare(jobs) for _ in range(3))
        self._start = time.monotonic() + _HEAD_START_SECONDS

    @property
    def checked(self) -> dict[str, int]:
        """How many inputs each self-check has had."""
        inputs = self._self_checks.inputs if self._self_checks else {}
        return {kind: inputs[kind] for kind in SelfCheckKind if inputs.get(kind)}

    @property
    def guided_inputs(self) -> int:
        return self._guidance.corpus.offered if self._guidance else 0

    def lacks_sanitizers(self, search: Search) -> bool:
        """Whether a solver with no failure still waits for that build."""
        programs = (target.solver.program for target in self._checked(search) if not target.reducer)
        return any(self._variants.is_pending(each, Instrumentation.SANITIZERS) for each in programs)

    def take(self, search: Search, *, has_had_inputs: bool) -> Step | None:
        """Until each solver `has_had_inputs` enough for a pass, blind inputs get the time."""
        with suppress(IndexError):
            if checks := self._self_checks:
                target, report = self._unsampled.popleft(), search.record_self_check
                return self._bounded(partial(checks.check_samples, target, search.oracle, report))
        if not has_had_inputs or time.monotonic() < self._start:
            return None
        is_alone = not search.oracle.checks_answers
        return (
            self._building.take(_BUILDING, partial(self._next_build, search))
            or self._checking.take(
                self._checking_share(search, is_alone), partial(self._next_check, search)
            )
            or self._guiding.take(self._guiding_share(is_alone), partial(self._next_guided, search))
        )

    def _checking_share(self, search: Search, is_alone: bool) -> float:
        is_late = self._self_checks and self._self_checks.has_done_enough(self._checked(search))
        return _SELF_CHECKS_ALONE if is_alone else _LATE_SELF_CHECKS if is_late else _SELF_CHECKS

    def _guiding_share(self, is_alone: bool) -> float:
        if self._guidance and self._guidance.is_stalled:
            return _STALLED_GUIDANCE
        return _GUIDANCE_ALONE if is_alone else _GUIDANCE

    def _next_build(self, search: Search) -> Step | None:
        for program, how in self._wanted_builds(search):
            if self._variants.is_pending(program, how):
                return self._bounded(partial(self._variants.build, program, how))
        return None

    def _wanted_builds(self, search: Search) -> Iterator[tuple[Program, Instrumentation]]:
        checked = [t.solver.program for t in self._checked(search) if t.may_gain_from_diff]
        yield from ((program, Instrumentation.SANITIZERS) for program in checked)
        yield from ((each.program, how) for each, how in self._observed(search))
        yield from ((program, Instrumentation.COVERAGE_AND_FILLING) for program in checked)

    def _checked(self, search: Search) -> list[FuzzTarget]:
        """One that is meant to fail need not be free of other faults."""
        targets = (
            each for each in search.targets if each.may_gain_from_wa and not each.is_set_aside
        )
        return [
            t for t in targets if self._self_checks and not t.solver.solver.expectation.may_fail
        ]

    def _next_check(self, search: Search) -> Step | None:
        checks = self._self_checks
        if not (checks and (target := checks.next_target(self._checked(search)))):
            return None
        return self._bounded(partial(checks.step, target, search.oracle, search.record_self_check))

    def _observed(self, search: Search) -> Iterator[tuple[Observed, Instrumentation]]:
        """The reference, and the first few solvers that are still being searched."""
        if self._guidance is None or self._guidance.is_exhausted:
            return
        if reference := search.oracle.reference:
            yield Observed(REFERENCE, reference.program, reference.limits), Instrumentation.COVERAGE
        numbered = enumerate(search.targets, start=1)
        searched = [(at, t.solver) for at, t in numbered if t.is_searching and not t.is_set_aside]
        for number, solver in searched[:_MAX_OBSERVED_SOLVERS]:
            observed = Observed(number, solver.program, solver.setup.limits)
            yield observed, Instrumentation.COVERAGE_AND_FILLING

    def _next_guided(self, search: Search) -> Step | None:
        """A program with no coverage is run only if its answers are needed."""
        observed: list[Observed] = []
        oracle, searched = search.oracle, sum(target.is_searching for target in search.targets)
        for each, how in self._observed(search):
            if self._variants.is_pending(each.program, how):
                return None
            covered = self._variants.get(each.program, how)
            if covered and covered.is_persistent:
                observed.append(each._replace(program=covered))
            elif not observed:
                observed.append(each)
        # If all programs are seen to print the same, their plain builds need not run as well.
        has_all = len(observed) == searched + bool(oracle.reference)
        is_complete = has_all and bool(oracle.reference or not oracle.checks_answers)
        step = partial(self._guide, search, observed, is_complete)
        return self._bounded(step) if observed else None

    def _guide(
        self, search: Search, observed: list[Observed], is_complete: bool, runner: Runner
    ) -> None:
        guidance = self._guidance
        assert guidance
        samples, kept = guidance.propose(observed, runner, is_complete=is_complete)
        if self._self_checks:
            is_legal = guidance.mutator.gives_legal_inputs
            self._self_checks.offer(s for s in kept if is_legal or not s.recipe.is_steered)
        if samples:
            search.judge_samples(guidance.mutator.generator, samples, runner)

    def _bounded(self, step: Callable[[Runner], None]) -> Step:
        def run(runner: Runner) -> None:
            # The blind inputs report what is wrong with the problem's programs.
            with suppress(OutOfTime, BrokenProblem, WorkerLost), runner.until(self._deadline):
                step(runner)

        return run
