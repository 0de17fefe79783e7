"""The table that compares a problem's solvers."""

from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from judge.model.problem import group_of
from judge.model.results import CaseResult, SolverResult
from judge.model.verdict import Verdict
from judge.reporting.formatting import duration, escape_control, megabytes
from judge.reporting.order import ranked
from judge.reporting.terminal.style import bar, verdict_text
from judge.reporting.terminal.table import Column, print_table, solver_column

_BAR_WIDTH = 8


def print_comparison(console: Console, solvers: Sequence[SolverResult]) -> None:
    solvers = [one for _, one in ranked(solvers)]

    def measure(title: str, cell: Callable[[SolverResult], Text]) -> Column:
        has_run = (any(case.was_run for case in one.cases) for one in solvers)
        cells = zip(solvers, has_run, strict=True)
        return Column(title, [cell(one) if ran else Text("-", "dim") for one, ran in cells])

    totals = [
        Column("verdict", list(map(_verdict, solvers)), align_right=False),
        measure("passed", lambda one: Text(_fraction(one.cases))),
        measure("slowest", lambda one: _peak(one, "time", duration(one.slowest_cpu_ms))),
        measure("total", lambda one: Text(duration(one.total_cpu_ms))),
        measure("memory", lambda one: _peak(one, "memory", megabytes(one.peak_memory_kib))),
    ]
    if sum(map(_passed, solvers)) > 1:
        totals.append(Column("vs fastest", _bars(solvers, console), align_right=False))
    print_table(console, solver_column(solvers), totals, _group_columns(solvers))


def _verdict(solver: SolverResult) -> Text:
    is_cached = any(case.cached for case in solver.cases)
    return Text.assemble(verdict_text(solver.verdict), (" *" * is_cached, "dim"))


def _passed(solver: SolverResult) -> bool:
    return solver.verdict is Verdict.AC


def _fraction(cases: Sequence[CaseResult]) -> str:
    return f"{sum(case.verdict is Verdict.AC for case in cases)}/{len(cases)}"


def _peak(solver: SolverResult, limit: str, figure: str) -> Text:
    setup = solver.setup
    is_near = setup and any(limit in case.near_limits(setup.limits) for case in solver.cases)
    return Text(f"!{figure}", "yellow") if is_near else Text(figure)


def _bars(solvers: Sequence[SolverResult], console: Console) -> list[Text]:
    """A solver that failed gets none."""
    times = [max(one.total_cpu_ms, 0.001) for one in solvers if _passed(one)]
    ratios = [time / times[0] for time in times]
    cells = [
        bar(ratio / ratios[-1], _BAR_WIDTH, console)
        + Text(f" {ratio:.{int(ratio < 9.95)}f}x", "none")
        for ratio in ratios
    ]
    return cells + [Text()] * (len(solvers) - len(cells))


def _group_columns(solvers: Sequence[SolverResult]) -> list[Column]:
    groups: dict[str, list[list[CaseResult]]] = {}
    for row, solver in enumerate(solvers):
        for case in solver.cases:
            if (name := group_of(case.name)) not in groups:
                groups[name] = [[] for _ in solvers]
            groups[name][row].append(case)
    if len(groups) < 2:
        return []
    return [
        Column(escape_control(name or "other"), list(map(_group_cell, rows)), align_right=False)
        for name, rows in groups.items()
    ]


def _group_cell(cases: Sequence[CaseResult]) -> Text:
    if not cases:
        return Text("-", "dim")
    return Text.assemble(
        verdict_text(Verdict.overall([c.verdict for c in cases])), " ", _fraction(cases)
    )
