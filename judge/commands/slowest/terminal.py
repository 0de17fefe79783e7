"""Each solver's worst input, and a plot of time against size, in a terminal."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from string import ascii_lowercase

from rich.console import Console
from rich.text import Text

from judge.commands.slowest import messages
from judge.commands.slowest.curves import curves_of
from judge.commands.slowest.messages import amount
from judge.commands.slowest.result import CostSearch, WorstInput
from judge.commands.slowest.view import SlowestView
from judge.model.results import SolverResult
from judge.reporting.doubts import question_about
from judge.reporting.formatting import duration, escape_control
from judge.reporting.messages import instead_of
from judge.reporting.terminal.failure import print_excerpt, print_question, print_stderr
from judge.reporting.terminal.results import MAX_FAILURES_IN_FULL, ResultPrinter
from judge.reporting.terminal.style import print_wrapped

_HEIGHT, _MAX_WIDTH, _MARGIN = 9, 56, 9
_COLOURS = "cyan", "magenta", "green", "yellow", "blue", "red"


def print_result(printer: ResultPrinter, view: SlowestView) -> None:
    solvers, search = view.result.solvers, view.outcome
    words = list(map(view.in_place_of_verdict, solvers))
    worsts = [search.worst.get(solver.solver) for solver in solvers]

    def cells(cell: Callable[[WorstInput], str]) -> list[str]:
        return [cell(worst) if worst else "" for worst in worsts]

    columns = {
        "worst time": cells(messages.time_used),
        "memory": cells(messages.memory_used),
        "growth": cells(lambda worst: messages.power(worst.growth)),
        "inputs": [f"{solver.tried.inputs:,}" if solver.tried else "" for solver in solvers],
    }
    printer.table(solvers, words, columns, optional="inputs")
    _print_growth(printer.console, solvers, search)
    printer.notes(solvers)
    for solver, worst in zip(solvers, worsts, strict=True):
        if worst and (len(solvers) <= MAX_FAILURES_IN_FULL or not solver.as_expected):
            printer.console.print()
            _print_worst_input(printer, solver, worst)
        elif worst:
            printer.say(f"{solver.solver.name}: {messages.shape(worst)}", "dim")
        elif not solver.as_expected:
            printer.console.print()
            printer.failure(solver)


def _print_worst_input(printer: ResultPrinter, solver: SolverResult, worst: WorstInput) -> None:
    name = solver.solver.name
    if example := solver.counterexample:
        printer.case(example.result, name + instead_of(solver))
    elif not solver.as_expected:
        printer.failure(solver)
    else:
        printer.say(f"The worst input found for {name}", "bold")
    for sentence in messages.sentences(solver, worst):
        printer.say(sentence, indent=2)
    if example and (evidence := example.result.evidence):
        print_excerpt(printer.console, "input", evidence.input)
        print_stderr(printer.console, evidence.stderr)
        print_question(printer.console, question_about(example))
    if worst.file:
        printer.replay(solver, worst.file, is_disputed=False)


def _print_growth(console: Console, solvers: Sequence[SolverResult], search: CostSearch) -> None:
    if (plot := curves_of(solvers, search)) is None:
        return
    width = max(12, min(_MAX_WIDTH, console.width - _MARGIN - 3))
    cells = [[Text(" ")] * width for _ in range(_HEIGHT)]

    def place(size: int, ms: float) -> tuple[int, int]:
        x, y = plot.place(size, ms)
        return round(x * (width - 1)), round((1 - y) * (_HEIGHT - 1))

    marks = []
    for number, curve in enumerate(plot.curves):
        colour = _COLOURS[number % len(_COLOURS)]
        spots = [place(*point) for point in curve.growth.points]
        for (x0, y0), (x1, y1) in pairwise(spots):
            for x in range(x0 + 1, x1):
                cells[math.floor(y0 + (y1 - y0) * (x - x0) / (x1 - x0) + 0.5)][x] = Text(
                    ".", colour
                )
        marks += [(spot, Text(ascii_lowercase[number], colour)) for spot in spots]
        stops = (place(size, curve.limit_ms) for size in curve.growth.stopped_at)
        marks += [(spot, Text(ascii_lowercase[number].upper(), f"bold {colour}")) for spot in stops]
    for (x, y), mark in marks:
        cells[y][x] = mark
    console.print()
    labels = {0: duration(plot.times[1]), _HEIGHT - 1: duration(plot.times[0])}
    labels[_HEIGHT // 2] = duration(math.sqrt(plot.times[0] * plot.times[1]))
    for y, row in enumerate(cells):
        line = Text.assemble((f"{labels.get(y, ''):>{_MARGIN}} |", "dim"), *row)
        line.rstrip()
        console.print(line, soft_wrap=True)
    first, last = map(amount, plot.sizes)
    console.print(Text(f"{'':>{_MARGIN}} +{'-' * width}", "dim"), soft_wrap=True)
    name = escape_control(plot.variable).center(max(0, width - len(first) - len(last)))
    console.print(Text(f"{'':>{_MARGIN}}  {first}{name}{last}", "dim"), soft_wrap=True)
    legend = [
        Text.assemble(
            (f"{ascii_lowercase[at]} ", _COLOURS[at % len(_COLOURS)]), escape_control(curve.name)
        )
        for at, curve in enumerate(plot.curves)
    ]
    is_stopped = any(curve.growth.stopped_at for curve in plot.curves)
    note = "; log scales" + ", and a capital is over the limit" * is_stopped
    print_wrapped(console, Text(", ").join(legend) + Text(note, "dim"), indent=2)
