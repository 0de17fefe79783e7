"""`s is single-spaced`: words with one space between them, and none at either end."""

import re
from collections.abc import Iterator

from judge.spec.instance import Instance
from judge.spec.rules.base import Rule
from judge.spec.rules.phrase import Phrase
from judge.spec.sampling.column import Column

USAGE = ("single-spaced",)
_STRAY_SPACE = re.compile("^ | $|(?<= ) ")


def read(phrase: Phrase) -> Iterator[Rule]:
    for field in phrase.each() if phrase.take(*USAGE) else ():
        if " " not in field.alphabet:
            raise ValueError(f"{field.name} must be a string that may have spaces, as in [a-z ]")
        yield SingleSpaced(phrase.line, (field,))


class SingleSpaced(Rule):
    def holds(self, instance: Instance) -> bool:
        return not any(map(_STRAY_SPACE.search, instance.columns[self.fields[0]]))

    def repair(self, column: Column) -> None:
        for row, text in enumerate(column.values):
            letter = column.rng.choice(text.replace(" ", "") or column.field.alphabet.strip())
            column.values[row] = _STRAY_SPACE.sub(letter.replace("\\", r"\\"), text)
