"""How the reports show `explain`."""

from collections.abc import Iterator

from judge.commands.explain import messages
from judge.commands.explain.result import Explanation, Explanations, Fix
from judge.model.results import SolverResult
from judge.model.verdict import Verdict
from judge.reporting.formatting import pluralize
from judge.reporting.fuzzing_view import FuzzingView
from judge.reporting.view import Conclusion, Fields, Totals
from judge.workflows.fuzzing.result import Fuzzing

_LINES_FOR_A_STUDENT = 3


class ExplainView(FuzzingView[Explanations]):
    template = "explain.html"
    terminal = "judge.commands.explain.terminal"
    csv_columns = (*FuzzingView.csv_columns, "line", "fix")
    messages = messages  # for the template

    @classmethod
    def fuzzing_of(cls, outcome: Explanations) -> Fuzzing:
        return outcome.fuzzing

    @classmethod
    def conclusion(cls, totals: Totals) -> Iterator[Conclusion]:
        outcomes = [result.outcome for result in totals.finished.results]
        if any(isinstance(each, Explanations) and each.has_searched for each in outcomes):
            if (
                not any(isinstance(each, Explanations) and each.by_solver for each in outcomes)
                or totals.is_clean
            ):
                yield from super().conclusion(totals)
        elif totals.is_clean and not any(each.counterexample for each in totals.solvers):
            yield "No case fails; to search for an input, give --against and --statement.", "green"

    def work(self) -> str:
        return f"explained in {self.fuzzing.seconds:.1f} s, seed {self.fuzzing.seed}"

    def explanation_of(self, solver: SolverResult) -> Explanation | None:
        return self.outcome.by_solver.get(solver.solver)

    def evidence_for(self, fix: Fix) -> str:
        return messages.evidence_for(fix, self.result.plan, is_searched=fix.largest_input_bytes > 0)

    def without_a_fix(self, explanation: Explanation) -> list[str]:
        checks = self.fuzzing.answers_checked and self.outcome.has_searched
        return (
            []
            if explanation.fixes
            else [*messages.without_a_fix(explanation, checks_answers=checks)]
        )

    def why_no_verdict(self, solver: SolverResult) -> str:
        return super().why_no_verdict(solver) if solver.tried and not solver.counterexample else ""

    def in_place_of_verdict(self, solver: SolverResult) -> str:
        if solver.cases and solver.verdict is Verdict.AC:
            return f"no failure in {pluralize(len(solver.cases), 'case')}"
        return super().in_place_of_verdict(solver)

    def suspect_lines(self, solver: SolverResult) -> list[tuple[int, str]]:
        found = self.explanation_of(solver) or Explanation()
        return [(each.line, each.text) for each in found.suspects[:_LINES_FOR_A_STUDENT]]

    def solver_fields(self, solver: SolverResult) -> Fields:
        found = self.explanation_of(solver) or Explanation()
        fixes = (
            fix._asdict() | {"patch": fix.patch.decode(errors="replace")} for fix in found.fixes
        )
        return super().solver_fields(solver) | {
            "suspects": [each._asdict() for each in found.suspects],
            "fixes": list(fixes),
            "edits_tried": found.edits_tried,
            "only_when": found.trait and found.trait.words,
        }

    def csv_cells(self, solver: SolverResult) -> Fields:
        found = self.explanation_of(solver) or Explanation()
        return super().csv_cells(solver) | {
            "line": found.suspects[0].line if found.suspects else None,
            "fix": f"{found.fixes[0].line}: {found.fixes[0].after.strip()}"
            if found.fixes
            else None,
        }


VIEW = ExplainView
