"""Read the problem that is kept at a place, with the solvers and cases that were asked for."""

from collections import Counter
from pathlib import Path

from judge.build.languages import Languages
from judge.formats.case_files import find_cases
from judge.formats.folder import read_problem
from judge.formats.solver_files import FoundSolvers, find_solvers, isolated_bundles
from judge.formats.workspace import (
    Package,
    ProblemDir,
    package_of,
)
from judge.model.errors import JudgeError
from judge.model.problem import Problem, Solver
from judge.storage.files import display_path

Place = ProblemDir | Package | None  # None stands for solvers that have no problem


def problem_at(
    place: Place,
    found: FoundSolvers,
    submissions: list[Path],
    cases: Path | None,
    languages: Languages,
) -> Problem:
    stems = [solver.path.stem for solver in found.solvers]
    own_cases = cases
    if isinstance(place, Package):
        problem, own_cases = _package(place.folder, languages), place.folder
        named = [path for path in submissions if path.is_relative_to(place.folder)]
        if named or not found.solvers:
            found.solvers[:0] = _submissions_at(named or [place.folder], problem)
    elif place:
        is_package = package_of(own_cases := place.cases) == Package(place.cases)
        if is_package:
            problem = _package(place.cases, languages)
        else:
            problem = (
                read_problem(own_cases, languages, stems) if own_cases.is_dir() else Problem("")
            )
        problem = problem._replace(name=place.name, folder=None if is_package else place.cases)
        if not found.solvers:
            found = find_solvers(place.solutions, languages) if place.solutions.is_dir() else found
            found.solvers[:0] = problem.solvers
    else:
        problem = read_problem(cases, languages, stems) if cases else Problem(stems[0])
        if cases and (package := package_of(cases)):
            found.warnings.append(
                f"{display_path(cases)} is read as plain files; name {display_path(package.folder)} to use that "
                "package's limits and validators"
            )
    if cases and own_cases and cases.resolve() != own_cases.resolve():
        problem = _with_other_cases(problem, cases, stems)
    warnings = (*problem.warnings, *found.warnings)
    bundles = {**isolated_bundles(found.solvers, languages), **problem.bundles}
    return problem._replace(solvers=_distinct(found.solvers), warnings=warnings, bundles=bundles)


def _package(folder: Path, languages: Languages) -> Problem:
    from judge.formats.kattis.package import read_package  # it brings a YAML parser

    return read_package(folder, languages)


def _submissions_at(paths: list[Path], problem: Problem) -> list[Solver]:
    def lies_at(solver: Solver, path: Path) -> bool:
        return solver.path.is_relative_to(path) or path.is_relative_to(solver.path)

    for path in paths:
        if problem.solvers and not any(lies_at(solver, path) for solver in problem.solvers):
            raise JudgeError(
                f"{display_path(path)}: the package has no submission that is judged there"
            )
    return [one for one in problem.solvers if any(lies_at(one, path) for path in paths)]


def _with_other_cases(problem: Problem, folder: Path, stems: list[str]) -> Problem:
    other = find_cases(folder, stems)
    cases = tuple(case._replace(settings=problem.settings) for case in other.cases)
    if problem.package:  # its own cases still set its time limit, so they stay, unselected
        cases = tuple(case._replace(name=f"{folder.name}/{case.name}") for case in cases)
        selected = frozenset(case.name for case in cases)
        cases += tuple(case for case in problem.cases if case.name not in selected)
        problem = problem._replace(selected=selected)
    warnings = (*(problem.warnings if problem.package else ()), *other.warnings)
    return problem._replace(cases=cases, warnings=warnings, generated=(), has_all_cases=False)


def _distinct(solvers: list[Solver]) -> tuple[Solver, ...]:
    """Each solver once, and under its path if another has the same file name."""
    once = dict.fromkeys(solvers)
    uses = Counter(solver.name for solver in once)
    return tuple(
        solver._replace(name=display_path(solver.path)) if uses[solver.name] > 1 else solver
        for solver in once
    )
