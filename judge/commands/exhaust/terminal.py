"""The table of `exhaust`, in a terminal."""

from collections.abc import Sequence

from judge.commands.exhaust.view import ExhaustView
from judge.model.results import SolverResult
from judge.reporting.messages import failing_share
from judge.reporting.terminal.results import ResultPrinter


def print_result(printer: ResultPrinter, view: ExhaustView) -> None:
    def print_table(solvers: Sequence[SolverResult]) -> None:
        printer.table(solvers, [""] * len(solvers), {"failing": [*map(failing_share, solvers)]})

    printer.solvers(print_table, list(view.coverage_lines()))
