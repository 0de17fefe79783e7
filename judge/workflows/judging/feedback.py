"""A student's page has the score, which a search does not work out."""

from collections.abc import Generator

from judge.grading.standings import with_standings
from judge.model.events import Event
from judge.model.results import ProblemResult
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import judge_cases


def with_scores(result: ProblemResult, context: Context) -> Generator[Event, None, ProblemResult]:
    plan = result.plan
    is_wanted = context.options.feedback is not None and not context.local.is_interrupted
    if not (is_wanted and plan.scoring and plan.scoring.objective and not result.error):
        return result
    judged = yield from judge_cases(plan, context, {})
    scored = with_standings(judged.builds.merged(judged.results.values()), plan.scoring)
    scores = {each.solver: each.score for each in scored}
    solvers = (each._replace(score=scores.get(each.solver)) for each in result.solvers)
    return result._replace(solvers=tuple(solvers))
