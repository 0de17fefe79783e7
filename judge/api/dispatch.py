"""Apply a command's workflow to each problem."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from judge.model.errors import BrokenProblem, Interrupted, NotApplicable
from judge.model.events import Event, InterruptedEarly
from judge.model.plan import Diagnostics, Plan
from judge.model.results import ProblemResult, SolverResult
from judge.model.verdict import Verdict
from judge.workflows.context import Context
from judge.workflows.planning.output_rules import with_output_rules
from judge.workflows.planning.plans import Planned

_log = logging.getLogger(__name__)

Outcome = TypeVar("Outcome")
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
            context = context._replace(diagnostics=diagnostics)
            parts = yield from _guarded(_parts, plan, context)
            if isinstance(parts, ProblemResult):
                yield _with_diagnostics(parts, context)
                continue
            for part in (part for part in parts if not context.local.is_interrupted):
                yield _with_diagnostics((yield from _guarded(execute, part, context)), context)
                context = context._replace(diagnostics=Diagnostics())


def _parts(plan: Plan, context: Context) -> Generator[Event, None, list[Plan]]:
    """Each has a result of its own."""
    problem, options = plan.problem, context.options
    groups = {group.name: len(group.cases) for group in plan.groups}
    _log.debug("%s: %d solvers; cases by group: %s", problem.name, len(plan.solvers), groups)
    if problem.unsupported_reason:
        raise NotApplicable(problem.unsupported_reason)
    plan = with_output_rules(plan, context)
    if "subtask" not in options.command.takes or not (plan.scoring or options.subtask is not None):
        return [plan]
    from judge.workflows.searching.subtasks import plans_by_subtask

    return (yield from plans_by_subtask(plan, context))


def _with_diagnostics(result: ProblemResult, context: Context) -> ProblemResult:
    diagnostics = context.diagnostics
    return result._replace(warnings=tuple(diagnostics.warnings), notes=tuple(diagnostics.notes))


def _guarded(
    step: Callable[[Plan, Context], Generator[Event, None, Outcome]], plan: Plan, context: Context
) -> Generator[Event, None, Outcome | ProblemResult]:
    """What stops a problem becomes its result."""
    try:
        return (yield from step(plan, context))
    except InterruptedEarly as interruption:
        return interruption.result
    except NotApplicable as reason:
        return ProblemResult(plan, (), str(reason))
    except BrokenProblem as error:
        cause = str(error)
        unjudged = (SolverResult(solver, Verdict.JE, False, (), cause) for solver in plan.solvers)
        return ProblemResult(plan, tuple(unjudged), cause)
