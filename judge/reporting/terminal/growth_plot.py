"""Time against size, on logarithmic scales, for several solvers at once."""

import math
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

from rich.console import Console
from rich.text import Text

from judge.model.results import SolverResult
from judge.reporting.curves import curves_of
from judge.reporting.formatting import duration, escape_control
from judge.reporting.terminal.style import print_wrapped
from judge.reporting.worst_inputs import amount

_HEIGHT, _MAX_WIDTH, _MARGIN = 9, 56, 9
_COLOURS = "cyan", "magenta", "green", "yellow", "blue", "red"


def print_growth(console: Console, solvers: Sequence[SolverResult]) -> None:
    if (plot := curves_of(solvers)) is None:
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
