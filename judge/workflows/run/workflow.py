"""`judge run`: every solver on every case."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from judge.grading.tally import MAX_TIMEOUTS
from judge.model.errors import Interrupted
from judge.model.problem import Problem, Solver
from judge.model.results import Event, ProblemResult
from judge.workflows.context import Resources
from judge.workflows.judging import judge_cases
from judge.workflows.solvers import each_problem
from judge.workflows.time_limit import check_margins, settle_time_limit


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
    problem, known = yield from settle_time_limit(problem, resources)
    max_timeouts = None if all_cases else MAX_TIMEOUTS
    judged = yield from judge_cases(
        problem, resources, max_timeouts=max_timeouts, first=first, known=known
    )
    problem = yield from check_margins(judged, resources)
    has_unexpected = any(result.first_unexpected for result in judged.results.values())
    if has_unexpected and problem.reference and (problem.multitest or problem.inputs):
        from judge.workflows.run.pinpoint import pinpoint  # it brings all the machinery of a search

        with suppress(Interrupted):
            yield from pinpoint(problem, judged.results, judged.cases, resources)
    return ProblemResult(problem, judged.lineup.in_order(judged.results.values()))
