"""Every solver on every case: what `run` and `bench` both begin with."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from judge.checking.checker import Check
from judge.grading.differential import compare_peers
from judge.grading.oracle import BuiltSolver
from judge.grading.result_cache import ResultCache
from judge.grading.tally import MAX_TIMEOUTS, Tally
from judge.grading.task import Task, grade
from judge.model.errors import Interrupted
from judge.model.problem import Case, Comparison, Problem, Solver
from judge.model.results import CaseResult, Event, Progress, Recheck, SolverResult
from judge.runtime.runner import Runner
from judge.storage.cache import Cache
from judge.workflows.cases import CasePreparer
from judge.workflows.context import Resources
from judge.workflows.helpers import build_check
from judge.workflows.solvers import BuildResults, NotApplicable, build_solvers

Known = Mapping[Solver, Mapping[str, CaseResult]]  # results that need no run, by case


_NONE: Mapping[Solver, Any] = {}


class Judged(NamedTuple):
    """A problem after all its cases have run."""

    problem: Problem  # with what was learnt of it on the way
    lineup: BuildResults
    cases: list[Case]
    check: Check
    results: dict[BuiltSolver, SolverResult]


class _Unit(NamedTuple):
    """A task, and the places of its solver and its case."""

    solver: int
    case: int
    task: Task


def judge_cases(
    problem: Problem,
    resources: Resources,
    *,
    max_timeouts: int | None = MAX_TIMEOUTS,
    first: Mapping[Solver, str] = _NONE,
    known: Known = _NONE,
) -> Generator[Event, None, Judged]:
    if problem.solvers and not problem.case_names():
        raise NotApplicable("no cases: a case is NAME.in with NAME.ans or NAME.out, or the like")
    lineup = yield from build_solvers(problem, resources)
    check = build_check(problem, resources)
    preparer = CasePreparer(problem, check, resources)
    cases = yield from preparer.prepare()
    problem = problem._replace(warnings=(*problem.warnings, *preparer.warnings))
    names = [case.name for case in cases]
    tallies = {
        one: Tally(one.solver, one.setup, names, _patience(one.solver, max_timeouts))
        for one in lineup.entrants
    }
    for tally in tallies.values():
        for index, case in enumerate(cases if tally.solver in known else ()):
            if result := known[tally.solver].get(case.name):
                tally.record(index, result)
    earlier = None
    if resources.reuses_results:
        earlier = ResultCache(resources.cache, cases, check, resources.crew.address)

    def judge(todo: Sequence[tuple[BuiltSolver, Sequence[int]]]) -> Iterator[Progress]:
        units = (
            _Unit(place, index, Task(entrant.program, entrant.setup.limits, cases[index], check))
            for place, (entrant, indexes) in enumerate(todo)
            for index in indexes
        )
        tally_at = [tallies[entrant] for entrant, _ in todo]
        for done in resources.crew.drive(
            _grade,
            units,
            lambda unit, result: tally_at[unit.solver].record(unit.case, result),
            lambda unit: tally_at[unit.solver].wants(unit.case),
        ):
            yield Progress(f"{problem.name}: judging", done, sum(len(part) for _, part in todo))

    with suppress(Interrupted), _remembering(earlier, tallies):
        urgent = {
            one: names.index(name) for one in tallies if (name := first.get(one.solver)) in names
        }
        yield from judge([(entrant, [index]) for entrant, index in urgent.items()])
        for entrant, index in urgent.items():
            if result := tallies[entrant].results[index]:
                yield Recheck(entrant.solver, result)
        if earlier:
            yield from judge(
                [
                    (one, earlier.to_recheck(one))
                    for one in tallies
                    if one not in urgent and one.solver not in known
                ]
            )
            for entrant, tally in tallies.items():
                earlier.fill(entrant, tally)
        yield from judge([(entrant, tally.missing()) for entrant, tally in tallies.items()])
    if isinstance(check, Comparison):
        _compare_unanswered(list(tallies.values()), cases, check)
    results = {}
    for entrant, tally in tallies.items():
        outcome = tally.conclude(has_all_cases=problem.has_all_cases)
        results[entrant] = _with_input_files(outcome, cases, resources.cache)
    return Judged(problem, lineup, cases, check, results)


@contextmanager
def _remembering(cache: ResultCache | None, tallies: Mapping[BuiltSolver, Tally]) -> Iterator[None]:
    """Also after an error, such as the loss of a cluster, so that the next command goes on."""
    try:
        yield
    finally:
        for entrant, tally in tallies.items():
            if cache:
                cache.remember(entrant, tally)


def _grade(unit: _Unit, runner: Runner) -> CaseResult:
    return grade(unit.task, runner)


def _patience(solver: Solver, max_timeouts: int | None) -> int | None:
    """Rules for single groups can be checked only if a slow group does not end the run."""
    has_scopes = any(rule.cases is not None for rule in solver.expectation.rules)
    return None if has_scopes and max_timeouts == MAX_TIMEOUTS else max_timeouts


def _compare_unanswered(tallies: list[Tally], cases: list[Case], how: Comparison) -> None:
    tally_of = {tally.solver: tally for tally in tallies}
    for index, case in enumerate(cases):
        if case.answer is None:
            results = {one.solver: result for one in tallies if (result := one.results[index])}
            for solver, result, _ in compare_peers(results, case, how):
                tally_of[solver].record(index, result)


def _with_input_files(result: SolverResult, cases: list[Case], cache: Cache) -> SolverResult:
    """Give a generated case that a solver fails a file, so that the user can debug with it."""

    def with_file(outcome: CaseResult, case: Case) -> CaseResult:
        if outcome is not first or outcome.evidence is None or outcome.evidence.input_file:
            return outcome
        file = cache.export(case.input, ".in")
        return outcome._replace(evidence=outcome.evidence._replace(input_file=file))

    if (first := result.first_unexpected) is None:
        return result
    return result._replace(cases=tuple(map(with_file, result.cases, cases)))
