"""How the reports show `fuzz`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from judge.commands.fuzz.result import Fuzzing
from judge.model.results import SolverResult
from judge.model.verdict import Verdict
from judge.reporting.formatting import pluralize
from judge.reporting.search_view import SearchView
from judge.reporting.view import Conclusion, Fields, Totals, with_unjudged

if TYPE_CHECKING:
    from judge.reporting.terminal.results import ResultPrinter


class FuzzView(SearchView[Fuzzing]):
    template = "fuzz.html"

    @classmethod
    def conclusion(cls, totals: Totals) -> Iterator[Conclusion]:
        outcomes = [result.outcome for result in totals.finished.results]
        clean = sum(solver.verdict is Verdict.AC for solver in totals.solvers)
        are_unchecked = all(
            isinstance(own, Fuzzing) and not own.answers_checked for own in outcomes
        )
        if totals.is_clean and are_unchecked:
            yield "No crash or broken limit found; answers were not checked.", "yellow"
        elif totals.is_clean and clean:
            failed = len(totals.solvers) - clean - totals.unjudged
            line = f"No failure found in {pluralize(clean, 'solver')}"
            yield with_unjudged(line + f"; {failed:,} failed as expected" * (failed > 0), totals)
        else:
            yield from super().conclusion(totals)

    def work(self) -> str:
        return f"fuzzed for {self.outcome.seconds:.1f} s, seed {self.outcome.seed}"

    def why_no_verdict(self, solver: SolverResult) -> str:
        if cause := super().why_no_verdict(solver):
            return cause
        if not self.outcome.answers_checked:
            return "answers were not checked; --against BRUTE_FORCE would do that"
        is_unrefuted = solver.verdict is Verdict.SKIP and solver.as_expected
        return "no fault seen, but it was not held against a reference" * is_unrefuted

    def in_place_of_verdict(self, solver: SolverResult) -> str:
        if not solver.tried or solver.tried.shortfall:
            return ""
        inputs = pluralize(solver.tried.inputs, "input")
        if solver.verdict is Verdict.SKIP and not self.outcome.answers_checked:
            return f"no crash in {inputs}"
        return f"no failure in {inputs}" * (solver.verdict is Verdict.AC)

    def print(self, printer: "ResultPrinter") -> None:
        def print_table(solvers: Sequence[SolverResult]) -> None:
            words = list(map(self.in_place_of_verdict, solvers))
            tried = [solver.tried for solver in solvers]
            cells = {"largest": [pluralize(own.max_bytes, "byte") if own else "" for own in tried]}
            if not all(words):  # then the counts get a column of their own
                words = [own.partition(" in ")[0] for own in words]
                cells = {"inputs": [f"{own.inputs:,}" if own else "" for own in tried], **cells}
            printer.table(solvers, words, cells)

        printer.solvers(print_table)

    def problem_fields(self) -> Fields:
        return self.outcome._asdict()


VIEW = FuzzView
