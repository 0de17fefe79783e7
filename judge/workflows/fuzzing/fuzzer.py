"""Set up a fuzzing campaign, run it, and report what it found."""

import logging
import math
import time
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from judge.build.instrumentation import Instrumentation
from judge.grading.oracle import BuiltSolver, Oracle
from judge.inputs.generators import Generator
from judge.inputs.host import Host
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.events import Event, FailureFound, Progress
from judge.model.plan import Plan
from judge.model.problem import filter_cases, is_sample
from judge.model.results import ProblemResult
from judge.storage.text import first_lines
from judge.workflows.building.generators import build_generators, schedule_for
from judge.workflows.building.helpers import build_format, build_host
from judge.workflows.building.oracle import build_oracle, for_spec_inputs
from judge.workflows.building.reference import with_nearby_cases
from judge.workflows.building.solvers import BuildResults
from judge.workflows.context import Context
from judge.workflows.fuzzing.campaign import FuzzCampaign
from judge.workflows.fuzzing.reductions import Reductions
from judge.workflows.fuzzing.remote import RemoteCampaign
from judge.workflows.fuzzing.result import Fuzzing
from judge.workflows.fuzzing.shortfall import Shortfalls
from judge.workflows.fuzzing.strategies.faults import locate_fault
from judge.workflows.fuzzing.strategies.setup import build_strategies
from judge.workflows.fuzzing.strategies.variants import Variants
from judge.workflows.fuzzing.target import FuzzTarget
from judge.workflows.searching.cluster import uses_cluster
from judge.workflows.searching.findings import Findings, has_known_output

_log = logging.getLogger(__name__)

_WORKERS_PER_SOLVER, _OTHER_WORKERS = 8, 12  # each way to run a program has its own
_NO_TIME_FOR_SANITIZERS = "The time ended before the sanitizers were built; give more --time."
_SEED_REMEDY = "it should vary with its first argument, as with srand(atoi(argv[1]))"


class FuzzSetup(NamedTuple):
    """The problem's side of a search."""

    plan: Plan
    oracle: Oracle
    generators: Sequence[Generator]
    input_format: InputFormat
    hypothesis: Host


def prepare_fuzzing(plan: Plan, solvers: Sequence[BuiltSolver], context: Context) -> FuzzSetup:
    """Raises NotApplicable if nothing gives inputs."""
    sources, input_format = build_generators(plan, build_format(plan, context), context)
    _log.debug("inputs come from a %s", " and a ".join(type(each).__name__ for each in sources))
    oracle = build_oracle(plan, solvers, context)
    if oracle.reference and solvers:
        plan = with_nearby_cases(plan, oracle.reference, solvers[0], oracle.check, context)
    oracle = for_spec_inputs(oracle, plan) if sources[-1].spec and not sources[1:] else oracle
    return FuzzSetup(plan, oracle, sources, input_format, build_host(None, plan, context))


class Fuzzer:
    """One search, which lasts for the plan's seconds from now."""

    def __init__(
        self,
        setup: FuzzSetup,
        solvers: Sequence[BuiltSolver],
        context: Context,
        shrinking_seconds: float = math.inf,
        instrumentations: Container[Instrumentation] = tuple(Instrumentation),
    ) -> None:
        plan, oracle, sources, input_format, hypothesis = self._setup = setup
        self._context, self._started = context, time.monotonic()
        self.targets = targets = list(map(FuzzTarget, solvers))
        seed, deadline = context.options.seed or 0, self._started + plan.seconds
        context.local.keep_workers_for(_WORKERS_PER_SOLVER * len(targets) + _OTHER_WORKERS)
        self._reductions = reductions = Reductions(
            targets, oracle, input_format, deadline, context.local.jobs, shrinking_seconds
        )
        schedule = schedule_for(sources[-1], plan, oracle.checks_answers, input_format, seed)
        self._variants = Variants(context.builder, context.diagnostics, instrumentations)
        # An input that grows from a case may give that case away.
        known = filter_cases(plan.groups, is_sample) if context.options.hides_cases else plan.groups
        self._strategies = build_strategies(
            plan._replace(groups=known), targets, sources, reductions, self._variants, seed
        )
        self._campaign = FuzzCampaign(
            targets=targets,
            generators=sources,
            reductions=reductions,
            schedules={sources[-1]: schedule} if schedule else {},
            hypothesis=hypothesis,
            diagnostics=context.diagnostics,
            seed=seed,
            strategies=self._strategies,
            doubts_reference=bool(targets)
            and oracle.compares_outputs
            and not has_known_output(plan),
        )
        self._ignores_seed = False
        context.builder.stop_tracing()

    def run(self, seconds_after_a_failure: float = math.inf) -> Iterator[Event]:
        """Search, and then confirm each failure and look for its line."""
        local, reductions, heading = self._context.local, self._reductions, self._heading
        with suppress(Interrupted):
            for event in self.search():
                if isinstance(event, FailureFound):
                    end = time.monotonic() + seconds_after_a_failure
                    reductions.deadline = min(reductions.deadline, end)
                yield event
            local.map(reductions.confirm, [each.reducer for each in self.targets if each.reducer])
            failing = [target for target in self.targets if target.reducer]
            locate = partial(locate_fault, self._variants, reductions)
            for done in local.map_unordered(locate, failing):
                yield Progress(f"{heading}: looking for the line", done, len(failing))
            self._ignores_seed = local.call(self._campaign.variety.ignores_its_seed)

    def search(self) -> Iterator[FailureFound | Progress]:
        """Raises Interrupted."""
        campaign, context, targets = self._campaign, self._context, self.targets
        plan, *programs = self._setup
        is_remote = uses_cluster(([target.solver for target in targets], *programs), context)
        steps = RemoteCampaign(campaign).run(context) if is_remote else campaign.run(context.local)
        for _ in steps:
            yield from _unreported_failures(self._reductions)
            elapsed = time.monotonic() - self._started
            doing = "fuzzing" if any(target.is_searching for target in targets) else "shrinking"
            yield Progress(
                f"{self._heading}: {doing}",
                done=min(elapsed, plan.seconds),
                total=plan.seconds,
                inputs=campaign.distinct,
                rate=campaign.distinct / elapsed,
                failing=sum(target.reducer is not None for target in targets),
            )

    def result(self, builds: BuildResults) -> ProblemResult:
        """This also saves the failing inputs."""
        plan, oracle, sources, input_format, _ = self._setup
        campaign, strategies, context = self._campaign, self._strategies, self._context
        seconds = time.monotonic() - self._started
        search = Fuzzing(
            campaign.seed,
            seconds,
            oracle.checks_answers,
            strategies.guided_inputs,
            strategies.checked,
        )
        schedule, notes = campaign.schedules.get(sources[-1]), context.diagnostics.notes
        if schedule and schedule.summary() and not all(each.reducer for each in self.targets):
            notes.append(schedule.summary())
        is_cut_short = context.local.is_interrupted or campaign.error
        if strategies.lacks_sanitizers(campaign) and not is_cut_short:
            notes.append(_NO_TIME_FOR_SANITIZERS)
        findings = Findings(
            plan,
            oracle,
            input_format,
            context,
            error=_error_of(campaign, ignores_seed=self._ignores_seed),
            dropped=campaign.dropped,
            is_silent=campaign.is_silent,
        )
        results = []
        for target in self.targets:
            shortfall = "" if target.reducer else self.shortfall_of(target)
            counts = target.counts._replace(shortfall=shortfall)
            results.append(findings.result(target.solver, counts, target.reducer))
        used = input_format.spec_used(campaign.dropped) if sources[-1].spec else None
        return ProblemResult(plan, builds.merged(results), findings.error, search, spec_used=used)

    def shortfall_of(self, target: FuzzTarget) -> str:
        """Why the search shows too little for a pass, if it does."""
        return Shortfalls(self._campaign, self._ignores_seed, self._context).of(target)

    @property
    def _heading(self) -> str:
        return self._setup.plan.problem.heading


def _error_of(campaign: FuzzCampaign, *, ignores_seed: bool) -> BrokenProblem | None:
    """Also warns of what is wrong with a generator."""
    error, variety, warn = campaign.error, campaign.variety, campaign.diagnostics.warn
    first, last = campaign.generators[0], campaign.generators[-1]
    warn(*first.refusals.warnings())
    if not campaign.distinct:
        error = error or campaign.last_dropped
        if refusal := last.refusals.last:
            error = error or BrokenProblem(f"no input came from {last.name}: {refusal}")
    if ignores_seed:
        warn(
            f"{first.name} ignores its seed, so {variety.samples:,} calls gave only "
            f"{campaign.distinct:,} inputs; {_SEED_REMEDY}"
        )
    if variety.is_constant and variety.first_sample:
        if not (text := variety.first_sample[1].text).strip():
            return BrokenProblem(
                f"the generator {first.name} printed nothing for any of {variety.samples:,} seeds; "
                "it must print its input to standard output"
            )
        warn(
            f"{first.name} printed the same input for all {variety.samples:,} seeds; {_SEED_REMEDY}"
        )
        if campaign.distinct <= 1 and not all(target.reducer for target in campaign.targets):
            message = f"{first.name} made only one input, which shows nothing:"
            error = error or BrokenProblem(f"{message}\n{first_lines(text)}")
    return error


def _unreported_failures(reductions: Reductions) -> Iterator[FailureFound]:
    while reductions.unreported_failures:
        found = reductions.unreported_failures.popleft()
        if found.result.disputed or not found.solver.expectation.permits(found.result.verdict):
            yield found
