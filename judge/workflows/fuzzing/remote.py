"""A campaign whose batches a cluster runs. This machine reduces the failures."""

import math
import time
from collections import deque
from collections.abc import Iterator
from functools import partial

from judge.model.errors import BrokenProblem, JudgeError
from judge.workflows.context import Context
from judge.workflows.fuzzing.campaign import FuzzCampaign
from judge.workflows.fuzzing.records import FuzzBatch
from judge.workflows.fuzzing.reductions import OVERRUN_SECONDS
from judge.workflows.fuzzing.remote_batch import RemoteBatch, RemoteOutcome, run_remote_batch
from judge.workflows.searching.cluster import with_local_steps


class RemoteCampaign:
    """An iterator of units for an executor. It may have more after a reduction."""

    def __init__(self, campaign: FuzzCampaign) -> None:
        self._campaign, self._reductions = campaign, campaign.reductions
        self._unfinished: deque[tuple[FuzzBatch, frozenset[int]]] = deque()
        self._has_heard = False  # the first batch may take its time, as it may locally

    def run(self, context: Context) -> Iterator[int]:
        campaign, reductions = self._campaign, self._reductions
        try:
            yield from with_local_steps(
                partial(context.executor.map_unordered, run_remote_batch, self, self._record),
                partial(campaign.take_side_step, shares_jobs=False),
                lambda: reductions.is_busy or campaign.is_searching(),
                lambda: self._has_heard and self._seconds_left < 0,
                context,
            )
        except JudgeError as error:  # the cluster is lost, but what it found still stands
            campaign.end(BrokenProblem(str(error)))

    def __iter__(self) -> Iterator[RemoteBatch]:
        return self

    def __next__(self) -> RemoteBatch:
        campaign, is_first = self._campaign, self._campaign.has_yet_to_begin
        if not (is_first or campaign.is_searching()):
            raise StopIteration
        batch, seen = (self._unfinished or deque([(campaign.next_batch(), frozenset())])).popleft()
        bounds, seconds = campaign.wanted_bytes(batch.is_trusted), self._seconds_left
        seconds = math.inf if is_first else seconds
        return RemoteBatch(batch, campaign.oracle, bounds, campaign.lanes, seconds, set(seen))

    @property
    def _seconds_left(self) -> float:
        return self._reductions.deadline + OVERRUN_SECONDS - time.monotonic()

    def _record(self, unit: RemoteBatch, outcome: RemoteOutcome) -> None:
        self._has_heard, generator = True, unit.batch.generator
        generator.refusals.add(outcome.refusals)
        goes_on = self._campaign.record(unit.batch, outcome.reports, lambda: outcome.seconds)
        if goes_on and outcome.rest:
            self._unfinished.append((unit.batch._replace(recipes=outcome.rest), outcome.seen))
