"""The time limits under which every solver would still do as expected."""

from collections.abc import Iterator, Sequence
from functools import partial

from judge.commands.audit.result import TimeRange
from judge.grading.oracle import BuiltSolver
from judge.grading.task import Task, grade
from judge.model.limits import Allowance
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.workflows.judging.all_cases import Judged
from judge.workflows.searching.cluster import Step

_LONGER = Allowance(time_multiplier=3)


class TimeLimits:
    def __init__(self, judged: Judged, accepted: Sequence[BuiltSolver]) -> None:
        self._judged, self._accepted = judged, accepted
        # The seconds of each one's slowest run, and whether all its runs have ended.
        self._too_slow = {
            built: (self._slowest(built)[0], result.passes_every_case)
            for built, result in judged.results.items()
            if _must_time_out(built)
        }

    def steps(self) -> Iterator[Step]:
        """Those that timed out run again, with a longer limit."""
        return (partial(self._time, built) for built in self._too_slow)

    def range(self) -> TimeRange:
        built = max(self._accepted, key=lambda built: self._slowest(built)[0])
        seconds, case = self._slowest(built)
        found = TimeRange(built.solver.name, case.name, seconds)
        if not self._too_slow:
            return found
        built, (seconds, is_exact) = min(self._too_slow.items(), key=lambda pair: pair[1][0])
        return found._replace(
            quickest_too_slow=built.solver.name,
            highest_s=seconds,
            is_highest_exact=is_exact,
            times_out=self._slowest(built)[1].verdict is Verdict.TLE,
        )

    def _slowest(self, built: BuiltSolver) -> tuple[float, CaseResult]:
        cases = self._judged.results[built].cases
        case = max(cases, key=lambda case: (case.verdict is Verdict.TLE, case.cpu_ms))
        return self._seconds(built, case, built.setup.limits.seconds), case

    def _seconds(self, built: BuiltSolver, result: CaseResult, limit: float) -> float:
        plan, own = self._judged.plan, built.setup.limits.seconds
        seconds = limit if result.verdict is Verdict.TLE else result.cpu_ms / 1000
        return round(seconds * plan.overrides.apply(plan.limits).seconds / own, 4)

    def _time(self, built: BuiltSolver, runner: Runner) -> None:
        judged, limits = self._judged, _LONGER.apply(built.setup.limits)
        for case, earlier in zip(judged.cases, judged.results[built].cases, strict=True):
            if earlier.verdict in (Verdict.TLE, Verdict.SKIP):
                result = grade(Task(built.program, limits, case, judged.check), runner)
                seconds = self._seconds(built, result, limits.seconds)
                self._too_slow[built] = max(seconds, self._too_slow[built][0]), False
                if result.verdict is Verdict.TLE:
                    return
        self._too_slow[built] = self._too_slow[built][0], True


def _must_time_out(built: BuiltSolver) -> bool:
    expectation = built.solver.expectation
    return expectation.bounds("upper") or any(
        rule.required == (Verdict.TLE,) for rule in expectation.rules
    )
