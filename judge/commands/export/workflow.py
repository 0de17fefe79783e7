"""Judge the problem, lay out its package, judge that too, and only then hand it over."""

import math
import re
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from judge.commands.export.files import lay_out, publish
from judge.commands.export.needs import require_exportable, require_judged
from judge.commands.export.package import Package, package_of
from judge.model.errors import BrokenProblem, Interrupted, NotApplicable
from judge.model.events import Event, Progress
from judge.model.options import Options
from judge.model.plan import Diagnostics, Plan
from judge.model.problem import Solver, cases_in, filter_cases
from judge.model.results import ProblemResult, SolverResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.reporting.formatting import pluralize
from judge.storage.files import display_path, new_folder
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import judge_cases
from judge.workflows.judging.cases import CasePreparer
from judge.workflows.planning.plans import make_plans

_VALIDATED = 6


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    destination = context.options.destination
    assert destination
    plan = _with_accepted_solver(plan)
    require_exportable(plan, context)
    judged = yield from judge_cases(plan, context, {})
    result = ProblemResult(plan, judged.builds.merged(judged.results.values()))
    if context.local.is_interrupted or not result.was_judged:
        return result
    require_judged(judged)
    yield Progress(f"{plan.problem.heading}: writing the package")
    package = package_of(judged, result.solvers, context)
    folder = lay_out(package.files, new_folder(context.scratch) / plan.problem.name)
    again = yield from _judge_package(folder, context)
    context.diagnostics.warn(*_differences(package, again))
    publish(folder, destination)
    counts = (
        pluralize(package.case_count, "case"),
        pluralize(len(package.submissions), "submission"),
    )
    context.diagnostics.notes.append(
        f"Wrote {display_path(destination)}, with {' and '.join(counts)}."
    )
    if not re.fullmatch("[a-z0-9]+", destination.stem):
        context.diagnostics.notes.append("Kattis wants only a-z and 0-9 in a package's name.")
    return result


def _with_accepted_solver(plan: Plan) -> Plan:
    """The reference and an accepted solver stand in for each other."""
    accepted = [solver for solver in plan.solvers if not solver.expectation.may_fail]
    if plan.reference and not accepted:
        return plan._replace(solvers=(Solver(plan.reference.name, plan.reference), *plan.solvers))
    lacks_answers = any(case.answer is None for case in cases_in(plan.groups))
    if accepted and lacks_answers and plan.checking.checkers and not plan.reference:
        return plan._replace(reference=accepted[0].path)
    return plan


def _judge_package(
    folder: Path, context: Context
) -> Generator[Event, None, Sequence[SolverResult]]:
    """As `judge run` would. Raises NotApplicable or Interrupted."""
    ((plan, _),) = make_plans(Options(targets=(str(folder),)), context.builder.languages)
    problem = plan.problem._replace(title="the package")
    context, names = context._replace(diagnostics=Diagnostics()), plan.case_names()
    # Every input has passed the same rules already, so a few show that its validator runs.
    few = filter_cases(plan.groups, set(names[:: math.ceil(len(names) / _VALIDATED)]).__contains__)
    try:
        preparer = CasePreparer(plan._replace(problem=problem), plan.checking.comparison, context)
        yield from preparer.prepare(few)
        plan = plan._replace(problem=problem._replace(input_validators=()))
        judged = yield from judge_cases(plan, context, {})
        results = judged.builds.merged(judged.results.values())
        cases = (case for result in results for case in result.cases)
        for case in (case for case in cases if case.verdict is Verdict.JE):
            raise BrokenProblem(case.detail)
    except BrokenProblem as error:
        cause = str(error).replace(f"{display_path(folder)}/", "").replace(f"{folder}/", "")
        raise NotApplicable(
            f"nothing was written, as the package would not work: {cause}"
        ) from None
    if context.local.is_interrupted:
        raise Interrupted
    return results


def _differences(package: Package, again: Sequence[SolverResult]) -> Iterator[str]:
    def shown(result: SolverResult) -> str:
        score = result.score and result.score.total
        return result.verdict + (f" with {format_score(score)}" if score is not None else "")

    there = {result.solver.name: result for result in again}
    for name, here in package.submissions.items():
        if name in there and shown(there[name]) != shown(here):
            verdicts = f"{shown(here)} here, but {shown(there[name])} in the package"
            yield f"{here.solver.name} gets {verdicts}"
