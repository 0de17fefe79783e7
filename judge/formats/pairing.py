"""Pair the inputs of one folder, or of two folders side by side, with their answers."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from judge.formats.layouts import Role, loose_name, role_of
from judge.model.errors import JudgeError
from judge.storage.files import FileError, display_path

_DATA_SUFFIXES = (".txt", ".in", ".out", ".ans")
# Ever looser ways for an answer to find its input.
_KEYS: tuple[Callable[[Role], Hashable], ...] = (
    lambda role: (role.case, role.shape),
    lambda role: role.case,
    lambda role: role.case.casefold(),
    lambda role: loose_name(role.case),
)

Pair = tuple[str, Path, Path | None]  # a case's name, its input and its answer


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)
    doubtful: list[Pair] = field(default_factory=list)  # inputs with no answer, unlike the rest
    warnings: list[str] = field(default_factory=list)

    def add(self, other: "Pairing") -> None:
        self.pairs += other.pairs
        self.doubtful += other.doubtful
        self.warnings += other.warnings


def pair_files(roles: Mapping[Path, Role]) -> Pairing:
    pairing, answers = Pairing(), dict[Path, Path]()
    inputs = [path for path, role in roles.items() if not role.rank]
    inputs.sort(key=lambda path: roles[path].has_word)  # the last with a key is the one found
    left = sorted((path for path in roles if roles[path].rank), key=lambda path: roles[path].rank)
    for key in _KEYS:
        by_key = {key(roles[path]): path for path in inputs} if left else {}
        candidates, left = left, []
        for path in candidates:
            if (owner := by_key.get(key(roles[path]))) is None:
                left.append(path)
            elif (used := answers.setdefault(owner, path)) != path:
                name = used.name if used.parent == path.parent else display_path(used)
                pairing.warnings.append(f"{display_path(path)} is ignored; {name} is used")
    pairing.warnings += [f"{display_path(path)} is an answer with no input" for path in left]
    answered_shapes = {roles[path].shape for path in answers}
    for path in inputs:
        role, answer = roles[path], answers.get(path)
        if answer or role.needs_no_answer:
            pairing.pairs.append((role.case, path, answer))
        elif role.looks_like_a_case:
            is_like_the_rest = role.shape in answered_shapes
            (pairing.pairs if is_like_the_rest else pairing.doubtful).append(
                (role.case, path, None)
            )
    return pairing


def pair_folders(
    inputs: Mapping[str, Path], answers: Mapping[str, Path], answer_folder: Path | None
) -> Pairing:
    """The files of each side, by their paths within its folder."""
    shared = set(map(_without_ending, inputs)) & set(map(_without_ending, answers))
    roles: dict[Path, Role] = {}
    for rank, side in enumerate((inputs, answers)):
        names: dict[str, Path] = {}
        for name, path in side.items():
            role, case = role_of(path.name), _without_ending(name)
            if path.stem.lower() == "readme" or not (role or not path.suffix or case in shared):
                continue
            if answer_folder and not rank and path.suffix.lower() in (".ans", ".out"):
                raise JudgeError(
                    f"{display_path(path)} is named as an answer but lies among the inputs, and "
                    f"there is also {display_path(answer_folder)}/; keep the answers in one place"
                )
            if role and role.case and (case not in shared or _is_just_numbered(role)):
                case = name.removesuffix(path.name) + role.case
            if (other := names.setdefault(case, path)) != path:
                raise FileError(path.parent, f"both {other.name} and {path.name} exist; keep one")
            roles[path] = Role(case, rank, (), needs_no_answer=answer_folder is not None)
    return pair_files(roles)


def _without_ending(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return stem if stem and (dot + suffix).lower() in _DATA_SUFFIXES else name


def _is_just_numbered(role: Role) -> bool:
    """As input1.txt."""
    return role.has_word and role.case.isdigit()
