"""Give the user's description, or infer one: from a generator's outputs too, if there is one."""

from collections.abc import Generator

from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.workflows.common.description import infer_description
from judge.workflows.common.helpers import build_format
from judge.workflows.common.sources import described, own_generators
from judge.workflows.context import Context


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    yield Progress(f"{plan.problem.heading}: describing the input")
    input_format = build_format(plan, context)
    if input_format.spec:
        spec = described(plan, input_format, context).spec
    else:
        generator = next(own_generators(plan, input_format, context), None)
        spec = infer_description(
            plan, context, context.local.call(generator.survey) if generator else ()
        )
    assert spec
    return ProblemResult(plan, (), text=spec.text.encode())
