"""Every solver on every case: what `run` and `bench` both begin with."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.checking.checker import Check
from judge.grading.differential import compare_outputs
from judge.grading.oracle import BuiltSolver
from judge.grading.result_cache import ResultCache
from judge.grading.tally import MAX_TIMEOUTS, Tally
from judge.grading.task import Capture, Task, grade
from judge.model.checking import Comparison
from judge.model.errors import Interrupted, NotApplicable
from judge.model.events import Event, Progress, Recheck
from judge.model.plan import Plan
from judge.model.problem import Case, Solver
from judge.model.results import CaseResult, SolverResult
from judge.runtime.runner import Runner
from judge.storage.cache import Cache
from judge.workflows.common.cases import CasePreparer
from judge.workflows.common.helpers import build_check
from judge.workflows.common.solvers import BuildResults, build_solvers
from judge.workflows.context import Context

Known = Mapping[Solver, Mapping[str, CaseResult]]  # results that need no run, by case


class Judged(NamedTuple):
    """A plan after all its cases have run."""

    plan: Plan
    builds: BuildResults
    cases: list[Case]
    check: Check
    results: Mapping[BuiltSolver, SolverResult]


class _Unit(NamedTuple):
    """A task, and the indexes of its solver and its case."""

    solver: int
    case: int
    task: Task


def judge_cases(
    plan: Plan, context: Context, known: Known, max_timeouts: int | None = MAX_TIMEOUTS
) -> Generator[Event, None, Judged]:
    if plan.solvers and not plan.groups:
        raise NotApplicable("no cases: a case is NAME.in with NAME.ans or NAME.out, or the like")
    options = context.options
    builds = yield from build_solvers(plan, context)
    check = build_check(plan, context)
    cases = yield from CasePreparer(plan, check, context).prepare()
    names = [case.name for case in cases]
    capture = Capture.for_cases(len(cases), if_accepted=options.keeps_all_output)
    tallies = {
        built: Tally(built.solver, built.setup, names, _max_timeouts(built.solver, max_timeouts))
        for built in builds.solvers
    }
    for tally in tallies.values():
        for index, name in enumerate(names if tally.solver in known else ()):
            if result := known[tally.solver].get(name):
                tally.record(index, result)
    earlier = None
    if options.command != "bench":  # a ranking needs fresh runs
        earlier = ResultCache(context.cache, cases, check, capture, context.executor.address)

    def judge(todo: Mapping[BuiltSolver, Sequence[int]]) -> Iterator[Progress]:
        units = (
            _Unit(number, at, Task(built.program, built.setup.limits, cases[at], check, capture))
            for number, (built, indexes) in enumerate(todo.items())
            for at in indexes
        )
        tally_at = [tallies[built] for built in todo]
        for done in context.executor.map_unordered(
            _grade,
            units,
            lambda unit, result: tally_at[unit.solver].record(unit.case, result),
            lambda unit: tally_at[unit.solver].wants(unit.case),
        ):
            yield Progress(f"{plan.problem.name}: judging", done, sum(map(len, todo.values())))

    try:
        with suppress(Interrupted):
            first = {built: options.run_first.get(built.solver) for built in tallies}
            urgent = {built: [names.index(name)] for built, name in first.items() if name in names}
            yield from judge(urgent)
            for built, (index,) in urgent.items():
                if result := tallies[built].results[index]:
                    yield Recheck(built.solver, result)
            if earlier:
                rest = [
                    built for built in tallies if not (built in urgent or built.solver in known)
                ]
                yield from judge({built: earlier.to_recheck(built) for built in rest})
                for built, tally in tallies.items():
                    earlier.fill(built, tally)
            yield from judge({built: tally.missing() for built, tally in tallies.items()})
    finally:  # also after the loss of a cluster, so that the next command resumes
        for built, tally in tallies.items():
            if earlier:
                earlier.remember(built, tally)
    if isinstance(check, Comparison):
        _compare_unanswered(list(tallies.values()), cases, check)
    results = {}
    for built, tally in tallies.items():
        outcome = tally.conclude(has_all_cases=plan.has_all_cases)
        results[built] = _with_input_file(outcome, cases, context.cache)
        written = next(filter(None, (case.written_file for case in outcome.cases)), "")
        if written and plan.problem.forbids_file_writing:
            cause = "which the package does not allow (see allow_file_writing)"
            context.diagnostics.warn(f"{built.solver.name} writes {written}, {cause}")
    return Judged(plan, builds, cases, check, results)


def _grade(unit: _Unit, runner: Runner) -> CaseResult:
    return grade(unit.task, runner)


def _max_timeouts(solver: Solver, asked: int | None) -> int | None:
    """Rules for single groups can be checked only if a slow group does not end the run."""
    has_scopes = any(rule.cases is not None for rule in solver.expectation.rules)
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
