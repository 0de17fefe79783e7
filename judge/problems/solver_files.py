"""Find the solvers in a folder."""

from dataclasses import dataclass, field
from pathlib import Path

from judge.execution.languages import Languages
from judge.model.problem import Solver
from judge.model.verdict import EXPECTATION_BY_FOLDER, Expectation
from judge.storage.files import is_litter, natural_order, shown
from judge.storage.settings import did_you_mean

# A solver in one of these would be passed over in silence, so its file gets a warning.
_OTHER_LANGUAGES = (
    *(".cs", ".d", ".dart", ".f90", ".fs", ".hs", ".jl", ".kt", ".lisp", ".lua", ".ml", ".nim"),
    *(".pas", ".php", ".pl", ".rb", ".scala", ".sh", ".swift", ".ts", ".zig"),
)


@dataclass
class FoundSolvers:
    solvers: list[Solver] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def solver_at(path: Path) -> Solver:
    """The solver in this file. The folder that it lies in says what to expect of it."""
    if (expectation := EXPECTATION_BY_FOLDER.get(path.parent.name)) is None:
        return Solver(path.name, path, Expectation())
    return Solver(f"{path.parent.name}/{path.name}", path, expectation)


def find_solvers(folder: Path, languages: Languages) -> FoundSolvers:
    found = FoundSolvers()
    for path in _entries(folder):
        if path.is_dir() and path.name in EXPECTATION_BY_FOLDER:
            inner = find_solvers(path, languages)
            found.solvers += inner.solvers
            found.warnings += inner.warnings
        elif path.is_dir():
            if any(languages.of(inner) for inner in _entries(path)):
                hint = did_you_mean(path.name, EXPECTATION_BY_FOLDER)
                found.warnings.append(f"{shown(path)}/ is not searched for solvers; {hint}")
        elif languages.of(path):
            found.solvers.append(solver_at(path))
        elif path.suffix.lower() in _OTHER_LANGUAGES:
            found.warnings.append(f"{shown(path)} is not judged; add its language in judge.toml")
    return found


def _entries(folder: Path) -> list[Path]:
    """Files, then folders. A leading underscore marks a module or a draft, not a solver."""
    paths = (path for path in folder.iterdir() if not is_litter(path.name))
    return sorted(
        (path for path in paths if not path.name.startswith("_")),
        key=lambda path: (path.is_dir(), natural_order(path.name)),
    )
