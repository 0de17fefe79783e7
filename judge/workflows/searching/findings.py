"""Turn what a search found into a solver's result, and into a saved case."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from judge.build.sources import text_of
from judge.grading.oracle import BuiltSolver, Oracle
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.plan import Plan
from judge.model.problem import cases_in
from judge.model.results import FailingInput, SolverResult
from judge.model.search import Dropped, SearchCounts, SelfCheckKind
from judge.model.verdict import Verdict, any_of
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.storage.blobs import digest, read_at
from judge.storage.cache import Cache
from judge.storage.files import display_path
from judge.storage.text import read_clean
from judge.workflows.context import Context
from judge.workflows.searching.saving import (
    REGRESSION,
    name_outside_a_workspace,
    save,
    save_numbered,
    save_unconfirmed,
    warning_if_unsaved,
)


class Findings:
    def __init__(
        self,
        plan: Plan,
        oracle: Oracle,
        input_format: InputFormat,
        context: Context,
        *,
        error: BrokenProblem | None,
        dropped: Dropped | None,
        is_silent: bool,
    ) -> None:
        """After an `error` of the problem's programs, only the failures found so far stand.

        `is_silent` says that every answer so far was empty.
        """
        self._is_silent = is_silent and oracle.compares_outputs
        self._distrusts_answers = self._is_silent and not has_known_output(plan)
        if self._distrusts_answers and oracle.reference and not error:
            cause = "printed nothing on any input, so it gives no answers"
            error = BrokenProblem(f"the reference {oracle.reference.name} {cause}")
        file = (
            context.cache.export(error.input, ".in") if error and error.input is not None else None
        )
        self.error = f"{error}\nIt is saved as {display_path(file)}" if file else str(error or "")
        self._plan, self._oracle, self._input_format = plan, oracle, input_format
        self._context, self._dropped = context, dropped
        regressions = cases_in(plan.problem.groups, REGRESSION)
        self._saved = [case.origin for case in regressions if case.origin]

    def result(
        self,
        built: BuiltSolver,
        tried: SearchCounts,
        reducer: Reducer | None,
        is_complete: bool = True,
    ) -> SolverResult:
        if reducer and self._distrusts_answers and reducer.best.result.verdict is Verdict.WA:
            reducer = None
        if reducer := reducer or self._crash_as_the_reference(built):
            tried = tried._replace(failures=max(1, tried.failures), shortfall="")
            return self._failure(built, tried, reducer.failing_input())
        solver = built.solver
        if self.error:
            return SolverResult(solver, Verdict.JE, False, (), self.error, tried=tried)
        if self._is_silent:
            tried = tried._replace(shortfall="no program printed anything, on any input")
        if tried.shortfall:
            return SolverResult(
                solver, Verdict.SKIP, True, (), tried.shortfall, built.setup, tried=tried
            )
        is_judged = self._oracle.checks_answers and not self._oracle.voters
        verdict = Verdict.AC if is_judged and is_complete else Verdict.SKIP
        required = (rule.required for rule in solver.expectation.rules if rule.cases is None)
        missing = list(filter(_shows_on_any_size, required)) if verdict is Verdict.AC else []
        detail = f"it should get {any_of(missing[0])}, and never did" if missing else ""
        return SolverResult(solver, verdict, not missing, (), detail, built.setup, tried=tried)

    def _crash_as_the_reference(self, built: BuiltSolver) -> Reducer | None:
        """An input that was dropped for a crash of this very program is still its failure."""
        dropped, reference = self._dropped, self._plan.reference
        if not (dropped and dropped.is_crash and reference):
            return None
        if not (source := text_of(reference)) or source != text_of(built.solver.path):
            return None
        oracle = self._oracle._replace(reference=None)
        with suppress(Interrupted, BrokenProblem):
            trial = self._context.local.call(partial(oracle.trial, built, dropped.input))
            if trial.is_failure:
                reducer = Reducer(built, trial, oracle, self._input_format)
                reducer.keep_as_found()
                self._context.local.call(reducer.confirm)
                return reducer
        return None

    def _failure(
        self, built: BuiltSolver, tried: SearchCounts, example: FailingInput
    ) -> SolverResult:
        solver, verdict = built.solver, example.result.verdict
        as_expected = solver.expectation.permits(verdict) and not example.result.disputed
        is_meant = solver.expectation.may_fail and verdict is not Verdict.DIFF
        is_extreme = example.is_steered and not example.is_validated
        is_pointless = example.has_free_part and not example.self_check
        if not (self._context.options.no_save or is_meant or is_extreme or is_pointless):
            with warning_if_unsaved(self._context.diagnostics):
                example = self._save(built, example)
        if not as_expected:
            example = with_input_file(example, self._context.cache)
        result = SolverResult(solver, verdict, as_expected, setup=built.setup, tried=tried)
        return result._replace(counterexample=example)

    def _save(self, built: BuiltSolver, example: FailingInput) -> FailingInput:
        """What may be illegal does not join the cases."""
        if example.self_check is SelfCheckKind.SAMPLE:
            evidence = example.result.evidence
            return example._replace(case_file=evidence and evidence.input_file)
        if example.self_check:
            return save_unconfirmed(example, built.solver, self._plan)
        if (original := example.original) and not self._oracle.has_free_part(*original[:2]):
            path, _ = self._save_case(built, original.input, original.expected)
            example = example._replace(original=original._replace(case_file=path))
        if example.is_guessed:
            return save_unconfirmed(example, built.solver, self._plan)
        path, is_new = self._save_case(built, example.input, example.expected)
        return example._replace(case_file=path, is_new_case=is_new)

    def _save_case(
        self, built: BuiltSolver, text: bytes, expected: bytes | None
    ) -> tuple[Path | None, bool]:
        """Returns the case, and whether it is new. In a workspace it is saved only if no
        regression case catches this solver yet."""
        answer = (expected or b"") if self._oracle.reference else None
        if (folder := self._plan.problem.folder) is None:
            start = name_outside_a_workspace(self._plan, built.solver)
            return save_numbered(start, text, answer) if start else (None, False)
        path = folder / REGRESSION / f"{digest(text)[:10]}.in"
        if path.exists():
            return path, False
        with suppress(Interrupted, BrokenProblem):
            if known := self._context.local.call(partial(self._case_that_catches, built)):
                return known, False
        save(path, text, None if path.with_suffix(".ans").exists() else answer)
        self._saved.append(path)
        return path, True

    def _case_that_catches(self, built: BuiltSolver, runner: Runner) -> Path | None:
        for path in self._saved:
            if self._oracle.trial(built, read_clean(path), runner).is_failure:
                return path
        return None


def has_known_output(plan: Plan) -> bool:
    """Whether a stored answer, which the reference has had to match, is not empty."""
    answers = (case.answer for case in cases_in(plan.groups) if case.answer)
    return any(read_at(answer, 0, 4096).strip() for answer in answers)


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
