"""Load a user's description, and refuse one that no input can meet."""

from pathlib import Path

from judge.inputs.spec.generation import generate
from judge.inputs.spec.model import Spec, SpecError
from judge.inputs.spec.syntax import parse_spec
from judge.storage.files import FileError
from judge.storage.schema import read_settings


def load_spec(text: str) -> Spec:
    generate(spec := parse_spec(text), seed=0, size=3, bits=4)
    return spec


def read_spec(path: Path) -> Spec:
    try:
        return load_spec(read_settings(path))
    except SpecError as error:
        raise FileError(path, str(error)) from None
