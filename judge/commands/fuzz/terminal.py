"""The table of `fuzz`, in a terminal."""

from collections.abc import Sequence

from judge.commands.fuzz.view import FuzzView
from judge.model.results import SolverResult
from judge.reporting.formatting import pluralize
from judge.reporting.terminal.results import ResultPrinter


def print_result(printer: ResultPrinter, view: FuzzView) -> None:
    def print_table(solvers: Sequence[SolverResult]) -> None:
        words = list(map(view.in_place_of_verdict, solvers))
        tried = [solver.tried for solver in solvers]
        cells = {"largest": [pluralize(own.max_bytes, "byte") if own else "" for own in tried]}
        if not all(words):  # then the counts get a column of their own
            words = [own.partition(" in ")[0] for own in words]
            cells = {"inputs": [f"{own.inputs:,}" if own else "" for own in tried], **cells}
        printer.table(solvers, words, cells)

    printer.solvers(print_table, view.self_checks())
