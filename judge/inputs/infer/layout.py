"""The format part of a spec while it is being inferred, and the statement's names for it."""

import re
from dataclasses import dataclass, field

from judge.spec.syntax.parser import FUNCTIONS, KEYWORDS

SYMBOL = r"(?P<base>[A-Za-z]+'?)(?:_\{(?P<sub>(?:[^{}]|\{[^{}]*\})*)\})?"
_RESERVED = {"is", "are", "has", "lines", "tests", *KEYWORDS, *FUNCTIONS}


@dataclass
class Layout:
    lines: list[str] = field(default_factory=list)
    scalars: dict[tuple[str, str], str] = field(default_factory=dict)  # by base and subscript
    lists: dict[str, list[str]] = field(default_factory=dict)  # by base
    columns: dict[tuple[str, str], str] = field(default_factory=dict)  # as x_{i,1} and x_{i,2}
    first_index: dict[str, int] = field(default_factory=dict)  # of a list, where it is not 1
    strings: dict[str, str] = field(default_factory=dict)  # with their lengths, if they are shown
    is_guessed: bool = False  # from the samples
    has_stated_names: bool = True

    @property
    def names(self) -> list[str]:
        return [*self.scalars.values(), *(name for names in self.lists.values() for name in names)]

    def add_scalar(self, base: str, sub: str = "") -> str:
        name = self._free(base + re.sub(r"\W", "", sub))
        self.scalars[(base, sub) if (base, sub) not in self.scalars else (name, "")] = name
        return name

    def add_list(self, base: str) -> str:
        self.lists.setdefault(base, []).append(name := self._free(base))
        return name

    def lookup(self, base: str, sub: str = "") -> list[str]:
        """The fields that a symbol stands for. None stands for one item of a list, as A_{1}."""
        if (base, sub) in self.scalars:
            return [self.scalars[base, sub]]
        if column := self.columns.get((base, sub.rpartition(",")[2])):
            return [column]
        is_generic = all(re.fullmatch(r"[a-z]?'?", index) for index in re.split(", ?", sub))
        family = [
            name
            for (own, own_sub), name in self.scalars.items()
            if own == base and (own_sub or sub)
        ]
        if found := self.lists.get(base) or family:
            return found if is_generic else []
        if not sub and len(base) > 1 and base[-1] in "ij":  # a pasted subscript, as in ai
            return self.lists.get(base[:-1], [])
        if len(base) == 1 and not any(own == base.swapcase() for own, _ in self.scalars):
            return self.lists.get(base.swapcase(), []) if base.isupper() else []
        return []

    def count(self, text: str) -> str | None:
        """An expression of the statement, as the count of a list."""
        unknown = []

        def name_of(symbol: re.Match[str]) -> str:
            base, sub = symbol["base"], symbol["sub"] or ""
            found = self.lookup(base, sub) or self.lists.get(base) or self.product(base)
            unknown.extend([] if found else [base])
            return found[-1] if found else ""

        expr = re.sub(SYMBOL, name_of, text).replace("{", "(").replace("}", ")").strip()
        return None if unknown or not expr else expr

    def product(self, word: str) -> list[str]:
        """As H*W for HW."""
        factors = [self.scalars.get((letter, "")) for letter in word]
        return ["*".join(map(str, factors))] if 1 < len(word) < 4 and all(factors) else []

    def _free(self, name: str) -> str:
        taken = {*self.names, *_RESERVED}
        return next(
            each for each in (name, *(f"{name}{n}" for n in range(2, 999))) if each not in taken
        )


def plus(count: str, offset: int) -> str:
    if count.isdigit():
        return str(int(count) + offset)
    if found := re.fullmatch(r"(.+?) ?([-+]) ?(\d+)", count):
        count, offset = found[1], offset + int(found[2] + found[3])
    return f"{count}{offset:+}" if offset else count
