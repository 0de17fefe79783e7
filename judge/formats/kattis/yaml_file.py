"""Read a package's YAML files. Scalars stay as they were written: a flag `010` or `no` is text."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Self

import yaml

from judge.build.sources import with_constants
from judge.model.errors import JudgeError
from judge.storage.files import display_path
from judge.storage.schema import MAX_NUMBER, did_you_mean
from judge.storage.text import read_text


class _Loader(yaml.SafeLoader):
    pass


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


class YamlMap(NamedTuple):
    """One map of a file. A key with no value counts as absent."""

    path: Path
    values: dict[str, Any]
    prefix: str = ""

    @classmethod
    def read(cls, path: Path, constants: Mapping[str, str] = {}) -> Self:
        """A file that does not exist is empty."""
        text = read_text(path) if path.is_file() else ""
        try:
            values = yaml.load(with_constants(text.encode(), constants), _Loader) or {}
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f" at line {mark.line + 1}" if mark else ""
            cause = getattr(error, "problem", None) or error
            raise JudgeError(f"{display_path(path)}: not valid YAML{where}: {cause}") from None
        if not isinstance(values, dict):
            raise JudgeError(f"{display_path(path)}: must be a map of keys to values")
        return cls(path, _present(values))

    def text(self, key: str) -> str:
        if not isinstance(value := self.values.get(key, ""), str):
            self.refuse(key, f"must be a string, not {value!r}")
        return value

    def words(self, key: str, choices: Collection[str] = ()) -> tuple[str, ...]:
        """A list of strings, or one string of several words."""
        value = self.values.get(key, [])
        words = value.split() if isinstance(value, str) else value
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            self.refuse(key, f"must be a string or a list of strings, not {value!r}")
        for word in words:
            if choices and word not in choices:
                self.refuse(key, f"cannot be '{word}'; {did_you_mean(word, choices)}")
        return tuple(words)

    def number(self, key: str, default: float) -> float:
        try:
            value = float(self.values.get(key, default))
        except (TypeError, ValueError):
            value = math.nan
        if not 0 < value <= MAX_NUMBER:
            self.refuse(key, f"must be a number above 0, not {self.values[key]!r}")
        return value

    def is_map(self, key: str) -> bool:
        return isinstance(self.values.get(key), dict)

    def map(self, key: str) -> "YamlMap":
        if key in self.values and not self.is_map(key):
            self.refuse(key, f"must be a map of keys to values, not {self.values[key]!r}")
        return YamlMap(self.path, _present(self.values.get(key, {})), f"{self.prefix}{key}.")

    def unknown(self, keys: Collection[str]) -> list[str]:
        """A warning for each other key. Tools add their own, so it is no error."""
        return [
            f"{display_path(self.path)}: '{self.prefix}{key}' is ignored; {did_you_mean(key, keys)}"
            for key in self.values
            if key not in keys
        ]

    def refuse(self, key: str, reason: str) -> NoReturn:
        raise JudgeError(f"{display_path(self.path)}: '{self.prefix}{key}' {reason}")


def _present(values: dict[Any, Any]) -> dict[str, Any]:
    return {str(key): value for key, value in values.items() if value is not None}
