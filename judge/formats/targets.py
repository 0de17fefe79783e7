"""Work out which problems and solvers the words on a command line mean."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.build.languages import Languages
from judge.formats.places import Place, problem_at
from judge.formats.solver_files import FoundSolvers, find_solvers, solver_at
from judge.formats.workspace import (
    Package,
    ProblemDir,
    find_workspace,
    is_workspace,
    package_of,
    packages_in,
    problem_dir_of,
    problem_dirs_in,
)
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.storage.files import display_path
from judge.storage.schema import did_you_mean


@dataclass
class _Request:
    named: dict[Place, FoundSolvers] = field(default_factory=dict)  # each problem's solvers
    submissions: list[Path] = field(default_factory=list)  # named parts of packages

    def add(self, place: Place, found: FoundSolvers | None = None) -> None:
        entry = self.named.setdefault(place, FoundSolvers())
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
    distrusts_targets: bool = False,
) -> list[Problem]:
    """`needs_no_problem`: the inputs come from elsewhere, so a solver may stand alone.

    `distrusts_targets`: where an option names the problem, no target brings in another, whose
    programs would run as trusted ones. Those of the current workspace are the user's own.
    """
    if cases and not cases.is_dir():
        raise JudgeError(
            f"{display_path(cases)}: {'not a' if cases.exists() else 'no such'} folder"
        )
    request = _Request()
    chosen: Place = _home_named(problem_name) if problem_name is not None else None
    if cases and not chosen and package_of(cases) == Package(cases):
        chosen, cases = Package(cases), None
    if chosen:
        request.add(chosen)
    elif not targets:
        if cases:
            raise JudgeError("name the solvers to judge, as in: judge run a.py b.cpp --cases DIR")
        here = package_of(Path.cwd())
        targets = [str(here.folder if here else _current_workspace())]
    for target in targets:
        if distrusts_targets and (cases or chosen) and not _is_in_this_workspace(target):
            request.add(chosen, _solvers_at(Path(os.path.abspath(target)), target, languages))
        else:
            _add_target(request, target, chosen, languages)
    homes = [home for home in request.named if home]
    if None in request.named and len(homes) == 1:
        request.add(homes[0], request.named.pop(None))
    if not request.named:
        raise JudgeError("there are no problems here: cases/ and solutions/ are empty")
    if None in request.named and not (cases or needs_no_problem):
        raise JudgeError(
            f"{display_path(request.named[None].solvers[0].path)}: which problem is it for? Give "
            "--cases DIR to run, --gen PROGRAM to fuzz, or --problem NAME in a workspace"
        )
    return [
        problem_at(place, found, request.submissions, cases, languages)
        for place, found in request.named.items()
    ]


def _add_target(request: _Request, target: str, chosen: Place, languages: Languages) -> None:
    path = Path(os.path.abspath(target))
    root = path.parent if path.name in ("solutions", "cases") else path
    if not path.is_file() and (home := _homes_here().get(target.rstrip("/"))):
        request.add(home)
    elif is_workspace(root) and problem_dirs_in(root):
        for home in problem_dirs_in(root):
            request.add(home)
    elif is_workspace(path):
        return
    elif (home := problem_dir_of(path)) and path == home.cases:
        request.add(home)
    elif (package := package_of(path)) and path == package.folder:
        request.add(package)
    elif package and chosen in (None, package) and _is_submitted(path, package):
        request.add(package)
        request.submissions.append(path)
    elif path.is_dir() and not (chosen or home) and (contest := packages_in(path)):
        for package in contest:
            request.add(package)
    else:
        request.add(chosen or home or package, _solvers_at(path, target, languages))


def _is_in_this_workspace(target: str) -> bool:
    homes = _homes_here()
    return (
        target.rstrip("/") in homes
        or problem_dir_of(Path(os.path.abspath(target))) in homes.values()
    )


def _is_submitted(path: Path, package: Package) -> bool:
    return path.exists() and path.is_relative_to(package.folder / "submissions")


def _solvers_at(path: Path, target: str, languages: Languages) -> FoundSolvers:
    if path.is_dir():
        found = find_solvers(path, languages)
        if not found.solvers:
            raise JudgeError(
                "\n".join([f"{display_path(path)}: no solvers in it", *found.warnings])
            )
        return found
    if not path.is_file():
        is_name = path.name == target and not path.suffix and _homes_here()
        hint = f" or problem; {did_you_mean(target, _homes_here())}" if is_name else ""
        raise JudgeError(f"{target}: no such file{hint}")
    if path.suffix.lower() in (".zip", ".kpp"):
        raise JudgeError(f"{display_path(path)}: is an archive; unpack it, and name its folder")
    if not languages.of(path):
        raise JudgeError(
            f"{display_path(path)}: in no known language, and not executable; add one in judge.toml"
        )
    return FoundSolvers([solver_at(path)])


def _homes_here() -> dict[str, ProblemDir]:
    root = find_workspace(Path.cwd())
    return {home.name: home for home in problem_dirs_in(root)} if root else {}


def _home_named(name: str) -> ProblemDir:
    _current_workspace()
    homes = _homes_here()
    if name not in homes:
        raise JudgeError(f"{name}: no such problem; {did_you_mean(name, homes)}")
    return homes[name]


def _current_workspace() -> Path:
    if (root := find_workspace(Path.cwd())) is None:
        raise JudgeError(
            "no workspace here or above (a folder with solutions/ and cases/; judge init makes "
            "one). Without one: judge run a.py b.cpp --cases DIR"
        )
    return root
