"""Start a workspace, or a problem in one."""

import os
from collections.abc import Mapping
from pathlib import Path

from judge.formats.workspace import ProblemDir, problem_dirs_in
from judge.model.errors import JudgeError
from judge.storage.files import (
    FileError,
    display_path,
    read_tree,
    remove_tree,
    temporary_sibling,
    write_tree,
)

TEMPLATES = Path(__file__).with_name("templates")
# A wheel carries a copy of the bundled problems. A checkout is itself their workspace.
_EXAMPLES = (Path(__file__).with_name("examples"), Path(__file__).parents[2])

Files = Mapping[str, bytes]


def make_workspace(root: Path) -> None:
    for name in ("cases", "solutions"):
        if os.path.lexists(root / name) and not (root / name).is_dir():
            raise FileError(root / name, "is a file, where a folder is needed")
    for name in ("cases", "solutions"):
        (root / name).mkdir(parents=True, exist_ok=True)


def examples() -> list[ProblemDir]:
    return problem_dirs_in(next(root for root in _EXAMPLES if (root / "cases").is_dir()))


def is_taken(problem_dir: ProblemDir) -> bool:
    return os.path.lexists(problem_dir.cases) or os.path.lexists(problem_dir.solutions)


def copy_problem(template_dir: ProblemDir, problem_dir: ProblemDir) -> None:
    write_problem(problem_dir, read_tree(template_dir.cases), read_tree(template_dir.solutions))


def write_problem(problem_dir: ProblemDir, cases: Files, solutions: Files) -> None:
    """Each of its two folders appears whole or not at all."""
    if is_taken(problem_dir):
        there = problem_dir.cases if os.path.lexists(problem_dir.cases) else problem_dir.solutions
        raise FileError(there, "already exists; choose another name")
    folders = problem_dir.cases, problem_dir.solutions
    drafts = {folder: temporary_sibling(folder) for folder in folders}
    try:
        for draft, files in zip(drafts.values(), (cases, solutions), strict=True):
            draft.mkdir()
            write_tree(draft, files)
        for folder, draft in drafts.items():
            draft.rename(folder)  # fails if somebody has put a file there meanwhile
    except OSError as error:
        raise JudgeError(f"cannot write {display_path(folders[0])}: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            remove_tree(draft)
