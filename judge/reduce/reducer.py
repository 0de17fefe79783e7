"""Reduce a failing input, keeping its verdict."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, Interrupted, OutOfTime
from judge.model.limits import Allowance
from judge.model.results import NEAR_LIMIT, FailingInput, Original
from judge.model.search import Confirmation, Method, SelfCheckKind, SourceLine
from judge.model.verdict import Verdict
from judge.runtime.program import Program
from judge.runtime.runner import Runner

_log = logging.getLogger(__name__)

_HASH_SEEDS = ("1", "2", "3", "4")
_MAX_QUICK_RERUNS, _RERUN_SECONDS = 30, 1
# At the edge of a limit a verdict does not repeat, so candidates must break a higher one.
_MARGINS = {Verdict.TLE: Allowance(time_multiplier=1.25), Verdict.MLE: Allowance(extra_memory_mb=4)}
_QUICK_TIMEOUT_SECONDS = 0.15
_OVERRUN_SECONDS = 1  # for a run that is under way at the deadline
_SHRINKING = (Method.CHOICES, Method.STRATEGY, Method.VALIDATOR, Method.SPEC)
_FEW_TOKENS = 100  # with no more than these, lowering the numbers counts as shrinking

Pass = Callable[["Reducer", Runner], None]


class Reducer:
    """`best` is always an input that was seen to fail with the first verdict, so a pass may be
    stopped at any moment."""

    def __init__(
        self,
        solver: BuiltSolver,
        trial: Trial,
        oracle: Oracle,
        input_format: InputFormat,
        is_steered: bool = False,
    ) -> None:
        self.best = trial
        self.method = Method.AS_FOUND
        self.test_count = 1
        self.size = 0  # the generator's, if it takes one
        self.input_format = input_format
        self.is_steered = is_steered
        self.original: Trial | None = None  # the last legal one, if a guess has shrunk it since
        self.spec_used = ""  # one that was inferred for it alone
        self._fault: SourceLine | None = None
        self._is_final = False
        self._solver = solver
        self._solver_with_margin = _with(solver, _MARGINS.get(trial.result.verdict, Allowance()))
        self._oracle = oracle
        self._confirmation = Confirmation.NOT_TRIED
        self._deadline = 0.0
        self._known = {hash(trial.input): True}
        self._is_cancelled = False
        self._tokens_at_first = len(trial.input.split())

    @property
    def is_trusted(self) -> bool:
        """Whether its inputs are known to be legal."""
        return not self.is_steered or self.input_format.validator is not None

    @property
    def is_on_a_sample(self) -> bool:
        check = self._oracle.self_check
        return check is not None and check.kind is SelfCheckKind.SAMPLE

    @property
    def unguessed(self) -> Trial:
        """The best failure that no guessed spec has shrunk."""
        return self.original or self.best

    def inherit(self, runner: Runner, donor: "Reducer") -> None:
        """A pass for another solver's `unguessed` input."""
        self.original, self.spec_used = None, donor.spec_used
        if donor.original:
            legal = self.best
            self.offer(self._oracle.trial(self._solver_with_margin, donor.best.input, runner))
            if self.best is legal:
                self.method, self.spec_used = Method.AS_FOUND, ""
                return
            self.original = legal
        self.method, self.size, self.test_count = donor.method, donor.size, donor.test_count
        self._tokens_at_first, self._is_final = donor._tokens_at_first, donor._is_final

    def apply(self, reduction: Pass, deadline: float, runner: Runner) -> None:
        self._deadline, self._is_final = deadline, False
        before = len(self.best.input)
        with suppress(OutOfTime), runner.until(deadline + _OVERRUN_SECONDS):
            is_timeout = self.best.result.verdict is Verdict.TLE
            if not (is_timeout and self._apply_with_short_limit(reduction, runner)):
                reduction(self, runner)
                self._is_final = True
        name, after = self._solver.solver.name, len(self.best.input)
        _log.debug("%s: reduced from %d to %d bytes (%s)", name, before, after, self.method)

    def fails(
        self, text: bytes, runner: Runner, max_bytes: int | None = None, fits_spec: bool = False
    ) -> bool:
        """Whether this candidate is legal and fails in the same way."""
        if max_bytes is not None and len(text) > max_bytes:
            return False
        if (known := self._known.get(hash(text))) is None:
            self.check_time(runner)
            rules = self.input_format
            rules = rules._replace(validator=rules.other_validator) if fits_spec else rules
            try:
                known = rules.is_legal(text, runner) and self.offer(
                    self._oracle.trial(self._solver_with_margin, text, runner)
                )
            except BrokenProblem:  # the reference need not cope with every candidate
                known = False
            self._known[hash(text)] = known
        return known

    def offer(self, trial: Trial) -> bool:
        """Returns whether this trial fails in the same way. It is kept if it is smaller."""
        if not self._fails_alike(trial):
            return False
        # A spec's own order is better than that of the bytes.
        is_next_step = self.method is Method.SPEC and len(trial.input) == len(self.best.input)
        if is_next_step or (len(trial.input), trial.input) < (
            len(self.best.input),
            self.best.input,
        ):
            self.best, self._confirmation = trial, Confirmation.NOT_TRIED
        return True

    def keep_as_found(self) -> None:
        """In place of any pass."""
        self._is_final = True

    def cancel(self) -> None:
        """End this and every later pass. Safe from any thread."""
        self._is_cancelled = True

    def check_time(self, runner: Runner) -> None:
        """Raise, to end the current pass, at the deadline or on an interruption."""
        if runner.is_interrupted:
            raise Interrupted
        if self._is_cancelled or time.monotonic() > self._deadline:
            raise OutOfTime

    def confirm(self, runner: Runner) -> None:
        """Run it again cold, also with other hash seeds, as another machine would."""
        if self._confirmation is not Confirmation.NOT_TRIED:
            return
        case = self._oracle.case(self.best.input, runner)
        self._oracle.require_same_answer(case, self.best.answer)
        is_limit = self.best.result.verdict.is_limit
        for number, program in enumerate(islice(self._reruns(), 1 if is_limit else None)):
            (again,) = self._oracle.trials([self._solver._replace(program=program)], case, runner)
            if not self._fails_alike(again) or not (is_limit or again.output == self.best.output):
                doubt = Confirmation.NEAR_LIMIT if is_limit else Confirmation.NONDETERMINISTIC
                self._confirmation = doubt
                return
            if number == 0:  # now under the real limits; the time may end before the other runs
                self.best, self._confirmation = again, Confirmation.CONFIRMED

    def annotate(self, detail: str, fault: SourceLine | None) -> None:
        """Once it is final."""
        self.best = self.best._replace(result=self.best.result._replace(detail=detail))
        self._fault = fault

    def failing_input(self) -> FailingInput:
        has_kept_size = len(self.best.input.split()) >= self._tokens_at_first > _FEW_TOKENS
        method = Method.AS_FOUND if has_kept_size and self.method in _SHRINKING else self.method
        limits, (seconds, memory_kib) = self._solver.setup.limits, self.best.reference_cost
        shares = {
            Verdict.TLE: seconds / limits.seconds,
            Verdict.MLE: memory_kib / limits.memory_kib,
        }
        example = FailingInput(
            result=self.best.result,
            input=self.best.input,
            expected=self.best.answer,
            actual=self.best.output,
            method=method,
            confirmation=self._confirmation,
            tests=self.test_count,
            is_final=self._is_final,
            size=self.size,
            is_steered=self.is_steered,
            is_validated=self.input_format.validator is not None,
            original=self.original and Original(self.original.input, self.original.answer),
            spec_used=self.spec_used,
            is_reference_as_heavy=shares.get(self.best.result.verdict, 0) > NEAR_LIMIT,
            has_free_part=self._oracle.has_free_part(self.best.input, self.best.answer),
            self_check=self._oracle.self_check.kind if self._oracle.self_check else None,
            fault=self._fault,
        )
        return example.in_doubt(self.input_format.open_doubts)

    def _fails_alike(self, trial: Trial) -> bool:
        return trial.is_failure and trial.result.verdict is self.best.result.verdict

    def _reruns(self) -> Iterator[Program]:
        yield (cold := self._solver.program._replace(warm=False))
        for seed in _HASH_SEEDS:
            yield cold._replace(environment=(*cold.environment, ("PYTHONHASHSEED", seed)))
        until = time.monotonic() + _RERUN_SECONDS
        for _ in range(_MAX_QUICK_RERUNS):
            if time.monotonic() < until:
                yield self._solver.program

    def _apply_with_short_limit(self, reduction: Pass, runner: Runner) -> bool:
        """An endless loop breaks a short limit much sooner. Returns whether that worked."""
        share = _QUICK_TIMEOUT_SECONDS / self._solver.setup.limits.seconds
        if share > 0.5:
            return False
        limited = _with(self._solver, Allowance(share))
        quick = Reducer(limited, self.best, self._oracle, self.input_format)
        # Time is left for one run under the real limit.
        spare = min(2 * self._solver.setup.limits.seconds, (self._deadline - time.monotonic()) / 2)
        quick.apply(reduction, self._deadline - max(0, spare), runner)
        text, before = quick.best.input, self.best
        if text != self.best.input and not self.offer(
            self._oracle.trial(self._solver, text, runner)
        ):
            return False
        self.method = max(self.method, quick.method, key=list(Method).index)
        self.test_count, self._is_final = quick.test_count, quick._is_final
        self.size, self.spec_used = quick.size or self.size, quick.spec_used
        self.original = before if quick.original else self.original
        return True


def _with(solver: BuiltSolver, allowance: Allowance) -> BuiltSolver:
    return solver._replace(setup=solver.setup._replace(limits=allowance.apply(solver.setup.limits)))
