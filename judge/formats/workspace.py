"""Where problems are kept: in a workspace's solutions/ and cases/, or in a Kattis package."""

import os
from pathlib import Path
from typing import NamedTuple

from judge.storage.files import is_ignored, natural_order

CONFIG_NAME = "judge.toml"


class ProblemDir(NamedTuple):
    """Where one problem of a workspace is kept."""

    root: Path
    name: str

    @property
    def solutions(self) -> Path:
        return self.root / "solutions" / self.name

    @property
    def cases(self) -> Path:
        return self.root / "cases" / self.name


class Package(NamedTuple):
    folder: Path


def package_of(path: Path) -> Package | None:
    """The package in which this path lies."""
    for folder in (path, *path.parents):
        if _is_package(folder):
            return Package(folder)
        if is_workspace(folder):
            break
    return None


def packages_in(folder: Path) -> list[Package]:
    """Those of a contest's folder."""
    inner = sorted(folder.iterdir(), key=lambda path: natural_order(path.name))
    return [Package(one) for one in inner if _is_package(one) and not is_ignored(one.name)]


def _is_package(folder: Path) -> bool:
    """Two of the three signs will do: an old package may have no problem.yaml."""
    has_cases = os.path.isdir(folder / "data/secret") or os.path.isdir(folder / "data/sample")
    signs = (
        has_cases,
        os.path.isdir(folder / "submissions"),
        os.path.isfile(folder / "problem.yaml"),
    )
    return sum(signs) >= 2


def find_workspace(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if is_workspace(folder)), None)


def is_workspace(folder: Path) -> bool:
    return (folder / "solutions").is_dir() and (folder / "cases").is_dir()


def find_config(start: Path) -> Path | None:
    """The nearest judge.toml, from this folder upwards."""
    paths = (folder / CONFIG_NAME for folder in (start, *start.parents))
    return next((path for path in paths if path.is_file()), None)


def problem_dirs_in(root: Path) -> list[ProblemDir]:
    folders = [*(root / "solutions").iterdir(), *(root / "cases").iterdir()]
    names = {path.name for path in folders if path.is_dir() and not is_ignored(path.name)}
    return [ProblemDir(root, name) for name in sorted(names, key=natural_order)]


def problem_dir_of(path: Path) -> ProblemDir | None:
    """The problem under whose solutions or cases this path lies."""
    if (root := find_workspace(path)) is None:
        return None
    match path.relative_to(root).parts:
        case ("solutions" | "cases" as side, name, *_) if (root / side / name).is_dir():
            home = ProblemDir(root, name)
            # Any project may have folders of these two names; a problem has a folder in cases/.
            return home if home.cases.is_dir() else None
    return None
