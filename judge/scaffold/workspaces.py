"""Start a workspace, or a problem in one."""

import os
from collections.abc import Mapping
from pathlib import Path

from judge.formats.workspace import ProblemDir, problem_dirs_in
from judge.model.errors import JudgeError
from judge.storage.files import display_path, is_ignored, remove_tree

TEMPLATES = Path(__file__).with_name("templates")
# A wheel carries a copy of the bundled problems. A checkout is itself their workspace.
_EXAMPLES = (Path(__file__).with_name("examples"), Path(__file__).parents[2])

Files = Mapping[str, bytes]


def make_workspace(root: Path) -> None:
    for name in ("cases", "solutions"):
        if os.path.lexists(root / name) and not (root / name).is_dir():
            raise JudgeError(f"{display_path(root / name)}: is a file, where a folder is needed")
    for name in ("cases", "solutions"):
        (root / name).mkdir(parents=True, exist_ok=True)


def examples() -> list[ProblemDir]:
    return problem_dirs_in(next(root for root in _EXAMPLES if (root / "cases").is_dir()))


def is_taken(problem_dir: ProblemDir) -> bool:
    return os.path.lexists(problem_dir.cases) or os.path.lexists(problem_dir.solutions)


def copy_problem(template_dir: ProblemDir, problem_dir: ProblemDir) -> None:
    write_problem(problem_dir, files_in(template_dir.cases), files_in(template_dir.solutions))


def write_problem(problem_dir: ProblemDir, cases: Files, solutions: Files) -> None:
    """Each of its two folders appears whole or not at all."""
    if is_taken(problem_dir):
        there = problem_dir.cases if os.path.lexists(problem_dir.cases) else problem_dir.solutions
        raise JudgeError(f"{display_path(there)}: already exists; choose another name")
    drafts = {
        folder: folder.with_name(f".judge-{os.urandom(6).hex()}.tmp")
        for folder in (problem_dir.cases, problem_dir.solutions)
    }
    try:
        for draft, files in zip(drafts.values(), (cases, solutions), strict=True):
            draft.mkdir()
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
        for folder, draft in drafts.items():
            draft.rename(folder)  # fails if somebody has put a file there meanwhile
    except OSError as error:
        raise JudgeError(
            f"cannot write {display_path(problem_dir.cases)}: {error.strerror}"
        ) from None
    finally:
        for draft in drafts.values():
            remove_tree(draft)


def files_in(folder: Path) -> dict[str, bytes]:
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        str(name): (folder / name).read_bytes()
        for name in names
        if not any(map(is_ignored, name.parts))
    }
