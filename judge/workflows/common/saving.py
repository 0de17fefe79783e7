"""Save a failing input as a case, never over another file."""

import os
from itertools import count
from pathlib import Path

from judge.formats.registry import is_cph
from judge.formats.workspace import package_of
from judge.model.plan import Plan
from judge.model.problem import Solver
from judge.storage.files import is_unpacked, written_atomically


def name_outside_a_workspace(plan: Plan, solver: Solver) -> Path | None:
    """The start of a path: among the cases or else beside the solver, and never in a package."""
    if cases := folder_of_cases(plan):
        return None if _is_a_string(solver) else cases / "fuzz"
    return name_beside(solver, "fuzz", plan)


def folder_of_cases(plan: Plan) -> Path | None:
    """The folder of plain files that the cases were read from."""
    cases = plan.cases_path
    is_plain = cases and cases.is_dir() and not is_cph(cases) and not _is_read_only(cases)
    return cases if is_plain else None


def name_beside(solver: Solver, label: str, plan: Plan) -> Path | None:
    """The start of a path for an input that is no case. A workspace's solvers stay alone."""
    folders = [Path.cwd()] if plan.problem.folder else [solver.path.parent, Path.cwd()]
    folder = next((own for own in folders if not _is_read_only(own)), outside_packages())
    return None if _is_a_string(solver) else folder / f"{solver.path.stem}-{label}"


def outside_packages() -> Path:
    """The current folder or, within a package, the one that holds that."""
    package = package_of(Path.cwd())
    return package.folder.parent if package else Path.cwd()


def _is_read_only(folder: Path) -> bool:
    return is_unpacked(folder) or package_of(folder) is not None


def _is_a_string(solver: Solver) -> bool:
    return str(solver.path).startswith("<")


def save_numbered(start: Path, given: bytes, answer: bytes | None) -> tuple[Path, bool]:
    """As START-1.in, or the next that is free. Returns the path, and whether it is new."""
    for number in count(1):
        path = start.with_name(f"{start.name}-{number}.in")
        answers = [path.with_suffix(suffix) for suffix in (".ans", ".out")]
        if _holds(path, given) and _holds(answers[0], answer):
            return path, False
        if not any(map(os.path.lexists, (path, *answers))):
            try:
                (path if answer is None else answers[0]).touch(exist_ok=False)
            except FileExistsError:  # another judge has just taken it
                continue
            save(path, given, answer)
            break
    return path, True


def save(path: Path, given: bytes, answer: bytes | None) -> None:
    """The answer goes first, so that no judge sees the input without it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for target, content in ((path.with_suffix(".ans"), answer), (path, given)):
        if content is not None:
            with written_atomically(target) as stream:
                stream.write(content)


def _holds(path: Path, content: bytes | None) -> bool:
    if content is None:
        return not path.exists()
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
