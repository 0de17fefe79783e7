"""How the reports show `exhaust`."""

from collections.abc import Iterator

from judge.commands.exhaust.result import Exhaustion
from judge.model.results import SolverResult
from judge.reporting.formatting import pluralize
from judge.reporting.messages import failing_share, has_timed_out
from judge.reporting.search_view import SearchView
from judge.reporting.view import Fields


class ExhaustView(SearchView[Exhaustion]):
    template = "exhaust.html"
    terminal = "judge.commands.exhaust.terminal"

    def work(self) -> str:
        return pluralize(self.outcome.total, "input")

    def where_failed(self, solver: SolverResult) -> str:
        return f"on {failing_share(solver)}"

    def coverage_lines(self) -> Iterator[str]:
        """Exactly what was covered, and no more."""
        solvers, search = self.result.solvers, self.outcome
        counts = {solver.solver.name: solver.tried.inputs for solver in solvers if solver.tried}
        scope = search.scope or "All that every_input() yields."
        if search.complete_size is not None and min(counts.values(), default=0) == search.total:
            yield scope if scope.startswith(("Complete", "No size")) else f"Covered: {scope}"
        elif counts and min(counts.values()) == search.total:
            yield f"Covered: {scope}"
        elif counts:
            yield f"Covered only in part: {scope}"
            if any(map(has_timed_out, solvers)):
                yield "A solver that keeps timing out is not run on the rest."
            elif search.complete_size is None:
                yield "The same command goes on from here."
        if search.resumed:
            yield "Resumed from an earlier run's results; --no-cache starts afresh."

    def problem_fields(self) -> Fields:
        return self.outcome._asdict()


VIEW = ExhaustView
