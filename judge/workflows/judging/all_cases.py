"""Every solver on every case: what `run` and `bench` both begin with."""

import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from judge.checking.checker import Check
from judge.grading.differential import compare_outputs
from judge.grading.early_stop import EarlyStop
from judge.grading.grader import CustomGrader
from judge.grading.oracle import BuiltSolver
from judge.grading.result_cache import ResultCache
from judge.grading.tally import MAX_TIMEOUTS, Tally
from judge.grading.task import Capture, Task
from judge.model.checking import Comparison
from judge.model.errors import Interrupted, NotApplicable
from judge.model.events import Event, Progress, Recheck, SamplesJudged
from judge.model.plan import Plan
from judge.model.problem import Case, Groups, Solver, cases_in, filter_cases, is_sample
from judge.model.results import CaseResult, SolverResult
from judge.storage.cache import Cache
from judge.storage.files import display_path
from judge.storage.pages import page_name
from judge.workflows.building.checks import build_check
from judge.workflows.building.helpers import build_helper, build_helpers
from judge.workflows.building.solvers import BuildResults, build_solvers
from judge.workflows.context import Context
from judge.workflows.judging.batches import Batches, grade_batch
from judge.workflows.judging.cases import CasePreparer

Known = Mapping[Solver, Mapping[str, CaseResult]]  # results that need no run, by case
_SECONDS_WORTH_A_PREVIEW = 1


class Judged(NamedTuple):
    """A plan after all its cases have run."""

    plan: Plan
    builds: BuildResults
    cases: list[Case]
    check: Check
    results: Mapping[BuiltSolver, SolverResult]


def judge_cases(
    plan: Plan, context: Context, known: Known, max_timeouts: int | None = MAX_TIMEOUTS
) -> Generator[Event, None, Judged]:
    if plan.solvers and not plan.groups and plan.statement and context.options.statement:
        raise NotApplicable(f"{page_name(plan.statement)}: no samples were found; give --cases")
    if plan.solvers and not plan.groups:
        raise NotApplicable("no cases: a case is NAME.in with NAME.ans or NAME.out, or the like")
    builds = yield from build_solvers(plan, context)
    validators = (path for path in plan.problem.input_validators if path.suffix != ".ctd")
    if (helpers := [*plan.checking.programs, *validators])[1:]:
        yield Progress(f"{plan.problem.heading}: building the checker and the validators")
        build_helpers("helper", helpers, plan, context)  # side by side, into the cache
    check = build_check(plan, context)
    grader = _build_grader(plan, context)
    judging = _Judging(plan, builds.solvers, check, context, known, max_timeouts)
    try:
        with suppress(Interrupted):
            yield from judging.run()
    finally:  # also after the loss of a cluster, so that the next command resumes
        judging.remember()
    cases, tallies = judging.cases, judging.tallies
    if isinstance(check, Comparison):
        _compare_unanswered(list(tallies.values()), cases, check)
    results = {}
    for built, outcome in zip(
        tallies, _conclusions(list(tallies.values()), plan, grader, context), strict=True
    ):
        results[built] = _with_input_file(outcome, cases, context.cache)
        written = next(filter(None, (case.written_file for case in outcome.cases)), "")
        if written and plan.problem.forbids_file_writing:
            cause = "which the package does not allow (see allow_file_writing)"
            context.diagnostics.warn(f"{built.solver.name} writes {written}, {cause}")
    return Judged(plan, builds, cases, check, results)


def _build_grader(plan: Plan, context: Context) -> CustomGrader | None:
    if not (plan.scoring and (source := plan.scoring.grader)):
        return None
    program = build_helper("grader", source, plan, context).program
    return CustomGrader(display_path(source), program, plan.helper_limits)


def _conclusions(
    tallies: list[Tally], plan: Plan, grader: CustomGrader | None, context: Context
) -> list[SolverResult]:
    conclude = partial(Tally.conclude, has_all_cases=plan.has_all_cases)
    if grader is None:
        return [conclude(tally, scoring=plan.scoring) for tally in tallies]
    with suppress(Interrupted):
        return context.local.map(
            lambda tally, runner: conclude(
                tally, scoring=plan.scoring, grader=partial(grader.grade, runner)
            ),
            tallies,
        )
    return list(map(conclude, tallies))


class _Judging:
    def __init__(
        self,
        plan: Plan,
        solvers: Sequence[BuiltSolver],
        check: Check,
        context: Context,
        known: Known,
        max_timeouts: int | None,
    ) -> None:
        options = context.options
        self.cases = list(cases_in(plan.groups))  # each is replaced once it is prepared
        self.tallies: dict[BuiltSolver, Tally] = {}
        self._plan, self._check, self._context, self._known = plan, check, context, known
        self._index_of = {case.name: index for index, case in enumerate(self.cases)}
        self._preparer = CasePreparer(plan, check, context)
        self._capture = Capture.for_cases(len(self.cases), if_accepted=options.keeps_all_output)
        names = list(self._index_of)
        self._earlier = None
        if options.command.reuses_results:
            address = context.executor.address
            self._earlier = ResultCache(context.cache, names, check, self._capture, address)
        for built in solvers:
            timeouts = _max_timeouts(built.solver, plan, max_timeouts)
            early_stop = EarlyStop(plan.scoring.root) if plan.scoring and max_timeouts else None
            self.tallies[built] = Tally(
                built.solver, built.setup, names, timeouts, options.fail_fast, early_stop
            )

    def run(self) -> Iterator[Event]:
        """Samples go first for every solver, even before the other cases are made."""
        groups, first = self._plan.groups, self._context.options.run_first
        samples = filter_cases(groups, lambda name: is_sample(name) or name in first.values())
        generated = {group.name for group in samples if group.generation}  # cached as a whole
        early = {case.name for case in cases_in(samples)}
        early |= {case.name for group in groups if group.name in generated for case in group.cases}
        indexes = yield from self._prepare(filter_cases(groups, early.__contains__))
        yield from self._recheck_last_failures()
        yield from self._judge_missing(indexes)
        preview = self._preview(indexes) if indexes and not first else None
        due = time.monotonic() + _SECONDS_WORTH_A_PREVIEW
        for progress in self._judge_rest(filter_cases(groups, lambda name: name not in early)):
            if preview and time.monotonic() > due:
                yield preview
                preview = None
            yield progress
        resumed = [built for built, tally in self.tallies.items() if tally.resume()]
        everything = range(len(self.cases))
        yield from self._judge(
            {built: self.tallies[built].missing(everything) for built in resumed}
        )

    def remember(self) -> None:
        for built, tally in self.tallies.items():
            if self._earlier:
                self._earlier.remember(built, tally)

    def _judge_rest(self, groups: Groups) -> Iterator[Progress]:
        yield from self._judge_missing((yield from self._prepare(groups)))

    def _prepare(self, groups: Groups) -> Generator[Progress, None, list[int]]:
        """Returns the indexes of their cases."""
        cases = (yield from self._preparer.prepare(groups)) if groups else []
        indexes = sorted(self._index_of[case.name] for case in cases)
        for case in cases:
            self.cases[index := self._index_of[case.name]] = case
            if self._earlier:
                self._earlier.add(index, case)
        for tally in (tally for tally in self.tallies.values() if tally.solver in self._known):
            for index in indexes:
                if result := self._known[tally.solver].get(self.cases[index].name):
                    tally.record(index, result)
        return indexes

    def _recheck_last_failures(self) -> Iterator[Event]:
        names = {built: self._context.options.run_first.get(built.solver) for built in self.tallies}
        urgent = {
            built: [self._index_of[name]] for built, name in names.items() if name in self._index_of
        }
        yield from self._judge(urgent)
        for built, (index,) in urgent.items():
            if result := self.tallies[built].results[index]:
                yield Recheck(built.solver, result)

    def _judge_missing(self, indexes: list[int]) -> Iterator[Progress]:
        tallies, earlier = self.tallies, self._earlier
        if earlier and indexes:
            rest = [built for built in tallies if built.solver not in self._known]
            yield from self._judge(
                {built: earlier.to_recheck(built, tallies[built]) for built in rest}
            )
            for built, tally in tallies.items():
                earlier.fill(built, tally)
        quickest_first = sorted(tallies, key=lambda built: tallies[built].cpu_ms)
        yield from self._judge({built: tallies[built].missing(indexes) for built in quickest_first})

    def _judge(self, todo: Mapping[BuiltSolver, Sequence[int]]) -> Iterator[Progress]:
        def task(built: BuiltSolver) -> Task:
            return Task(
                built.program, built.setup.limits, Case("", b""), self._check, self._capture
            )

        work = {self.tallies[built]: (task(built), own) for built, own in todo.items() if own}
        batches = Batches(work, self.cases, self._context.local.jobs)
        executor, stage = self._context.executor, f"{self._plan.problem.heading}: judging"
        while batches:
            for _ in executor.map_unordered(
                grade_batch, batches, batches.record, batches.is_wanted
            ):
                yield Progress(stage, batches.done, batches.total)

    def _preview(self, indexes: list[int]) -> SamplesJudged:
        failures = {}
        for tally in self.tallies.values():
            results = filter(None, (tally.results[index] for index in indexes))
            permits = tally.solver.expectation.permits
            if found := next((r for r in results if not permits(r.verdict, r.name)), None):
                failures[tally.solver] = found
        return SamplesJudged(self._plan, failures)


def _max_timeouts(solver: Solver, plan: Plan, asked: int | None) -> int | None:
    """Scores, and rules for single groups, need a slow group not to end the run."""
    has_scopes = plan.scoring or any(rule.cases is not None for rule in solver.expectation.rules)
    return None if has_scopes and asked == MAX_TIMEOUTS else asked


def _compare_unanswered(tallies: list[Tally], cases: list[Case], how: Comparison) -> None:
    tally_of = {tally.solver: tally for tally in tallies}
    for index, case in enumerate(cases):
        if case.answer is None:
            pairs = ((tally.solver, tally.results[index]) for tally in tallies)
            results = {solver: result for solver, result in pairs if result}
            for solver, result, _ in compare_outputs(results, case, how):
                tally_of[solver].record(index, result)


def _with_input_file(result: SolverResult, cases: list[Case], cache: Cache) -> SolverResult:
    """Give a generated case that a solver fails a file, so that the user can debug with it."""
    first = result.first_unexpected
    if first is None or first.evidence is None or first.evidence.input_file:
        return result
    index = result.cases.index(first)
    evidence = first.evidence._replace(input_file=cache.export(cases[index].input, ".in"))
    changed = *result.cases[:index], first._replace(evidence=evidence), *result.cases[index + 1 :]
    return result._replace(cases=changed)
