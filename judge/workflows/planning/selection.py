"""Narrow plans to the solvers and cases that match patterns. A plan with no match becomes None."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from judge.model.errors import JudgeError
from judge.model.plan import Plan
from judge.model.problem import Solver, filter_cases, group_of, matches_pattern
from judge.model.verdict import Expectation, Rule, ScoreRange
from judge.storage.schema import did_you_mean


def select_solvers(plans: Sequence[Plan], patterns: Sequence[str]) -> list[Plan | None]:
    solvers = [solver for plan in plans for solver in plan.solvers]
    selected: set[Solver] = set()
    for pattern in patterns:
        if not (matches := [solver for solver in solvers if _matches_solver(solver, pattern)]):
            hint = did_you_mean(pattern, {solver.name for solver in solvers})
            raise JudgeError(f"--solver {pattern}: no solver matches; {hint}")
        selected.update(matches)
    kept = [(plan, tuple(filter(selected.__contains__, plan.solvers))) for plan in plans]
    return [plan._replace(solvers=members) if members else None for plan, members in kept]


def select_cases(plans: Sequence[Plan], patterns: Sequence[str]) -> list[Plan | None]:
    narrowed: list[Plan | None] = []
    unused = set(patterns)
    for plan in plans:
        names = plan.case_names()
        selected: set[str] = set()
        for pattern in patterns:
            # A case's own name means that case alone, even if it looks like a glob.
            matches = [name for name in names if matches_pattern(name, pattern)]
            selected.update(matches := [pattern] if pattern in names else matches)
            unused -= {pattern} if matches else set()
        groups = filter_cases(plan.groups, selected.__contains__)
        has_all = plan.has_all_cases and len(selected) == len(names)
        plan = plan._replace(groups=groups, has_all_cases=has_all)
        if (scoring := plan.scoring) and scoring.is_heuristic and not scoring.listed:
            members = tuple(member for member in scoring.root.members if member.name in selected)
            plan = plan._replace(
                scoring=scoring._replace(root=scoring.root._replace(members=members))
            )
        narrowed.append(plan if groups else None)
    if unused:
        names = [name for plan in plans for name in plan.case_names()[:1000]]
        hint = did_you_mean(min(unused), {*names, *filter(None, map(group_of, names))})
        raise JudgeError(f"--case {min(unused)}: no case matches; {hint}")
    return narrowed


def _matches_solver(solver: Solver, pattern: str) -> bool:
    names = solver.name, solver.path.name, PurePath(solver.name).stem
    return any(matches_pattern(name, pattern) for name in names)


def with_expected_score(solver: Solver, expected: Mapping[str, ScoreRange]) -> Solver:
    """It may then fail in any way, unless its folder says how."""
    if not (ranges := tuple(expected[key] for key in expected if _matches_solver(solver, key))):
        return solver
    own = solver.expectation if solver.expectation.may_fail else Expectation((Rule(),))
    return solver._replace(expectation=own._replace(scores=ranges, is_partial=False))
