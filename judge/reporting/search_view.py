"""What the views of the searches share. A search has inputs that it made, and no cases."""

from collections.abc import Iterator
from typing import ClassVar

from judge.model.results import SolverResult
from judge.model.search import Confirmation, SearchCounts
from judge.model.verdict import Verdict
from judge.reporting.formatting import pluralize
from judge.reporting.view import Conclusion, Fields, Outcome, Totals, View


class SearchView(View[Outcome]):
    csv_columns: ClassVar[tuple[str, ...]] = ("inputs", "failures")
    has_cases = False

    @classmethod
    def conclusion(cls, totals: Totals) -> Iterator[Conclusion]:
        if totals.unexpected and totals.unjudged:
            yield f"{totals.unjudged:,} could not be judged in full.", "yellow"
        yield from super().conclusion(totals)

    def notes(self, solver: SolverResult) -> Iterator[tuple[str, str]]:
        if solver.setup and (note := self.why_no_verdict(solver)):
            yield note, note
        yield from super().notes(solver)

    def why_no_verdict(self, solver: SolverResult) -> str:
        return solver.detail if solver.verdict is Verdict.SKIP else ""

    def in_place_of_verdict(self, solver: SolverResult) -> str:
        """What to say where AC would claim too much."""
        return ""

    def where_failed(self, solver: SolverResult) -> str:
        if solver.tried:
            return f"within {pluralize(solver.tried.inputs, 'input')}"
        return super().where_failed(solver)

    def solver_fields(self, solver: SolverResult) -> Fields:
        tried = solver.tried or SearchCounts(0, 0)
        fields: Fields = {
            "inputs": tried.inputs,
            "failures": tried.failures,
            "counterexample": None,
        }
        fields |= {"hosts": tried.hosts} if tried.hosts else {}
        fields |= {"largest_input_bytes": tried.max_bytes} if tried.max_bytes else {}
        if example := solver.counterexample:
            varies = example.confirmation is Confirmation.NONDETERMINISTIC
            fields["detail"] = "nondeterministic; " * varies + example.result.detail
        return fields

    def csv_cells(self, solver: SolverResult) -> Fields:
        tried = solver.tried
        return {"inputs": tried.inputs, "failures": tried.failures} if tried else {}
