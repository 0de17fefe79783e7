"""Read a spec from its text or its file."""

from collections.abc import Sequence
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.scoring import Subtask
from judge.spec.errors import SpecError
from judge.spec.generation import generate
from judge.spec.model import Spec, parse_spec
from judge.storage.files import FileError
from judge.storage.schema import read_settings


def load_spec(text: str) -> Spec:
    """Also refuses a spec that no input can meet."""
    generate(spec := parse_spec(text), seed=0, size=3, bits=4)
    return spec


def read_spec(path: Path, subtasks: Sequence[Subtask] = ()) -> Spec:
    """With the rules that those subtasks add."""
    try:
        spec = load_spec(read_settings(path))
    except SpecError as error:
        raise FileError(path, str(error)) from None
    for subtask in (each for each in subtasks if each.rules):
        spec = _with_rules(spec, subtask)
    return spec


def _with_rules(spec: Spec, subtask: Subtask) -> Spec:
    where = f"problem.toml: the rules of the subtask '{subtask.name}'"
    lines = [*spec.text.rstrip().split("\n"), *map(str.strip, "\n".join(subtask.rules).split("\n"))]
    try:
        narrowed = load_spec("\n".join(lines) + "\n")
    except SpecError as error:
        at = f" at '{lines[error.line - 1]}'" if 0 < error.line <= len(lines) else ""
        raise JudgeError(f"{where} do not fit the spec{at}: {error.cause}") from None
    if len(narrowed.scopes) != len(spec.scopes) or {each.name for each in narrowed.fields} - {
        each.name for each in spec.fields
    }:
        raise JudgeError(f"{where} may not add to the input's format")
    return narrowed
