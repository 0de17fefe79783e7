"""Set up what a search needs: a test oracle and the input's format."""

import logging
from collections.abc import Sequence

from judge.checking.checker import Checker
from judge.grading.oracle import BuiltSolver, Oracle
from judge.inputs.input_format import InputFormat
from judge.inputs.validators import FunctionValidator, ProgramValidator, Validator
from judge.model.errors import NotApplicable
from judge.model.plan import Plan
from judge.storage.files import display_path
from judge.workflows.common.helpers import (
    build_check,
    build_helper,
    build_host,
    build_package_validator,
    build_reference,
)
from judge.workflows.context import Context

_log = logging.getLogger(__name__)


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
