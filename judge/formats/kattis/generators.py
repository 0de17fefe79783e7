"""The seeded commands of generators/generators.yaml, as BAPCtools writes it."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from judge.formats.kattis.metadata import Metadata
from judge.formats.kattis.yaml_file import read_yaml
from judge.model.errors import JudgeError
from judge.model.problem import GeneratorCall

_SEED = re.compile(r"\{seed(:[^}]*)?\}")


def seeded_calls(package: Path, metadata: Metadata) -> list[GeneratorCall]:
    """That file is no part of the format, so one that cannot be read gives none."""
    folder, calls = package / "generators", []
    with suppress(JudgeError, ValueError):
        for command in _commands(read_yaml(folder / "generators.yaml", metadata.constants).values):
            name, *arguments = shlex.split(_SEED.sub("{seed}", command).replace("{count}", "1"))
            if "/.." not in f"/{name}" and name[0] != "/" and (folder / name).exists():
                calls.append(GeneratorCall(folder / name, tuple(arguments)))
    return list(dict.fromkeys(calls))


def _commands(value: object) -> Iterator[str]:
    if isinstance(value, str) and _SEED.search(value) and "{name}" not in value:
        yield value
    for inner in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    ):
        yield from _commands(inner)
