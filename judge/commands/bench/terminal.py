"""The ranking, in a terminal."""

from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from judge.commands.bench.result import Benchmark, StartUp, Timing
from judge.commands.bench.view import BenchView
from judge.model.results import SolverResult
from judge.reporting.formatting import duration, escape_control, megabytes, pluralize
from judge.reporting.terminal.result_tables import BAR_WIDTH
from judge.reporting.terminal.results import ResultPrinter
from judge.reporting.terminal.style import bar, print_wrapped, verdict_text
from judge.reporting.terminal.table import Column, print_table, solver_column


def print_result(printer: ResultPrinter, view: BenchView) -> None:
    def print_table(solvers: Sequence[SolverResult]) -> None:
        _print_ranking(printer.console, [own for _, own in view.ranked(solvers)], view.outcome)

    printer.solvers(print_table if view.outcome.timings else printer.comparison)


def _print_ranking(console: Console, solvers: Sequence[SolverResult], benchmark: Benchmark) -> None:
    """The solvers are in the order of their ranks."""
    all_timings = [benchmark.timings.get(solver.solver) for solver in solvers]
    timings = list(filter(None, all_timings))
    ranks = [timing.rank for timing in timings]

    def column(title: str, cell: Callable[[Timing], str | Text], *, right: bool = True) -> Column:
        cells = [Text.assemble(cell(timing) if timing else "") for timing in all_timings]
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
            return Text.assemble(bar(timing.ratio / slowest, BAR_WIDTH, console), words)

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
