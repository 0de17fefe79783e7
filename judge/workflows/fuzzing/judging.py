"""Run the solvers on the files of a batch."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.grading.oracle import Trial
from judge.grading.screening import Screening, has_output
from judge.inputs.generators import Sample
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.runtime.runner import Runner
from judge.workflows.fuzzing.records import (
    FuzzBatch,
    HelperFailed,
    Postponed,
    Ran,
    Report,
    State,
    digest_of,
)

_REPORT_SECONDS = 0.05


class File(NamedTuple):
    text: bytes
    tests: Sequence[bytes]
    samples: Sequence[Sample]  # that they came from


def run_files(
    files: list[File], batch: FuzzBatch, state: State, runner: Runner
) -> Iterator[Report]:
    """Files on which all goes well share a report, since each report costs more than a run."""
    screening = Screening(state.oracle, [file.text for file in files], runner)
    remaining = deque(enumerate(files))
    with runner.expecting((file.text for file in files), without=screening):
        while remaining:
            judging = _Judging(batch, state, screening, runner)
            due = time.monotonic() + _REPORT_SECONDS
            passed: list[_Outcome] = []
            last: list[Report] = []
            while remaining and not last and time.monotonic() < due:
                try:
                    outcome = judging.judge(*remaining.popleft())
                except BrokenProblem as error:
                    last.append(HelperFailed(error, ends_the_batch=False))
                    continue
                if outcome and outcome.is_like(passed[0] if passed else outcome):
                    passed.append(outcome)
                elif outcome:
                    last.append(_summary([outcome], runner.host))
            if passed:
                yield _summary(passed, runner.host)._replace(is_followed=bool(last))
            yield from last


class _Outcome(NamedTuple):
    """Of one file. Solvers go by their positions."""

    file: File
    case: Case
    seconds: dict[int, float]
    has_output: bool
    failures: dict[int, Trial]
    waiting: list[int]

    def is_like(self, other: "_Outcome") -> bool:
        """Whether all went well, for the same solvers."""
        return not (self.failures or self.waiting) and self.seconds.keys() == other.seconds.keys()


class _Judging:
    """With the campaign's state as it is now."""

    def __init__(
        self, batch: FuzzBatch, state: State, screening: Screening, runner: Runner
    ) -> None:
        self._solvers, self._state, self._screening = batch.solvers, state, screening
        self._bounds, self._lanes = state.wanted_bytes(batch.is_trusted), state.lanes
        self._runner, screening.oracle = runner, state.oracle

    def judge(self, index: int, file: File) -> _Outcome | None:
        screening, lanes, runner = self._screening, self._lanes, self._runner
        wanted = [at for at, bound in enumerate(self._bounds) if len(file.text) < bound]
        if not (wanted or lanes.needs_answers):
            return None
        case, running = screening.case(index), [at for at in wanted if at not in lanes.set_aside]
        runs = {at: screening.passing_run(self._solvers[at], index, case) for at in running}
        seconds = {at: run.seconds for at, run in runs.items() if run}
        trials: dict[int, Trial] = {}
        if suspects := [at for at in running if at not in seconds]:
            solvers = [self._solvers[at] for at in suspects]
            with runner.until(min(runner.deadline, self._state.last_run_ends(solvers))):
                trials = dict(zip(suspects, screening.trials(solvers, index, case), strict=True))
            seconds |= {at: trial.result.wall_ms / 1000 for at, trial in trials.items()}
        is_printed = has_output(case, runs.values(), trials.values())
        if not (trials or lanes.set_aside):
            return _Outcome(file, case, seconds, is_printed, {}, [])
        stopped = (at for at, trial in trials.items() if trial.result.verdict.is_limit)
        not_run = lanes.short_limited.intersection(stopped) | lanes.set_aside
        failures = {
            at: each for at, each in trials.items() if each.is_failure and at not in not_run
        }
        waiting = [at for at in wanted if at in not_run]
        return _Outcome(file, case, seconds, is_printed, failures, waiting)


def _summary(outcomes: list[_Outcome], host: str) -> Ran:
    """Only an outcome that stands alone may have failures, or solvers that wait."""
    first, seconds = outcomes[0], defaultdict[int, float](float)
    tests = [test for outcome in outcomes for test in outcome.file.tests]
    for outcome in outcomes:
        for place, taken in outcome.seconds.items():
            seconds[place] += taken
    test_bytes, samples = max(map(len, tests)), first.file.samples
    return Ran(
        recipe=samples[0].recipe,
        tests=list(map(digest_of, tests)),
        text_bytes=max(len(outcome.file.text) for outcome in outcomes),
        test_bytes=test_bytes,
        seconds=dict(seconds),
        failures=first.failures,
        samples=samples if first.failures else (),
        reference_seconds=max(outcome.case.reference_cost[0] for outcome in outcomes),
        has_output=any(outcome.has_output for outcome in outcomes),
        host=host,
        waiting=first.waiting,
        postponed=Postponed(first.case, samples, test_bytes) if first.waiting else None,
        files=len(outcomes),
    )
