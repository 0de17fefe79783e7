"""Make one legal input, from the description or else from the problem's generator."""

from collections.abc import Generator

from judge.inputs.described import SpecGenerator
from judge.inputs.generators import Recipe
from judge.inputs.input_format import InputFormat
from judge.model.errors import NotApplicable
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.runtime.runner import Runner
from judge.spec.errors import SpecError
from judge.spec.generation import generate, generate_sized
from judge.spec.sampling.base import MAX_SIZE
from judge.workflows.common.helpers import build_format
from judge.workflows.common.sources import build_generators
from judge.workflows.context import Context

_DEFAULT_SIZE, _DEFAULT_BITS = 8, 5
_MAX_REFUSED = 500


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    yield Progress(f"{plan.problem.heading}: generating")
    generators, input_format = build_generators(plan, build_format(plan, context), context)
    generator, seed, size = generators[-1], context.options.seed or 0, context.options.size
    if isinstance(generator, SpecGenerator):
        text = context.local.call(
            lambda runner: _described(generator, input_format, seed, size, runner)
        )
        return ProblemResult(plan, (), text=text)
    takes_size = plan.generator_takes_size
    if size == "max" or (size and not takes_size):
        raise NotApplicable(
            f"--size {size} needs a description" + " or {size} in --gen" * (size != "max")
        )
    recipes = [Recipe(seed, int(size or _DEFAULT_SIZE) * takes_size)]
    samples = context.local.call(
        lambda runner: list(generator.samples(recipes, input_format, runner))
    )
    if not samples:
        raise NotApplicable(f"no input came from {generator.name}: {generator.refusals.last}")
    return ProblemResult(plan, (), text=samples[0].text)


def _described(
    generator: SpecGenerator,
    input_format: InputFormat,
    seed: int,
    size: int | str | None,
    runner: Runner,
) -> bytes:
    amount = MAX_SIZE if size == "max" else min(int(size or _DEFAULT_SIZE), MAX_SIZE)
    spec, error = generator.spec, None
    for attempt in range(_MAX_REFUSED):
        try:
            own = seed * _MAX_REFUSED + attempt
            text = (
                generate_sized(spec, own, amount)
                if size
                else generate(spec, own, amount, _DEFAULT_BITS)
            )
        except SpecError as cause:
            raise NotApplicable(f"{generator.name}: {cause}") from None
        other = input_format._replace(validator=input_format.other_validator)
        if not (error := next(other.validation_errors([text], runner))):
            return text
    raise NotApplicable(f"each of {_MAX_REFUSED} inputs from {generator.name} is {error}")
