"""`s is balanced`: each bracket is closed by one of its own kind. Other letters may be anywhere."""

from collections.abc import Iterator
from random import Random

from judge.spec.expressions.nodes import Expr, is_multiple
from judge.spec.instance import Instance
from judge.spec.rules.base import Rule
from judge.spec.rules.phrase import Phrase
from judge.spec.sampling.column import Column

USAGE = ("balanced",)
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def read(phrase: Phrase) -> Iterator[Rule]:
    for field in phrase.each() if phrase.take("balanced") else ():
        if not _pairs_in(field.alphabet):
            raise ValueError(f"{field.name} needs brackets, as in '{field.name} in [()]'")
        yield Brackets(phrase.line, (field,))


class Brackets(Rule):
    def holds(self, instance: Instance) -> bool:
        pairs = _pairs_in(self.fields[0].alphabet)
        return all(_is_balanced(text, pairs) for text in instance.columns[self.fields[0]])

    def implied(self) -> Iterator[Expr]:
        (field,) = self.fields
        if field.length and not _other_letters(field.alphabet):
            yield is_multiple(field.length.expr, 2)

    def repair(self, column: Column) -> None:
        alphabet = column.field.alphabet
        column.values[:] = [_balanced(text, alphabet, column.rng) for text in column.values]


def _pairs_in(alphabet: str) -> dict[str, str]:
    return {own: other for own, other in _PAIRS.items() if own in alphabet and other in alphabet}


def _other_letters(alphabet: str) -> list[str]:
    pairs = _pairs_in(alphabet)
    return [letter for letter in alphabet if letter not in (*pairs, *pairs.values())]


def _is_balanced(text: str, pairs: dict[str, str]) -> bool:
    closers, expected = set(pairs.values()), []
    for letter in text:
        if letter in pairs:
            expected.append(pairs[letter])
        elif letter in closers and (not expected or expected.pop() != letter):
            return False
    return not expected


def _balanced(text: str, alphabet: str, rng: Random) -> str:
    """Each letter is kept if the rest can still be balanced."""
    pairs, others = _pairs_in(alphabet), _other_letters(alphabet)
    openers = {closer: opener for opener, closer in pairs.items()}
    result, expected = [], list[str]()
    for at, letter in enumerate(text):
        spare = len(text) - at - len(expected)  # places that no open bracket needs
        if not spare or (letter in openers and expected):
            result.append(expected.pop())
        elif letter not in pairs and letter not in openers:
            result.append(letter)
        elif spare == 1:
            result.append(rng.choice(others or [letter]))
        else:
            result.append(opener := openers.get(letter, letter))
            expected.append(pairs[opener])
    return "".join(result)
