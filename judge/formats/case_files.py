"""Find the cases in a folder by pairing each input with its answer."""

import os
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from judge.formats import layouts
from judge.formats.layouts import Layout, role_of
from judge.model.errors import JudgeError
from judge.model.limits import MB
from judge.model.problem import Case
from judge.storage.files import (
    FileError,
    display_path,
    is_executable,
    is_ignored,
    natural_order,
    require_shallow,
)

MAX_CASES = 200_000
MAX_FILE_MB = 2048

_FIRST_GROUPS = ("sample", "edge", "regression")


@dataclass
class FoundCases:
    cases: list[Case] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class _Files:
    """One folder's files of one layout, by the names of their cases."""

    needs_no_answer: bool
    by_rank: dict[int, dict[str, Path]] = field(default_factory=dict)  # inputs have rank 0

    def add(self, rank: int, case: str, path: Path) -> None:
        if (other := self.by_rank.setdefault(rank, {}).setdefault(case, path)) != path:
            raise FileError(path.parent, f"both {other.name} and {path.name} exist; keep one")

    def paired(self, prefix: str) -> FoundCases:
        found = FoundCases()
        inputs = self.by_rank.get(0, {})
        # Drives that ignore letter case let A.in and a.out pass for a pair, so we do too.
        loose_names = {name.casefold(): name for name in inputs}
        answers: dict[str, Path] = {}
        for rank in sorted(self.by_rank.keys() - {0}):
            for name, path in sorted(self.by_rank[rank].items()):
                owner = name if name in inputs else loose_names.get(name.casefold())
                if owner is None:
                    found.warnings.append(f"{display_path(path)} is an answer with no input")
                elif answers.setdefault(owner, path) != path:
                    used = answers[owner].name
                    found.warnings.append(f"{display_path(path)} is ignored; {used} is used")
        for name, path in inputs.items():
            found.cases.append(Case(prefix + name, path, answers.get(name), origin=path))
        return found


def find_cases(root: Path, solver_stems: Collection[str] = ()) -> FoundCases:
    """Some layouts name the solver that a case is for; `solver_stems` then choose the cases."""
    found = FoundCases()
    unanswered: list[Case] = []
    for prefix, kinds in _walk(root, "", set(), solver_stems):
        here: list[Case] = []
        for files in kinds:
            part = files.paired(prefix)
            is_sure = files.needs_no_answer or any(case.answer for case in part.cases)
            (here if is_sure else unanswered).extend(part.cases)
            found.warnings += part.warnings
        found.cases += sorted(here, key=lambda case: natural_order(case.name))
        check_case_count(len(found.cases), root)
    if not found.cases:
        found.cases = sorted(unanswered, key=lambda case: natural_order(case.name))
    else:
        cause = "has no answer and is unlike the other cases, so it is not one"
        paths = (case.origin for case in unanswered if case.origin)
        found.warnings += [f"{display_path(path)} {cause}" for path in paths]
    _refuse_ambiguity(found.cases)
    return found


def check_case_count(count: int, where: Path) -> None:
    if count > MAX_CASES:
        raise FileError(where, f"more than {MAX_CASES:,} cases; split the problem")


def checked(path: Path) -> Path:
    status = os.stat(path) if os.path.exists(path) else None
    if status is None or not stat.S_ISREG(status.st_mode):
        raise FileError(path, "not a regular file (is it a broken link?)")
    if status.st_size > MAX_FILE_MB * MB:
        raise FileError(path, f"larger than {MAX_FILE_MB:,} MB, the limit for a case")
    return path


def _walk(
    folder: Path, prefix: str, above: set[str], solver_stems: Collection[str]
) -> Iterator[tuple[str, list[_Files]]]:
    """Each folder's files, samples first."""
    if (real := os.path.realpath(folder)) in above:  # a link may lead in a circle
        return
    files, folders = _listing(folder)
    kinds = _by_layout(folder, files, solver_stems)
    lowered = {name.lower(): name for name in folders}
    for inputs, answers in layouts.FOLDER_PAIRS.items():
        if inputs in lowered and answers in lowered:
            kinds.append(_side_by_side(folder / lowered[inputs], folder / lowered[answers]))
            folders = [name for name in folders if name not in (lowered[inputs], lowered[answers])]
        elif inputs in lowered and not any(map(role_of, _listing(folder / lowered[inputs])[0])):
            kinds.append(_side_by_side(folder / lowered[inputs], None))
    yield prefix, kinds
    rank = {name: index - len(_FIRST_GROUPS) for index, name in enumerate(_FIRST_GROUPS)}
    for name in sorted(folders, key=lambda name: (rank.get(name, 0), natural_order(name))):
        yield from _walk(folder / name, f"{prefix}{name}/", above | {real}, solver_stems)


def _listing(folder: Path) -> tuple[list[str], list[str]]:
    """The names of its files, and of its folders."""
    require_shallow(folder)
    files: list[str] = []
    folders: list[str] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if not is_ignored(entry.name):
                (folders if entry.is_dir() else files).append(entry.name)
    return sorted(files), folders


def _by_layout(folder: Path, names: list[str], solver_stems: Collection[str]) -> list[_Files]:
    roles = {name: role for name in names if (role := role_of(name))}
    owners = {role.owner for role in roles.values() if role.owner}
    others = {os.path.splitext(name)[0] for name in names if name not in roles} if owners else ()
    if len(owners) > 1 and len(own := owners.intersection(solver_stems)) == 1:
        roles = {name: role for name, role in roles.items() if role.owner in ("", *own)}
    elif len(owners) > 1 and not owners.isdisjoint([*others, *solver_stems]):
        cause = f"holds the cases of several programs ({', '.join(sorted(owners))})"
        raise FileError(folder, f"{cause}; judge one of those at a time, or give each a folder")
    kinds: dict[Layout, _Files] = {}
    for name, role in roles.items():
        may_be_a_program = name.endswith(".out") or "." not in name
        if not (may_be_a_program and is_executable(folder / name)):
            files = kinds.setdefault(role.layout, _Files(role.layout.needs_no_answer))
            files.add(role.rank, role.case, folder / name)
    return list(kinds.values())


def _side_by_side(inputs: Path, answers: Path | None) -> _Files:
    files = _Files(needs_no_answer=answers is not None)
    listed = [list(_all_files(root, "")) if root else [] for root in (inputs, answers)]
    shared = {name for name, _ in listed[0]} & {name for name, _ in listed[1]}
    for rank, side in enumerate(listed):
        for name, path in side:
            is_data = path.suffix.lower() in ("", *layouts.DATA_SUFFIXES) or name in shared
            if not is_data or path.stem.lower() == "readme":
                continue
            if (
                (role := role_of(path.name))
                and role.layout is layouts.PLAIN
                and role.rank
                and not rank
            ):
                raise JudgeError(
                    f"{display_path(path)} is named as an answer but lies among the inputs, and "
                    f"there is also {display_path(answers or inputs)}/; keep the answers in one "
                    "place"
                )
            files.add(
                rank, name.removesuffix(path.name) + layouts.case_in_paired_folder(path.name), path
            )
    return files


def _all_files(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    files, folders = _listing(folder)
    yield from ((prefix + name, folder / name) for name in files)
    for name in folders:
        if not (folder / name).is_symlink():
            yield from _all_files(folder / name, f"{prefix}{name}/")


def _refuse_ambiguity(cases: list[Case]) -> None:
    inputs: dict[str, Path] = {}
    for case in cases:
        assert isinstance(case.input, Path)
        if (other := inputs.setdefault(case.name, checked(case.input))) != case.input:
            raise JudgeError(
                f"{display_path(other)} and {display_path(case.input)} are both the case "
                f"'{case.name}', in two layouts; keep one, or give each layout a folder"
            )
        if isinstance(case.answer, Path):
            checked(case.answer)
