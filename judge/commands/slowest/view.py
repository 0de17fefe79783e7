"""How the reports show `slowest`."""

from collections.abc import Iterator

from judge.commands.slowest import messages
from judge.commands.slowest.curves import Plot, curves_of
from judge.commands.slowest.result import CostSearch, Growth, WorstInput
from judge.model.results import SolverResult
from judge.model.verdict import Verdict
from judge.reporting.formatting import pluralize
from judge.reporting.search_view import SearchView
from judge.reporting.view import Conclusion, Fields, Totals
from judge.storage.files import display_path


class SlowestView(SearchView[CostSearch]):
    template = "slowest.html"
    terminal = "judge.commands.slowest.terminal"
    csv_columns = (*SearchView.csv_columns, "shape", "time_percent", "memory_percent", "exponent")
    messages = messages  # for the template

    @classmethod
    def conclusion(cls, totals: Totals) -> Iterator[Conclusion]:
        if not totals.is_clean:
            return
        if totals.unjudged:
            yield f"{pluralize(totals.unjudged, 'solver')} could not be judged in full.", "yellow"
        elif any(solver.counterexample for solver in totals.solvers):
            yield "Limits were broken only as expected; answers were not checked.", "green"
        else:
            yield "No input that was tried broke a limit; answers were not checked.", "green"

    def worst(self, solver: SolverResult) -> WorstInput | None:
        return self.outcome.worst.get(solver.solver)

    def plot(self) -> Plot | None:
        return curves_of(self.result.solvers, self.outcome)

    def work(self) -> str:
        return f"searched for {self.outcome.seconds:.1f} s, seed {self.outcome.seed}"

    def in_place_of_verdict(self, solver: SolverResult) -> str:
        return "in limits" * (solver.verdict is Verdict.AC)

    def problem_fields(self) -> Fields:
        return {"seed": self.outcome.seed, "seconds": self.outcome.seconds}

    def solver_fields(self, solver: SolverResult) -> Fields:
        worst = self.worst(solver)
        return super().solver_fields(solver) | {"worst_input": worst and _worst_input_fields(worst)}

    def csv_cells(self, solver: SolverResult) -> Fields:
        if not (worst := self.worst(solver)):
            return super().csv_cells(solver)
        return super().csv_cells(solver) | {
            "shape": messages.shape(worst),
            "time_percent": round(100 * worst.time_share, 1),
            "memory_percent": round(100 * worst.memory_share, 1),
            "exponent": worst.growth and worst.growth.exponent,
            "slowest_cpu_ms": round(worst.result.cpu_ms, 1),
            "memory_kib": worst.result.memory_kib,
        }


def _worst_input_fields(worst: WorstInput) -> Fields:
    growth = worst.growth or Growth("", (), ())
    return {
        "shape": worst.shape,
        "sizes": worst.sizes,
        "cpu_ms": round(worst.result.cpu_ms, 3),
        "memory_kib": worst.result.memory_kib,
        "time_share": round(worst.time_share, 4),
        "memory_share": round(worst.memory_share, 4),
        "file": worst.file and display_path(worst.file),
        **growth._asdict(),
    }


VIEW = SlowestView
