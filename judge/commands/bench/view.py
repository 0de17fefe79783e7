"""How the reports show `bench`."""

import math
from collections.abc import Sequence

from judge.commands.bench.result import Benchmark, Timing
from judge.model.results import SolverResult
from judge.reporting.html.plots import Axis
from judge.reporting.view import Fields, View

_RANKING_FIELDS = ("rank", "median_cpu_ms", "ratio", "ratio_interval")


class BenchView(View[Benchmark]):
    template = "bench.html"
    terminal = "judge.commands.bench.terminal"
    states_start_up = True
    csv_columns = ("median_cpu_ms", "ratio", "ratio_low", "ratio_high")

    def timing(self, solver: SolverResult) -> Timing | None:
        return self.outcome.timings.get(solver.solver)

    def axis(self) -> Axis:
        return Axis.around(ms for own in self.outcome.timings.values() for ms in own.samples_cpu_ms)

    def ranked(self, solvers: Sequence[SolverResult]) -> list[tuple[int | None, SolverResult]]:
        if not self.outcome.timings:
            return super().ranked(solvers)
        timed = [(self.timing(solver), solver) for solver in solvers]
        timed.sort(key=lambda pair: pair[0].ratio if pair[0] else math.inf)
        return [(timing.rank if timing else None, solver) for timing, solver in timed]

    def problem_fields(self) -> Fields:
        start_up = [cost._asdict() for cost in self.outcome.start_up]
        return {
            "rounds": self.outcome.rounds,
            "is_noisy": self.outcome.is_noisy,
            "start_up": start_up,
        }

    def solver_fields(self, solver: SolverResult) -> Fields:
        timing = self.timing(solver)
        return timing._asdict() if timing else dict.fromkeys(_RANKING_FIELDS)

    def csv_cells(self, solver: SolverResult) -> Fields:
        if not (timing := self.timing(solver)):
            return {}
        figures = timing.median_cpu_ms, timing.ratio, *timing.ratio_interval
        return dict(zip(self.csv_columns, (round(own, 3) for own in figures), strict=True))


VIEW = BenchView
