"""Give the user's spec, or infer one: from a generator's outputs too, if there is one."""

from collections.abc import Generator

from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.workflows.building.generators import own_generators, with_usable_spec
from judge.workflows.building.helpers import build_format
from judge.workflows.building.inferred_spec import inferred_spec
from judge.workflows.context import Context


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    yield Progress(f"{plan.problem.heading}: describing the input")
    if plan.spec and not plan.spec.stat().st_size:  # as `judge spec p > input.spec` leaves it
        plan = plan._replace(spec=None)
    input_format = build_format(plan, context)
    if input_format.spec:
        spec = with_usable_spec(plan, input_format, context).spec
    else:
        generator = next(own_generators(plan, input_format, context), None)
        spec = inferred_spec(
            plan, context, context.local.call(generator.survey) if generator else ()
        )
    assert spec
    return ProblemResult(plan, (), outcome=spec.text.encode())
