"""Narrow problems down to the solvers and cases that match patterns."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath

from judge.model.errors import JudgeError
from judge.model.problem import Problem, Solver, group_of
from judge.storage.schema import did_you_mean


def select_solvers(problems: list[Problem], patterns: Sequence[str]) -> list[Problem]:
    if not patterns:
        return problems
    solvers = [solver for problem in problems for solver in problem.solvers]
    for pattern in patterns:
        if not any(_matches_solver(solver, pattern) for solver in solvers):
            hint = did_you_mean(pattern, {solver.name for solver in solvers})
            raise JudgeError(f"--solver {pattern}: no solver matches; {hint}")
    narrowed = []
    for problem in problems:
        kept = [one for one in problem.solvers if any(_matches_solver(one, p) for p in patterns)]
        narrowed += [problem._replace(solvers=tuple(kept))] if kept else []
    return narrowed


def select_cases(problems: list[Problem], patterns: Sequence[str]) -> list[Problem]:
    if not patterns:
        return problems
    narrowed, unused = [], set(patterns)
    for problem in problems:
        names = problem.case_names()
        selected: set[str] = set()
        for pattern in patterns:
            # A case's own name means that case alone, whatever signs are in it.
            matches = [pattern] if pattern in names else [n for n in names if _matches(n, pattern)]
            selected.update(matches)
            unused -= {pattern} if matches else set()
        if selected:
            has_all_cases = problem.has_all_cases and len(selected) == len(names)
            narrowed.append(
                problem._replace(selected=frozenset(selected), has_all_cases=has_all_cases)
            )
    if unused:
        names = [name for problem in problems for name in problem.case_names()[:1000]]
        hint = did_you_mean(min(unused), {*names, *filter(None, map(group_of, names))})
        raise JudgeError(f"--case {min(unused)}: no case matches; {hint}")
    return narrowed


def _matches_solver(solver: Solver, pattern: str) -> bool:
    names = solver.name, solver.path.name, PurePath(solver.name).stem
    return any(name == pattern or _matches(name, pattern) for name in names)


def _matches(name: str, pattern: str) -> bool:
    return name.startswith(pattern.rstrip("/") + "/") or fnmatchcase(name, pattern)
