"""A table with a row for each solver. Columns that do not fit go on in a band below."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from judge.model.results import SolverResult
from judge.reporting.formatting import escape_control

_GAP = 2
_NARROWEST_NAME = 20


class Column(NamedTuple):
    title: str
    cells: Sequence[Text]
    align_right: bool = True

    @property
    def width(self) -> int:
        return max(text.cell_len for text in (Text(self.title), *self.cells))

    def rows(self) -> Iterator[Text]:
        width = self.width
        for text in (Text(self.title, "dim"), *self.cells):
            padding = Text(" " * (width - text.cell_len))
            yield padding + text if self.align_right else text + padding


def solver_column(results: Sequence[SolverResult]) -> Column:
    return Column("solver", [Text(escape_control(result.solver.name)) for result in results])


def print_table(console: Console, names: Column, *sections: Sequence[Column]) -> None:
    """A section starts a new band unless all of it fits beside what came before."""
    name_width = min(names.width, max(_NARROWEST_NAME, console.width - _width(sections[0])))
    room = console.width - name_width
    bands: list[list[Column]] = [[]]
    for section in filter(None, sections):
        if bands[-1] and _width([*bands[-1], *section]) > room:
            bands.append([])
        for column in section:
            if bands[-1] and _width([*bands[-1], column]) > room:
                bands.append([])
            bands[-1].append(column)
    for number, band in enumerate(bands):
        labels = [Text("" if number else names.title, "dim"), *names.cells]
        for label, *cells in zip(labels, *(column.rows() for column in band), strict=True):
            if label.cell_len > name_width:  # a long name gets a line to itself
                console.print(label, soft_wrap=True)
                label = Text()
            row = Text(" " * _GAP).join([label + " " * (name_width - label.cell_len), *cells])
            row.rstrip()
            console.print(row, soft_wrap=True)


def _width(columns: Sequence[Column]) -> int:
    return sum(_GAP + column.width for column in columns)
