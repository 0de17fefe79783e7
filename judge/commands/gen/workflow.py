"""Make one legal input, from the spec or else from the problem's generator."""

from collections.abc import Generator
from functools import partial

from judge.inputs.generators import Recipe
from judge.inputs.spec_generator import SpecGenerator
from judge.model.errors import NotApplicable
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.spec.sampling.base import MAX_SIZE
from judge.workflows.building.generators import build_generators
from judge.workflows.building.helpers import build_format
from judge.workflows.context import Context

_DEFAULT_SIZE, _DEFAULT_BITS = 8, 5


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    yield Progress(f"{plan.problem.heading}: generating")
    generators, input_format = build_generators(plan, build_format(plan, context), context)
    generator, seed, size = generators[-1], context.options.seed or 0, context.options.size
    if generator.spec:
        recipe = Recipe(
            seed, MAX_SIZE if size == "max" else int(size or _DEFAULT_SIZE), _DEFAULT_BITS
        )
        make = partial(SpecGenerator(generator.spec, generator.name).one, is_exact=bool(size))
        return ProblemResult(
            plan, (), outcome=context.local.call(partial(make, recipe, input_format))
        )
    takes_size = plan.generator_takes_size
    if size == "max" or (size and not takes_size):
        raise NotApplicable(f"--size {size} needs a spec" + " or {size} in --gen" * (size != "max"))
    recipes = [Recipe(seed, int(size or _DEFAULT_SIZE) * takes_size)]
    samples = context.local.call(
        lambda runner: list(generator.samples(recipes, input_format, runner))
    )
    if not samples:
        raise NotApplicable(f"no input came from {generator.name}: {generator.refusals.last}")
    return ProblemResult(plan, (), outcome=samples[0].text)
