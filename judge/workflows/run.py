"""`judge run`: every solver on every case."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from judge.grading.peers import compare_peers
from judge.grading.tally import Tally
from judge.grading.task import Task, grade
from judge.model.errors import Interrupted
from judge.model.problem import Case, Comparison, Problem
from judge.model.results import CaseResult, ProblemResult, Progress, SolverResult
from judge.storage.cache import Cache
from judge.workflows.cases import CasePreparer
from judge.workflows.lineup import Unfit, each_problem, line_up
from judge.workflows.pinpoint import pinpoint
from judge.workflows.programs import build_check
from judge.workflows.resources import Resources


def run(
    problems: Sequence[Problem], resources: Resources, *, all_cases: bool = False
) -> Iterator[Progress | ProblemResult]:
    return each_problem(partial(_run, all_cases=all_cases), problems, resources)


def _run(
    problem: Problem, resources: Resources, *, all_cases: bool
) -> Generator[Progress, None, ProblemResult]:
    if problem.solvers and not problem.case_names():
        raise Unfit("no cases: a case is NAME.in with NAME.ans or NAME.out")
    lineup = yield from line_up(problem, resources)
    check = build_check(problem, resources)
    cases = yield from CasePreparer(problem, check, resources).prepare()
    names = [case.name for case in cases]
    tallies = {one: Tally(one.solver, one.setup, names) for one in lineup.entrants}

    def units() -> Iterator[tuple[Tally, int, Task]]:
        for entrant, tally in tallies.items():
            for index, case in enumerate(cases):
                if tally.met_a_judge_error or (tally.keeps_timing_out and not all_cases):
                    break
                yield tally, index, Task(entrant.program, entrant.setup.limits, case, check)

    with suppress(Interrupted):
        for done in resources.pool.drive(
            lambda unit, runner: grade(unit[2], runner),
            units(),
            lambda unit, result: unit[0].record(unit[1], result),
        ):
            yield Progress(f"{problem.name}: judging", done, len(tallies) * len(cases))
    if isinstance(check, Comparison):
        _compare_unanswered(list(tallies.values()), cases, check)
    results = {
        entrant: _with_input_files(
            tally.conclude(is_whole=problem.is_whole), cases, resources.cache
        )
        for entrant, tally in tallies.items()
    }
    with suppress(Interrupted):
        yield from pinpoint(problem, results, cases, resources)
    return ProblemResult(problem, lineup.in_order(results.values()))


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
        return replace(outcome, evidence=replace(outcome.evidence, input_file=file))

    if result.as_expected:
        return result
    return replace(result, cases=tuple(map(with_file, result.cases, cases)))
