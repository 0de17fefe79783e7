"""A batch on a cluster's worker."""

import math
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.grading.oracle import BuiltSolver, Oracle
from judge.inputs.generators import Recipe, Refusals
from judge.model.errors import OutOfTime
from judge.runtime.runner import Runner
from judge.workflows.fuzzing.batches import run_batch
from judge.workflows.fuzzing.records import (
    FuzzBatch,
    Generated,
    HelperFailed,
    Lanes,
    Ran,
    Report,
)

_MAX_REMOTE_SECONDS = 1  # the rest goes back, so that the client hears of the batch


@dataclass
class RemoteBatch:
    """A batch, with the state of its campaign as it was when it was sent."""

    batch: FuzzBatch
    oracle: Oracle
    bounds: Sequence[float]
    lanes: Lanes
    seconds: float  # that the campaign has left
    seen: set[int] = field(default_factory=set)

    @property
    def distinct(self) -> int:
        return len(self.seen)

    def is_searching(self) -> bool:
        return True

    def wanted_bytes(self, is_trusted: bool) -> Sequence[float]:
        return self.bounds

    def last_run_ends(self, solvers: Sequence[BuiltSolver]) -> float:
        return math.inf


class RemoteOutcome(NamedTuple):
    reports: list[Report]
    seconds: float
    refusals: Refusals
    rest: Sequence[Recipe] = ()  # to be sent again, with the tests that they have given so far:
    seen: frozenset[int] = frozenset()


def run_remote_batch(unit: RemoteBatch, runner: Runner) -> RemoteOutcome:
    """It ends at a failure, since that changes what the campaign wants."""
    started, batch, reports = time.monotonic(), unit.batch, list[Report]()
    batch.generator.refusals = Refusals()  # the client adds them to its own
    rest: Sequence[Recipe] = ()
    deadline = None if unit.seconds == math.inf else started + unit.seconds
    with (
        suppress(OutOfTime),
        runner.until(deadline),
        closing(run_batch(batch, unit, runner)) as own,
    ):
        for report in own:
            reports.append(report)
            if isinstance(report, HelperFailed):
                if report.error.is_limit:
                    break
            elif isinstance(report, Ran):
                unit.seen.update(report.tests)
                is_set_aside = report.seconds.keys() & report.waiting
                if (
                    report.failures
                    or is_set_aside
                    or time.monotonic() > started + _MAX_REMOTE_SECONDS
                ):
                    seeds = [recipe.seed for recipe in batch.recipes]
                    # Patterns depend on a batch's first seed and its length.
                    rest = batch.recipes[0 if batch.steering else seeds.index(report.recipe.seed) :]
                    break
    if rest:  # its samples will be made again, and must count once
        later = {recipe.seed for recipe in rest}
        reports = [r for r in reports if not (isinstance(r, Generated) and r.recipe.seed in later)]
    seconds, seen = time.monotonic() - started, frozenset(unit.seen if rest else ())
    return RemoteOutcome(reports, seconds, batch.generator.refusals, rest, seen)
