"""A Kattis package's time limit, which its submissions bound from below and from above."""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import partial

from judge.grading.oracle import BuiltSolver
from judge.grading.result_cache import digest_of_case
from judge.grading.task import Task, fingerprint_of, grade
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.limits import Allowance
from judge.model.problem import Case, Problem, Solver
from judge.model.results import CaseResult, Event, Progress
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.workflows.context import Resources
from judge.workflows.judging import Judged, Known, judge_cases
from judge.workflows.solvers import NotApplicable

_PROVISIONAL_SECONDS = 60.0
_RAN_TO_THE_END = (Verdict.AC, Verdict.WA, Verdict.RE, Verdict.MLE)


def settle_time_limit(
    problem: Problem, resources: Resources
) -> Generator[Event, None, tuple[Problem, Known]]:
    """Infer a limit that nobody stated. The runs that this takes need not be repeated."""
    rule = problem.time_rule
    if rule is None or rule.is_stated or problem.overrides.seconds or not problem.cases:
        return problem, {}
    runs = yield from _measure(problem, rule.lower_bound_submissions, resources)
    if not runs:
        raise NotApplicable(
            "no time limit is stated, and no accepted submission ran to infer one from; "
            "give --time-limit"
        )
    solver, slowest = max(runs, key=lambda run: run[1].cpu_ms)
    steps = max(1, math.ceil(slowest.cpu_ms / 1000 * rule.factor / rule.resolution))
    limits = problem.limits._replace(seconds=round(steps * rule.resolution, 6))
    note = (
        f"The time limit is {rule.factor:g} times the {slowest.cpu_ms:,.0f} ms of "
        f"{solver.name}, rounded up."
    )
    known: dict[Solver, dict[str, CaseResult]] = {}
    for solver, result in runs:
        if result.wall_ms <= limits.wall_seconds * 1000:  # or it might have been stopped as idle
            known.setdefault(solver, {})[result.name] = result
    return problem._replace(limits=limits, notes=(*problem.notes, note)), known


def check_margins(judged: Judged, resources: Resources) -> Generator[Progress, None, Problem]:
    """Warn of submissions nearer to the limit than the package allows. That depends on the
    machine, so it changes no verdict."""
    problem = judged.problem
    if (
        (rule := problem.time_rule) is None
        or problem.overrides.seconds
        or not problem.has_all_cases
    ):
        return problem
    warnings = []
    for entrant, result in judged.results.items():
        most_ms = entrant.setup.limits.seconds * 1000 / rule.factor
        paced = (one for one in result.cases if _bounds(entrant.solver, "lower", one.name))
        if slow := [one for one in paced if one.verdict is Verdict.AC and one.cpu_ms > most_ms]:
            warnings.append(
                f"{entrant.solver.name} takes over 1/{rule.factor:g} of the time limit on "
                f"{slow[0].name}, which the package does not allow"
            )
    expected = [one for one, it in judged.results.items() if it.as_expected]
    too_quick: list[BuiltSolver] = []
    with suppress(Interrupted):
        for _ in resources.pool.drive(
            partial(_is_too_quick, judged, rule.margin, resources),
            expected,
            lambda entrant, is_quick: too_quick.extend([entrant] * is_quick),
        ):
            yield Progress(f"{problem.name}: checking the margin of the time limit")
    warnings += [
        f"{one.solver.name} times out, but not at {rule.margin:g} times the limit, "
        "as the package asks"
        for one in expected
        if one in too_quick
    ]
    return problem._replace(warnings=(*problem.warnings, *warnings))


def _measure(
    problem: Problem, lower_bound_submissions: tuple[Solver, ...], resources: Resources
) -> Generator[Event, None, list[tuple[Solver, CaseResult]]]:
    teams: dict[frozenset[str], list[Solver]] = {}
    for solver in lower_bound_submissions:
        names = frozenset(one.name for one in problem.cases if _bounds(solver, "lower", one.name))
        if names:
            teams.setdefault(names, []).append(solver)
    roomy = problem._replace(limits=problem.limits._replace(seconds=_PROVISIONAL_SECONDS))
    runs = []
    for names, team in teams.items():
        trial = roomy._replace(solvers=tuple(team), selected=names)
        judged = yield from judge_cases(trial, resources, max_timeouts=1)
        if resources.pool.is_interrupted:
            raise Interrupted
        for entrant, result in judged.results.items():
            for case in result.cases:
                if case.verdict is Verdict.JE:
                    raise BrokenProblem(case.detail)
                runs += [(entrant.solver, case)] * (case.verdict in _RAN_TO_THE_END)
    return runs


def _bounds(solver: Solver, side: str, case_name: str) -> bool:
    rules = solver.expectation.rules
    return any(side in rule.bounds_time_limit and rule.covers(case_name) for rule in rules)


def _is_too_quick(
    judged: Judged, margin: float, resources: Resources, entrant: BuiltSolver, runner: Runner
) -> bool:
    cases = list(_suspects(judged, entrant))
    limits = Allowance(time_multiplier=margin).apply(entrant.setup.limits)
    check, contents = fingerprint_of(judged.check), list(map(digest_of_case, cases))
    key = "times out", entrant.program.fingerprint, entrant.program.warm, limits, check, contents
    if not cases or (resources.reuses_results and resources.cache.get(key)):
        return False
    for case in cases:
        result = grade(Task(entrant.program, limits, case, judged.check), runner)
        if result.verdict in (Verdict.TLE, Verdict.OLE):
            resources.cache.put(key, True)
            return False
    return True


def _suspects(judged: Judged, entrant: BuiltSolver) -> Iterator[Case]:
    """The cases on which it must time out and did, or which were not run after that."""
    for case, result in zip(judged.cases, judged.results[entrant].cases, strict=True):
        is_slow = result.verdict in (Verdict.TLE, Verdict.SKIP)
        if is_slow and _bounds(entrant.solver, "upper", case.name):
            yield case
