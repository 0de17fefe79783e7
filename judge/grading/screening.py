"""Judge many inputs of a search, with persistent runs wherever they can stand in.

Such a run can only pass an input. Any other is run again in fresh processes, which decide.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from judge.checking.checker import Checker
from judge.checking.rules import compare_answers
from judge.grading.oracle import GENERATED, BuiltSolver, Oracle, Trial
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Case
from judge.runtime.persistent import PersistentRun, PersistentRuns, leave_persistent_mode
from judge.runtime.program import Program
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import read_all

_DIFFERS = "a fresh process did something else"


class Screening:
    """Ask for the inputs in their order. Its methods raise BrokenProblem as an oracle's do."""

    def __init__(
        self, oracle: Oracle, texts: Sequence[bytes], runner: Runner, *, is_exact: bool = False
    ) -> None:
        """With `is_exact`, only programs that can keep no state at all are persistent."""
        self.oracle, self._texts, self._runner, self._is_exact = oracle, texts, runner, is_exact
        self._is_possible = len(texts) > 1 and oracle.runs_on_stdin_alone
        self._runs: dict[int, PersistentRuns] = {}  # by the id of a program
        self._accepted: dict[tuple[int, int], bool] = {}  # by a checker, for a program and an input
        self._screened_answer = -1  # the latest input whose answer came from a persistent run

    def __contains__(self, program: object) -> bool:
        """Whether few inputs will need a fresh process of this program."""
        mode = (
            program.persistent if isinstance(program, Program) and program.is_persistent else None
        )
        return self._is_possible and mode is not None and (mode.is_exact or not self._is_exact)

    def case(self, at: int) -> Case:
        if case := self._screened_case(at):
            self._screened_answer = at if self.oracle.reference else -1
            return case
        return self.oracle.case(self._texts[at], self._runner)

    def passing_run(self, solver: BuiltSolver, at: int, case: Case) -> PersistentRun | None:
        run = self._run(solver.program, solver.setup.limits, at)
        return run if run and self._is_right(solver, run, at, case) else None

    def trials(self, solvers: Sequence[BuiltSolver], at: int, case: Case) -> list[Trial]:
        """Of the solvers that have no passing run."""
        if not solvers:
            return []
        oracle, runner = self.oracle, self._runner
        trials = oracle.trials(solvers, case, runner)
        is_screened = oracle.reference and self._screened_answer == at
        if oracle.reference and is_screened and any(trial.is_failure for trial in trials):
            fresh = oracle.case(self._texts[at], runner)
            if fresh.answer != case.answer:
                leave_persistent_mode(oracle.reference.program, _DIFFERS)
                return oracle.trials(solvers, fresh, runner)
        for solver, trial in zip(solvers, trials, strict=True):
            run = self._run(solver.program, solver.setup.limits, at)
            is_outvoted = run and oracle.voters and trial.output == run.stdout
            if run and not (trial.is_failure or is_outvoted):
                leave_persistent_mode(solver.program, _DIFFERS)
        return trials

    def _run(self, program: Program, limits: Limits, at: int) -> PersistentRun | None:
        if (runs := self._runs.get(id(program))) is None:
            if program not in self:
                return None
            runs = PersistentRuns(program, limits, self._texts, self._runner)
            self._runs[id(program)] = runs
        return runs[at]

    def _screened_case(self, at: int) -> Case | None:
        text, reference, settings = self._texts[at], self.oracle.reference, self.oracle.settings
        if reference is None:
            return Case(GENERATED, text, settings=settings)
        run = self._run(reference.program, reference.limits, at)
        if run is None or run.exit_code:
            return None
        cost = run.seconds, 0
        return Case(GENERATED, text, run.stdout, settings=settings, reference_cost=cost)

    def _is_right(self, solver: BuiltSolver, run: PersistentRun, at: int, case: Case) -> bool:
        check = self.oracle.check
        if run.exit_code:
            return False
        if isinstance(check, Checker):
            return self._is_accepted(check, solver, run, at, case)
        if case.answer is not None:
            return run.stdout == case.answer or not compare_answers(
                case, case.answer, run.stdout, check
            )
        votes = (self._run(own.program, own.setup.limits, at) for own in self.oracle.voters)
        return solver.solver.expectation.may_fail or all(
            vote
            and not vote.exit_code
            and not compare_answers(case, vote.stdout, run.stdout, check)
            for vote in votes
        )

    def _is_accepted(
        self, checker: Checker, solver: BuiltSolver, run: PersistentRun, at: int, case: Case
    ) -> bool:
        key = id(solver.program)
        if (key, at) not in self._accepted and not self._is_exact:
            outputs = self._outputs_at_hand(self._runs[key], at)
            accepted = checker.screen(list(outputs.values()), solver.program, self._runner)
            self._accepted |= zip(((key, place) for place in outputs), accepted, strict=True)
        if self._accepted.get((key, at)):
            return True
        with suppress(BrokenProblem, WorkerLost):
            return checker.check(case, run.stdout, solver.program, self._runner).accepts
        return False

    def _outputs_at_hand(self, runs: PersistentRuns, first: int) -> dict[int, tuple[Case, bytes]]:
        """With their cases, from that input on, as far as no program has to be waited for."""
        reference = self.oracle.reference
        needed = [runs, self._runs.get(id(reference.program))] if reference else [runs]
        places = range(first, len(self._texts))
        made = takewhile(lambda at: all(each and each.has_made(at) for each in needed), places)
        found = ((at, self._screened_case(at), runs[at]) for at in made)
        return {at: (case, run.stdout) for at, case, run in found if case and run}


def has_output(case: Case, runs: Iterable[PersistentRun | None], trials: Iterable[Trial]) -> bool:
    """Whether the answer is not empty. With no reference, that is what the solvers printed."""
    if case.answer is not None:
        return bool(read_all(case.answer).strip())
    outputs = *(run.stdout for run in runs if run), *(trial.answer or b"" for trial in trials)
    return any(map(bytes.strip, outputs))
