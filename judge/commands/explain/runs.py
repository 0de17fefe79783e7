"""Run a solver, or an edit of it, on many cases as cheaply as it allows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.checking.checker import Checker
from judge.checking.rules import compare_answers
from judge.grading.oracle import Oracle
from judge.grading.task import Capture, Task, grade
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.runtime.persistent import MAX_INPUT_BYTES, PersistentRun, PersistentRuns
from judge.runtime.program import Program
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import read_all

_SLOWDOWN, _LEAST_SECONDS, _MAX_PERSISTENT_SECONDS = 5, 0.005, 0.4

Job = tuple[Case, tuple[str, ...]]  # with the arguments that choose a mutant


class Ending(NamedTuple):
    passes: bool
    output: bytes | None  # None after a crash or a broken limit
    seconds: float = 0.0
    stderr: bytes = b""
    is_timeout: bool = False


class Runs:
    """Safe to share between threads."""

    def __init__(self, oracle: Oracle, limits: Limits) -> None:
        self._check, self._limits = oracle.check, limits
        self._needs_stdin_alone = oracle.runs_on_stdin_alone
        self._acceptances: dict[tuple[Case, int], bool] = {}  # by the hash of the output

    def is_quick(self, program: Program, seconds: float) -> bool:
        """Whether runs that should take so long need no process of their own."""
        is_short = _SLOWDOWN * seconds < _MAX_PERSISTENT_SECONDS
        return program.is_persistent and self._needs_stdin_alone and is_short

    def endings(
        self,
        program: Program,
        jobs: Sequence[Job],
        seconds: float,
        runner: Runner,
        *,
        are_mutants: bool = False,
    ) -> Iterator[Ending]:
        """A run is stopped once it has taken several times those `seconds`."""
        quick = [job for job in jobs if self.is_quick(program, seconds) and _is_plain(job[0])]
        runs = iter(
            PersistentRuns(
                program,
                self._limits,
                [read_all(case.input) for case, _ in quick],
                runner,
                [arguments for _, arguments in quick],
                _SLOWDOWN * seconds + _LEAST_SECONDS,
                are_mutants=are_mutants,
            )
        )
        for case, arguments in jobs:
            is_quick = bool(quick) and _is_plain(case)
            if is_quick and (run := next(runs)):
                yield self._judged(run, case, program, runner)
            elif is_quick and are_mutants and program.is_persistent:
                yield Ending(False, None)
            else:
                yield self._in_a_process(program, case, arguments, seconds, runner)

    def _judged(self, run: PersistentRun, case: Case, program: Program, runner: Runner) -> Ending:
        if run.exit_code:
            return Ending(
                False,
                None,
                run.seconds,
                run.stderr,
                run.exit_code < 0 and run.seconds > _LEAST_SECONDS,
            )
        if (key := (case, hash(run.stdout))) not in self._acceptances:  # many edits print the same
            self._acceptances[key] = self._is_right(case, run.stdout, program, runner)
        return Ending(self._acceptances[key], run.stdout, run.seconds, run.stderr)

    def _is_right(self, case: Case, output: bytes, program: Program, runner: Runner) -> bool:
        if output == case.answer:
            return True
        if isinstance(self._check, Checker):
            with suppress(BrokenProblem, WorkerLost):  # a mutant may print anything
                return self._check.check(case, output, program, runner).accepts
            return False
        if case.answer is None:
            return True
        rejection = compare_answers(case, case.answer, output, self._check)
        return rejection is None or rejection.is_free

    def _in_a_process(
        self, program: Program, case: Case, words: tuple[str, ...], seconds: float, runner: Runner
    ) -> Ending:
        settings = case.settings._replace(arguments=case.settings.arguments + words)
        limits, case = self._limits.for_a_run_of(seconds), case._replace(settings=settings)
        task = Task(program, limits, case, self._check, Capture(if_accepted=True), True)
        result = grade(task, runner)
        verdict, streams = result.verdict, result.streams
        passes = not verdict.is_failure or result.may_be_another_answer
        has_ended = passes or verdict in (Verdict.WA, Verdict.DIFF)
        output, stderr = streams[:2] if streams else (b"", b"")
        taken = result.cpu_ms / 1000
        return Ending(passes, output if has_ended else None, taken, stderr, verdict is Verdict.TLE)


def _is_plain(case: Case) -> bool:
    is_small = isinstance(case.input, bytes) and len(case.input) <= MAX_INPUT_BYTES
    return is_small and not (case.settings.arguments or case.settings.files)
