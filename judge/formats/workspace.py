"""Where problems are kept: in a workspace's solutions/ and cases/, or in a package."""

from pathlib import Path
from typing import NamedTuple

from judge.formats.registry import is_package
from judge.storage.files import list_folder, natural_order

CONFIG_NAME = "judge.toml"


class ProblemSource(NamedTuple):
    """Where to read a problem from."""

    folder: Path  # or a file of cases
    solutions: Path | None = None  # in a workspace, the folder of its solvers
    name: str = ""  # if the folder's own would say little


class ProblemDir(NamedTuple):
    """The two folders of a workspace's problem."""

    root: Path
    name: str

    @property
    def solutions(self) -> Path:
        return self.root / "solutions" / self.name

    @property
    def cases(self) -> Path:
        return self.root / "cases" / self.name

    @property
    def source(self) -> ProblemSource:
        return ProblemSource(self.cases, self.solutions)


def package_of(path: Path) -> ProblemSource | None:
    """The package in which this path lies."""
    for folder in (path, *path.parents):
        if is_package(folder):
            return ProblemSource(folder)
        if is_workspace(folder):
            break
    return None


def packages_in(folder: Path) -> list[ProblemSource]:
    """Those of a contest's folder. Polygon's has them in problems/."""
    folder = folder / "problems" if (folder / "contest.xml").is_file() else folder
    return [ProblemSource(path) for path in list_folder(folder) if is_package(path)]


def find_workspace(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if is_workspace(folder)), None)


def is_workspace(folder: Path) -> bool:
    return (folder / "solutions").is_dir() and (folder / "cases").is_dir()


def find_config(start: Path) -> Path | None:
    """The nearest judge.toml, from this folder upwards."""
    paths = (folder / CONFIG_NAME for folder in (start, *start.parents))
    return next((path for path in paths if path.is_file()), None)


def problem_dirs_in(root: Path) -> list[ProblemDir]:
    paths = list_folder(root / "solutions") + list_folder(root / "cases")
    names = {path.name for path in paths if path.is_dir()}
    return [ProblemDir(root, name) for name in sorted(names, key=natural_order)]


def problem_dir_of(path: Path) -> ProblemDir | None:
    """The problem under whose solutions or cases this path lies."""
    if (root := find_workspace(path)) is None:
        return None
    match path.relative_to(root).parts:
        case ("solutions" | "cases" as side, name, *_) if (root / side / name).is_dir():
            problem_dir = ProblemDir(root, name)
            # Any project may have folders of these two names; a problem has a folder in cases/.
            return problem_dir if problem_dir.cases.is_dir() else None
    return None
