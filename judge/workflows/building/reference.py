"""Build the reference, and refuse one that fails known cases: it would fail right solvers."""

from judge.checking.checker import Check, Checker
from judge.formats.case_files import find_cases
from judge.formats.nearby_cases import cases_beside
from judge.grading.oracle import BuiltSolver, Reference
from judge.grading.result_cache import digest_of_case, grading_key
from judge.grading.task import Task, grade
from judge.model.errors import BrokenProblem, JudgeError
from judge.model.plan import Plan
from judge.model.problem import Case, cases_in, grouped
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.storage.blobs import size_of
from judge.storage.files import display_path
from judge.storage.text import is_clean, read_clean
from judge.workflows.building.helpers import build_helper
from judge.workflows.context import Context


def build_reference(plan: Plan, check: Check, context: Context) -> Reference | None:
    """Where a package's checker follows its interactor, an answer is what that interactor
    writes for the reference."""
    is_checked_later = isinstance(check, Checker) and check.interacts and check.then
    interactor = (
        check if isinstance(check, Checker) and is_checked_later and plan.problem.package else None
    )
    if plan.reference is None or (plan.checking.drives_the_solver and not interactor):
        return None
    program = build_helper("reference", plan.reference, plan, context).program
    reference = Reference(display_path(plan.reference), program, plan.helper_limits, interactor)
    _require_right(reference, list(cases_in(plan.problem.groups, "sample")), check, context)
    return reference


def require_right_on_given_cases(
    reference: Reference, plan: Plan, check: Check, context: Context
) -> None:
    """A brute force need not be quick, so this ends with the first case that it is too slow for."""
    seconds = plan.overrides.apply(plan.limits).seconds
    limited = reference._replace(limits=reference.limits._replace(seconds=max(seconds, 1)))
    cases = sorted(cases_in(plan.groups), key=lambda case: size_of(case.input))
    if warning := _require_right(limited, cases, check, context, may_be_slow=True):
        context.diagnostics.warn(warning)


def with_nearby_cases(
    plan: Plan, reference: Reference, built: BuiltSolver, check: Check, context: Context
) -> Plan:
    """For a search with no cases of its own. If the reference passes those beside the solver, a
    finding can join them. If it fails them, it is wrong, unless they are another problem's."""
    if plan.groups or plan.cases_path or plan.problem.folder or plan.problem.package:
        return plan
    solver = built.solver.path
    for folder in [source.folder for source in cases_beside(solver) if source.folder.is_dir()][:1]:
        cases: list[Case] = []
        try:
            cases = find_cases(folder, [solver.stem]).cases
            nearby = plan._replace(groups=grouped(cases))
            require_right_on_given_cases(reference, nearby, check, context)
        except JudgeError as error:
            message = f"on the cases in {display_path(folder)}, {error}"
            if _passes_the_smallest(built, cases, check, context):
                raise BrokenProblem(message) from None
            context.diagnostics.warn(message)
        else:
            return plan._replace(cases_path=folder)
    return plan


def _passes_the_smallest(
    built: BuiltSolver, cases: list[Case], check: Check, context: Context
) -> bool:
    """If so, they are this problem's cases."""
    answered = sorted((case for case in cases if case.answer), key=lambda case: size_of(case.input))
    tasks = [Task(built.program, built.setup.limits, cleaned(case), check) for case in answered[:3]]
    results = context.local.map(grade, tasks)
    return bool(results) and all(result.verdict is Verdict.AC for result in results)


def _require_right(
    reference: Reference,
    cases: list[Case],
    check: Check,
    context: Context,
    may_be_slow: bool = False,
) -> str:
    """Raises BrokenProblem. Returns a warning if it could not try them all."""
    cases = [case for case in cases if case.answer is not None]
    values = list(map(digest_of_case, cases)), reference.limits
    key = grading_key("reference on known cases", [reference.program], check, may_be_slow, values)
    if not cases or (warning := context.cache.get(key)) is not None:
        return warning if cases else ""
    failures: dict[int, CaseResult] = {}

    def attempt(at: int, runner: Runner) -> CaseResult:
        return grade(Task(reference.program, reference.limits, cleaned(cases[at]), check), runner)

    def record(at: int, result: CaseResult) -> None:
        if result.verdict.is_failure and not result.may_be_another_answer:
            failures[at] = result

    list(context.local.map_unordered(attempt, range(len(cases)), record, lambda _: not failures))
    warning = ""
    for _, result in sorted(failures.items()):
        if result.verdict is Verdict.JE:
            raise BrokenProblem(result.detail)
        cause = f"the reference {reference.name} gets {result.verdict} on {result.name}"
        if not (may_be_slow and result.verdict in (Verdict.TLE, Verdict.MLE)):
            raise BrokenProblem(f"{cause}: {result.detail}")
        warning = warning or f"{cause}, so it was checked only on smaller cases"
    context.cache.put(key, warning)
    return warning


def cleaned(case: Case) -> Case:
    given, answer = case.input, case.answer or b""
    if case.settings.is_verbatim or (is_clean(given) and is_clean(answer)):
        return case
    answer = answer if case.settings.keeps_answer else read_clean(answer)
    return case._replace(input=read_clean(given), answer=answer)
