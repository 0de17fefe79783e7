"""Find the cases that lie beside a solver, where contest tools put them."""

from pathlib import Path

from judge.formats import cph
from judge.formats.case_files import holds_cases
from judge.formats.workspace import ProblemSource
from judge.storage.files import list_folder

FOLDER_NAMES = ("test", "tests", "samples", "sample")


def cases_beside(solver: Path) -> list[ProblemSource]:
    """The places, best first, each named after the folder or the solver that it is for."""
    home = solver if solver.is_dir() else solver.parent
    folders = {path.name.lower(): path for path in list_folder(home) if path.is_dir()}
    found = []
    for folder in (folders[name] for name in FOLDER_NAMES if name in folders):
        # A contest in one folder has tests/a/ for a.cpp.
        inner = (path for path in list_folder(folder) if path.name.lower() == solver.stem.lower())
        if own := next(filter(holds_cases, inner), None):
            found.append(ProblemSource(own, name=own.name))
        elif holds_cases(folder) and not _is_for_others(folder, home):
            found.append(ProblemSource(folder, name=home.name))
    files = (file for file in cph.prob_files(home) if cph.source_name(file) == solver.name)
    return found + [ProblemSource(file) for file in files]


def _is_for_others(folder: Path, home: Path) -> bool:
    """Whether it holds nothing but folders that are named after other sources."""
    stems = {path.stem.lower() for path in list_folder(home) if path.is_file()}
    return all(path.is_dir() and path.name.lower() in stems for path in list_folder(folder))
