"""Judge the cases, then narrow failing files of T tests down."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress

from judge.grading.standings import with_standings
from judge.grading.tally import MAX_TIMEOUTS
from judge.model.errors import Interrupted
from judge.model.events import Event
from judge.model.plan import Plan
from judge.model.results import ProblemResult, SolverResult
from judge.model.scoring import Scoring, format_score
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import judge_cases
from judge.workflows.judging.time_limit import check_margins, infer_time_limit


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    plan, known = yield from infer_time_limit(plan, context)
    max_timeouts = None if context.options.all_cases else MAX_TIMEOUTS
    judged = yield from judge_cases(plan, context, known, max_timeouts)
    yield from check_margins(judged, context)
    examples = {}
    has_unexpected = any(result.first_unexpected for result in judged.results.values())
    if has_unexpected and plan.reference and (plan.problem.multitest or plan.problem.inputs):
        from judge.commands.run.failing_tests import find_failing_tests  # slow to import

        examples = yield from find_failing_tests(judged, context)
    pairs = judged.results.items()
    results = (result._replace(counterexample=examples.get(built)) for built, result in pairs)
    solvers, error = judged.builds.merged(results), ""
    if plan.scoring and plan.scoring.objective:
        solvers = with_standings(solvers, plan.scoring)
        context.diagnostics.warn(*_short_of_full_marks(solvers, plan.scoring))
    for solver in (each.solver for each in solvers if each.solver.caveat and not each.as_expected):
        context.diagnostics.warn(
            f"{solver.name} may do otherwise on its own judge: {solver.caveat}"
        )
    is_whole = plan.has_all_cases and set(plan.problem.submissions) <= set(plan.solvers)
    if is_whole and plan.problem.validator_tests:
        from judge.commands.run.validator_tests import check_validators

        with suppress(Interrupted):
            error = check_validators(judged, context)
    return ProblemResult(plan, solvers, error)


def _short_of_full_marks(solvers: Sequence[SolverResult], scoring: Scoring) -> Iterator[str]:
    """A Kattis checker accepts an output that earns only a part."""
    for result in solvers:
        expectation, total = result.solver.expectation, result.score and result.score.total
        is_meant_to = not (expectation.may_fail or expectation.scores or scoring.is_heuristic)
        if is_meant_to and result.passes_every_case and scoring.root.points is not None:
            scores = format_score(total), format_score(scoring.root.points)
            if total is not None and scores[0] != scores[1]:
                name = result.solver.name
                yield f"{name} is accepted on every case, but scores {' of '.join(scores)}"
