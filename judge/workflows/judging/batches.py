"""Cut solvers' cases into units of work: one case if it may be slow, and many if they are quick."""

import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from judge.grading.tally import Tally
from judge.grading.task import Task, grade
from judge.model.problem import Case
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner

_MIN_BATCH_MS, _BATCH_MS, _MAX_BATCH = 6, 60, 64
_MAX_SECONDS = 0.25  # the rest of a unit goes back, so that it can be dropped or shared out
_ROUTINE = Verdict.AC, Verdict.WA, Verdict.SKIP  # after any other, the rest may not be wanted


class CaseBatch(NamedTuple):
    solver: int
    task: Task  # but for its case
    indexes: Sequence[int]
    cases: Sequence[Case]


def grade_batch(batch: CaseBatch, runner: Runner) -> list[CaseResult]:
    """The results of its first cases."""
    results, until = [], time.monotonic() + _MAX_SECONDS
    with runner.expecting(case.input for case in batch.cases):
        for case in batch.cases:
            results.append(grade(batch.task._replace(case=case), runner))
            if results[-1].verdict not in _ROUTINE or time.monotonic() > until:
                break
    return results


class Batches:
    """An iterator of units for an executor. It may have more after one is recorded."""

    def __init__(
        self, todo: Mapping[Tally, tuple[Task, Sequence[int]]], cases: Sequence[Case], jobs: int
    ) -> None:
        self.done, self.total = 0, sum(len(indexes) for _, indexes in todo.values())
        self._tallies, self._cases, self._jobs = list(todo), cases, jobs
        self._tasks = [task for task, _ in todo.values()]
        self._waiting = [deque(indexes) for _, indexes in todo.values()]
        self._left, self._first = self.total, 0  # the first solver that has cases waiting
        self._case_ms: dict[int, float] = {}  # by solver: what its latest ones took

    def __bool__(self) -> bool:
        return self._left > 0

    def __iter__(self) -> Iterator[CaseBatch]:
        return self

    def __next__(self) -> CaseBatch:
        while self._left:
            while not self._waiting[self._first]:
                self._first += 1
            if indexes := self._take(self._first):
                cases = [self._cases[index] for index in indexes]
                return CaseBatch(self._first, self._tasks[self._first], indexes, cases)
        raise StopIteration

    def is_wanted(self, batch: CaseBatch) -> bool:
        return any(map(self._tallies[batch.solver].wants, batch.indexes))

    def record(self, batch: CaseBatch, results: list[CaseResult]) -> None:
        for index, result in zip(batch.indexes, results, strict=False):
            self._tallies[batch.solver].record(index, result)
        self.done += len(results)
        self._case_ms[batch.solver] = max(0.5, sum(own.wall_ms for own in results) / len(results))
        if rest := batch.indexes[len(results) :]:
            self._waiting[batch.solver].extendleft(reversed(rest))
            self._left, self._first = self._left + len(rest), min(self._first, batch.solver)

    def _take(self, solver: int) -> list[int]:
        waiting, wants = self._waiting[solver], self._tallies[solver].wants
        case_ms = self._case_ms.get(solver, _BATCH_MS)
        share = max(-(-self._left // self._jobs), int(_MIN_BATCH_MS / case_ms))
        size = min(int(_BATCH_MS / case_ms), _MAX_BATCH, share)
        indexes: list[int] = []
        while waiting and len(indexes) < max(1, size):
            is_large = not isinstance(self._cases[waiting[0]].input, bytes)
            if is_large and indexes:
                break
            self._left -= 1
            indexes += filter(wants, [waiting.popleft()])
            if is_large:
                break
        return indexes
