"""Set up what a search needs: a referee, the input's format, and generators."""

from collections.abc import Sequence
from functools import partial

from judge.checking.checker import Checker
from judge.grading.referee import Entrant, Referee
from judge.model.problem import Problem
from judge.problems.generators import FunctionGenerator, ProgramGenerator
from judge.problems.input_format import InputFormat, Validator, program_validator
from judge.problems.inputs import Inputs
from judge.problems.strategy import StrategyGenerator
from judge.storage.files import shown
from judge.workflows.culprit import Generator
from judge.workflows.lineup import Unfit
from judge.workflows.programs import (
    build_check,
    build_helper,
    build_input_validators,
    build_inputs,
    build_reference,
)
from judge.workflows.resources import Resources


def build_referee(problem: Problem, entrants: Sequence[Entrant], resources: Resources) -> Referee:
    check = build_check(problem, resources)
    reference = build_reference(problem, check, resources)
    if reference or isinstance(check, Checker) or not entrants:
        return Referee(check, reference, settings=problem.settings)
    peers = tuple(one for one in entrants if not one.solver.expectation.may_fail)
    if len(peers) < 2:
        raise Unfit("nothing to compare with: give --against SOLVER, a checker or a second solver")
    return Referee(check, None, peers, problem.settings)


def build_format(problem: Problem, resources: Resources) -> InputFormat:
    inputs = build_inputs(problem, resources)
    names, scope = resources.pool.map(Inputs.describe, [inputs])[0] if inputs else ([], "")
    validator: Validator | None = inputs.refusal if inputs and "validate" in names else None
    if problem.validator:
        program = build_helper("validator", problem.validator, problem, resources).program
        validator = program_validator(shown(problem.validator), program, problem.helper_limits)
    elif programs := build_input_validators(problem, resources)[0]:
        validator = partial(programs.refusal, settings=problem.settings)
    return InputFormat(validator, problem.multitest, inputs, frozenset(names), scope)


def build_generators(
    problem: Problem, input_format: InputFormat, resources: Resources
) -> list[Generator]:
    if problem.generator:
        built = build_helper("generator", problem.generator, problem, resources)
        plain = ProgramGenerator(
            problem.generator, built.program, problem.helper_limits, input_format
        )
        return [plain.on_tape() if built.toolchain.language.driver == "python" else plain]
    generators: list[Generator] = []
    if inputs := input_format.inputs_with("generate"):
        generators.append(FunctionGenerator(inputs))
    if inputs := input_format.inputs_with("strategy"):
        generators.append(StrategyGenerator(inputs))
    if not generators:
        raise Unfit("no generator: give --gen PROGRAM, or write generate(rng) in its inputs.py")
    return generators
