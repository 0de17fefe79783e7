"""The table of solvers on cases."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from judge.model.problem import group_of
from judge.model.results import CaseResult, SolverResult
from judge.model.verdict import Verdict
from judge.reporting.formatting import duration, escape_control, megabytes
from judge.reporting.order import ranked
from judge.reporting.terminal.style import bar, print_wrapped, verdict_text
from judge.reporting.terminal.table import Column, fits, print_table, solver_column

BAR_WIDTH = 8
_MAX_GROUPS_NAMED = 12


def total_columns(solvers: Sequence[SolverResult]) -> list[Column]:
    """The verdict, the cases passed, and what the runs took."""

    def measure(title: str, cell: Callable[[SolverResult], Text]) -> Column:
        has_run = (any(case.was_run for case in solver.cases) for solver in solvers)
        cells = zip(solvers, has_run, strict=True)
        return Column(title, [cell(solver) if ran else Text("-", "dim") for solver, ran in cells])

    return [
        Column("verdict", list(map(_verdict, solvers)), align_right=False),
        measure("passed", lambda solver: Text(_fraction(solver.cases))),
        measure("slowest", lambda solver: _peak(solver, "time", duration(solver.slowest_cpu_ms))),
        measure("total", lambda solver: Text(duration(solver.total_cpu_ms)))._replace(
            is_optional=True
        ),
        measure(
            "memory", lambda solver: _peak(solver, "memory", megabytes(solver.peak_memory_kib))
        ),
    ]


def print_comparison(console: Console, solvers: Sequence[SolverResult]) -> None:
    solvers = [solver for _, solver in ranked(solvers)]
    totals = total_columns(solvers)
    if sum(map(_passed, solvers)) > 1:
        totals.append(Column("vs fastest", _bars(solvers, console), False, is_optional=True))
    names, groups = solver_column(solvers), _group_columns(solvers)
    has_room = fits(console, names, totals + groups)
    print_table(console, names, totals + groups * has_room)
    if groups and not has_room and len(groups) <= _MAX_GROUPS_NAMED:
        _print_groups(console, solvers, groups)


def _print_groups(console: Console, solvers: Sequence[SolverResult], groups: list[Column]) -> None:
    """In words, where the table has no room for a column each."""
    sizes = Counter(group_of(case.name) for case in max(solvers, key=lambda s: len(s.cases)).cases)
    listed = ", ".join(f"{name or 'other'} {size:,}" for name, size in sizes.items())
    print_wrapped(console, Text(escape_control(f"Cases by group: {listed}."), "dim"))
    for row, solver in enumerate(solvers):
        if solver.cases and solver.verdict.is_failure and len(solvers) <= _MAX_GROUPS_NAMED:
            cells = (Text.assemble(group.title, " ", group.cells[row]) for group in groups)
            name = escape_control(solver.solver.name)
            print_wrapped(console, Text.assemble(f"By group, {name}: ", Text(", ").join(cells)))


def _verdict(solver: SolverResult) -> Text:
    is_cached = any(case.cached for case in solver.cases)
    return Text.assemble(verdict_text(solver.verdict), (" *" * is_cached, "dim"))


def _passed(solver: SolverResult) -> bool:
    return solver.passes_every_case


def _fraction(cases: Sequence[CaseResult]) -> str:
    return f"{sum(case.verdict is Verdict.AC for case in cases)}/{len(cases)}"


def _peak(solver: SolverResult, limit: str, figure: str) -> Text:
    setup = solver.setup
    is_near = setup and any(limit in case.near_limits(setup.limits) for case in solver.cases)
    return Text(f"!{figure}", "yellow") if is_near else Text(figure)


def _bars(solvers: Sequence[SolverResult], console: Console) -> list[Text]:
    """A solver that failed gets none."""
    times = [max(solver.total_cpu_ms, 0.001) for solver in solvers if _passed(solver)]
    ratios = [time / times[0] for time in times]
    cells = [
        bar(ratio / ratios[-1], BAR_WIDTH, console)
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
    verdict = Verdict.overall([case.verdict for case in cases])
    return Text.assemble(verdict_text(verdict), " ", _fraction(cases))
