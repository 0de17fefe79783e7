"""Choose where a search's inputs come from."""

from collections.abc import Iterator

from judge.inputs import generators
from judge.inputs.families import Family, GeneratedFamily, SpecFamily
from judge.inputs.input_format import InputFormat
from judge.inputs.package_generators import PackageGenerator
from judge.inputs.spec_generator import SpecGenerator
from judge.inputs.validators import SpecValidator
from judge.model.errors import BrokenProblem, NotApplicable
from judge.model.plan import Plan
from judge.model.problem import stored_cases
from judge.storage.text import read_clean
from judge.workflows.building.helpers import build_helper, build_helpers, build_host, spec_name
from judge.workflows.building.inferred_spec import inferred_spec
from judge.workflows.context import Context
from judge.workflows.searching import size_schedule
from judge.workflows.searching.schedule import Schedule, SpecSchedule


def build_generators(
    plan: Plan, input_format: InputFormat, context: Context, *, takes_one: bool = False
) -> tuple[list[generators.Generator], InputFormat]:
    """With no generator of the user's, the format gains a spec that is inferred.

    A package's generators make few small inputs, so a spec joins them where it can.
    """
    found = list(own_generators(plan, input_format, context))
    is_packaged = bool(found) and not found[0].is_users_own
    is_joined = is_packaged and input_format.validator is not None and not takes_one
    if not found or is_joined or (input_format.spec and not plan.generator):
        try:
            input_format = with_usable_spec(plan, input_format, context)
        except NotApplicable:
            if is_joined:
                return found, input_format
            raise
        assert input_format.spec
        found.append(SpecGenerator(input_format.spec, spec_name(plan)))
    return found, input_format


def family_of(generator: generators.Generator, input_format: InputFormat, plan: Plan) -> Family:
    if generator.spec:
        return SpecFamily(generator.spec, input_format)
    return GeneratedFamily(generator, input_format, plan.generator_takes_size)


def schedule_for(
    generator: generators.Generator,
    plan: Plan,
    checks_answers: bool,
    input_format: InputFormat,
    seed: int,
) -> Schedule | None:
    if generator.spec:
        return SpecSchedule(generator.spec, has_reference=checks_answers)
    if not plan.generator_takes_size:
        return None
    unbounded = size_schedule.MAX_SIZE if checks_answers else size_schedule.MAX_SIZE_FOR_LIMITS
    return size_schedule.SizeSchedule(
        seed, size_schedule.MAX_SIZE_IF_BOUNDED if input_format.validator else unbounded
    )


def with_usable_spec(plan: Plan, input_format: InputFormat, context: Context) -> InputFormat:
    """The user's spec must accept the problem's cases."""
    if input_format.spec is None:
        return input_format.with_inferred(inferred_spec(plan, context))
    validator = SpecValidator(input_format.spec, spec_name(plan))
    stored = stored_cases(plan.groups)
    cases = (case._replace(input=read_clean(case.input)) for case in stored)
    context.local.map(lambda case, runner: validator.require_valid([case], runner), cases)
    return input_format


def own_generators(
    plan: Plan, input_format: InputFormat, context: Context
) -> Iterator[generators.Generator]:
    options = context.options
    if plan.generator and not options.gen_is_module:
        build = build_helper("generator", plan.generator, plan, context)
        is_python = build.toolchain.language.driver == "python"
        kind = generators.ScriptGenerator if is_python else generators.ProgramGenerator
        yield kind(plan.generator, build.program, plan.generator_arguments, plan.helper_limits)
        return
    host, names = input_format.host, input_format.names
    if plan.generator:
        host = build_host(plan.generator, plan, context)
        names, _ = context.local.call(host.describe)
    elif options.spec or options.statement or plan.narrowing_subtasks:
        return
    if host and "generate" in names:
        yield generators.FunctionGenerator(host)
    if host and "strategy" in names:
        yield generators.StrategyGenerator(host)
    if not host and (calls := plan.problem.generators):
        programs = build_helpers("generator", [call.program for call in calls], plan, context)
        usable = {path: own for path, own in programs.items() if not isinstance(own, BrokenProblem)}
        context.diagnostics.warn(*(str(programs[path]) for path in programs if path not in usable))
        if calls := tuple(call for call in calls if call.program in usable):
            if not options.command.prints_text:
                count = f"{len(calls):,} command" + "s" * (len(calls) > 1)
                note = f"Inputs come from the package's generators: {count}, with new seeds."
                context.diagnostics.notes.append(note)
            yield PackageGenerator(calls, usable, plan.helper_limits)
