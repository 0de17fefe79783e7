"""Read typed values from a table of settings, with errors that say how to correct them.

The table may come from TOML, YAML, JSON or keyword arguments.
"""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from judge.model.errors import JudgeError
from judge.model.limits import MAX_NUMBER
from judge.storage.files import FileError, display_path
from judge.storage.text import read_text

MAX_SETTINGS_BYTES = 256 * 1024
MAX_NESTING = 32
TOO_DEEP = f"nested more than {MAX_NESTING} deep"
_TOO_LONG = "has a whole number of more than 64 bits"
_KEY = (
    r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""  # one part of a dotted key
)
_MAX_CHOICES = 40


def did_you_mean(word: str, choices: Collection[str]) -> str:
    """The end of a message about a word that is not among the choices."""
    import difflib

    if nearest := difflib.get_close_matches(word[:100].lower(), choices, n=1, cutoff=0.5):
        return f"did you mean '{nearest[0]}'?"
    more = f" and {len(choices) - _MAX_CHOICES:,} more" * (len(choices) > _MAX_CHOICES)
    listed = ", ".join(sorted(choices)[:_MAX_CHOICES]) + more
    return f"the choices are {listed}" if choices else "there are none"


def typography_hint(text: str) -> str:
    """The end of a message about text that may have been pasted from a page or a word processor."""
    if re.search(r"[\xa0\u202f\u2007]|\\xa0|\\u202f", text):
        return "; it has a no-break space, which looks like a space but is not: retype it"
    if re.search(r"[\u2009\u200b\u3000]", text):
        return "; it has a wide or invisible space: retype it"
    return "; it has curly quotes: type straight ones" if re.search("[\u2018-\u201f]", text) else ""


class Table(NamedTuple):
    """A getter returns None if its key is absent, and raises JudgeError for a wrong value."""

    values: Mapping[str, Any]
    path: Path | None = None
    prefix: str = ""
    is_yaml: bool = False  # every scalar is text, and a list may be one string of words
    is_lenient: bool = False  # a value of the wrong type, or a number out of range, is absent

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                self.refuse(key, f"is not a known key; {did_you_mean(key, keys)}")

    def unknown(self, keys: Collection[str]) -> list[str]:
        """A warning for each other key, for formats to which tools add keys of their own."""
        others = (key for key in self.values if key not in keys)
        return [self._message(key, f"is ignored; {did_you_mean(key, keys)}") for key in others]

    def get(self, key: str, types: type | tuple[type, ...], description: str = "") -> Any:
        value = self.values.get(key)
        if value is None or (isinstance(value, types) and (types is bool) == (type(value) is bool)):
            return value
        self._report(key, f"must be {description}, not {value!r}")
        return None

    def flag(self, key: str) -> bool:
        return bool(self.get(key, bool, "True or False"))

    def number(
        self, key: str, *, may_be_zero: bool = False, maximum: int = MAX_NUMBER
    ) -> float | None:
        value = self.values.get(key)
        with suppress(ValueError):
            value = float(value) if self.is_yaml and isinstance(value, str) else value
        if (value := self._replace(values={key: value}).get(key, (int, float), "a number")) is None:
            return None
        if 0 <= value <= maximum and (value or may_be_zero):
            return float(value)
        least = "at least 0" if may_be_zero else "above 0"
        self._report(key, f"must be {least} and at most {maximum:,}, not {value}")
        return None

    def integer(self, key: str, *, minimum: int, maximum: int | None = None) -> int | None:
        value: int | None = self.get(key, int, "a whole number")
        if value is not None and not minimum <= value <= (maximum or value):
            bound = f"at least {minimum}" if value < minimum else f"at most {maximum}"
            self.refuse(key, f"must be {bound}, not {value}")
        return value

    def text(self, key: str, choices: Collection[str] = ()) -> str | None:
        value: str | None = self.get(key, str, "a string")
        return value if value is None else self._chosen(key, value, choices)

    def texts(self, key: str, choices: Collection[str] = ()) -> tuple[str, ...] | None:
        if (value := self.values.get(key)) is None:
            return None
        items = value.split() if self.is_yaml and isinstance(value, str) else value
        if not (isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)):
            kinds = "a string or a list of strings" if self.is_yaml else "a list of strings"
            self.refuse(key, f"must be {kinds}, not {value!r}")
        return tuple(self._chosen(key, item, choices) for item in items)

    def words(self, key: str, choices: Collection[str] = ()) -> tuple[str, ...]:
        """As `texts`, but an absent list is empty."""
        return self.texts(key, choices) or ()

    def file(self, key: str) -> Path | None:
        """A path relative to the table's own file."""
        if (name := self.text(key)) is None or self.path is None:
            return None
        if not (path := self.path.parent / name).is_file():
            self.refuse(key, f"names {display_path(path)}, which is not a file")
        return path

    def is_table(self, key: str) -> bool:
        return isinstance(self.values.get(key), dict)

    def table(self, key: str) -> "Table":
        """An absent table is empty."""
        kind = "a map of keys to values" if self.is_yaml else f"a table, as in [{self.prefix}{key}]"
        return self._replace(values=self.get(key, dict, kind) or {}, prefix=f"{self.prefix}{key}.")

    def tables(self) -> Iterator[tuple[str, "Table"]]:
        return ((name, self.table(name)) for name in self.values)

    def listed_tables(self, key: str) -> Iterator["Table"]:
        """As TOML's [[key]] gives them."""
        for item in self.get(key, list, f"tables, as in [[{key}]]") or ():
            yield self._replace(values={key: item}).table(key)

    @property
    def where(self) -> str:
        return display_path(self.path) if self.path else ""

    def refuse(self, key: str, reason: str) -> NoReturn:
        raise JudgeError(self._message(key, reason))

    def _chosen(self, key: str, value: str, choices: Collection[str]) -> str:
        if choices and value not in choices:
            self.refuse(key, f"cannot be '{value}'; {did_you_mean(value, choices)}")
        return value

    def _report(self, key: str, reason: str) -> None:
        if not self.is_lenient:
            self.refuse(key, reason)

    def _message(self, key: str, reason: str) -> str:
        where = f"{self.where}: " if self.path else ""
        return f"{where}'{self.prefix}{key}' {reason}{typography_hint(key + reason)}"


def read_settings(path: Path) -> str:
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise FileError(
            path, f"larger than {MAX_SETTINGS_BYTES // 1024} KB, the limit for settings"
        )
    return read_text(path)


def read_toml(path: Path) -> Table:
    text = read_settings(path)
    # The parser is quadratic in the parts of a key, and numbers cannot be of any length.
    if re.search(
        rf"(?m)^[ \t\[]*+(?:{_KEY}){{{MAX_NESTING}}}|[{{,](?:{_KEY}){{{MAX_NESTING}}}", text
    ):
        raise FileError(path, TOO_DEEP)
    try:
        values = tomllib.loads(text)
        _check_size(values, path, 0)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text
        raise FileError(path, f"not valid TOML: {error}{typography_hint(line)}") from None
    except RecursionError:
        raise FileError(path, TOO_DEEP) from None
    except ValueError:
        raise FileError(path, _TOO_LONG) from None
    return Table(values, path)


def _check_size(value: object, path: Path, depth: int) -> None:
    if depth > MAX_NESTING:
        raise FileError(path, TOO_DEEP)
    if isinstance(value, int) and value.bit_length() > 64:
        raise FileError(path, _TOO_LONG)
    for inner in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    ):
        _check_size(inner, path, depth + 1)
