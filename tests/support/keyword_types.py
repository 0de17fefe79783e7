"""Write judge/api/keyword_types.py from the table of options: `python -m tests.support.keyword_types`.

A type checker cannot run code, so the types of the keywords must stand in a file.
"""

from pathlib import Path

import judge
from judge.api.keywords import keywords_of
from judge.commands.registry import COMMANDS
from judge.model.options import OPTIONS, Kind

PATH = Path(__file__).parents[2] / "judge/api/keyword_types.py"
_HEAD = """\
\"""The types of the API's keywords. `python -m tests.support.keyword_types` writes this file.\"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Literal, TypedDict

from judge.api.sources import Source

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

PathLike = str | os.PathLike[str]
Program = PathLike | Source
Targets = Program | Iterable[Program]
Pair = tuple[str | bytes, str | bytes | None]  # an input and its answer
Record = Mapping[str, object] | Iterable[Mapping[str, object]]  # of a data set
Cases = PathLike | Iterable[Pair] | Mapping[str, Pair] | Record
"""
_TYPES = {
    Kind.SWITCH: "bool",
    Kind.NUMBER: "float | None",
    Kind.NUMBER_OR_ZERO: "float | None",
    Kind.INTEGER: "int | None",
    Kind.COUNT: "int | None",
    Kind.SIZE: 'int | Literal["max"] | None',
    Kind.TEXT: "str | None",
    Kind.PATH: "PathLike | None",
    Kind.PATTERNS: "str | Sequence[str] | None",
    Kind.FLAGS: "str | Sequence[str] | None",
    Kind.PROGRAM: "Program | None",
    Kind.GENERATOR: '"Program | Callable[[Random], str] | SearchStrategy[str] | None"',
    Kind.CASES: "Cases | None",
}


def _type_of(name):
    if name not in OPTIONS:
        return _TYPES[Kind.PATH]  # of a report
    choices = ", ".join(f'"{choice}"' for choice in OPTIONS[name].choices)
    return f"Literal[{choices}] | None" if choices else _TYPES[OPTIONS[name].kind]


def source():
    judging = [keywords_of(own) for own in COMMANDS.values() if not own.prints_text]
    common = [name for name in judging[0] if all(name in own for own in judging)]
    classes = {"Session": ("", keywords_of(None)), "Common": ("Session", common)}
    for name, command in COMMANDS.items():
        if name not in judge.__all__:
            continue
        classes[name.title()] = "" if command.prints_text else "Common", keywords_of(command)
    text = _HEAD
    for name, (base, keywords) in classes.items():
        text += f"\n\nclass {name}Keywords({base + 'Keywords' if base else 'TypedDict'}, total=False):\n"
        own = (key for key in keywords if not base or key not in classes[base][1])
        text += "".join(f"    {key}: {_type_of(key)}\n" for key in own)
    return text


if __name__ == "__main__":
    PATH.write_text(source())
