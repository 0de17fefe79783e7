"""One solver's failure, on its way from the input that showed it to the smallest that does."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.inputs.generators import FunctionGenerator, ProgramGenerator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.inputs.strategy import StrategyGenerator
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.limits import Allowance
from judge.model.search import Confirmation, FailingInput, Method
from judge.model.verdict import Verdict
from judge.reduce.choices import MAX_CHOICES, ChoiceShrinker
from judge.reduce.ddmin import ddmin
from judge.reduce.text import TextShrinker
from judge.runtime.program import Program
from judge.runtime.runner import Runner

Generator = FunctionGenerator | ProgramGenerator | StrategyGenerator

_HASH_SEEDS = ("1", "2", "3", "4")
_MAX_QUICK_RERUNS, _RERUN_SECONDS = 30, 1
# Shrinking ends at the edge of a limit, where a verdict does not repeat, so it aims beyond.
_MARGINS = {Verdict.TLE: Allowance(time_multiplier=1.25), Verdict.MLE: Allowance(extra_memory_mb=4)}
_QUICK_TIMEOUT_SECONDS = 0.15


class OutOfTime(Exception):
    pass


class Reducer:
    """`best` is always an input that was seen to fail, with the verdict that was seen first."""

    def __init__(
        self, entrant: BuiltSolver, trial: Trial, oracle: Oracle, input_format: InputFormat
    ) -> None:
        self.best = trial
        self.method = Method.AS_FOUND
        self.is_final = False
        self._entrant = entrant
        self._oracle = oracle
        self._format = input_format
        self._tests = 1
        self._confirmation = Confirmation.NOT_TRIED
        self._deadline = 0.0
        self._known: dict[int, bool] = {}
        self._tested = _allowed(entrant, _MARGINS.get(trial.result.verdict, Allowance()))

    def offer(self, trial: Trial) -> bool:
        """Returns whether this trial fails in the same way. It is kept if it is smaller."""
        if not self._fails_alike(trial):
            return False
        if (len(trial.input), trial.input) < (len(self.best.input), self.best.input):
            self.best, self._confirmation = trial, Confirmation.NOT_TRIED
        return True

    def cut_tests(self, deadline: float, runner: Runner) -> None:
        """Keep only the tests that the failure needs: one, or more if state leaks between them."""
        if self._format.has_tests:
            self._shrink(Reducer._cut_tests, deadline, runner)
        else:
            self.is_final = True

    def shrink(
        self, generator: Generator, samples: Sequence[Sample], deadline: float, runner: Runner
    ) -> None:
        """`samples` are those that went into the failing file."""
        self._shrink(
            partial(Reducer._reduce, generator=generator, samples=samples), deadline, runner
        )

    def confirm(self, runner: Runner) -> None:
        """Run it again cold, also with other hash seeds, as another machine would."""
        if self._confirmation is not Confirmation.NOT_TRIED:
            return
        case = self._oracle.case(self.best.input, runner)
        self._oracle.refuse_erratic_reference(case, self.best.answer)
        is_limit = self.best.result.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE)
        for number, program in enumerate(islice(self._reruns(), 1 if is_limit else None)):
            (again,) = self._oracle.trials([self._entrant._replace(program=program)], case, runner)
            if not self._fails_alike(again):
                doubt = Confirmation.NEAR_LIMIT if is_limit else Confirmation.NONDETERMINISTIC
                self._confirmation = doubt
                return
            if not is_limit and again.output != self.best.output:
                self._confirmation = Confirmation.NONDETERMINISTIC
                return
            if number == 0:
                self.best = again  # now under the real limits
        self._confirmation = Confirmation.CONFIRMED

    def counterexample(self) -> FailingInput:
        best = self.best
        return FailingInput(
            best.input,
            best.answer,
            best.output,
            self.method,
            self._confirmation,
            self._tests,
            self.is_final,
        )

    def _fails_alike(self, trial: Trial) -> bool:
        return trial.is_fault and trial.result.verdict is self.best.result.verdict

    def _reruns(self) -> Iterator[Program]:
        yield (cold := self._entrant.program._replace(warm=False))
        for seed in _HASH_SEEDS:
            yield cold._replace(environment=(*cold.environment, ("PYTHONHASHSEED", seed)))
        until = time.monotonic() + _RERUN_SECONDS
        for _ in range(_MAX_QUICK_RERUNS):
            if time.monotonic() < until:
                yield self._entrant.program

    def _shrink(
        self, step: Callable[["Reducer", Runner], None], deadline: float, runner: Runner
    ) -> None:
        self._deadline, self.is_final = deadline, False
        with suppress(OutOfTime):
            if not (self.best.result.verdict is Verdict.TLE and self._try_as_hang(step, runner)):
                step(self, runner)
                self.is_final = True

    def _try_as_hang(self, step: Callable[["Reducer", Runner], None], runner: Runner) -> bool:
        """An endless loop breaks a short limit as well as a long one, and much sooner."""
        share = _QUICK_TIMEOUT_SECONDS / self._entrant.setup.limits.seconds
        if share > 0.5:
            return False
        quick = Reducer(
            _allowed(self._entrant, Allowance(share)), self.best, self._oracle, self._format
        )
        quick._shrink(step, self._deadline, runner)
        is_smaller = quick.best.input != self.best.input
        if is_smaller and not self.offer(
            self._oracle.trial(self._entrant, quick.best.input, runner)
        ):
            return False
        self.method, self._tests = (
            max(self.method, quick.method, key=list(Method).index),
            quick._tests,
        )
        self.is_final = quick.is_final
        return True

    def _cut_tests(self, runner: Runner) -> None:
        (tests,) = self._format.split([self.best.input], runner)
        self._tests = len(tests)

        def fails(kept: list[bytes]) -> bool:
            if still_fails := self._fails(self._format.join(kept, runner), runner):
                self._tests = len(kept)
                self.method = Method.TESTS if self.method is Method.AS_FOUND else self.method
            return still_fails

        ddmin(tests, fails)

    def _reduce(self, runner: Runner, generator: Generator, samples: Sequence[Sample]) -> None:
        if (sample := self._origin(samples, runner)) is None:
            return  # it takes tests of several samples, so no one sample can be shrunk
        if isinstance(generator, StrategyGenerator):
            self.method = Method.STRATEGY
            fails = partial(self._fails, runner=runner, max_bytes=len(sample.text))
            generator.shrink(sample, fails, partial(self._pause, runner), runner)
        elif not self._shrink_choices(generator, sample, runner):
            self.method = Method.VALIDATOR if self._format.validator else Method.SMALLEST_SEEN
            if self._format.validator:
                TextShrinker(self.best.input, partial(self._fails, runner=runner)).shrink()
        if self._format.has_tests:
            self._cut_tests(runner)

    def _origin(self, samples: Sequence[Sample], runner: Runner) -> Sample | None:
        """The sample that holds the failing tests, if it fails on its own."""
        needed, *held = self._format.split([self.best.input, *(s.text for s in samples)], runner)
        for sample, tests in zip(samples, held, strict=True):
            if set(needed) <= set(tests):
                is_known = sample.text == self.best.input
                return (
                    sample if is_known or self._fails(sample.text, runner, is_legal=True) else None
                )
        return None

    def _shrink_choices(self, generator: Generator, sample: Sample, runner: Runner) -> bool:
        """Returns whether this way works for the sample."""

        def replay(choices: list[int]) -> tuple[bytes, list[int]] | None:
            self._pause(runner)
            with suppress(BrokenProblem):
                for made in generator.samples([Recipe(sample.recipe.seed, replay=choices)], runner):
                    return made.text, made.choices
            return None

        # Another text from the same choices means that it has other sources of chance.
        if not sample.choices or replay(sample.choices) != (sample.text, sample.choices):
            return False
        self.method = Method.CHOICES
        self._known[hash(sample.text)] = True
        fails = partial(self._fails, runner=runner, is_legal=True, max_bytes=len(sample.text))
        shrinker = ChoiceShrinker(sample.choices, replay, fails)
        shrinker.shrink(runner.folder)
        return len(shrinker.choices) <= MAX_CHOICES

    def _fails(
        self, text: bytes, runner: Runner, *, is_legal: bool = False, max_bytes: int | None = None
    ) -> bool:
        if max_bytes is not None and len(text) > max_bytes:
            return False
        if (known := self._known.get(hash(text))) is None:
            self._pause(runner)
            try:
                is_legal = is_legal or self._format.refusal(text, runner) is None
                known = is_legal and self.offer(self._oracle.trial(self._tested, text, runner))
            except BrokenProblem:  # an input that nobody asked for is no reason to stop
                known = False
            self._known[hash(text)] = known
        return known

    def _pause(self, runner: Runner) -> None:
        if runner.is_interrupted:
            raise Interrupted
        if time.monotonic() > self._deadline:
            raise OutOfTime


def _allowed(entrant: BuiltSolver, allowance: Allowance) -> BuiltSolver:
    return entrant._replace(
        setup=entrant.setup._replace(limits=allowance.apply(entrant.setup.limits))
    )
