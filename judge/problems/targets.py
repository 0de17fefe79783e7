"""Work out which problems and solvers the words on a command line mean."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.execution.languages import Languages
from judge.model.errors import JudgeError
from judge.model.problem import Problem, Solver
from judge.problems.case_files import find_cases
from judge.problems.folder import read_problem
from judge.problems.solver_files import FoundSolvers, find_solvers, solver_at
from judge.problems.workspace import Home, find_workspace, home_of, homes_in, is_workspace
from judge.storage.files import shown
from judge.storage.settings import did_you_mean


@dataclass
class _Request:
    # For each problem, the solvers named for it; None stands for solvers that have no problem.
    named: dict[Home | None, FoundSolvers] = field(default_factory=dict)

    def add(self, home: Home | None, found: FoundSolvers | None = None) -> None:
        entry = self.named.setdefault(home, FoundSolvers())
        if found:
            entry.solvers += found.solvers
            entry.warnings += found.warnings


def resolve_targets(
    targets: Sequence[str],
    problem_name: str | None,
    cases: Path | None,
    languages: Languages,
    *,
    needs_no_problem: bool = False,
) -> list[Problem]:
    """`needs_no_problem`: the inputs come from elsewhere, so a solver may stand alone."""
    if cases and not cases.is_dir():
        raise JudgeError(f"{shown(cases)}: {'not a' if cases.exists() else 'no such'} folder")
    request = _Request()
    chosen = _home_named(problem_name) if problem_name is not None else None
    if chosen:
        request.add(chosen)
    elif not targets:
        if cases:
            raise JudgeError("name the solvers to judge, as in: judge run a.py b.cpp --cases DIR")
        targets = [str(_current_workspace())]
    for target in targets:
        _add_target(request, target, chosen, languages)
    homes = [home for home in request.named if home]
    if None in request.named and len(homes) == 1:
        request.add(homes[0], request.named.pop(None))
    if not request.named:
        raise JudgeError("there are no problems here: cases/ and solutions/ are empty")
    if None in request.named and not (cases or needs_no_problem):
        raise JudgeError(
            f"{shown(request.named[None].solvers[0].path)}: which problem is it for? Give "
            "--cases DIR to run, --gen PROGRAM to fuzz, or --problem NAME in a workspace"
        )
    return [_problem(home, found, cases, languages) for home, found in request.named.items()]


def _add_target(request: _Request, target: str, chosen: Home | None, languages: Languages) -> None:
    path = Path(os.path.abspath(target))
    root = path.parent if path.name in ("solutions", "cases") else path
    if not path.is_file() and (home := _homes_here().get(target.rstrip("/"))):
        request.add(home)
    elif is_workspace(root) and homes_in(root):
        for home in homes_in(root):
            request.add(home)
    elif is_workspace(path):
        return
    elif (home := home_of(path)) and path == home.cases:
        request.add(home)
    else:
        request.add(chosen or home, _solvers_at(path, target, languages))


def _solvers_at(path: Path, target: str, languages: Languages) -> FoundSolvers:
    if path.is_dir():
        found = find_solvers(path, languages)
        if not found.solvers:
            raise JudgeError("\n".join([f"{shown(path)}: no solvers in it", *found.warnings]))
        return found
    if not path.is_file():
        is_name = path.name == target and not path.suffix and _homes_here()
        hint = f" or problem; {did_you_mean(target, _homes_here())}" if is_name else ""
        raise JudgeError(f"{target}: no such file{hint}")
    if not languages.of(path):
        raise JudgeError(
            f"{shown(path)}: in no known language, and not executable; add one in judge.toml"
        )
    return FoundSolvers([solver_at(path)])


def _problem(
    home: Home | None, found: FoundSolvers, cases: Path | None, languages: Languages
) -> Problem:
    if home is None:
        problem = read_problem(cases, languages) if cases else Problem(found.solvers[0].path.stem)
    else:
        problem = read_problem(home.cases, languages) if home.cases.is_dir() else Problem("")
        problem = problem._replace(name=home.name, folder=home.cases)
        if cases and cases.resolve() != home.cases.resolve():
            other = find_cases(cases)
            problem = problem._replace(cases=tuple(other.cases), warnings=tuple(other.warnings))
            problem = problem._replace(generated=(), is_whole=False)
        if not found.solvers and home.solutions.is_dir():
            found = find_solvers(home.solutions, languages)
    warnings = (*problem.warnings, *found.warnings)
    return problem._replace(solvers=_distinct(found.solvers), warnings=warnings)


def _distinct(solvers: list[Solver]) -> tuple[Solver, ...]:
    """Each solver once, and under its path if another has the same file name."""
    once = dict.fromkeys(solvers)
    uses = Counter(solver.name for solver in once)
    return tuple(
        solver._replace(name=shown(solver.path)) if uses[solver.name] > 1 else solver
        for solver in once
    )


def _homes_here() -> dict[str, Home]:
    root = find_workspace(Path.cwd())
    return {home.name: home for home in homes_in(root)} if root else {}


def _home_named(name: str) -> Home:
    _current_workspace()
    homes = _homes_here()
    if name not in homes:
        raise JudgeError(f"{name}: no such problem; {did_you_mean(name, homes)}")
    return homes[name]


def _current_workspace() -> Path:
    if (root := find_workspace(Path.cwd())) is None:
        raise JudgeError(
            "no workspace here or above (a folder with solutions/ and cases/). "
            "Without one: judge run a.py b.cpp --cases DIR"
        )
    return root
