"""The tables with a row for each solver: of `run`, of `bench`, and of a search."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from judge.model.problem import group_of
from judge.model.results import Benchmark, CaseResult, SolverResult, StartUp, Timing, WorstInput
from judge.model.search import Exhaustion, Fuzzing
from judge.model.verdict import Verdict
from judge.reporting import worst_inputs
from judge.reporting.formatting import duration, escape_control, megabytes, pluralize
from judge.reporting.messages import failing_share, no_failure
from judge.reporting.order import ranked
from judge.reporting.terminal.style import bar, print_wrapped, verdict_text
from judge.reporting.terminal.table import Column, fits, print_table, solver_column

_BAR_WIDTH = 8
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
    verdict = Verdict.overall([case.verdict for case in cases])
    return Text.assemble(verdict_text(verdict), " ", _fraction(cases))


def print_ranking(console: Console, solvers: Sequence[SolverResult], benchmark: Benchmark) -> None:
    solvers = [solver for _, solver in ranked(solvers)]
    timings = [solver.timing for solver in solvers if solver.timing]
    ranks = [timing.rank for timing in timings]

    def column(title: str, cell: Callable[[Timing], str | Text], *, right: bool = True) -> Column:
        cells = [Text.assemble(cell(solver.timing) if solver.timing else "") for solver in solvers]
        return Column(title, cells, right)

    rank_cells = [Text("=" * (ranks.count(rank) > 1) + str(rank)) for rank in ranks]
    columns = [
        Column(
            "rank",
            [*rank_cells, *(verdict_text(solver.verdict) for solver in solvers[len(ranks) :])],
        ),
        column("median", lambda timing: duration(timing.median_cpu_ms)),
        column("spread", lambda timing: f"{timing.spread:.0%}")._replace(is_optional=True),
        column("memory", lambda timing: megabytes(timing.peak_memory_kib)),
    ]
    if len(timings) > 1:
        slowest = timings[-1].ratio

        def ratio(timing: Timing) -> Text:
            words = f" {_figure(timing.ratio)}x"
            if timing is not timings[0]:
                words += " {}-{}".format(*map(_figure, timing.ratio_interval))
            return Text.assemble(bar(timing.ratio / slowest, _BAR_WIDTH, console), words)

        columns.append(column("vs fastest, 99% interval", ratio, right=False))
    print_table(console, solver_column(solvers), columns)
    cases = pluralize(len(solvers[0].cases), "case")
    notes = [f"CPU time over {cases}, in {pluralize(benchmark.rounds, 'round')}."]
    notes += ["= cannot be told apart."] if len(set(ranks)) < len(ranks) else []
    print_wrapped(console, Text(" ".join(notes), "dim"))
    if benchmark.start_up:
        costs = "; ".join(map(_start_up, benchmark.start_up))
        note = escape_control(f"Start-up in each case's time: {costs}.")
        print_wrapped(console, Text(note, "dim"))
    if benchmark.is_noisy:
        warning = "warning: the machine is noisy; close other programs, or give more --time"
        print_wrapped(console, Text(warning, "yellow"))


def _start_up(cost: StartUp) -> str:
    if cost.warm_ms is None:
        return f"{cost.language} {duration(cost.cold_ms)}"
    return f"{cost.language} {duration(cost.warm_ms)} (warm; {duration(cost.cold_ms)} with --cold)"


def _figure(ratio: float) -> str:
    return f"{min(ratio, 99_999):.{2 if ratio < 9.995 else 1 if ratio < 99.95 else 0}f}"


def print_worst_inputs(console: Console, results: Sequence[SolverResult]) -> None:
    def column(title: str, cell: Callable[[WorstInput], str]) -> Column:
        cells = (cell(result.worst) if result.worst else "" for result in results)
        return Column(title, [Text(escape_control(cell) or "-") for cell in cells])

    verdicts = [
        Text("in limits", "green") if result.verdict is Verdict.AC else verdict_text(result.verdict)
        for result in results
    ]
    inputs = [Text(f"{result.tried.inputs:,}" if result.tried else "-") for result in results]
    columns = [
        Column("verdict", verdicts, align_right=False),
        column("worst time", worst_inputs.time_used),
        column("memory", worst_inputs.memory_used),
        column("growth", lambda worst: worst_inputs.power(worst.growth)),
        Column("inputs", inputs, is_optional=True),
    ]
    print_table(console, solver_column(results), columns)


def print_search_table(
    console: Console, results: Sequence[SolverResult], search: Fuzzing | Exhaustion
) -> None:
    is_said = all(no_failure(result, search) for result in results)  # with the count of inputs
    verdicts = [
        Text(words if is_said else words.partition(" in ")[0], "green")
        if (words := no_failure(result, search))
        else verdict_text(result.verdict)
        for result in results
    ]
    columns = [Column("verdict", verdicts, align_right=False)]
    if isinstance(search, Fuzzing):
        tried = [result.tried for result in results]
        sizes = [Text(pluralize(counts.max_bytes, "byte") if counts else "-") for counts in tried]
        inputs = [Text(f"{counts.inputs:,}" if counts else "-") for counts in tried]
        columns += [Column("inputs", inputs)] * (not is_said) + [Column("largest", sizes)]
    else:
        columns.append(Column("failing", [Text(failing_share(result)) for result in results]))
    print_table(console, solver_column(results), columns)
