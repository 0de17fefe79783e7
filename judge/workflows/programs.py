"""Build the problem's own programs: checker, reference, inputs.py, generator and validator."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from judge.checking.checker import Checker
from judge.execution.build import Build, CompileError
from judge.execution.runner import Runner
from judge.execution.toolchain import MissingToolchain
from judge.grading.referee import Entrant, Referee, Reference
from judge.grading.task import Task, grade
from judge.model.errors import BrokenProblem
from judge.model.problem import Case, Comparison, Problem, group_of
from judge.model.verdict import Verdict
from judge.problems.generators import FunctionGenerator, ProgramGenerator
from judge.problems.input_format import InputFormat, Validator, program_validator
from judge.problems.inputs import HOSTS, Inputs
from judge.problems.strategy import StrategyGenerator
from judge.storage.files import shown
from judge.storage.text import read_clean
from judge.workflows.culprit import Generator
from judge.workflows.lineup import Unfit
from judge.workflows.resources import Resources


def build_check(problem: Problem, resources: Resources) -> Comparison | Checker:
    if problem.checker is None:
        return problem.comparison
    program = _build("checker", problem.checker, resources).program
    return Checker(shown(problem.checker), program, problem.protocol, problem.helper_limits)


def build_reference(
    problem: Problem, check: Comparison | Checker, resources: Resources
) -> Reference | None:
    """A reference that fails the published samples is refused: it would fail right solvers."""
    if problem.reference is None:
        return None
    program = _build("reference", problem.reference, resources).program
    reference = Reference(shown(problem.reference), program, problem.helper_limits)
    samples = (
        Case(case.name, read_clean(case.input), read_clean(case.answer))
        for case in problem.cases
        if group_of(case.name) == "sample" and case.answer is not None
    )
    tasks = (Task(program, reference.limits, case, check) for case in samples)
    for result in resources.pool.map(grade, tasks):
        if result.verdict is Verdict.JE:
            raise BrokenProblem(result.detail)
        if result.verdict.is_failure:
            raise BrokenProblem(
                f"the reference {reference.name} gets {result.verdict} on {result.name}: "
                + result.detail
            )
    return reference


def build_referee(problem: Problem, entrants: Sequence[Entrant], resources: Resources) -> Referee:
    check = build_check(problem, resources)
    reference = build_reference(problem, check, resources)
    if reference or isinstance(check, Checker) or not entrants:
        return Referee(check, reference)
    peers = tuple(one for one in entrants if not one.solver.expectation.failures)
    if len(peers) < 2:
        raise Unfit("nothing to compare with: give --against SOLVER, a checker or a second solver")
    return Referee(check, None, peers)


def build_inputs(problem: Problem, resources: Resources) -> Inputs | None:
    if problem.inputs is None:
        return None
    script, host = (
        _build("script", source, resources, resources.builder.own_script).program
        for source in (problem.inputs, HOSTS / "inputs_host.py")
    )
    preload = ["_judge_choices", "contextlib", "signal", "traceback"]
    preload += ["hypothesis.strategies"] if b"hypothesis" in problem.inputs.read_bytes() else []
    host = replace(host, preload=(*host.preload, *preload))
    fingerprint = script.fingerprint + host.fingerprint
    return Inputs(problem.inputs, fingerprint, host, problem.helper_limits)


def build_format(problem: Problem, resources: Resources) -> InputFormat:
    inputs = build_inputs(problem, resources)
    names, scope = resources.pool.map(Inputs.describe, [inputs])[0] if inputs else ([], "")
    validator: Validator | None = inputs.refusal if inputs and "validate" in names else None
    if problem.validator:
        program = _build("validator", problem.validator, resources).program
        validator = program_validator(shown(problem.validator), program, problem.helper_limits)
    return InputFormat(validator, problem.multitest, inputs, frozenset(names), scope)


def build_generators(
    problem: Problem, input_format: InputFormat, resources: Resources
) -> list[Generator]:
    if problem.generator:
        built = _build("generator", problem.generator, resources)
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


def _build(
    role: str,
    source: Path,
    resources: Resources,
    build: Callable[[Path, Runner], Build] | None = None,
) -> Build:
    try:
        return resources.pool.map(build or resources.builder.helper, [source])[0]
    except CompileError as error:
        raise BrokenProblem(f"the {role} {shown(source)} does not compile:\n{error}") from None
    except MissingToolchain as error:
        raise BrokenProblem(f"the {role} {shown(source)} cannot run: {error}") from None
