"""Find the cases in a folder by pairing each input with its answer."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.limits import MB
from judge.model.problem import Case
from judge.storage.files import is_executable, is_litter, natural_order, shown

MOST_CASES = 200_000
LARGEST_FILE_MB = 2048

_INPUT_SUFFIX = "in"
_ANSWER_SUFFIXES = ("ans", "out")  # where there are both, NAME.out is often somebody's output
_FIRST_GROUPS = ("sample", "edge", "regression")


@dataclass
class FoundCases:
    cases: list[Case] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def find_cases(root: Path) -> FoundCases:
    found = FoundCases()
    for folder, names in _walk(root, set()):
        prefix = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        _pair(folder, names, prefix, found)
    return found


def refuse_too_many(count: int, where: Path) -> None:
    if count > MOST_CASES:
        raise JudgeError(f"{shown(where)}: more than {MOST_CASES:,} cases; split the problem")


def _walk(folder: Path, visited: set[str]) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with the names of its files, samples first."""
    if (real := os.path.realpath(folder)) in visited:  # a link may lead in a circle
        return
    files: list[str] = []
    folders: list[str] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if not is_litter(entry.name):
                (folders if entry.is_dir() else files).append(entry.name)
    yield folder, files
    rank = {name: index - len(_FIRST_GROUPS) for index, name in enumerate(_FIRST_GROUPS)}
    for name in sorted(folders, key=lambda name: (rank.get(name, 0), natural_order(name))):
        yield from _walk(folder / name, visited | {real})


def _pair(folder: Path, names: list[str], prefix: str, found: FoundCases) -> None:
    files: dict[str, dict[str, str]] = {suffix: {} for suffix in (_INPUT_SUFFIX, *_ANSWER_SUFFIXES)}
    for name in names:
        stem, _, suffix = name.rpartition(".")
        by_stem = files.get(suffix.lower())
        if by_stem is None or not stem or (suffix == "out" and is_executable(folder / name)):
            continue
        if stem in by_stem:
            raise JudgeError(f"{shown(folder)}: both {by_stem[stem]} and {name} exist; keep one")
        by_stem[stem] = name
    inputs = files[_INPUT_SUFFIX]
    refuse_too_many(len(found.cases) + len(inputs), folder)
    # Drives that ignore letter case let A.in and a.out pass for a pair, so we do too.
    loose_stems = {stem.casefold(): stem for stem in inputs}
    answers: dict[str, str] = {}
    for suffix in _ANSWER_SUFFIXES:
        for stem, name in sorted(files[suffix].items()):
            owner = stem if stem in inputs else loose_stems.get(stem.casefold())
            if owner is None:
                found.warnings.append(f"{shown(folder / name)} is an answer with no input")
            elif answers.setdefault(owner, name) != name:
                found.warnings.append(
                    f"{shown(folder / name)} is ignored; {answers[owner]} is used"
                )
    for stem in sorted(inputs, key=natural_order):
        path = _checked(folder / inputs[stem])
        answer = _checked(folder / answers[stem]) if stem in answers else None
        found.cases.append(Case(prefix + stem, path, answer, origin=path))


def _checked(path: Path) -> Path:
    status = os.stat(path) if os.path.exists(path) else None
    if status is None or not stat.S_ISREG(status.st_mode):
        raise JudgeError(f"{shown(path)}: not a regular file (is it a broken link?)")
    if status.st_size > LARGEST_FILE_MB * MB:
        raise JudgeError(f"{shown(path)}: larger than {LARGEST_FILE_MB:,} MB, the limit for a case")
    return path
