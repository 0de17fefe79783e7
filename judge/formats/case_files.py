"""Find the cases in a folder, at any depth, or the one case of a file."""

import os
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from judge.formats.layouts import Role, is_misnamed_case, role_of
from judge.formats.misnamed import PROBLEM_SETTINGS
from judge.formats.pairing import Pair, Pairing, pair_files, pair_folders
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


def find_cases(root: Path, solver_stems: Collection[str] = ()) -> FoundCases:
    """Some layouts name the solver that a case is for; `solver_stems` then choose the cases."""
    if not root.is_dir():
        return FoundCases([_case_of_file(checked(root))])
    found = FoundCases()
    doubtful: list[Case] = []
    for prefix, pairing in _walk(root, "", set(), solver_stems):
        found.cases += _in_order(prefix, pairing.pairs)
        doubtful += _in_order(prefix, pairing.doubtful)
        found.warnings += pairing.warnings
        check_case_count(len(found.cases), root)
    if not found.cases:
        found.cases = doubtful
        check_case_count(len(doubtful), root)
    else:
        cause = "has no answer and is unlike the other cases, so it is not one"
        paths = (case.origin for case in doubtful if case.origin)
        found.warnings += [f"{display_path(path)} {cause}" for path in paths]
    _refuse_ambiguity(found.cases)
    return found


def holds_cases(folder: Path) -> bool:
    """A quick guess, from the first file that is named like one."""
    roles = (role_of(path.name) for _, path in (_all_files(folder) if folder.is_dir() else ()))
    return any(role and role.looks_like_a_case for role in roles)


def check_case_count(count: int, where: Path) -> None:
    if count > MAX_CASES:
        raise FileError(where, f"more than {MAX_CASES:,} cases; split the problem")


def checked(path: Path) -> Path:
    try:
        status = os.stat(path)
    except OSError:
        status = None
    if status is None or not stat.S_ISREG(status.st_mode):
        raise FileError(path, "not a regular file (is it a broken link?)")
    if status.st_size > MAX_FILE_MB * MB:
        raise FileError(path, f"larger than {MAX_FILE_MB:,} MB, the limit for a case")
    return path


def _case_of_file(file: Path) -> Case:
    """It may be either file of a pair. Any other is an input with no answer."""
    for folder in (file.parent, file.parent.parent)[: 1 + bool(_role_of_folder(file.parent.name))]:
        _, pairing = next(_walk(folder, "", set(), None))
        for name, given, answer in pairing.pairs:
            if answer and file in (given, answer):
                return Case(name or given.stem, checked(given), checked(answer), origin=given)
    if (role := role_of(file.name)) and role.rank:
        raise FileError(file, "is named as an answer, and has no input beside it")
    return Case((role and role.case) or file.stem, file, origin=file)


def _in_order(prefix: str, pairs: list[Pair]) -> list[Case]:
    """A name that says only "input" leaves its folder to name the case."""
    cases = (
        Case(prefix + name if name else prefix[:-1] or given.stem, given, answer, origin=given)
        for name, given, answer in pairs
    )
    return sorted(cases, key=lambda case: natural_order(case.name))


def _walk(
    folder: Path, prefix: str, above: set[str], solver_stems: Collection[str] | None
) -> Iterator[tuple[str, Pairing]]:
    """Each folder's files, samples first."""
    if (real := os.path.realpath(folder)) in above:  # a link may lead in a circle
        return
    files, folders = _listing(folder)
    pairing = _pair_within(folder, files, solver_stems)
    if prefix and PROBLEM_SETTINGS in files:
        cause = "settings are read only from the top of the cases' folder"
        pairing.warnings.append(f"{display_path(folder / PROBLEM_SETTINGS)} is not used: {cause}")
    for inputs, *answers in _side_by_side(folder, folders):
        pairing.add(_pair_across(folder / inputs, [folder / name for name in answers]))
        folders = [name for name in folders if name not in (inputs, *answers)]
    yield prefix, pairing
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
    return sorted(files), sorted(folders)


def _all_files(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    files, folders = _listing(folder)
    yield from ((prefix + name, folder / name) for name in files)
    for name in folders:
        if not (folder / name).is_symlink():
            yield from _all_files(folder / name, f"{prefix}{name}/")


def _pair_within(folder: Path, names: list[str], solver_stems: Collection[str] | None) -> Pairing:
    """With None for `solver_stems`, the cases of every program count."""
    roles: dict[Path, Role] = {}
    others: list[str] = []
    for name in names:
        role, path = role_of(name), folder / name
        if role and not ((name.endswith(".out") or "." not in name) and is_executable(path)):
            roles[path] = role
        else:
            others.append(name)
    left_out = set() if solver_stems is None else _other_owners(folder, roles, others, solver_stems)
    pairing = pair_files({path: role for path, role in roles.items() if role.owner not in left_out})
    for name in filter(is_misnamed_case, others):
        cause = "looks like a case, but its ending is not known, so it is not used"
        pairing.warnings.append(f"{display_path(folder / name)} {cause}")
    neighbours = os.listdir(folder.parent) + others if left_out else []
    for owner in sorted(left_out - {os.path.splitext(name)[0] for name in neighbours}):
        cause = "are not used, since others there are named for the solver"
        pairing.warnings.append(f"the cases of '{owner}' in {display_path(folder)} {cause}")
    return pairing


def _other_owners(
    folder: Path, roles: dict[Path, Role], other_files: list[str], solver_stems: Collection[str]
) -> set[str]:
    """The programs, other than the solver, that have cases here."""
    owners = {role.owner for role in roles.values()} - {""}
    if len(owners) < 2:
        return set()
    if len(own := owners.intersection(solver_stems)) == 1:
        return owners - own
    if own or not owners.isdisjoint(os.path.splitext(name)[0] for name in other_files):
        cause = f"holds the cases of several programs ({', '.join(sorted(owners))})"
        raise FileError(folder, f"{cause}; judge one of those at a time, or give each a folder")
    return set()


def _role_of_folder(name: str) -> Role | None:
    return role if (role := role_of(name)) and role.has_word else None


def _side_by_side(parent: Path, folders: list[str]) -> Iterator[list[str]]:
    """Each folder of inputs, followed by the folders that may hold their answers."""
    roles = {name: role for name in folders if (role := _role_of_folder(name))}
    for name, role in roles.items():
        if role.rank:
            continue
        alike = (other for other in roles if roles[other].case.casefold() == role.case.casefold())
        ranks = sorted((roles[other].rank, other) for other in alike)
        answers = [other for rank, other in ranks if rank]
        inner = (role_of(path.name) for _, path in _all_files(parent / name))
        if answers or not any(found and found.has_word for found in inner):
            yield [name, *answers]


def _pair_across(inputs: Path, answers: list[Path]) -> Pairing:
    first = next(iter(answers), None)
    pairing = pair_folders(
        dict(_all_files(inputs)), dict(_all_files(first) if first else ()), first
    )
    for other in answers[1:]:
        pairing.warnings.append(f"{display_path(other)}/ is ignored; {answers[0].name}/ is used")
    if (role := role_of(inputs.name)) and role.case:  # as in test_in/
        pairing.pairs = [(f"{role.case}/{pair[0]}", *pair[1:]) for pair in pairing.pairs]
    return pairing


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
