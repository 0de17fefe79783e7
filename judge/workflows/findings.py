"""Turn what a search found into a solver's result, and into a regression case."""

from contextlib import suppress
from pathlib import Path

from judge.grading.oracle import BuiltSolver, Oracle
from judge.model.errors import Interrupted
from judge.model.expectation import any_of
from judge.model.problem import Problem, group_of
from judge.model.results import CaseResult, SolverResult
from judge.model.search import FailingInput, SearchCounts
from judge.model.verdict import Verdict
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.storage.blobs import digest
from judge.storage.files import display_path, written_atomically
from judge.storage.text import read_clean
from judge.workflows.context import Resources

_GROUP = "regression"


class Findings:
    def __init__(
        self, problem: Problem, oracle: Oracle, resources: Resources, *, save: bool
    ) -> None:
        self.warnings: list[str] = []
        self._oracle = oracle
        self._resources = resources
        self._folder = problem.folder / _GROUP if save and problem.folder else None
        self._saved = [
            case.origin for case in problem.cases if case.origin and group_of(case.name) == _GROUP
        ]

    def without_fault(
        self, entrant: BuiltSolver, tried: SearchCounts, *, is_complete: bool
    ) -> SolverResult:
        solver = entrant.solver
        is_judged = tried.inputs > 0 and not self._oracle.peers
        verdict = Verdict.AC if is_judged and is_complete else Verdict.SKIP
        required = (rule.required for rule in solver.expectation.rules if rule.cases is None)
        exposed = [one for one in required if verdict is Verdict.AC and _shows_on_any_size(one)]
        detail = f"it should get {any_of(exposed[0])}, and never did" if exposed else ""
        return SolverResult(solver, verdict, not exposed, (), detail, entrant.setup, tried=tried)

    def with_fault(
        self, entrant: BuiltSolver, tried: SearchCounts, reducer: Reducer
    ) -> SolverResult:
        solver, result = entrant.solver, reducer.best.result
        example = reducer.counterexample()
        as_expected = solver.expectation.permits(result.verdict) and not result.disputed
        if self._folder and not solver.expectation.may_fail:
            example = self._save(entrant, example, self._folder)
        if not as_expected:
            result = with_input_file(result, example, self._resources)
        return SolverResult(
            solver,
            result.verdict,
            as_expected,
            setup=entrant.setup,
            tried=tried,
            counterexample=(result, example),
        )

    def _save(self, entrant: BuiltSolver, example: FailingInput, folder: Path) -> FailingInput:
        """Save it, unless a regression case already catches this solver."""
        path = folder / f"{digest(example.input)[:10]}.in"
        if path.exists():
            return example._replace(case_file=path)
        with suppress(Interrupted):
            (known,) = self._resources.pool.map(self._case_that_catches, [entrant])
            if known:
                return example._replace(case_file=known)
        answer_path = path.with_suffix(".ans")
        # The answer goes first, so that no judge sees the input without it.
        has_answer = self._oracle.reference and not answer_path.exists()
        files = {answer_path: example.expected or b""} if has_answer else {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for target, content in (files | {path: example.input}).items():
                with written_atomically(target) as stream:
                    stream.write(content)
        except OSError as error:
            self.warnings.append(f"cannot save a case in {display_path(folder)}: {error.strerror}")
            return example
        self._saved.append(path)
        return example._replace(case_file=path, is_new_case=True)

    def _case_that_catches(self, entrant: BuiltSolver, runner: Runner) -> Path | None:
        for path in self._saved:
            if self._oracle.trial(entrant, read_clean(path), runner).is_fault:
                return path
        return None


def _shows_on_any_size(required: tuple[Verdict, ...]) -> bool:
    """Small inputs need not expose a solver that may be only too slow or too large."""
    is_fault = Verdict.WA in required or Verdict.RE in required
    return is_fault and Verdict.TLE not in required and Verdict.AC not in required


def with_input_file(result: CaseResult, example: FailingInput, resources: Resources) -> CaseResult:
    """Give the failing input a file, so that the user can debug with it."""
    is_saved = example.case_file and example.case_file.stem == digest(example.input)[:10]
    file = example.case_file if is_saved else resources.cache.export(example.input, ".in")
    return result._replace(evidence=result.evidence and result.evidence._replace(input_file=file))
