"""Read a TOML file of settings strictly, with errors that say how to mend it."""

import math
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Self

from judge.model.errors import JudgeError
from judge.storage.files import display_path
from judge.storage.text import read_text

MAX_NUMBER = 1_000_000


def did_you_mean(word: str, choices: Collection[str]) -> str:
    """The end of a message about a word that is not among the choices."""
    import difflib

    if nearest := difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.5):
        return f"did you mean '{nearest[0]}'?"
    return f"the choices are {', '.join(sorted(choices))}" if choices else "there are none"


class Settings(NamedTuple):
    """One table of the file. A getter returns None if its key is absent."""

    path: Path
    values: dict[str, Any]
    prefix: str = ""

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(path, tomllib.loads(read_text(path)))
        except tomllib.TOMLDecodeError as error:
            raise JudgeError(f"{display_path(path)}: not valid TOML: {error}") from None

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                self.refuse(key, f"is not a known key; {did_you_mean(key, keys)}")

    def number(self, key: str, *, may_be_zero: bool = False) -> float | None:
        value = self._typed(key, (int, float), "a number")
        if value is None:
            return None
        if not (math.isfinite(value) and 0 <= value <= MAX_NUMBER and (value or may_be_zero)):
            least = "at least 0" if may_be_zero else "above 0"
            self.refuse(key, f"must be {least} and at most {MAX_NUMBER:,}, not {value}")
        return float(value)

    def integer(self, key: str, *, least: int) -> int | None:
        value: int | None = self._typed(key, (int,), "a whole number")
        if value is not None and value < least:
            self.refuse(key, f"must be at least {least}, not {value}")
        return value

    def text(self, key: str, choices: Collection[str] = ()) -> str | None:
        value: str | None = self._typed(key, (str,), "a string")
        if value is not None and choices and value not in choices:
            self.refuse(key, f"cannot be '{value}'; {did_you_mean(value, choices)}")
        return value

    def texts(self, key: str) -> tuple[str, ...] | None:
        value = self._typed(key, (list,), "a list of strings")
        if value is not None and not all(isinstance(item, str) for item in value):
            self.refuse(key, f"must be a list of strings, not {value!r}")
        return None if value is None else tuple(value)

    def file(self, key: str) -> Path | None:
        if (name := self.text(key)) is None:
            return None
        if not (path := self.path.parent / name).is_file():
            self.refuse(key, f"names {display_path(path)}, which is not a file")
        return path

    def table(self, key: str) -> "Settings":
        values = self._typed(key, (dict,), f"a table, as in [{self.prefix}{key}]")
        return Settings(self.path, values or {}, f"{self.prefix}{key}.")

    def tables(self) -> Iterator[tuple[str, "Settings"]]:
        return ((name, self.table(name)) for name in self.values)

    def refuse(self, key: str, reason: str) -> NoReturn:
        raise JudgeError(f"{display_path(self.path)}: '{self.prefix}{key}' {reason}")

    def _typed(self, key: str, types: tuple[type, ...], description: str) -> Any:
        value = self.values.get(key)
        if value is not None and type(value) not in types:
            self.refuse(key, f"must be {description}, not {value!r}")
        return value
