"""Work out which problems and solvers a request's targets mean."""

import os
from collections import defaultdict
from pathlib import Path

from judge.build.languages import Languages
from judge.formats import workspace
from judge.formats.case_files import holds_cases
from judge.formats.hand_ins import HandIns
from judge.formats.layouts import role_of
from judge.formats.nearby_cases import cases_beside
from judge.formats.registry import is_package, submissions_folder
from judge.formats.solver_files import FoundSolvers, find_solvers, solver_at
from judge.formats.workspace import ProblemSource, package_of, problem_dir_of, problem_dirs_in
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.model.problem import Solver
from judge.model.verdict import EXPECTATION_BY_FOLDER
from judge.storage.files import FileError, display_path, list_folder
from judge.storage.schema import did_you_mean
from judge.workflows.planning.assignment import (
    ProblemNames,
    Targets,
    assign_by_name,
    assign_by_place,
)
from judge.workflows.planning.statement import given_statement, load_statement


def resolve_targets(options: Options, languages: Languages) -> Targets:
    return _Resolver(options, languages).resolve()


class _Resolver:
    def __init__(self, options: Options, languages: Languages) -> None:
        self._options = options
        self._languages = languages
        root = workspace.find_workspace(Path.cwd())
        problem_dirs = problem_dirs_in(root) if root else []
        self._problems = {inner.name: inner.source for inner in problem_dirs}
        self._chosen = self._chosen_problem()
        is_oj_interactor = bool(options.interactor) and options.protocol == "oj"
        page = given_statement(options)
        has_samples = page is not None and bool(load_statement(page).samples)
        is_given = options.gives_cases or has_samples
        self._has_inputs = is_given or options.gen is not None or is_oj_interactor
        self._needs_no_cases = bool(
            options.spec or options.statement or options.command.starts_a_debugger
        )
        self._names = ProblemNames({} if self._has_inputs else self._problems)
        self._hand_ins = HandIns(languages, lambda path: bool(self._names.of(path)))

    def resolve(self) -> Targets:
        options, chosen = self._options, self._chosen
        targets: Targets = defaultdict(FoundSolvers, {chosen: FoundSolvers()} if chosen else {})
        words = list(options.targets)
        if not (chosen or words or options.needs_solvers) and (own := self._without_solvers()):
            return defaultdict(FoundSolvers, {own[0]: FoundSolvers()})
        if not (chosen or words or options.inline_solvers):
            if options.gives_cases:
                raise JudgeError(
                    "name the solvers to judge, as in: judge run a.py b.cpp --cases DIR"
                )
            here = package_of(Path.cwd())
            words = [str(here.folder if here else _current_workspace())]
        # An untrusted target must not bring in another problem, whose programs are not sandboxed.
        outside = [word for word in words if not self._is_in_this_workspace(word)]
        is_class = any(self._holds_hand_ins(Path(os.path.abspath(word))) for word in outside)
        is_untrusted = options.sandbox and (options.gives_cases or chosen or is_class)
        loose = FoundSolvers()
        for word in words:
            if is_untrusted and word in outside:
                loose.add(self._solvers_at(word))
                continue
            for source, solvers in self._meaning_of(word):
                (targets[source] if source else loose).add(solvers)
        if loose.solvers and all(solver.defect for solver in loose.solvers) and not words[1:]:
            raise FileError(loose.solvers[0].path, loose.solvers[0].defect)
        loose = assign_by_name(loose, self._names, targets)
        loose.solvers += options.inline_solvers
        if loose.solvers:
            self._assign(loose, targets)
        if not targets:
            raise JudgeError("there are no problems here: cases/ and solutions/ are empty")
        return targets

    def _without_solvers(self) -> list[ProblemSource | None]:
        """The one problem that options or the current folder give, if they give one."""
        here = Path.cwd()
        if self._has_inputs:
            return [None]
        if problem_dir := problem_dir_of(here):
            return [problem_dir.source]
        found: list[ProblemSource | None] = [] if self._problems else [*cases_beside(here)]
        return (found + [None] * self._needs_no_cases)[:1]

    def _assign(self, loose: FoundSolvers, targets: Targets) -> None:
        problems = [source for source in targets if source]
        if self._chosen or len(problems) == 1:
            targets[self._chosen or problems[0]].add(loose)
        elif self._has_inputs:
            targets[None].add(loose)
        else:
            # A folder of cases may name a checker, which a submission must not bring along.
            homes = {solver.path.parent for solver in loose.solvers}
            is_trusted = not self._options.sandbox or homes == {Path.cwd()}
            left = assign_by_place(loose, targets) if is_trusted else loose
            if left.solvers and not self._needs_no_cases:
                raise _no_problem_for(left.solvers[0].path)
            if left.solvers:
                targets[None].add(left)
            next(iter(targets.values())).others += loose.others

    def _chosen_problem(self) -> ProblemSource | None:
        """The problem that an option names."""
        if (cases := self._options.cases_path) and not cases.exists():
            raise FileError(cases, "no such folder or file")
        if (name := self._options.problem) is None:
            return ProblemSource(cases) if cases and is_package(cases) else None
        _current_workspace()
        if name not in self._problems:
            raise JudgeError(f"{name}: no such problem; {did_you_mean(name, self._problems)}")
        return self._problems[name]

    def _meaning_of(self, word: str) -> list[tuple[ProblemSource | None, FoundSolvers]]:
        """Problems, each with the solvers that the word names. None are named if it means all."""
        path, chosen = Path(os.path.abspath(word)), self._chosen
        root = path.parent if path.name in ("solutions", "cases") else path
        problem_dir, package = problem_dir_of(path), package_of(path)
        if not path.is_file() and (named := self._problems.get(word.rstrip("/"))):
            whole = [named]
        elif workspace.is_workspace(root) and (root == path or problem_dirs_in(root)):
            whole = [inner.source for inner in problem_dirs_in(root)]
        elif problem_dir and path == problem_dir.cases:
            whole = [problem_dir.source]
        elif package and path == package.folder:
            whole = [package]
        elif package and chosen in (None, package) and _is_submitted(path, package):
            return [(package, FoundSolvers(submissions=[path]))]
        elif not self._options.needs_solvers and not problem_dir and holds_cases(path):
            whole = cases_beside(path)[:1] or [ProblemSource(path)]
        elif path.is_dir() and not (chosen or problem_dir) and workspace.packages_in(path):
            whole = workspace.packages_in(path)
        else:
            own = problem_dir.source if problem_dir else package
            return [(own and (chosen or own), self._solvers_at(word))]
        return [(source, FoundSolvers()) for source in whole]

    def _is_in_this_workspace(self, word: str) -> bool:
        problem_dir = problem_dir_of(Path(os.path.abspath(word)))
        is_named = word.rstrip("/") in self._problems
        return is_named or (problem_dir and problem_dir.source) in self._problems.values()

    def _holds_hand_ins(self, folder: Path) -> bool:
        """Whether it, or a folder in it, has a file that is named after a problem."""
        if not self._options.sandbox or not self._problems or workspace.is_workspace(folder):
            return False
        paths = (inner for path in list_folder(folder) for inner in (path, *list_folder(path)))
        return any(self._languages.of(path) and self._names.of(path) for path in paths)

    def _solvers_at(self, word: str) -> FoundSolvers:
        path = Path(os.path.abspath(word))
        if path.is_dir():
            return self._solvers_in(path)
        if not path.is_file():
            is_name = path.name == word and not path.suffix and self._problems
            hint = f" or problem; {did_you_mean(word, self._problems)}" if is_name else ""
            raise JudgeError(f"{word}: no such file{hint}")
        if self._languages.of(path) or self._options.language:
            return FoundSolvers([solver_at(path)])
        defect = self._hand_ins.defect_of(path)
        defect = defect or "in no known language, and not executable; add one in judge.toml"
        return FoundSolvers([Solver(path.name, path, defect=defect)])

    def _solvers_in(self, folder: Path) -> FoundSolvers:
        if problem_dir_of(folder) or folder.name in EXPECTATION_BY_FOLDER:
            found = find_solvers(folder, self._languages)
        elif not self._is_a_students(folder):
            found = self._hand_ins.in_folder(folder)
        else:
            found = self._hand_ins.of_student(folder)
        if not found.solvers:
            hint = "; to use its cases, give --cases" * holds_cases(folder)
            reason = f"{display_path(folder)}: no solvers in it{hint}"
            raise JudgeError("\n".join([reason, *found.all_warnings(self._languages)]))
        return found

    def _is_a_students(self, folder: Path) -> bool:
        """Whether it is one of several targets in one folder, as students/* gives."""
        paths = {Path(os.path.abspath(word)) for word in self._options.targets} - {folder}
        siblings = [path for path in paths if path.parent == folder.parent and path.exists()]
        if folder == self._options.cases_path or not siblings:
            return False
        return any(map(Path.is_dir, siblings)) or not holds_cases(folder)


def _no_problem_for(solver: Path) -> JudgeError:
    roles = (role_of(path.name) for path in list_folder(solver.parent))
    remedy = "Put its cases in test/ beside it, or give --cases DIR to run"
    if any(role and role.has_word for role in roles):
        remedy = f"Give --cases {display_path(solver.parent)} for the cases beside it"
    others = "--spec FILE or --gen PROGRAM to fuzz, or --problem NAME in a workspace"
    return FileError(solver, f"which problem is it for?\n{remedy},\n{others}")


def _is_submitted(path: Path, package: ProblemSource) -> bool:
    return path.exists() and path.is_relative_to(submissions_folder(package.folder))


def _current_workspace() -> Path:
    if (root := workspace.find_workspace(Path.cwd())) is None:
        raise JudgeError(
            "no workspace here or above (a folder with solutions/ and cases/).\n"
            "Name the solver, as in: judge run a.py [--cases DIR]; or see judge init."
        )
    return root
