"""Try to break a fix, with the problem's cases and with a fresh search."""

import logging
import operator
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, product

from judge.build.compiling import CompileError
from judge.build.instrumentation import Instrumentation
from judge.commands.explain.experiment import Edit
from judge.commands.explain.failures import Failure
from judge.commands.explain.programs import Programs
from judge.commands.explain.runs import Runs
from judge.grading.oracle import GENERATED, BuiltSolver, Oracle
from judge.grading.task import Capture, Task, grade
from judge.inputs.generators import Recipe, Sample
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.plan import Diagnostics
from judge.model.problem import Case
from judge.model.search import MIN_INPUTS, SearchCounts, SelfCheckKind
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.spec.sampling.base import MAX_SIZE
from judge.storage.blobs import size_of
from judge.workflows.context import Context
from judge.workflows.fuzzing.fuzzer import Fuzzer, FuzzSetup
from judge.workflows.fuzzing.strategies.faults import fault_of
from judge.workflows.fuzzing.strategies.variants import Variants
from judge.workflows.fuzzing.target import FuzzTarget

_log = logging.getLogger(__name__)

_QUICK_SECONDS, _OVERRUN_SECONDS = 0.05, 1  # the quick cases may take that much longer
_SECONDS_FOR_CRASHES = 1.5  # where a search can see nothing else
_LEAST_NEW_INPUTS, _MEDIUM_SIZE = 5, 50
_CASES_SHARE, _LARGE_SHARE, _SHRINKING_SHARE = 0.3, 0.3, 0.1  # of the time


@dataclass(eq=False)
class Candidate:
    edit: Edit
    built: BuiltSolver | None = None
    cases: int = 0  # that it has passed
    searched: SearchCounts | None = None  # if the search was long enough to count
    survived_bytes: int = 0
    is_broken: bool = False
    counterexample: Case | None = None


class Verification:
    """A broken limit or undefined behaviour counts against a fix only if that is what is being
    explained, or if the solver itself is free of it."""

    def __init__(
        self,
        failure: Failure,
        programs: Programs,
        oracle: Oracle,
        setup: FuzzSetup | None,
        context: Context,
    ) -> None:
        self._solver, example, self._cases, _ = failure
        self._programs, self._oracle, self._setup, self._context = programs, oracle, setup, context
        self._is_slow = example.failure is Verdict.TLE
        self._is_undefined = example.is_undefined or example.fault is not None
        self._variants = Variants(context.builder, Diagnostics())
        # An instrumented build of C++ takes as long as all the rest.
        is_quick = programs.language != "cpp"
        sanitizers = [Instrumentation.SANITIZERS] * self._is_undefined
        self._instrumentations = [*Instrumentation] if is_quick else sanitizers
        self._rounds, self._large = 0, list[Sample]()

    def run(self, candidates: Sequence[Candidate], seconds: float) -> Iterator[int]:
        started = time.monotonic()
        until = started + seconds * (_CASES_SHARE if self._setup else 1)
        yield from self._context.local.map_unordered(
            lambda candidate, runner: self._try_cases(candidate, until, runner), candidates
        )
        if self._setup and (rest := [each for each in candidates if not each.is_broken]):
            steps = [
                partial(step, self._setup, rest, seconds * _LARGE_SHARE)
                for step in (self._try_a_medium_input, self._try_a_large_input)
            ]
            yield from self._context.local.map_unordered(operator.call, steps)
        if self._setup and (rest := [each for each in candidates if not each.is_broken]):
            left = max(started + seconds - time.monotonic(), seconds / 2)
            left = left if self._oracle.checks_answers else min(left, _SECONDS_FOR_CRASHES)
            yield from self._search(self._setup, rest, left)

    def _try_cases(self, candidate: Candidate, until: float, runner: Runner) -> None:
        try:
            built = candidate.built = self._programs.as_solver(candidate.edit.mutant, runner)
        except CompileError:
            candidate.is_broken = True
            return
        due = [pair for pair in self._cases if self._is_slow or not pair[1].verdict.is_limit]
        quick = [(case, ()) for case, before in due if before.cpu_ms < 1000 * _QUICK_SECONDS]
        runs = Runs(self._oracle, built.setup.limits)
        endings = runs.endings(built.program, quick, _QUICK_SECONDS, runner)
        slow = (case for case, before in due if before.cpu_ms >= 1000 * _QUICK_SECONDS)
        largest_first = sorted(slow, key=lambda case: -size_of(case.input))
        screened = ((case, each.passes) for (case, _), each in zip(quick, endings, strict=True))
        unscreened = [(case, False) for case in largest_first]
        for case, has_passed in chain(unscreened[:1], screened, unscreened[1:]):
            task = Task(built.program, built.setup.limits, case, self._oracle.check, Capture(0))
            if not has_passed and grade(task, runner).verdict.is_failure:
                candidate.is_broken, candidate.counterexample = True, case
                return
            candidate.cases += 1
            if time.monotonic() > until + _OVERRUN_SECONDS * (has_passed or candidate.cases == 1):
                return

    def _try_a_medium_input(
        self, setup: FuzzSetup, candidates: list[Candidate], seconds: float, runner: Runner
    ) -> None:
        """{size} grows in small steps, so on a busy machine a short search stays small."""
        if not (setup.plan.generator_takes_size and self._oracle.checks_answers):
            return
        recipes = [Recipe(self._context.options.seed or 0, _MEDIUM_SIZE)]
        until = time.monotonic() + seconds + _OVERRUN_SECONDS
        with suppress(OutOfTime, BrokenProblem), runner.until(until):
            for sample in list(setup.generators[-1].samples(recipes, setup.input_format, runner)):
                case = self._oracle.case(sample.text, runner)
                for each in candidates:
                    assert each.built
                    (trial,) = self._oracle.trials([each.built], case, runner)
                    if trial.result.verdict is Verdict.WA:
                        _log.debug("%s fails: %s", each.built.solver.name, trial.result.detail)
                        each.is_broken, each.counterexample = True, case

    def _try_a_large_input(
        self, setup: FuzzSetup, candidates: list[Candidate], seconds: float, runner: Runner
    ) -> None:
        """A search may not get so far, as with a slow reference. This sees only crashes."""
        generator, limits = setup.generators[-1], self._solver.setup.limits
        if not (generator.spec and self._oracle.runs_on_stdin_alone):
            return
        with suppress(OutOfTime, BrokenProblem), runner.until(time.monotonic() + seconds):
            recipes = [Recipe(self._context.options.seed or 0, MAX_SIZE)]
            self._large = self._large or list(
                generator.samples(recipes, setup.input_format, runner)
            )
            for text, each in product((sample.text for sample in self._large), candidates):
                assert each.built
                if runner.run(each.built.program, limits, text).succeeded:
                    each.survived_bytes = len(text)
                elif (self._is_slow and not setup.input_format.may_be_illegal) or runner.run(
                    self._solver.program, limits, text
                ).succeeded:
                    each.is_broken = True

    def _search(
        self, setup: FuzzSetup, candidates: list[Candidate], seconds: float
    ) -> Iterator[int]:
        self._rounds += 1
        options = self._context.options
        options = options._replace(seed=(options.seed or 0) + 10_007 * self._rounds)
        context = self._context._replace(options=options, diagnostics=Diagnostics())
        setup = setup._replace(plan=setup.plan._replace(seconds=seconds), oracle=self._oracle)
        solvers = [each.built for each in candidates if each.built]
        fuzzer = Fuzzer(setup, solvers, context, seconds * _SHRINKING_SHARE, self._instrumentations)
        yield from (0 for _ in fuzzer.search())
        for candidate, target in zip(candidates, fuzzer.targets, strict=True):
            if target.reducer and context.local.call(partial(self._is_to_blame, target)):
                best = target.reducer.best
                _log.debug("%s fails: %s", target.solver.solver.name, best.result.detail)
                candidate.is_broken = True
                candidate.counterexample = Case(GENERATED, best.input, best.answer)
                continue
            # A slow program gets few of a search's inputs, since many of those are large.
            inputs = max(
                target.inputs, candidate.edit.vetted * (target.inputs >= _LEAST_NEW_INPUTS)
            )
            if inputs >= MIN_INPUTS or not fuzzer.shortfall_of(target):
                candidate.searched = target.counts._replace(inputs=inputs)

    def _is_to_blame(self, target: FuzzTarget, runner: Runner) -> bool:
        assert target.reducer
        best, limits = target.reducer.best, self._solver.setup.limits
        example = target.reducer.failing_input()
        if example.is_undefined and not self._is_undefined:
            is_reported = example.self_check is SelfCheckKind.SANITIZER
            return is_reported and not fault_of(
                self._solver, best, self._oracle, self._variants, runner
            )
        if self._oracle.checks_answers and (self._is_slow or not best.result.verdict.is_limit):
            return True
        with suppress(OutOfTime), runner.until(time.monotonic() + limits.seconds / 2):
            run = runner.run(self._solver.program, limits, best.input)
            return not run.stopped if self._oracle.checks_answers else run.succeeded
        return False
