"""Narrow a search to one subtask, or divide it among them."""

from collections.abc import Generator, Iterator, Sequence

from judge.model.errors import NotApplicable
from judge.model.events import Event
from judge.model.plan import Plan
from judge.model.problem import Case, Solver, filter_cases, stored_cases
from judge.model.results import SolverResult
from judge.model.scoring import Subtask
from judge.model.verdict import Expectation, Rule, Verdict
from judge.spec.loading import read_spec
from judge.spec.reading import why_illegal
from judge.storage.blobs import read_all
from judge.storage.schema import did_you_mean
from judge.storage.text import read_clean
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged, judge_cases


def plans_by_subtask(plan: Plan, context: Context) -> Generator[Event, None, list[Plan]]:
    """Raises NotApplicable or BrokenProblem."""
    options, subtasks = context.options, subtasks_with_rules(plan)
    if options.subtask is not None:
        subtasks = [_named(options.subtask, subtasks)]
    is_audit, partial = options.command.audits_subtasks, list(filter(_is_partial, plan.solvers))
    is_divided = is_audit or (options.command.searches_subtasks and partial)
    if options.subtask is None and not (subtasks and is_divided and not plan.generator):
        return [plan]
    # Only a solver's results on the cases say which subtasks it is meant to pass.
    asked = plan._replace(solvers=tuple(partial))
    judged = (yield from judge_cases(asked, context, {})) if partial and is_divided else None
    results = judged.results.values() if judged else ()
    others = [solver for solver in plan.solvers if not (judged and solver in partial)]
    parts = []
    for subtask in subtasks:
        passing = [result.solver for result in results if _passes(result, subtask)]
        solvers = [each for each in others if is_audit or options.subtask is not None]
        solvers = [each for each in solvers if not (is_audit and each.expectation.may_fail)]
        may_fail = Expectation((Rule(),)) if is_audit else Expectation()
        solvers += [each._replace(expectation=may_fail) for each in passing]
        if solvers or options.subtask is not None:
            parts.append(_within(subtask, plan._replace(solvers=tuple(solvers)), judged))
    if options.subtask is not None:
        return parts
    searched = {solver.path for part in parts for solver in part.solvers if not is_audit}
    rest = tuple(solver for solver in plan.solvers if solver.path not in searched)
    parts = [plan._replace(solvers=rest)] * bool(rest) + parts
    seconds = plan.seconds / len(parts) if options.time else plan.seconds
    return [part._replace(seconds=seconds) for part in parts]


def subtasks_with_rules(plan: Plan) -> list[Subtask]:
    """All of them, if any has rules. One that has none takes every legal input."""
    listed = plan.problem.scoring.listed if plan.problem.scoring and plan.spec else []
    return listed if any(subtask.rules for subtask in listed) and plan.has_all_cases else []


def rule_breakers(judged: Judged) -> Iterator[tuple[Case, str, str]]:
    """Each case that breaks the rules of a subtask that it is in, with a summary and the cause."""
    for subtask in subtasks_with_rules(judged.plan):
        for case, cause in _refused(subtask, judged.plan, judged.cases):
            yield case, f"{case.name} breaks the rules of the subtask {subtask.name}", cause


def _refused(subtask: Subtask, plan: Plan, cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
    assert plan.spec
    spec, names = read_spec(plan.spec, [subtask]), set(subtask.own_cases if subtask.rules else ())
    for case in (case for case in cases if case.name in names):
        if cause := why_illegal(spec, read_all(case.input)):
            yield case, cause


def _named(name: str, subtasks: Sequence[Subtask]) -> Subtask:
    if not subtasks:
        raise NotApplicable("--subtask needs input.spec, and a subtask with rules in problem.toml")
    if found := next((subtask for subtask in subtasks if subtask.name == name), None):
        return found
    hint = did_you_mean(name, [subtask.name for subtask in subtasks])
    raise NotApplicable(f"--subtask {name}: no such subtask; {hint}")


def _is_partial(solver: Solver) -> bool:
    return bool(solver.expectation.scores or solver.expectation.is_partial)


def _passes(result: SolverResult, subtask: Subtask) -> bool:
    scored = result.score.subtasks if result.score else ()
    return any(each.name == subtask.name and each.verdict is Verdict.AC for each in scored)


def _within(subtask: Subtask, plan: Plan, judged: Judged | None) -> Plan:
    """A case that breaks its rules is left out; the audit of the whole problem reports it."""
    stored = (case._replace(input=read_clean(case.input)) for case in stored_cases(plan.groups))
    cases = judged.cases if judged else list(stored)
    broken = _refused(subtask, plan, cases)
    names = set(subtask.own_cases) - {case.name for case, _ in broken}
    return plan._replace(
        problem=plan.problem._replace(title=f"{plan.problem.heading}, subtask {subtask.name}"),
        groups=filter_cases(plan.groups, names.__contains__),
        has_all_cases=False,
        scoring=None,
        subtask=subtask,
    )
