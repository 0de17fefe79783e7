"""`judge run`: every solver on every case."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from judge.checking.checker import Checker
from judge.grading.peers import compare_peers
from judge.grading.tally import Tally
from judge.grading.task import Task, grade
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.problem import Case, Comparison, Problem
from judge.model.results import CaseResult, ProblemResult, Progress, SolverResult
from judge.model.verdict import Verdict
from judge.storage.cache import Cache
from judge.workflows.cases import CasePreparer
from judge.workflows.programs import Entrant, build_check, build_solvers
from judge.workflows.resources import Resources


def run(
    problems: Sequence[Problem], resources: Resources, *, all_cases: bool = False
) -> Iterator[Progress | ProblemResult]:
    """If the pool is interrupted, this ends early, with the results that are known by then."""
    with suppress(Interrupted):
        for problem in problems:
            if resources.pool.is_interrupted:
                return
            try:
                yield (yield from _judge(problem, resources, all_cases))
            except BrokenProblem as error:
                yield broken(problem, error)


def broken(problem: Problem, error: BrokenProblem) -> ProblemResult:
    solvers = (SolverResult(one, Verdict.JE, False, detail=str(error)) for one in problem.solvers)
    return ProblemResult(problem, tuple(solvers), str(error))


def _judge(
    problem: Problem, resources: Resources, all_cases: bool
) -> Generator[Progress, None, ProblemResult]:
    if not problem.solvers:
        return ProblemResult(problem, (), f"no solvers: put one in solutions/{problem.name}/")
    if not problem.case_names():
        return ProblemResult(problem, (), "no cases: a case is NAME.in with NAME.ans or NAME.out")
    yield Progress(f"{problem.name}: building")
    built = yield from build_solvers(problem, resources)
    check = build_check(problem, resources)
    cases = yield from CasePreparer(problem, check, resources).prepare()
    names = [case.name for case in cases]
    entrants = [entry for solver in problem.solvers if isinstance(entry := built[solver], Entrant)]
    tallies = {one.solver: Tally(one.solver, one.setup, names) for one in entrants}

    def units() -> Iterator[tuple[Tally, int, Task]]:
        for entrant in entrants:
            tally = tallies[entrant.solver]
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
            yield Progress(f"{problem.name}: judging", done, len(entrants) * len(cases))
    _compare_unanswered(list(tallies.values()), cases, check)
    results = [
        _with_input_files(
            tallies[solver].conclude(is_whole=problem.is_whole), cases, resources.cache
        )
        if isinstance(outcome := built[solver], Entrant)
        else outcome
        for solver in problem.solvers
    ]
    return ProblemResult(problem, tuple(results))


def _compare_unanswered(
    tallies: list[Tally], cases: list[Case], check: Comparison | Checker
) -> None:
    for index, case in enumerate(cases):
        if case.answer is None and isinstance(check, Comparison):
            compare_peers(tallies, index, case, check)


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
