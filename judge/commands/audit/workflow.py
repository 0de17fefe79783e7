"""Judge the cases, then share the time among the checks of them."""

import operator
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, takewhile
from random import Random

from judge.commands.audit.accepted import AcceptedSolvers
from judge.commands.audit.additions import with_cases_added
from judge.commands.audit.batches import AnsweredBatch, CorpusBatch, answer_batch
from judge.commands.audit.checker_probes import CheckerProbes
from judge.commands.audit.corpus import Corpus
from judge.commands.audit.coverage import Coverage
from judge.commands.audit.proofs import Proofs
from judge.commands.audit.result import Audit, Gap, GapKind, MutantCounts
from judge.commands.audit.subtasks import rule_gaps, slow_solver_steps
from judge.commands.audit.suspects import (
    Suspect,
    count_independent,
    mutants_as_suspects,
    solvers_as_suspects,
)
from judge.commands.audit.time_range import TimeLimits
from judge.commands.audit.turns import take_turn
from judge.commands.audit.worth import smallest_set, unique_catches
from judge.grading.oracle import BuiltSolver
from judge.model.errors import Interrupted, OutOfTime
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult, SolverResult
from judge.runtime.runner import Runner
from judge.workflows.building.generators import build_generators, schedule_for
from judge.workflows.building.helpers import build_format, build_host
from judge.workflows.building.oracle import build_oracle, for_spec_inputs
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged, judge_cases
from judge.workflows.judging.time_limit import infer_time_limit
from judge.workflows.searching.cluster import Step, uses_cluster, with_local_steps
from judge.workflows.searching.schedule import SpecSchedule
from judge.workflows.searching.subtasks import subtasks_with_rules

_OVERRUN_SECONDS = 1  # for the runs that are under way when a stage's time ends
_MAX_RANDOM_SIZE = 1000  # the larger inputs of a spec are made by shape


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    started = time.monotonic()
    comparison = plan.checking.comparison.lenient()  # to pick another answer is no mistake
    plan = plan._replace(checking=plan.checking._replace(comparison=comparison))
    plan, known = yield from infer_time_limit(plan, context)
    judged = yield from judge_cases(plan, context, known)
    result = ProblemResult(plan, judged.builds.merged(judged.results.values()))
    if context.local.is_interrupted or not result.was_judged:
        return result
    if plan.scoring and plan.scoring.listed and not subtasks_with_rules(plan):
        remedy = "; give a subtask rules to audit each" * (plan.problem.package is None)
        context.diagnostics.notes.append(
            f"The audit is of all the cases, not of each subtask's{remedy}."
        )
    if not (accepted := _accepted(judged)):
        context.diagnostics.warn("nothing was audited: that takes a solver that passes every case")
        return result
    seconds = max(plan.seconds / 2, plan.seconds - (time.monotonic() - started))
    try:
        auditing = _Auditing(judged, accepted, seconds, context)
    except Interrupted:
        return result
    with suppress(Interrupted):
        yield from auditing.run()
    audit, rules = auditing.findings(), auditing.corpus.input_format
    if not (audit.inputs or audit.gaps) and (error := auditing.corpus.last_dropped):
        cause = f"the accepted solver failed on every generated input. On the last, {error}"
        return result._replace(error=cause, spec_used=rules.spec_used())
    if context.options.add and not context.local.is_interrupted:
        coverage = auditing.coverage
        audit = with_cases_added(audit, coverage.gaps, coverage.features_of, plan)
    context.diagnostics.warn(*auditing.warnings(audit))
    solvers = tuple(_after_additions(solver, audit) for solver in result.solvers)
    return result._replace(
        solvers=solvers,
        outcome=audit,
        has_finding=bool(audit.open_gaps),
        spec_used=rules.spec_used(),
    )


def _accepted(judged: Judged) -> list[BuiltSolver]:
    """The quickest is first."""
    passing = (
        built
        for built, result in judged.results.items()
        if result.passes_every_case and not built.solver.expectation.may_fail
    )
    return sorted(passing, key=lambda built: judged.results[built].total_cpu_ms)


def _after_additions(result: SolverResult, audit: Audit) -> SolverResult:
    """A wrong solver that a new case catches now does as expected."""
    for gap in audit.gaps:
        is_own = gap.kind is GapKind.WRONG_SOLVER and gap.solver == result.solver.name
        if is_own and gap not in audit.open_gaps:
            return result._replace(as_expected=True, detail="")
    return result


class _Auditing:
    def __init__(
        self, judged: Judged, solvers: Sequence[BuiltSolver], seconds: float, context: Context
    ) -> None:
        self._started, self._seconds = time.monotonic(), seconds
        self._judged, self._context, self._seed = judged, context, context.options.seed or 0
        plan, self._rng = judged.plan, Random(self._seed)
        own = for_spec_inputs(build_oracle(plan, (), context), plan)
        # A spec is inferred with the help of a program that reads the input.
        helped = plan._replace(reference=plan.reference or solvers[0].solver.path)
        sources, rules = build_generators(helped, build_format(plan, context), context)
        context.builder.stop_tracing()
        self._sources, independent = sources, count_independent(solvers, context)
        self._accepted = accepted = AcceptedSolvers(
            solvers, own, independent=independent, may_be_illegal=rules.may_be_illegal
        )
        if accepted.stands_for_the_reference:
            name = solvers[0].solver.name
            note = f"{name} serves as the reference: there is none, and no other solver to agree."
            context.diagnostics.notes.append(note)
        last = sources[-1]
        self._uses_spec = last.spec is not None
        schedule = (
            SpecSchedule(last.spec, _MAX_RANDOM_SIZE)
            if last.spec
            else schedule_for(last, plan, True, rules, self._seed)
        )
        schedules = {source: schedule if source is last else None for source in sources}
        self.corpus = Corpus(schedules, accepted, rules, self._rng)
        self.coverage = Coverage(judged.cases, self.corpus, accepted)
        self._probes = CheckerProbes(judged.cases, accepted)
        self._limits = TimeLimits(judged, solvers)
        self._mutants = mutants_as_suspects(solvers, judged, context, self._rng)
        self._suspects = [*solvers_as_suspects(judged, solvers[0]), *self._mutants]
        hypothesis = build_host(None, plan, context)
        self._proofs = Proofs(
            self._suspects, judged.cases, self.corpus, accepted, hypothesis, context
        )
        needs = list(judged.results), sources, rules, accepted.oracle
        self._is_remote = uses_cluster(needs, context)
        context.local.keep_workers_for(len(solvers) + 8)

    def run(self) -> Iterator[Progress]:
        """Each stage may take a share of the time that is left."""
        corpus, coverage = self.corpus, self.coverage
        checks = chain(self._probes.steps(), coverage.reading_steps())
        yield from self._stage("reading the cases", checks, 0.3)
        yield from self._stage("timing the slow solvers", self._limits.steps(), 0.35)
        yield from self._progress("generating", self._generate(self._share(0.15)))
        if self._uses_spec:
            yield from self._stage("generating", corpus.small_shapes(), 0.1)
            large = corpus.large_shapes(lambda: bool(coverage.unreached()))
            yield from self._stage("generating large inputs", large, 0.2)
        yield from self._stage("checking bounds and shapes", coverage.witness_steps(), 0.4)
        if self._judged.plan.subtask:
            slow = slow_solver_steps(self._suspects, corpus, self._accepted)
            yield from self._stage("timing the partial solvers", slow, 0.8)
        # Cheap inputs come first, yet all sizes are mixed.
        corpus.entries.sort(key=lambda entry: entry.case.reference_cost[0] * self._rng.random())
        yield from self._progress("trying mutants", self._try_suspects(self._share(1)))

    def findings(self) -> Audit:
        cases, suspects = self._judged.cases, self._suspects
        proved = [suspect.gap for suspect in suspects if suspect.gap]
        proved.sort(key=lambda gap: (gap.edit is not None, gap.solver, gap.edit))
        others = *rule_gaps(self._judged), *self._accepted.gaps, *self._probes.gaps
        caught = [suspect for suspect in suspects if suspect.catchers]
        return Audit(
            seed=self._seed,
            seconds=time.monotonic() - self._started,
            inputs=len(self.corpus.entries),
            gaps=tuple(map(self._unless_free, (*others, *proved, *self.coverage.gaps.values()))),
            mutants=_counts(self._mutants, self._proofs.not_compiling),
            unreached=tuple(bound.words for bound in self.coverage.unreached()),
            cases=unique_catches(cases, caught),
            smallest_set=smallest_set(cases, caught),
            is_worth_complete=all(each.has_run_every_case or each.hangs for each in caught),
            time_range=self._limits.range(),
            checker_probes=self._probes.count,
            doubts=self.corpus.input_format.open_doubts,
        )

    def warnings(self, audit: Audit) -> Iterator[str]:
        corpus = self.corpus
        if self._context.local.is_interrupted:
            return
        if not self.coverage.has_read_the_cases:
            yield "bounds and shapes were not checked, as the time ended; give more --time"
        elif corpus.features is None:
            yield "bounds and shapes were not checked: that takes a spec (see judge spec)"
        if not corpus.entries:
            yield "no generated input was answered within the time; give more --time"
        elif dropped := self._accepted.dropped:
            cause = "an accepted solver crashed or was too slow on them (see judge slowest)"
            yield f"{dropped:,} of the generated inputs were dropped: {cause}"
        if self._proofs.not_compiling > 2 and not audit.mutants.tried:
            yield "no mutant compiles; does a solver include a file from another folder?"
        yield from self._sources[0].refusals.warnings()

    def _unless_free(self, gap: Gap) -> Gap:
        """An answer that is one of several can be no case's."""
        is_free = self._accepted.oracle.has_free_part
        if gap.is_closable and is_free(gap.input, gap.answer):
            return gap._replace(is_closable=False, needs_checker=True)
        return gap._replace(second=None) if gap.second and is_free(*gap.second) else gap

    def _generate(self, until: float) -> Iterator[int]:
        add, batches = self.corpus.add_batch, self.corpus.random_batches()
        if not self._is_remote:
            return self._take_steps((partial(add, batch, None) for batch in batches), until)
        steps: deque[Step] = deque()

        def record(batch: CorpusBatch, done: AnsweredBatch | None) -> None:
            steps.append(partial(add, batch, done))

        due = takewhile(lambda _: time.monotonic() < until, batches)
        search = partial(self._context.executor.map_unordered, answer_batch, due, record)
        return self._on_cluster(search, steps, lambda: False, until)

    def _try_suspects(self, until: float) -> Iterator[int]:
        proofs = self._proofs
        if not self._is_remote:
            return self._take_steps(proofs.steps(), until)

        def search() -> Iterator[int]:
            due = takewhile(lambda _: time.monotonic() < until, proofs)
            return self._context.executor.map_unordered(take_turn, due, proofs.record)

        return self._on_cluster(search, proofs.to_prove, lambda: proofs.has_work, until)

    def _on_cluster(
        self,
        search: Callable[[], Iterator[int]],
        steps: deque[Step],
        has_work: Callable[[], bool],
        until: float,
    ) -> Iterator[int]:
        def is_late() -> bool:
            return time.monotonic() > until + _OVERRUN_SECONDS

        return with_local_steps(
            search,
            lambda: partial(_timed, steps.popleft(), until) if steps and not is_late() else None,
            lambda: has_work() and time.monotonic() < until,
            is_late,
            self._context,
        )

    def _stage(self, doing: str, steps: Iterable[Step], share: float) -> Iterator[Progress]:
        return self._progress(doing, self._take_steps(steps, self._share(share)))

    def _share(self, share: float) -> float:
        """When a stage that begins now must end."""
        now = time.monotonic()
        return now + share * (self._started + self._seconds - now)

    def _take_steps(self, steps: Iterable[Step], until: float) -> Iterator[int]:
        due = takewhile(lambda _: time.monotonic() < until, steps)
        timed = (partial(_timed, step, until) for step in due)
        return self._context.local.map_unordered(operator.call, timed)

    def _progress(self, doing: str, ticks: Iterator[int]) -> Iterator[Progress]:
        for _ in ticks:
            done = min(time.monotonic() - self._started, self._seconds)
            stage = f"{self._judged.plan.problem.heading}: {doing}"
            yield Progress(stage, done, self._seconds, seconds_left=self._seconds - done)


def _timed(step: Step, until: float, runner: Runner) -> None:
    with suppress(OutOfTime), runner.until(until + _OVERRUN_SECONDS):
        step(runner)


def _counts(mutants: Sequence[Suspect], not_compiling: int) -> MutantCounts:
    return MutantCounts(
        made=len(mutants) - not_compiling,
        tried=sum(bool(mutant.outcomes) for mutant in mutants),
        caught=sum(bool(mutant.catchers) for mutant in mutants),
        proved=sum(mutant.gap is not None for mutant in mutants),
    )
