"""Set up a fuzzing campaign, run it, and report what it found."""

import logging
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import partial

from judge.commands.fuzz.campaign import FuzzCampaign
from judge.commands.fuzz.reductions import Reductions
from judge.commands.fuzz.remote import RemoteCampaign
from judge.commands.fuzz.result import Fuzzing
from judge.commands.fuzz.shortfall import Shortfalls
from judge.commands.fuzz.strategies.faults import locate_fault
from judge.commands.fuzz.strategies.setup import build_strategies
from judge.commands.fuzz.strategies.variants import Variants
from judge.commands.fuzz.target import FuzzTarget
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.events import Event, FailureFound, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.storage.text import first_lines
from judge.workflows.building.generators import build_generators, schedule_for
from judge.workflows.building.helpers import build_format, build_host
from judge.workflows.building.oracle import build_oracle, for_spec_inputs
from judge.workflows.building.reference import with_nearby_cases
from judge.workflows.building.solvers import build_solvers
from judge.workflows.context import Context
from judge.workflows.judging.time_limit import infer_time_limit
from judge.workflows.searching.cluster import uses_cluster
from judge.workflows.searching.findings import Findings, has_known_output

_log = logging.getLogger(__name__)

_WORKERS_PER_SOLVER, _OTHER_WORKERS = 8, 12  # each way to run a program has its own
_NO_TIME_FOR_SANITIZERS = "The time ended before the sanitizers were built; give more --time."
_SEED_REMEDY = "it should vary with its first argument, as with srand(atoi(argv[1]))"


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    local, seed = context.local, context.options.seed or 0
    plan, _ = yield from infer_time_limit(plan, context)
    builds = yield from build_solvers(plan, context)
    sources, input_format = build_generators(plan, build_format(plan, context), context)
    _log.debug("inputs come from a %s", " and a ".join(type(each).__name__ for each in sources))
    oracle = build_oracle(plan, builds.solvers, context)
    if oracle.reference and builds.solvers:
        plan = with_nearby_cases(plan, oracle.reference, builds.solvers[0], oracle.check, context)
    uses_spec = sources[-1].spec is not None
    oracle = for_spec_inputs(oracle, plan) if uses_spec and not sources[1:] else oracle
    targets = list(map(FuzzTarget, builds.solvers))
    local.keep_workers_for(_WORKERS_PER_SOLVER * len(targets) + _OTHER_WORKERS)
    hypothesis, started = build_host(None, plan, context), time.monotonic()
    reductions = Reductions(targets, oracle, input_format, started + plan.seconds, local.jobs)
    schedule = schedule_for(sources[-1], plan, oracle.checks_answers, input_format, seed)
    variants = Variants(context.builder, context.diagnostics)
    strategies = build_strategies(plan, targets, sources, reductions, variants, seed)
    campaign = FuzzCampaign(
        targets=targets,
        generators=sources,
        reductions=reductions,
        schedules={sources[-1]: schedule} if schedule else {},
        hypothesis=hypothesis,
        diagnostics=context.diagnostics,
        seed=seed,
        strategies=strategies,
        doubts_reference=bool(targets) and oracle.compares_outputs and not has_known_output(plan),
    )
    context.builder.stop_tracing()
    is_remote = uses_cluster((builds.solvers, sources, input_format, oracle, hypothesis), context)
    ignores_seed = False
    with suppress(Interrupted):
        for _ in RemoteCampaign(campaign).run(context) if is_remote else campaign.run(local):
            yield from _unreported_failures(reductions)
            elapsed = time.monotonic() - started
            doing = "fuzzing" if any(target.is_searching for target in targets) else "shrinking"
            yield Progress(
                f"{plan.problem.heading}: {doing}",
                done=min(elapsed, plan.seconds),
                total=plan.seconds,
                inputs=campaign.distinct,
                rate=campaign.distinct / elapsed,
                failing=sum(target.reducer is not None for target in targets),
            )
        local.map(reductions.confirm, [target.reducer for target in targets if target.reducer])
        failing = [target for target in targets if target.reducer]
        for done in local.map_unordered(partial(locate_fault, variants, reductions), failing):
            yield Progress(f"{plan.problem.heading}: looking for the line", done, len(failing))
        ignores_seed = local.call(campaign.variety.ignores_its_seed)
    search = Fuzzing(
        seed,
        time.monotonic() - started,
        oracle.checks_answers,
        strategies.guided_inputs,
        strategies.checked,
    )
    if schedule and schedule.summary() and not all(target.reducer for target in targets):
        context.diagnostics.notes.append(schedule.summary())
    if strategies.lacks_sanitizers(campaign) and not (local.is_interrupted or campaign.error):
        context.diagnostics.notes.append(_NO_TIME_FOR_SANITIZERS)
    findings = Findings(
        plan,
        oracle,
        input_format,
        context,
        error=_error_of(campaign, ignores_seed=ignores_seed),
        dropped=campaign.dropped,
        is_silent=campaign.is_silent,
    )
    shortfalls, results = Shortfalls(campaign, ignores_seed, context), []
    for target in targets:
        counts = target.counts._replace(shortfall="" if target.reducer else shortfalls.of(target))
        results.append(findings.result(target.solver, counts, target.reducer))
    used = input_format.spec_used(campaign.dropped) if uses_spec else None
    return ProblemResult(plan, builds.merged(results), findings.error, search, spec_used=used)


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
