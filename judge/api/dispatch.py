"""Apply a command's workflow to each problem."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from importlib import import_module

from judge.model.errors import BrokenProblem, Interrupted, NotApplicable
from judge.model.events import Event, InterruptedEarly
from judge.model.plan import Plan
from judge.model.results import ProblemResult, SolverResult
from judge.model.verdict import Verdict
from judge.workflows.context import Context
from judge.workflows.planning.output_rules import with_output_rules
from judge.workflows.planning.plans import Planned

_log = logging.getLogger(__name__)

Execute = Callable[[Plan, Context], Generator[Event, None, ProblemResult]]


def execute_plans(planned: Planned, context: Context) -> Iterator[Event]:
    """After an interruption this ends early, with the results that are known by then."""
    execute: Execute = import_module(context.options.command.module("workflow")).execute
    urgent = context.options.run_first.keys()
    with suppress(Interrupted):
        for plan, diagnostics in sorted(
            planned, key=lambda pair: urgent.isdisjoint(pair[0].solvers)
        ):
            if context.local.is_interrupted:
                return
            result = yield from _result(execute, plan, context._replace(diagnostics=diagnostics))
            warnings, notes = tuple(diagnostics.warnings), tuple(diagnostics.notes)
            yield result._replace(warnings=warnings, notes=notes)


def _result(
    execute: Execute, plan: Plan, context: Context
) -> Generator[Event, None, ProblemResult]:
    problem = plan.problem
    groups = {group.name: len(group.cases) for group in plan.groups}
    _log.debug("%s: %d solvers; cases by group: %s", problem.name, len(plan.solvers), groups)
    try:
        if problem.unsupported_reason:
            raise NotApplicable(problem.unsupported_reason)
        plan = with_output_rules(plan, context)
        return (yield from execute(plan, context))
    except InterruptedEarly as interruption:
        return interruption.result
    except NotApplicable as reason:
        return ProblemResult(plan, (), str(reason))
    except BrokenProblem as error:
        cause = str(error)
        unjudged = (SolverResult(solver, Verdict.JE, False, (), cause) for solver in plan.solvers)
        return ProblemResult(plan, tuple(unjudged), cause)
