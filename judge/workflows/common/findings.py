"""Turn what a search found into a solver's result, and into a saved case."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from judge.grading.oracle import BuiltSolver, Oracle
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.plan import Plan
from judge.model.problem import cases_in
from judge.model.results import FailingInput, SolverResult
from judge.model.search import SearchCounts
from judge.model.verdict import Verdict, any_of
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.storage.blobs import digest
from judge.storage.cache import Cache
from judge.storage.files import display_path
from judge.storage.text import read_clean
from judge.workflows.common.saving import name_outside_a_workspace, save, save_numbered
from judge.workflows.context import Context

_GROUP = "regression"


class Findings:
    def __init__(
        self, plan: Plan, oracle: Oracle, context: Context, error: BrokenProblem | None
    ) -> None:
        """After an `error` of the problem's programs, only the failures found so far stand."""
        file = (
            context.cache.export(error.input, ".in") if error and error.input is not None else None
        )
        self.error = f"{error}\nIt is saved as {display_path(file)}" if file else str(error or "")
        self._oracle = oracle
        self._context = context
        self._plan = plan
        self._saved = [case.origin for case in cases_in(plan.problem.groups, _GROUP) if case.origin]

    def result(
        self,
        built: BuiltSolver,
        tried: SearchCounts,
        reducer: Reducer | None,
        is_complete: bool = True,
    ) -> SolverResult:
        if reducer:
            return self._failure(built, tried, reducer.failing_input())
        if self.error:
            return SolverResult(built.solver, Verdict.JE, False, (), self.error, tried=tried)
        solver = built.solver
        is_judged = tried.inputs > 0 and self._oracle.checks_answers and not self._oracle.voters
        verdict = Verdict.AC if is_judged and is_complete else Verdict.SKIP
        required = (rule.required for rule in solver.expectation.rules if rule.cases is None)
        missing = list(filter(_shows_on_any_size, required)) if verdict is Verdict.AC else []
        detail = f"it should get {any_of(missing[0])}, and never did" if missing else ""
        return SolverResult(solver, verdict, not missing, (), detail, built.setup, tried=tried)

    def _failure(
        self, built: BuiltSolver, tried: SearchCounts, example: FailingInput
    ) -> SolverResult:
        solver, verdict = built.solver, example.result.verdict
        as_expected = solver.expectation.permits(verdict) and not example.result.disputed
        may_be_illegal = example.is_steered and not example.is_validated
        if not (self._context.options.no_save or solver.expectation.may_fail or may_be_illegal):
            try:
                example = self._save(built, example)
            except OSError as error:
                folder = display_path(Path(error.filename or "").parent)
                self._context.diagnostics.warn(f"cannot save a case in {folder}: {error.strerror}")
        if not as_expected:
            example = with_input_file(example, self._context.cache)
        result = SolverResult(solver, verdict, as_expected, setup=built.setup, tried=tried)
        return result._replace(counterexample=example)

    def _save(self, built: BuiltSolver, example: FailingInput) -> FailingInput:
        """In a workspace it is saved only if no regression case catches this solver yet."""
        answer = (example.expected or b"") if self._oracle.reference else None
        if (folder := self._plan.problem.folder) is None:
            # What may be illegal must not join the cases.
            plan = self._plan._replace(cases_path=None) if example.is_guessed else self._plan
            if (start := name_outside_a_workspace(plan, built.solver)) is None:
                return example
            path, is_new = save_numbered(start, example.input, answer)
            return example._replace(case_file=path, is_new_case=is_new)
        if example.is_guessed:
            return example
        path = folder / _GROUP / f"{digest(example.input)[:10]}.in"
        if path.exists():
            return example._replace(case_file=path)
        with suppress(Interrupted, BrokenProblem):
            if known := self._context.local.call(partial(self._case_that_catches, built)):
                return example._replace(case_file=known)
        save(path, example.input, None if path.with_suffix(".ans").exists() else answer)
        self._saved.append(path)
        return example._replace(case_file=path, is_new_case=True)

    def _case_that_catches(self, built: BuiltSolver, runner: Runner) -> Path | None:
        for path in self._saved:
            if self._oracle.trial(built, read_clean(path), runner).is_failure:
                return path
        return None


def _shows_on_any_size(required: tuple[Verdict, ...]) -> bool:
    """Small inputs need not expose a solver that may be only too slow or too large."""
    is_wrong = Verdict.WA in required or Verdict.RE in required
    return is_wrong and Verdict.TLE not in required and Verdict.AC not in required


def with_input_file(example: FailingInput, cache: Cache) -> FailingInput:
    """Give the failing input a file, so that the user can debug with it."""
    is_saved = example.case_file and digest(example.case_file) == digest(example.input)
    file = example.case_file if is_saved else cache.export(example.input, ".in")
    evidence = example.result.evidence and example.result.evidence._replace(input_file=file)
    return example._replace(result=example.result._replace(evidence=evidence))
