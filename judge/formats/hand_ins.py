"""Read a folder that is named as a target: it holds solvers, or one program of several files,
or a folder for each student. Whatever was handed in gets a row, even if it cannot be built."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge.build.languages import Languages
from judge.formats.case_files import holds_cases
from judge.formats.programs import bundle_of, entry_points, is_main
from judge.formats.solver_files import FoundSolvers, find_solvers, misnamed_source
from judge.model.problem import Solver
from judge.storage.files import display_path, list_folder

_ARCHIVES = (".zip", ".kpp", ".rar", ".7z", ".tar", ".gz", ".tgz")
_DOCUMENTS = (".ipynb", ".doc", ".docx", ".odt", ".pages", ".rtf")
_MAX_LISTED = 3


class HandIns(NamedTuple):
    languages: Languages
    is_for_a_problem: Callable[[Path], bool]  # whether it is named after one

    def in_folder(self, folder: Path, student_folder: Path | None = None) -> FoundSolvers:
        found = find_solvers(folder, self.languages)
        self._join_parts(found, folder, is_students=student_folder is not None)
        is_own = not student_folder and (folder == Path.cwd() or self._has_cases(found))
        has_solvers, others, found.others = bool(found.solvers), found.others, []
        for path in others:
            if path.is_dir() and self._is_handed_in(path, has_solvers, is_own, student_folder):
                found.add(self._subfolder(path, student_folder))
            elif not path.is_dir() and not is_own and (defect := self.defect_of(path)):
                found.solvers.append(Solver(path.name, path, defect=defect))
            else:
                found.others.append(path)
        if student_folder:
            found.solvers = [
                solver._replace(student_folder=student_folder) for solver in found.solvers
            ]
        return found

    def of_student(self, folder: Path) -> FoundSolvers:
        found = self.in_folder(folder, folder)
        return found if found.solvers else FoundSolvers([missing(folder, "it has no source file")])

    def defect_of(self, file: Path) -> str:
        """Why a file that was surely meant as a solver is none."""
        if name := misnamed_source(file, self.languages):
            return f"its name has the wrong ending; call it {name}"
        if file.suffix.lower() in _ARCHIVES:
            return "it is an archive; unpack it"
        return "it is a document, not a source file" * (file.suffix.lower() in _DOCUMENTS)

    def _join_parts(self, found: FoundSolvers, folder: Path, *, is_students: bool) -> None:
        files = [solver.path for solver in found.solvers if solver.path.parent == folder]
        named = list(filter(self.is_for_a_problem, files))
        entries = entry_points(files, named, self.languages, is_students=is_students)
        if not named and len(entries) != 1:
            return
        parts = [file for file in files if file not in entries]
        found.solvers = [solver for solver in found.solvers if solver.path not in parts]
        for entry in entries:
            bundle = bundle_of(entry, parts, self.languages)
            found.bundles |= {entry: bundle} if bundle.files[1:] else {}
            used = {folder / Path(name).parts[0] for name, _ in bundle.files}
            found.others = [path for path in found.others if path not in used]

    def _has_cases(self, found: FoundSolvers) -> bool:
        return any(re.search(r"\.(in|ans)$", path.name) for path in found.others) or any(
            holds_cases(path) and not find_solvers(path, self.languages).solvers
            for path in found.others
            if re.fullmatch(r"(tests?|samples?|cases)", path.name, re.IGNORECASE)
        )

    def _is_handed_in(
        self, folder: Path, has_solvers: bool, is_own: bool, student_folder: Path | None
    ) -> bool:
        """`is_own` says that it lies in the user's own working folder, among other things."""
        entries = list_folder(folder)
        sources = [path for path in entries if self.languages.of(path) or self.defect_of(path)]
        if student_folder:  # as src/, or p1/
            return not folder.is_symlink() and (self.is_for_a_problem(folder) or not has_solvers)
        if not has_solvers:
            return bool(sources) or not (is_own or holds_cases(folder))
        return not is_own and (not entries or any(map(is_main, sources)))

    def _subfolder(self, folder: Path, student_folder: Path | None) -> FoundSolvers:
        return self.in_folder(folder, student_folder) if student_folder else self.of_student(folder)


def missing(folder: Path, cause: str) -> Solver:
    """The row of a student who handed in no program."""
    names = [path.name + "/" * path.is_dir() for path in list_folder(folder)]
    listed = ", ".join(names[:_MAX_LISTED]) + ", ..." * (len(names) > _MAX_LISTED)
    defect = f"{cause}, only {listed}" if names else "the folder is empty"
    return Solver(f"{display_path(folder)}/", folder, student_folder=folder, defect=defect)
