"""Set up what a search needs: a oracle, the input's format, and generators."""

from collections.abc import Sequence
from functools import partial

from judge.checking.checker import Checker
from judge.grading.oracle import BuiltSolver, Oracle
from judge.inputs.generators import FunctionGenerator, ProgramGenerator
from judge.inputs.host import Inputs
from judge.inputs.input_format import InputFormat, Validator, program_validator
from judge.inputs.strategy import StrategyGenerator
from judge.model.problem import Problem
from judge.reduce.reducer import Generator
from judge.storage.files import display_path
from judge.workflows.context import Resources
from judge.workflows.helpers import (
    build_check,
    build_helper,
    build_input_validators,
    build_inputs,
    build_reference,
)
from judge.workflows.solvers import NotApplicable


def build_oracle(problem: Problem, entrants: Sequence[BuiltSolver], resources: Resources) -> Oracle:
    check = build_check(problem, resources)
    reference = build_reference(problem, check, resources)
    if reference or isinstance(check, Checker) or not entrants:
        return Oracle(check, reference, settings=problem.settings)
    peers = tuple(one for one in entrants if not one.solver.expectation.may_fail)
    if len(peers) < 2:
        raise NotApplicable(
            "nothing to compare with: give --against SOLVER, a checker or a second solver"
        )
    return Oracle(check, None, peers, problem.settings)


def build_format(problem: Problem, resources: Resources) -> InputFormat:
    inputs = build_inputs(problem, resources)
    names, scope = resources.pool.map(Inputs.describe, [inputs])[0] if inputs else ([], "")
    validator: Validator | None = inputs.refusal if inputs and "validate" in names else None
    if problem.validator:
        program = build_helper("validator", problem.validator, problem, resources).program
        validator = program_validator(
            display_path(problem.validator), program, problem.helper_limits
        )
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
        raise NotApplicable(
            "no generator: give --gen PROGRAM, or write generate(rng) in its inputs.py"
        )
    return generators
