"""Save a failing input, as a case or apart from them, and never over another file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from judge.formats.registry import is_cph
from judge.formats.workspace import package_of
from judge.model.plan import Diagnostics, Plan
from judge.model.problem import Solver
from judge.model.results import FailingInput
from judge.storage.files import UNCONFIRMED, display_path, is_unpacked, written_atomically

REGRESSION = "regression"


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


def unconfirmed_folder(plan: Plan, home: Path) -> Path:
    """It is hidden, so nothing takes its files for cases or solvers. A workspace has its own."""
    if own := plan.problem.folder:
        return own.parents[1] / UNCONFIRMED / own.name
    return home / UNCONFIRMED


def save_unconfirmed(example: FailingInput, solver: Solver, plan: Plan) -> FailingInput:
    """With the folder to which the user may move it. Raises OSError."""
    if (start := name_beside(solver, "shrunk" if example.original else "diff", plan)) is None:
        return example
    own = plan.problem.folder
    cases = own / REGRESSION if own else folder_of_cases(plan) or start.parent
    answer = example.expected if plan.reference or example.self_check else None
    (folder := unconfirmed_folder(plan, start.parent)).mkdir(parents=True, exist_ok=True)
    path, _ = save_numbered(folder / start.name, example.input, answer, also_free_in=cases)
    return example._replace(case_file=path, is_new_case=True, case_folder=cases)


def outside_packages() -> Path:
    """The current folder or, within a package, the one that holds that."""
    package = package_of(Path.cwd())
    return package.folder.parent if package else Path.cwd()


def _is_read_only(folder: Path) -> bool:
    return is_unpacked(folder) or package_of(folder) is not None


def _is_a_string(solver: Solver) -> bool:
    return str(solver.path).startswith("<")


@contextmanager
def warning_if_unsaved(diagnostics: Diagnostics) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        folder = display_path(Path(error.filename or "").parent)
        diagnostics.warn(f"cannot save a case in {folder}: {error.strerror}")


def save_numbered(
    start: Path, given: bytes, answer: bytes | None, also_free_in: Path | None = None
) -> tuple[Path, bool]:
    """As START-1.in, or the next that is free. Returns the path, and whether it is new."""
    for number in count(1):
        path = start.with_name(f"{start.name}-{number}.in")
        answers = [path.with_suffix(suffix) for suffix in (".ans", ".out")]
        if _holds(path, given) and _holds(answers[0], answer):
            return path, False
        elsewhere = [also_free_in / own.name for own in (path, *answers) if also_free_in]
        if not any(map(os.path.lexists, (path, *answers, *elsewhere))):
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
