"""Work out which problems and solvers a request's targets mean."""

import os
from collections import defaultdict
from pathlib import Path

from judge.build.languages import Languages
from judge.formats import workspace
from judge.formats.solver_files import FoundSolvers, find_solvers, solver_at
from judge.formats.workspace import ProblemSource, package_of, problem_dir_of, problem_dirs_in
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.storage.files import FileError, display_path
from judge.storage.schema import did_you_mean

# The solvers that were named for each problem. The key None holds those that have no problem.
Targets = dict[ProblemSource | None, FoundSolvers]


def resolve_targets(options: Options, languages: Languages) -> Targets:
    chosen = _chosen_problem(options)
    targets: Targets = defaultdict(FoundSolvers, {chosen: FoundSolvers()} if chosen else {})
    words = list(options.targets)
    if not (chosen or words or options.inline_solvers):
        if options.gives_cases:
            raise JudgeError("name the solvers to judge, as in: judge run a.py b.cpp --cases DIR")
        here = package_of(Path.cwd())
        words = [str(here.folder if here else _current_workspace())]
    # An untrusted target must not bring in another problem, whose programs are not sandboxed.
    is_untrusted = options.sandbox and (options.gives_cases or chosen)
    for word in words:
        if is_untrusted and not _is_in_this_workspace(word):
            found = [(chosen, _solvers_at(word, languages))]
        else:
            found = _meaning_of(word, chosen, languages)
        for source, solvers in found:
            targets[source].add(solvers)
    if options.inline_solvers:
        targets[chosen].solvers += options.inline_solvers
    problems = [source for source in targets if source]
    if None in targets and len(problems) == 1:
        targets[problems[0]].add(targets.pop(None))
    if not targets:
        raise JudgeError("there are no problems here: cases/ and solutions/ are empty")
    makes_own_input = options.gen is not None or (options.interactor and options.protocol == "oj")
    if None in targets and not (options.gives_cases or makes_own_input):
        raise JudgeError(
            f"{display_path(targets[None].solvers[0].path)}: which problem is it for? Give "
            "--cases DIR to run, --gen PROGRAM to fuzz, or --problem NAME in a workspace"
        )
    return targets


def _chosen_problem(options: Options) -> ProblemSource | None:
    """The problem that an option names."""
    if (cases := options.cases_folder) and not cases.is_dir():
        cause = "not a folder" if cases.exists() else "no such folder"
        raise FileError(cases, f"{cause}")
    if (name := options.problem) is None:
        return ProblemSource(cases) if cases and workspace.is_package(cases) else None
    _current_workspace()
    if name not in (problems := _problems_here()):
        raise JudgeError(f"{name}: no such problem; {did_you_mean(name, problems)}")
    return problems[name]


def _meaning_of(
    word: str, chosen: ProblemSource | None, languages: Languages
) -> list[tuple[ProblemSource | None, FoundSolvers]]:
    """Problems, each with the solvers that the word names. None are named if it means all."""
    path = Path(os.path.abspath(word))
    root = path.parent if path.name in ("solutions", "cases") else path
    problem_dir, package = problem_dir_of(path), package_of(path)
    if not path.is_file() and (named := _problems_here().get(word.rstrip("/"))):
        whole = [named]
    elif workspace.is_workspace(root) and (root == path or problem_dirs_in(root)):
        whole = [inner.source for inner in problem_dirs_in(root)]
    elif problem_dir and path == problem_dir.cases:
        whole = [problem_dir.source]
    elif package and path == package.folder:
        whole = [package]
    elif package and chosen in (None, package) and _is_submitted(path, package):
        return [(package, FoundSolvers(submissions=[path]))]
    elif path.is_dir() and not (chosen or problem_dir) and (contest := workspace.packages_in(path)):
        whole = contest
    else:
        source = chosen or (problem_dir.source if problem_dir else package)
        return [(source, _solvers_at(word, languages))]
    return [(source, FoundSolvers()) for source in whole]


def _is_in_this_workspace(word: str) -> bool:
    problems, problem_dir = _problems_here(), problem_dir_of(Path(os.path.abspath(word)))
    return word.rstrip("/") in problems or (problem_dir and problem_dir.source) in problems.values()


def _is_submitted(path: Path, package: ProblemSource) -> bool:
    return path.exists() and path.is_relative_to(package.folder / "submissions")


def _solvers_at(word: str, languages: Languages) -> FoundSolvers:
    path = Path(os.path.abspath(word))
    name = display_path(path)
    if path.is_dir():
        if not (found := find_solvers(path, languages)).solvers:
            raise JudgeError("\n".join([f"{name}: no solvers in it", *found.warnings]))
        return found
    if not path.is_file():
        is_name = path.name == word and not path.suffix and _problems_here()
        hint = f" or problem; {did_you_mean(word, _problems_here())}" if is_name else ""
        raise JudgeError(f"{word}: no such file{hint}")
    if path.suffix.lower() in (".zip", ".kpp"):
        raise JudgeError(f"{name}: is an archive; unpack it, and name its folder")
    if not languages.of(path):
        raise JudgeError(f"{name}: in no known language, and not executable; add one in judge.toml")
    return FoundSolvers([solver_at(path)])


def _problems_here() -> dict[str, ProblemSource]:
    root = workspace.find_workspace(Path.cwd())
    return {inner.name: inner.source for inner in problem_dirs_in(root)} if root else {}


def _current_workspace() -> Path:
    if (root := workspace.find_workspace(Path.cwd())) is None:
        raise JudgeError(
            "no workspace here or above (a folder with solutions/ and cases/; judge init makes "
            "one). Without one: judge run a.py b.cpp --cases DIR"
        )
    return root
