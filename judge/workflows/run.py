"""`judge run`: every solver on every case."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from judge.checking.checker import Checker
from judge.grading.peers import compare_peers
from judge.grading.referee import Entrant
from judge.grading.result_cache import ResultCache
from judge.grading.tally import Tally
from judge.grading.task import Task, grade
from judge.model.errors import Interrupted
from judge.model.problem import Case, Comparison, Problem, Solver
from judge.model.results import CaseResult, Event, ProblemResult, Progress, Recheck, SolverResult
from judge.storage.cache import Cache
from judge.workflows.cases import CasePreparer
from judge.workflows.lineup import Lineup, Unfit, each_problem, line_up
from judge.workflows.programs import build_check
from judge.workflows.resources import Resources


class Judged(NamedTuple):
    """A problem after all its cases have run."""

    lineup: Lineup
    cases: list[Case]
    check: Comparison | Checker
    results: dict[Entrant, SolverResult]


def run(
    problems: Sequence[Problem],
    resources: Resources,
    *,
    all_cases: bool = False,
    first: Mapping[Solver, str] | None = None,
) -> Iterator[Event]:
    """`first` names, for some solvers, a case to run and report before anything else."""
    first = first or {}
    problems = sorted(problems, key=lambda problem: first.keys().isdisjoint(problem.solvers))
    return each_problem(partial(_run, all_cases=all_cases, first=first), problems, resources)


def _run(
    problem: Problem, resources: Resources, *, all_cases: bool, first: Mapping[Solver, str]
) -> Generator[Event, None, ProblemResult]:
    judged = yield from judge_cases(problem, resources, all_cases=all_cases, first=first)
    has_surprise = any(result.first_surprise for result in judged.results.values())
    if has_surprise and problem.reference and (problem.multitest or problem.inputs):
        from judge.workflows.pinpoint import pinpoint  # it brings all the machinery of a search

        with suppress(Interrupted):
            yield from pinpoint(problem, judged.results, judged.cases, resources)
    return ProblemResult(problem, judged.lineup.in_order(judged.results.values()))


def judge_cases(
    problem: Problem, resources: Resources, *, all_cases: bool, first: Mapping[Solver, str]
) -> Generator[Event, None, Judged]:
    if problem.solvers and not problem.case_names():
        raise Unfit("no cases: a case is NAME.in with NAME.ans or NAME.out")
    lineup = yield from line_up(problem, resources)
    check = build_check(problem, resources)
    cases = yield from CasePreparer(problem, check, resources).prepare()
    names = [case.name for case in cases]
    tallies = {one: Tally(one.solver, one.setup, names) for one in lineup.entrants}
    earlier = ResultCache(resources.cache, cases, check) if resources.reuses_results else None

    def judge(todo: Sequence[tuple[Entrant, Sequence[int]]]) -> Iterator[Progress]:
        def units() -> Iterator[tuple[Tally, int, Task]]:
            for entrant, indexes in todo:
                tally = tallies[entrant]
                for index in indexes:
                    if tally.met_a_judge_error or (tally.keeps_timing_out and not all_cases):
                        break
                    yield (
                        tally,
                        index,
                        Task(entrant.program, entrant.setup.limits, cases[index], check),
                    )

        for done in resources.pool.drive(
            lambda unit, runner: grade(unit[2], runner),
            units(),
            lambda unit, result: unit[0].record(unit[1], result),
        ):
            yield Progress(f"{problem.name}: judging", done, sum(len(part) for _, part in todo))

    with suppress(Interrupted):
        urgent = {
            one: names.index(name) for one in tallies if (name := first.get(one.solver)) in names
        }
        yield from judge([(entrant, [index]) for entrant, index in urgent.items()])
        for entrant, index in urgent.items():
            if result := tallies[entrant].results[index]:
                yield Recheck(entrant.solver, result)
        if earlier:
            yield from judge(
                [(one, earlier.to_recheck(one)) for one in tallies if one not in urgent]
            )
            for entrant, tally in tallies.items():
                earlier.fill(entrant, tally)
        yield from judge([(entrant, tally.missing()) for entrant, tally in tallies.items()])
    if isinstance(check, Comparison):
        _compare_unanswered(list(tallies.values()), cases, check)
    results = {}
    for entrant, tally in tallies.items():
        if earlier:
            earlier.remember(entrant, tally)
        outcome = tally.conclude(is_whole=problem.is_whole)
        results[entrant] = _with_input_files(outcome, cases, resources.cache)
    return Judged(lineup, cases, check, results)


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
        if outcome.evidence is None or outcome.evidence.input_file:
            return outcome
        file = cache.keep_for_user(case.input, ".in")
        return outcome._replace(evidence=outcome.evidence._replace(input_file=file))

    if result.as_expected:
        return result
    return result._replace(cases=tuple(map(with_file, result.cases, cases)))
