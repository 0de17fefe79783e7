"""Read a spec from its text or its file."""

from pathlib import Path

from judge.spec.analysis.analyser import analyse
from judge.spec.errors import SpecError
from judge.spec.generation import generate
from judge.spec.model import Spec
from judge.spec.syntax.parser import parse
from judge.storage.files import FileError
from judge.storage.schema import read_settings


def parse_spec(text: str, *, needs_bounds: bool = True) -> Spec:
    """Raises SpecError. Without `needs_bounds`, the result may serve only to check inputs."""
    lines = parse(text)
    root, rules = analyse(lines, needs_bounds=needs_bounds)
    return Spec(text, lines, root, rules)


def load_spec(text: str) -> Spec:
    """Also refuses a spec that no input can meet."""
    generate(spec := parse_spec(text), seed=0, size=3, bits=4)
    return spec


def read_spec(path: Path) -> Spec:
    try:
        return load_spec(read_settings(path))
    except SpecError as error:
        raise FileError(path, str(error)) from None
