"""Load the lexicons, and compile their patterns when they are first needed."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_COMMON = "common"
_UNBOUNDED = (
    "article",
    "time_limit",
    "memory_limit",
    "before_a_name",
)  # more letters may follow these
_REFERENCE = re.compile(r"<(?:(\w+):)?(\w+)>")

Patterns = dict[str, list[re.Pattern[str]]]


class Lexicon:
    def __init__(self, name: str) -> None:
        self.name = name
        self._data, self._common = _read(name), _read(_COMMON)
        self._words: dict[str, str] = self._common["words"] | self._data["words"]
        self._words["numeral"] = "|".join(sorted(self.numerals, key=len, reverse=True))
        self._compiled: dict[str, re.Pattern[str]] = {}
        self.letters = re.compile(self._data["letters"])
        self.weight: float = self._data.get("weight", 1)
        self.separator = " " if self._data["has_spaces"] else ""

    @property
    def numerals(self) -> dict[str, int]:
        return dict(self._data["numerals"])

    @property
    def ordinals(self) -> dict[str, int]:
        return dict(self._data["ordinals"])

    @property
    def units(self) -> dict[str, dict[str, float]]:
        """Of time in seconds, and of memory in MB."""
        return dict(self._data["units"])

    @cached_property
    def headings(self) -> dict[str, re.Pattern[str]]:
        return {role: re.compile(pattern) for role, pattern in self._data["headings"].items()}

    @cached_property
    def phrases(self) -> Patterns:
        """By kind. A phrase ends where a word does."""
        end = r"(?![^ ])" * bool(self.separator)
        patterns: Patterns = {}
        for table in (self._data["phrases"], self._common["phrases"]):
            for kind, sources in table.items():
                own = [re.compile(f"(?:{self._expanded(source)}){end}") for source in sources]
                patterns[kind] = [*patterns.get(kind, ()), *own]
        return patterns

    def word(self, name: str) -> re.Pattern[str]:
        """The pattern of an entry in [words], to search for."""
        if name not in self._compiled:
            edge = r"(?<![a-z])" * bool(self.separator), r"(?![a-z])" * bool(self.separator)
            edge = ("", "") if name in _UNBOUNDED else edge
            self._compiled[name] = re.compile(self._expanded(f"<{name}>").join(edge))
        return self._compiled[name]

    def _expanded(self, pattern: str) -> str:
        def group(reference: re.Match[str]) -> str:
            slot, name = reference.groups()
            return f"(?{f'P<{slot}>' if slot else ':'}{self._expanded(self._words[name])})"

        # A line break in a long pattern separates alternatives.
        pattern = pattern.strip("\n").replace("\n", "|")
        return _REFERENCE.sub(group, pattern).replace(" ", self.separator)


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def lexicons() -> list[Lexicon]:
    """English comes first."""
    names = sorted(path.stem for path in _FOLDER.glob("*.toml") if path.stem != _COMMON)
    return list(map(Lexicon, sorted(names, key=lambda name: name != "en")))


def by_use_in(text: str) -> list[Lexicon]:
    """The likeliest first. Kana tell Japanese from Chinese, so a share of them is enough."""
    return sorted(lexicons(), key=lambda own: -len(own.letters.findall(text)) * own.weight)


def any_word(name: str, among: Iterable[Lexicon] = ()) -> re.Pattern[str]:
    """An entry of [words] in all the languages."""
    return re.compile("|".join(own.word(name).pattern for own in among or lexicons()))
