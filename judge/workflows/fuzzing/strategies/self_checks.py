"""The part of a search that holds each solver against itself. It needs no reference, so its inputs
may be larger than a brute force can answer."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from judge.build.instrumentation import Instrumentation, first_error
from judge.checking.checker import Checker
from judge.grading.oracle import Oracle, Trial
from judge.grading.self_checks.base import CrashCheck, SelfCheck, outputs_of
from judge.grading.self_checks.order import OrderCheck
from judge.grading.self_checks.reruns import RerunCheck, UnoptimizedCheck, reruns_of
from judge.grading.self_checks.samples import SampleCheck
from judge.grading.self_checks.sanitizer import SanitizerCheck, SanitizersFail
from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.model.search import SelfCheckKind
from judge.runtime.runner import Runner, WorkerLost
from judge.workflows.fuzzing.planning import SeedSequences
from judge.workflows.fuzzing.strategies.variants import Variants
from judge.workflows.fuzzing.target import FuzzTarget
from judge.workflows.searching.schedule import Cost, Schedule

_MAX_INPUTS, _STEP_SECONDS, _MAX_SUSPECTS, _MAX_OFFERED = 64, 0.1, 3, 2000
_ENOUGH_INPUTS = 200
_OTHER_SEEDS = 500  # than those of the blind inputs

# Takes a failure, the oracle that judged it, and the samples that its input came from.
Report = Callable[[FuzzTarget, Trial, Oracle, Generator, Sequence[Sample]], None]


@dataclass
class _Progress:
    """Of one solver. Each goes through the same inputs."""

    schedule: Schedule | None
    seeds: SeedSequences
    has_sanitizers: bool
    steps: int = 0
    count: int = 1  # of inputs in a step, where there is no schedule
    offered: int = 0  # how many of those it has had


class SelfChecks:
    """One thread at a time takes its steps."""

    def __init__(
        self,
        generator: Generator,
        new_schedule: Callable[[], Schedule | None],
        input_format: InputFormat,
        samples: Sequence[Case],
        variants: Variants,
        seed: int,
    ) -> None:
        self.inputs = Counter[SelfCheckKind]()  # that each has been tried on, for any solver
        self._offered: list[Sample] = []
        self._generator, self._new_schedule, self._format = generator, new_schedule, input_format
        self._samples, self._variants, self._seed = samples, variants, seed + _OTHER_SEEDS
        self._checks: dict[FuzzTarget, dict[SelfCheckKind, SelfCheck | None]] = {}
        self._progress: dict[FuzzTarget, _Progress] = {}
        self._seconds = defaultdict[FuzzTarget, float](float)

    def has_done_enough(self, targets: Sequence[FuzzTarget]) -> bool:
        """Whether more of them is unlikely to find anything."""
        counts = [count for kind, count in self.inputs.copy().items() if kind != SampleCheck.kind]
        progress = map(self._progress.get, targets)
        has_more = (not p or (p.schedule and p.schedule.has_extremes_left) for p in progress)
        return min(counts, default=0) > _ENOUGH_INPUTS * len(targets) and not any(has_more)

    def offer(self, samples: Iterable[Sample]) -> None:
        """Inputs that have reached new branches. Safe from any thread."""
        self._offered += islice(samples, max(0, _MAX_OFFERED - len(self._offered)))

    def next_target(self, targets: Sequence[FuzzTarget]) -> FuzzTarget | None:
        return min(targets, key=self._seconds.__getitem__, default=None)

    def check_samples(
        self, target: FuzzTarget, oracle: Oracle, report: Report, runner: Runner
    ) -> None:
        check = SampleCheck(oracle, self._samples)
        for text in check.suspects(target.solver, (), (), runner):
            if (trial := check.trial(target.solver, text, runner)).is_failure:
                report(target, trial, _judged_by(check, oracle), self._generator, ())
                return
            self.inputs[check.kind] += 1

    def step(self, target: FuzzTarget, oracle: Oracle, report: Report, runner: Runner) -> None:
        started, solver = time.monotonic(), target.solver
        progress = self._progress_of(target)
        recipe, samples = self._next_inputs(progress, runner)
        texts = [sample.text for sample in samples]
        outputs = list(outputs_of(solver.program, solver.setup.limits, texts, runner))
        solving_seconds = (time.monotonic() - started) / max(1, len(texts))
        if progress.schedule and recipe and len(outputs) < len(texts):
            progress.schedule.is_too_large(recipe, "")
        del texts[len(outputs) :]

        def report_first(check: SelfCheck, suspects: Iterable[bytes]) -> None:
            for text in islice(suspects, _MAX_SUSPECTS):
                if found := self._failure(target, check, text, oracle, runner):
                    report(target, *found, self._generator, samples)
                    return

        crashes = CrashCheck(oracle)
        report_first(crashes, crashes.suspects(solver, texts, outputs, runner))
        for check in (check for check in self._checks_for(target, oracle) if check.takes(texts)):
            try:
                report_first(check, check.suspects(solver, texts, outputs, runner))
                self.inputs[check.kind] += len(texts)
            except SanitizersFail as error:
                self._variants.warn_of_sanitizers(first_error(error))
                self._checks[target][check.kind] = None
                del self.inputs[check.kind]
        seconds = time.monotonic() - started
        self._seconds[target] += seconds
        fitting = int(_STEP_SECONDS * len(texts) / seconds)
        progress.count = max(1, min(fitting, 4 * progress.count, _MAX_INPUTS))
        if progress.schedule and recipe:
            largest = max(map(len, texts), default=0)
            # The solver may take several times as long as a reference before the sizes stop.
            progress.schedule.record(recipe, Cost(seconds, solving_seconds / 4, largest))

    def _progress_of(self, target: FuzzTarget) -> _Progress:
        """It starts again once the sanitizers are built, so that they see the extremes too."""
        is_built = bool(self._variants.get(target.solver.program, Instrumentation.SANITIZERS))
        if (progress := self._progress.get(target)) is None or progress.has_sanitizers != is_built:
            progress = _Progress(self._new_schedule(), SeedSequences(self._seed), is_built)
            self._progress[target] = progress
        return progress

    def _next_inputs(
        self, progress: _Progress, runner: Runner
    ) -> tuple[Recipe | None, list[Sample]]:
        """Every other step takes those that were offered."""
        progress.steps += 1
        offered = self._offered[progress.offered : progress.offered + max(8, progress.count)]
        if offered and progress.steps % 2:
            progress.offered += len(offered)
            return None, offered
        schedule = progress.schedule
        recipe, wanted = schedule.next_batch() if schedule else (Recipe(0), progress.count)
        recipes = progress.seeds.take(recipe, wanted)
        try:
            return recipe, list(self._generator.samples(recipes, self._format, runner))
        except BrokenProblem as error:  # the rest of the search reports a broken generator
            if schedule:
                schedule.avoids_failure(recipe, str(error))
            return None, []

    def _checks_for(self, target: FuzzTarget, oracle: Oracle) -> Iterator[SelfCheck]:
        """Those that are ready, and can find more than is known of this solver."""
        program, checks = target.solver.program, self._checks.setdefault(target, {})
        compares = not isinstance(oracle.check, Checker)  # a checker allows any right answer
        sanitized = self._variants.get(program, Instrumentation.SANITIZERS)
        if sanitized and SanitizerCheck.kind not in checks:
            checks[SanitizerCheck.kind] = SanitizerCheck(oracle, sanitized)
        if compares and RerunCheck.kind not in checks:
            is_python = self._variants.is_python(program)
            checks[RerunCheck.kind] = RerunCheck(oracle, reruns_of(program, is_python=is_python))
            if self._format.has_tests:
                checks[OrderCheck.kind] = OrderCheck(oracle, self._format, self._samples)
        unoptimized = program.binary and self._variants.get(
            program, Instrumentation.COVERAGE_AND_FILLING
        )
        if compares and unoptimized and UnoptimizedCheck.kind not in checks:
            checks[UnoptimizedCheck.kind] = UnoptimizedCheck(oracle, unoptimized)
        for kind in SelfCheckKind:
            check = checks.get(kind)
            if check and (
                target.may_gain_from_wa if check.may_give_wa else target.may_gain_from_diff
            ):
                yield check

    def _failure(
        self, target: FuzzTarget, check: SelfCheck, text: bytes, oracle: Oracle, runner: Runner
    ) -> tuple[Trial, Oracle] | None:
        """The search's own oracle is asked too, since it can say what the right answer is."""
        solver = target.solver
        with suppress(WorkerLost, BrokenProblem):
            found = check.trial(solver, text, runner)
            if not found.is_failure or found.result.verdict.is_limit:
                return None
            is_order = check.kind is SelfCheckKind.TEST_ORDER and oracle.reference
            tests = self._format.split([text], runner)[0] if is_order else []
            try:
                for each in (text, *(self._format.join([test], runner) for test in tests)):
                    trial = oracle.trial(solver, each, runner)
                    if trial.is_failure and not trial.result.may_be_another_answer:
                        return trial, oracle
            except BrokenProblem as error:
                if not error.is_limit:  # the input may be illegal
                    return None
            else:
                if is_order:  # the reference's answers depend on the order in the same way
                    return None
            return found, _judged_by(check, oracle)
        return None


def _judged_by(check: SelfCheck, oracle: Oracle) -> Oracle:
    return Oracle(oracle.check, None, settings=oracle.settings, self_check=check)
