"""Which lines the solver runs on each example, and what it computes on the first."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from judge.commands.explain.examples import Example
from judge.commands.explain.programs import Traced
from judge.commands.explain.runs import Runs
from judge.runtime.runner import Runner

# See build/support/_judge_tracer.py.
_COUNT = re.compile(rb"\x1e(\d{1,7})#(\d{1,20})\n")
_VALUE = re.compile(rb"\x1e(\d{1,7}):(.{0,400})\n")
_TRACING_SLOWDOWN, _LEAST_SECONDS = 10, 0.02


class Coverage:
    def __init__(self, failing: Sequence[Example], passing: Sequence[Example]) -> None:
        self._failing, self._passing = failing, passing
        # On the first failing example:
        self.counts: dict[int, int] = {}
        self.values: dict[int, list[str]] = defaultdict(list)

    def trace(
        self, traced: Traced, examples: Sequence[Example], runs: Runs, runner: Runner
    ) -> None:
        seconds = max((each.seconds for each in examples if each.output is not None), default=0)
        seconds = (
            max(_TRACING_SLOWDOWN * seconds, _LEAST_SECONDS)
            if seconds < 0.005
            else 2 * seconds + 0.05
        )
        detail = "values" if self._failing[0] in examples else "lines"
        jobs = [(each.case, (detail,) * traced.takes_detail) for each in examples]
        for example, ending in zip(
            examples, runs.endings(traced.program, jobs, seconds, runner), strict=True
        ):
            counts = {int(line): int(count) for line, count in _COUNT.findall(ending.stderr)}
            others = traced.stand_ins.items()
            if counts:
                example.lines = frozenset(
                    [*counts, *(n for n, other in others if other in (None, *counts))]
                )
            if example is self._failing[0]:
                self.counts = counts
                for line, value in _VALUE.findall(ending.stderr):
                    self.values[int(line)].append(value.decode(errors="replace"))

    def suspiciousness(self) -> dict[int, float]:
        """The Ochiai coefficient of each line that a failing example runs."""
        failing, passing = (
            [e.lines for e in each if e.lines] for each in (self._failing, self._passing)
        )
        # As if there were as many of the one kind as of the other.
        weight = len(failing) / max(1, len(passing))
        scores = {}
        for line in frozenset().union(*failing):
            fails, passes = (sum(line in lines for lines in each) for each in (failing, passing))
            scores[line] = fails / math.sqrt(len(failing) * (fails + weight * passes))
        return scores
