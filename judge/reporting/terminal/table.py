"""A table with one row for each solver, however narrow the terminal or long the names."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from judge.model.results import SolverResult
from judge.reporting.formatting import escape_control
from judge.reporting.terminal.style import clip_end, clip_start

_GAP = 2
_NARROWEST_NAME = 16
_DOTS = "..."


class Column(NamedTuple):
    title: str
    cells: Sequence[Text]
    align_right: bool = True
    is_optional: bool = False  # it makes way, if the names then fit whole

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


def fits(console: Console, names: Column, columns: Sequence[Column]) -> bool:
    return names.width + _width(columns) <= console.width


def print_table(console: Console, names: Column, columns: Sequence[Column]) -> None:
    columns = list(columns)
    if fits(console, names, [column for column in columns if not column.is_optional]):
        for column in [column for column in columns if column.is_optional]:
            columns = columns if fits(console, names, columns) else _without(column, columns)
    while columns[1:] and console.width - _width(columns) < min(names.width, _NARROWEST_NAME):
        columns.pop()
    width = min(names.width, max(_NARROWEST_NAME, console.width - _width(columns)))
    labels = [
        Text(names.title, "dim"),
        *map(Text, shortened([n.plain for n in names.cells], width)),
    ]
    for label, *cells in zip(labels, *(column.rows() for column in columns), strict=True):
        row = Text(" " * _GAP).join([label + " " * (width - label.cell_len), *cells])
        row.rstrip()
        console.print(row, soft_wrap=True)


def shortened(names: Sequence[str], width: int) -> list[str]:
    """Each within the width, and if possible still unlike the others."""
    room = width - len(_DOTS)
    long = [name for name in names if cell_len(name) > width]
    shared = _common_start(long).rpartition("/")[0] if long[1:] else ""

    def without_middle(name: str, head: int) -> str:
        if shared and cell_len(name := _DOTS + name[len(shared) :]) <= width:
            return name
        return clip_end(name, head) + _DOTS + clip_start(name, room - head)

    def around_difference(name: str) -> str:
        others = (other for other in long if other != name)
        start = max((len(_common_start([name, other])) for other in others), default=0)
        return _DOTS + clip_end(name[max(0, start - room // 3) :], room - len(_DOTS)) + _DOTS

    for head in sorted(range(room + 1), key=lambda head: abs(head - room // 2)):
        if len(set((cut := {name: without_middle(name, head) for name in long}).values())) == len(
            cut
        ):
            break
    else:
        cut = {name: around_difference(name) for name in long}
    return [cut.get(name, name) for name in names]


def _without(column: Column, columns: Sequence[Column]) -> list[Column]:
    return [other for other in columns if other is not column]


def _common_start(names: Sequence[str]) -> str:
    return os.path.commonprefix(names)  # noqa: RUF071 - by characters, as these are not paths


def _width(columns: Sequence[Column]) -> int:
    return sum(_GAP + column.width for column in columns)
