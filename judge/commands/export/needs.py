"""Say what a package needs that the problem lacks. Both functions raise NotApplicable."""

from collections.abc import Iterator, Sequence
from itertools import islice

from judge.model.errors import NotApplicable
from judge.model.plan import Plan
from judge.model.problem import cases_in, is_sample
from judge.model.scoring import Aggregation
from judge.reporting.command_line import command
from judge.workflows.building.helpers import build_format
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged
from judge.workflows.planning.compilers import language_of
from judge.workflows.searching.subtasks import rule_breakers

_VALIDATOR_LANGUAGES = "python", "pypy", "c", "cpp"


def require_exportable(plan: Plan, context: Context) -> None:
    if plan.problem.package:
        raise NotApplicable("it is a package already")
    if parts := list(_unsupported(plan, context)):
        raise NotApplicable(f"it cannot be exported with {'; or with '.join(parts)}")
    _refuse(list(_lacking(plan, context)))


def require_judged(judged: Judged) -> None:
    needs = []
    if not judged.plan.checking.interactor:
        missing = [case.name for case in judged.cases if case.answer is None]
        needs += [f"an answer for {name}, or a reference to make it" for name in missing[:1]]
    accepted = (each for each in judged.results.values() if not each.solver.expectation.may_fail)
    if not (needs or any(each.passes_every_case for each in accepted)):
        needs.append("a solver that passes every case; see judge run")
    for _, summary, _ in islice(rule_breakers(judged), 3):
        needs.append(f"legal cases, but {summary}")
    _refuse(needs)


def _refuse(needs: Sequence[str]) -> None:
    if needs:
        raise NotApplicable("\n- ".join(["nothing was written, since a package needs", *needs]))


def _unsupported(plan: Plan, context: Context) -> Iterator[str]:
    if plan.function.is_expected:
        yield "function solvers, since a contest system runs whole programs"
    if any(plan.named_files[:2]):
        yield "named files, since a package's solvers use stdin and stdout"
    if plan.scoring and plan.scoring.is_heuristic:
        yield "an objective"
    for subtask in plan.scoring.listed if plan.scoring else ():
        if subtask.requires and subtask.aggregation is Aggregation.SUM:
            yield f"both 'requires' and the aggregation 'sum', as {subtask.name} has"
    for path in plan.checking.programs:
        language = language_of(path, plan, context.builder.languages)
        if not language or language.id not in _VALIDATOR_LANGUAGES:
            yield f"{path.name}, since a package's validator is in C, C++ or Python"


def _lacking(plan: Plan, context: Context) -> Iterator[str]:
    if not plan.problem.statement:
        yield "a statement: write README.md among the problem's cases"
    if not (plan.spec or "validate" in build_format(plan, context).names):
        start = command("spec", *[plan.problem.name] * bool(plan.problem.folder))
        yield f"an input validator: write input.spec (see {start}), or validate in inputs.py"
    if all(is_sample(case.name) for case in cases_in(plan.groups)):
        yield "a secret case, that is, one outside sample/"
    if all(solver.expectation.may_fail for solver in plan.solvers):
        yield "an accepted solver"
    if plan.checking.comparison.allows_several and not plan.checking.programs:
        yield "a checker, since the statement allows several answers; see judge checker"
