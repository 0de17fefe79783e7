"""Find the solvers in a folder."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from judge.build.languages import Languages
from judge.build.sources import alone, neighbouring_classes, shadows_stdlib
from judge.model.problem import Bundle, Solver
from judge.model.verdict import EXPECTATION_BY_FOLDER, Expectation
from judge.storage.files import display_path, list_folder
from judge.storage.schema import did_you_mean

# Languages that have no row. A solver in one of these must not be passed over in silence.
OTHER_LANGUAGES = {
    f".{suffix}": language
    for language, suffixes in {
        "ada": "adb", "bash": "sh", "cobol": "cob", "crystal": "cr", "d": "d",
        "dart": "dart", "elixir": "ex", "erlang": "erl", "fortran": "f90", "fsharp": "fs",
        "julia": "jl", "lisp": "lisp cl", "lua": "lua",
        "nim": "nim", "objectivec": "m", "ocaml": "ml", "pascal": "pas", "perl or prolog": "pl pm",
        "php": "php", "racket": "rkt", "scala": "scala", "swift": "swift",
        "typescript": "ts", "visualbasic": "vb", "zig": "zig",
    }.items()
    for suffix in suffixes.split()
}  # fmt: skip
# What editors, mail and browsers add to a name.
_MISNAMED = re.compile(r"(.+?\.[\w+]+)(\.(txt|rtf|docx?|pdf|html?)|\s*\(\d+\)|-\d+|[ .])+", re.I)


@dataclass
class FoundSolvers:
    solvers: list[Solver] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    submissions: list[Path] = field(default_factory=list)  # paths in a package, not yet read
    bundles: dict[Path, Bundle] = field(default_factory=dict)  # of those with several files
    others: list[Path] = field(default_factory=list)  # what else lies in their folders

    def add(self, other: "FoundSolvers") -> None:
        self.solvers += other.solvers
        self.warnings += other.warnings
        self.submissions += other.submissions
        self.bundles |= other.bundles
        self.others += other.others

    def all_warnings(self, languages: Languages) -> list[str]:
        """Also of each other file or folder that may have been meant as a solver."""
        causes = ((path, _why_not_judged(path, languages)) for path in self.others)
        return self.warnings + [display_path(path) + cause for path, cause in causes if cause]


def solver_at(path: Path) -> Solver:
    """The solver in this file. The folder that it lies in says what to expect of it."""
    if (expectation := EXPECTATION_BY_FOLDER.get(path.parent.name)) is None:
        return Solver(path.name, path, Expectation())
    return Solver(f"{path.parent.name}/{path.name}", path, expectation)


def find_solvers(folder: Path, languages: Languages) -> FoundSolvers:
    found = FoundSolvers()
    entries = _entries(folder)
    classes = {used for path in entries for used in neighbouring_classes(path)}
    for path in entries:
        if path.is_dir() and path.name in EXPECTATION_BY_FOLDER:
            found.add(find_solvers(path, languages))
        elif path.is_dir() or not languages.of(path):
            found.others.append(path)
        elif path not in classes:
            found.solvers.append(solver_at(path))
    return found


def misnamed_source(file: Path, languages: Languages) -> str:
    """The name that was meant, as bob.py for bob.py.txt."""
    found = _MISNAMED.fullmatch(file.name)
    return found[1] if found and languages.of(Path("/nowhere", found[1])) else ""


def _why_not_judged(path: Path, languages: Languages) -> str:
    if path.is_dir():
        hint = did_you_mean(path.name, EXPECTATION_BY_FOLDER)
        return f"/ is not searched for solvers; {hint}" * any(map(languages.of, _entries(path)))
    if name := misnamed_source(path, languages):
        return f" is not judged; call it {name}"
    return " is not judged; add its language in judge.toml" * (
        path.suffix.lower() in OTHER_LANGUAGES
    )


def isolated_bundles(solvers: Sequence[Solver], languages: Languages) -> dict[Path, Bundle]:
    """A solver called heapq.py would be run by each Python solver beside it that imports heapq."""
    folders = {solver.path.parent for solver in solvers}
    unsafe = {folder for folder in folders if any(map(shadows_stdlib, os.listdir(folder)))}
    bundles = {}
    for path in (solver.path for solver in solvers if solver.path.parent in unsafe):
        if (language := languages.of(path)) and language.driver == "python":
            with suppress(OSError):  # building it will say why it cannot be read
                bundles[path] = alone(path, language.id, with_modules=True)
    return bundles


def _entries(folder: Path) -> list[Path]:
    """Files, then folders. A leading underscore marks a module or a draft, not a solver."""
    return sorted((path for path in list_folder(folder) if path.name[0] != "_"), key=Path.is_dir)
