"""Build a problem's own programs, into a check, a test oracle and an input format."""

import logging
from collections.abc import Sequence
from pathlib import Path

from judge.build.builder import Build, Kind
from judge.build.compiling import CompileError
from judge.build.sources import Sources
from judge.build.toolchain import MissingToolchain
from judge.checking.checker import Check, Checker
from judge.grading.oracle import BuiltSolver, Oracle, Reference
from judge.grading.result_cache import digest_of_case, grading_key
from judge.grading.task import Task, grade
from judge.inputs.host import HOSTS, Host
from judge.inputs.input_format import InputFormat
from judge.inputs.validators import FunctionValidator, ProgramValidator, Validator
from judge.model.errors import BrokenProblem, NotApplicable
from judge.model.plan import Plan
from judge.model.problem import cases_in
from judge.model.verdict import Verdict
from judge.storage.files import display_path
from judge.storage.text import read_clean
from judge.workflows.context import Context

_log = logging.getLogger(__name__)


def sources_of(path: Path, plan: Plan) -> Sources:
    return Sources(path, plan.bundles.get(path), prefers_cpp23=plan.problem.package is not None)


def build_helper(
    role: str, source: Path, plan: Plan, context: Context, kind: Kind = Kind.HELPER
) -> Build:
    name, sources = display_path(source), sources_of(source, plan)
    _log.debug("the %s is %s", role, name)
    try:
        return context.local.call(lambda runner: context.builder.build(kind, sources, runner))
    except CompileError as error:
        raise BrokenProblem(f"the {role} {name} does not compile:\n{error}") from None
    except MissingToolchain as error:
        raise BrokenProblem(f"the {role} {name} cannot run: {error}") from error


def build_check(plan: Plan, context: Context) -> Check:
    checking, chain = plan.checking, None
    rules = (rule for solver in plan.problem.submissions for rule in solver.expectation.rules)
    sought = tuple(sorted({rule.message for rule in rules} - {""}))
    roles = [("interactor", checking.interactor)]
    roles += [("checker", path) for path in checking.checkers]
    for role, source in reversed(roles):
        if source:
            program = build_helper(role, source, plan, context).program
            limits, interacts = plan.helper_limits, role == "interactor"
            name = display_path(source)
            extras = chain, sought, checking.sees_submission
            chain = Checker(name, program, checking.protocol, limits, interacts, *extras)
    if chain is None:
        _log.debug("outputs are compared by %s, tolerance %s", *checking.comparison)
        if (tolerance := checking.comparison.tolerance or 0) >= 1:
            hint = f"; did you mean {1 / tolerance:g}?" if tolerance > 1 else ""
            context.diagnostics.warn(
                f"a tolerance of {tolerance:g} accepts almost any number{hint}"
            )
    return chain or checking.comparison


def build_reference(plan: Plan, check: Check, context: Context) -> Reference | None:
    """A reference that fails the published samples is refused: it would fail right solvers."""
    if plan.reference is None or plan.checking.interactor:
        return None
    program = build_helper("reference", plan.reference, plan, context).program
    reference = Reference(display_path(plan.reference), program, plan.helper_limits)
    samples = [
        case._replace(input=read_clean(case.input), answer=read_clean(case.answer))
        for case in cases_in(plan.problem.groups, "sample")
        if case.answer is not None
    ]
    key = grading_key("reference on samples", [program], check, list(map(digest_of_case, samples)))
    if not samples or context.cache.get(key):
        return reference
    tasks = (Task(program, reference.limits, case, check) for case in samples)
    for result in context.local.map(grade, tasks):
        if result.verdict is Verdict.JE:
            raise BrokenProblem(result.detail)
        if result.verdict.is_failure:
            cause = f"gets {result.verdict} on {result.name}: {result.detail}"
            raise BrokenProblem(f"the reference {reference.name} {cause}")
    context.cache.put(key, True)
    return reference


def build_host(source: Path | None, plan: Plan, context: Context) -> Host:
    """The host of a module such as inputs.py or, with no module, of Hypothesis alone."""
    kind = Kind.OWN_SCRIPT
    module = build_helper("script", source, plan, context, kind).program if source else None
    program = build_helper("script", HOSTS / "inputs_host.py", plan, context, kind).program
    preload = [*program.preload, "_judge_choices", "contextlib", "signal", "traceback"]
    if not module or b"hypothesis" in Path(module.command[1]).read_bytes():
        preload.append("_judge_hypothesis")
    # The one file that it reads unlisted is the module, which has a fingerprint of its own.
    program = program._replace(preload=tuple(preload), is_tracked=True)
    name = display_path(source) if source else "Hypothesis"
    return Host(name, program, module, plan.helper_limits)


def build_package_validator(plan: Plan, context: Context) -> Validator | None:
    """A program with no toolchain gets only a warning, since no verdict depends on it."""
    members = {}
    for position, source in enumerate(plan.problem.input_validators):
        try:
            program = build_helper("input validator", source, plan, context).program
            members[position] = display_path(source), program
        except BrokenProblem as error:
            if not isinstance(error.__cause__, MissingToolchain):
                raise
            context.diagnostics.warn(str(error))
    return ProgramValidator(members, plan.helper_limits, is_package=True) if members else None


def build_oracle(plan: Plan, solvers: Sequence[BuiltSolver], context: Context) -> Oracle:
    check = build_check(plan, context)
    reference = build_reference(plan, check, context)
    if reference or isinstance(check, Checker) or not solvers:
        return Oracle(check, reference, settings=plan.problem.settings)
    voters = tuple(built for built in solvers if not built.solver.expectation.may_fail)
    if len(voters) < 2:
        raise NotApplicable(
            "nothing to compare with: give --against SOLVER, a checker or a second solver"
        )
    _log.debug("there is no reference, so %d solvers are compared with each other", len(voters))
    return Oracle(check, None, voters, plan.problem.settings)


def build_format(plan: Plan, context: Context) -> InputFormat:
    problem = plan.problem
    host = build_host(problem.inputs, plan, context) if problem.inputs else None
    names, scope = context.local.call(host.describe) if host else (frozenset(), "")
    validator: Validator | None
    if plan.validator:
        program = build_helper("validator", plan.validator, plan, context).program
        members = {0: (display_path(plan.validator), program)}
        validator = ProgramValidator(members, plan.helper_limits)
    elif host and "validate" in names:
        validator = FunctionValidator(host)
    else:
        validator = build_package_validator(plan, context)
    return InputFormat(validator, problem.multitest, host, names, scope, problem.settings)
