"""Read a spec from its text or its file."""

from pathlib import Path

from judge.spec.errors import SpecError
from judge.spec.generation import generate
from judge.spec.model import Spec, parse_spec
from judge.storage.files import FileError
from judge.storage.schema import read_settings


def load_spec(text: str) -> Spec:
    """Also refuses a spec that no input can meet."""
    generate(spec := parse_spec(text), seed=0, size=3, bits=4)
    return spec


def read_spec(path: Path) -> Spec:
    try:
        return load_spec(read_settings(path))
    except SpecError as error:
        raise FileError(path, str(error)) from None
