"""Judge the cases, then narrow failing files of T tests down."""

from collections.abc import Generator

from judge.grading.tally import MAX_TIMEOUTS
from judge.model.events import Event
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.workflows.common.judging import judge_cases
from judge.workflows.common.time_limit import check_margins, infer_time_limit
from judge.workflows.context import Context


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    plan, known = yield from infer_time_limit(plan, context)
    max_timeouts = None if context.options.all_cases else MAX_TIMEOUTS
    judged = yield from judge_cases(plan, context, known, max_timeouts)
    yield from check_margins(judged, context)
    examples = {}
    has_unexpected = any(result.first_unexpected for result in judged.results.values())
    if has_unexpected and plan.reference and (plan.problem.multitest or plan.problem.inputs):
        from judge.workflows.run.failing_tests import find_failing_tests  # slow to import

        examples = yield from find_failing_tests(judged, context)
    pairs = judged.results.items()
    results = (result._replace(counterexample=examples.get(built)) for built, result in pairs)
    return ProblemResult(plan, judged.builds.merged(results))
