"""The table of `fuzz` and `exhaust`."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from judge.model.results import SolverResult
from judge.model.search import Exhaustion, Fuzzing
from judge.reporting.search_messages import failing_share
from judge.reporting.terminal.style import verdict_text
from judge.reporting.terminal.table import Column, print_table, solver_column


def print_search_table(
    console: Console, results: Sequence[SolverResult], search: Fuzzing | Exhaustion
) -> None:
    verdicts = [verdict_text(result.verdict) for result in results]
    if isinstance(search, Fuzzing):
        cells = [f"{result.tried.inputs:,}" if result.tried else "-" for result in results]
        counts = Column("inputs", list(map(Text, cells)))
    else:
        counts = Column("failing", [Text(failing_share(result)) for result in results])
    columns = [Column("verdict", verdicts, align_right=False), counts]
    print_table(console, solver_column(results), columns)
