"""Build what judges the inputs of a search."""

import logging
from collections.abc import Sequence

from judge.checking.checker import Checker
from judge.grading.oracle import BuiltSolver, Oracle
from judge.model.plan import Plan
from judge.workflows.building.checks import build_check
from judge.workflows.building.reference import build_reference, require_right_on_given_cases
from judge.workflows.context import Context

_log = logging.getLogger(__name__)


def for_spec_inputs(oracle: Oracle, plan: Plan) -> Oracle:
    """A brute force is not meant for the larger inputs of a spec, so it gets little time."""
    if (reference := oracle.reference) is None:
        return oracle
    seconds = min(max(plan.overrides.apply(plan.limits).seconds, 1), 2)
    limits = reference.limits._replace(seconds=min(seconds, reference.limits.seconds))
    return oracle._replace(reference=reference._replace(limits=limits))


def build_oracle(plan: Plan, solvers: Sequence[BuiltSolver], context: Context) -> Oracle:
    """With no reference, no checker and no second solver, it sees only crashes and limits."""
    check = build_check(plan, context)
    check = check if isinstance(check, Checker) else check.for_search()
    reference = build_reference(plan, check, context)
    if reference and solvers and (context.options.gives_cases or plan.statement_cases):
        require_right_on_given_cases(reference, plan, check, context)
    voters = tuple(built for built in solvers if not built.solver.expectation.may_fail)
    if reference or isinstance(check, Checker) or len(voters) < 2:
        return Oracle(check, reference, settings=plan.problem.settings)
    _log.debug("there is no reference, so %d solvers are compared with each other", len(voters))
    return Oracle(check, None, voters, plan.problem.settings)
