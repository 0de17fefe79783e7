"""`s in [a-z]` and `x in {Yes, No}`."""

import re
from collections.abc import Iterator

from judge.spec.instance import Instance
from judge.spec.layout import NEWLINE, Field, Role
from judge.spec.rules.base import Rule
from judge.spec.sampling.column import Column
from judge.spec.writing import shortened

_MAX_LETTERS = 1000
_LETTERS = r"[^\W_](?:-[^\W_])?"
_MISTAKES = {
    rf".+,\s.*\S.*|-?\w+,-?\w+|{_LETTERS}(,{_LETTERS})+|.(,.){{2,}}|(['\"].['\"],?)+": (
        "leave out the commas for a string of these letters, as in [abc]; "
        "write {a, b, c} for one of these values, and 1 <= x <= 9 for a range"
    ),
    r".*\w\.\.+\w.*": "write a range of letters as a-z, and one of numbers as 1 <= x <= 9",
    r".*\\[dsw].*": r"write the letters themselves in place of \d, \s or \w, as in [a-z0-9]",
}


class Alphabet(Rule):
    """In text, a string with spaces takes the rest of its line, and has none at its ends."""

    def holds(self, instance: Instance) -> bool:
        (field,), texts = self.fields, instance.columns[self.fields[0]]
        if _is_trimmed(field) and any(text != text.strip(" ") for text in texts):
            return False
        return set("".join(texts)) <= set(field.alphabet)

    def violation(self, instance: Instance, quote: str) -> str:
        (field,) = self.fields
        wrong = set("".join(instance.columns[field])) - set(field.alphabet)
        return f"{field.name} has '{min(wrong, default=' ')}', which is not in its alphabet"

    def repair(self, column: Column) -> None:
        alphabet = column.field.alphabet
        letters = alphabet.replace(" ", "")
        wrong = re.compile("^ | $|" * _is_trimmed(column.field) + f"[^{re.escape(alphabet)}]")
        column.values[:] = [
            wrong.sub(lambda found: column.rng.choice(letters), text) for text in column.values
        ]


class OneOf(Rule):
    def holds(self, instance: Instance) -> bool:
        return set(instance.columns[self.fields[0]]) <= set(self.fields[0].words)

    def violation(self, instance: Instance, quote: str) -> str:
        (field,) = self.fields
        wrong = min(set(instance.columns[field]) - set(field.words))
        return f"{field.name} is '{shortened(wrong)}', which is not in its set"

    def repair(self, column: Column) -> None:
        allowed = set(column.field.words)
        for row, value in enumerate(column.values):
            if value not in allowed:
                column.redraw(row)


def set_alphabet(field: Field, written: str, line: int) -> Rule:
    """Makes the field a string, with a hidden field for its length just before it."""
    _require_no_domain(field)
    field.alphabet = "".join(dict.fromkeys(_letters(written)))
    if not field.alphabet.strip() or len(field.alphabet) > _MAX_LETTERS:
        raise ValueError(f"an alphabet has 1 to {_MAX_LETTERS:,} characters, as in [a-z]")
    items = field.scope.items
    after = items[items.index(field) + 1 :][:1]
    if _is_trimmed(field) and after != [NEWLINE] and not (field.scope.is_kind and not after):
        raise ValueError(f"{field.name} may have spaces, so it must be the last value on its line")
    field.length = Field(f"|{field.name}|", field.scope, field.line, Role.LENGTH)
    field.length.low = 0 if field.scope.is_json else 1
    items.insert(items.index(field), field.length)
    return Alphabet(line, (field,))


def set_words(field: Field, words: tuple[str, ...], line: int) -> Rule:
    _require_no_domain(field)
    if " " in words:
        raise ValueError("a space cannot be a value")
    if all(is_integer(word) for word in words):
        numbers = tuple(dict.fromkeys(map(int, words)))
        field.words, field.low, field.high = numbers, min(numbers), max(numbers)
    else:
        field.words = tuple(dict.fromkeys(words))
    return OneOf(line, (field,))


def is_integer(word: str) -> bool:
    return bool(re.fullmatch(r"-?[1-9][0-9]{0,99}|0", word))


def _is_trimmed(field: Field) -> bool:
    return " " in field.alphabet and not field.scope.is_json


def _require_no_domain(field: Field) -> None:
    if field.alphabet or field.words:
        raise ValueError(f"{field.name} has two 'in' rules")


def _letters(written: str) -> Iterator[str]:
    """A space at one end is a letter. Other spaces only keep the letters apart."""
    for pattern, advice in _MISTAKES.items():
        if re.fullmatch(pattern, written.strip()):
            raise ValueError(advice)
    pieces = written.split()
    if pieces[1:] and not all(re.fullmatch(rf"{_LETTERS}|.", piece) for piece in pieces):
        raise ValueError("put the space last if the string may have spaces; else leave it out")
    for first, last, only in re.findall(r"([^\W_])-([^\W_])|(\S)", written):
        if first > last:
            raise ValueError(f"the range {first}-{last} goes backwards")
        yield from only or map(chr, range(ord(first), ord(last) + 1))
    if written.startswith(" ") != written.endswith(" "):
        yield " "
