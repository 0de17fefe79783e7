"""Say why a solver that did not fail has still not passed."""

import time
from contextlib import closing
from functools import cached_property

from judge.model.search import MIN_INPUTS
from judge.runtime.runner import Runner
from judge.workflows.context import Context
from judge.workflows.fuzzing.campaign import FuzzCampaign
from judge.workflows.fuzzing.target import FuzzTarget
from judge.workflows.searching.spec_space import SpaceBySize

_COUNTING_SECONDS = 0.5


class Shortfalls:
    def __init__(self, campaign: FuzzCampaign, ignores_seed: bool, context: Context) -> None:
        self._campaign, self._ignores_seed, self._context = campaign, ignores_seed, context

    def of(self, target: FuzzTarget) -> str:
        """Empty if it has had enough inputs."""
        slow = self._campaign.slow
        if slow.cut_short[target]:
            cause = f"it took over {slow.short_limit:.2g} s on an input"
            return f"{cause}, and the time ended before a full run; give more --time"
        if target.inputs >= MIN_INPUTS or target.inputs >= (self._whole_space or MIN_INPUTS):
            return ""
        return f"it got under {MIN_INPUTS} inputs: {self._cause(target)}"

    def _cause(self, target: FuzzTarget) -> str:
        campaign = self._campaign
        if self._context.local.is_interrupted:
            return "interrupted"
        if target.is_set_aside or target.seconds > campaign.seconds / 3:
            return "it is slow; give more --time"
        if self._is_guessed and campaign.variety.keeps_repeating and not self._fault:
            return "the guessed spec allows few; give --statement or --spec"
        return self._fault or "the time ended; give more --time"

    @property
    def _is_guessed(self) -> bool:
        doubts = self._campaign.input_format.doubts
        return doubts is not None and doubts.has_guess

    @cached_property
    def _fault(self) -> str:
        """Of the problem's programs, if one keeps the inputs few."""
        campaign, generator = self._campaign, self._campaign.generators[-1]
        if self._ignores_seed:
            return f"{generator.name} ignores its seed"
        if any(any(own.refusals.warnings()) for own in campaign.generators):
            return "the generator failed on most calls"
        if any(schedule.is_cut_short for schedule in campaign.schedules.values()):
            return "larger ones were too much for the reference or the generator"
        if campaign.dropped and campaign.dropped.total > campaign.distinct:
            return "the reference failed on most"
        if generator.refusals.last and not campaign.variety.keeps_repeating:
            return f"the last was {' '.join(generator.refusals.last.split())[:200]}"
        return ""

    @cached_property
    def _whole_space(self) -> int | None:
        """How many inputs the reference can answer, if there are few in all."""
        if self._is_guessed:
            return None
        campaign = self._campaign
        made = len(campaign.variety.tests) if campaign.variety.keeps_repeating else None
        if campaign.generators[-1].spec:
            listed = self._count_by_spec()
            if listed is None and (self._fault or not campaign.input_format.other_validator):
                return None
            made = made or listed
        elif self._fault:
            return None
        dropped = campaign.dropped.total if campaign.dropped else 0
        return made - dropped if made and made > 2 * dropped else None

    def _count_by_spec(self) -> int | None:
        deadline = time.monotonic() + _COUNTING_SECONDS
        if self._context.local.is_interrupted:
            return None
        with closing(Runner(self._context.scratch)) as runner:
            space = SpaceBySize(self._campaign.input_format, deadline, self._context, runner)
            for chunk in space.chunks():
                space.record(chunk)
                if space.listed >= MIN_INPUTS:
                    return None
        return space.listed if space.is_complete else None
