"""Build the problem's own programs: its checker, its reference and its inputs.py."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from judge.build.builder import Build
from judge.build.compiling import CompileError
from judge.build.toolchain import MissingToolchain
from judge.checking.checker import Check, Checker
from judge.grading.oracle import Reference
from judge.grading.result_cache import digest_of_case
from judge.grading.task import Task, fingerprint_of, grade
from judge.inputs.host import HOSTS, Inputs
from judge.inputs.validators import InputValidator, InputValidators
from judge.model.errors import BrokenProblem
from judge.model.problem import Problem, group_of
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.storage.files import display_path
from judge.storage.text import read_clean
from judge.workflows.context import Resources


def build_check(problem: Problem, resources: Resources) -> Check:
    roles = [("interactor", problem.interactor)] + [("checker", one) for one in problem.checkers]
    chain = None
    for role, source in reversed(roles):
        if source:
            program = build_helper(role, source, problem, resources).program
            limits, interacts = problem.helper_limits, role == "interactor"
            chain = Checker(
                display_path(source), program, problem.protocol, limits, interacts, chain
            )
    return chain or problem.comparison


def build_reference(problem: Problem, check: Check, resources: Resources) -> Reference | None:
    """A reference that fails the published samples is refused: it would fail right solvers."""
    if problem.reference is None or problem.interactor:
        return None
    program = build_helper("reference", problem.reference, problem, resources).program
    reference = Reference(display_path(problem.reference), program, problem.helper_limits)
    samples = [
        case._replace(input=read_clean(case.input), answer=read_clean(case.answer))
        for case in problem.cases
        if group_of(case.name) == "sample" and case.answer is not None
    ]
    key = (
        "passes samples",
        program.fingerprint,
        fingerprint_of(check),
        list(map(digest_of_case, samples)),
    )
    if program.is_tracked and resources.cache.get(key):
        return reference
    tasks = (Task(program, reference.limits, case, check) for case in samples)
    for result in resources.pool.map(grade, tasks):
        if result.verdict is Verdict.JE:
            raise BrokenProblem(result.detail)
        if result.verdict.is_failure:
            raise BrokenProblem(
                f"the reference {reference.name} gets {result.verdict} on {result.name}: "
                + result.detail
            )
    resources.cache.put(key, True)
    return reference


def build_inputs(problem: Problem, resources: Resources) -> Inputs | None:
    if problem.inputs is None:
        return None
    script, host = (
        _built("script", source, resources.builder.own_script, resources).program
        for source in (problem.inputs, HOSTS / "inputs_host.py")
    )
    preload = ["_judge_choices", "contextlib", "signal", "traceback"]
    preload += ["hypothesis.strategies"] if b"hypothesis" in problem.inputs.read_bytes() else []
    host = host._replace(preload=(*host.preload, *preload))
    return Inputs(problem.inputs, script, host, problem.helper_limits)


def build_input_validators(
    problem: Problem, resources: Resources
) -> tuple[InputValidators | None, list[str]]:
    """Those that can run here, and a warning for each other: no verdict depends on them."""
    members, warnings = [], []
    for place, source in enumerate(problem.input_validators):
        try:
            program = build_helper("input validator", source, problem, resources).program
            members.append(InputValidator(display_path(source), program, place))
        except BrokenProblem as error:
            if not isinstance(error.__cause__, MissingToolchain):
                raise
            warnings.append(str(error))
    return InputValidators(tuple(members), problem.helper_limits) if members else None, warnings


def build_helper(role: str, source: Path, problem: Problem, resources: Resources) -> Build:
    build = partial(resources.builder.helper, bundle=problem.bundles.get(source))
    return _built(role, source, build, resources)


def _built(
    role: str, source: Path, build: Callable[[Path, Runner], Build], resources: Resources
) -> Build:
    try:
        return resources.pool.map(build, [source])[0]
    except CompileError as error:
        raise BrokenProblem(
            f"the {role} {display_path(source)} does not compile:\n{error}"
        ) from None
    except MissingToolchain as error:
        raise BrokenProblem(f"the {role} {display_path(source)} cannot run: {error}") from error
