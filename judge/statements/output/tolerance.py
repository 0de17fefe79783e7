"""Find the error that a statement allows in real numbers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.model.checking import ErrorKind
from judge.statements.formulas.tree import Number
from judge.statements.phrases import Phrase
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

# Copied text loses the power, as in "10-6".
_POWER = re.compile(
    r"(?<![\w.])(?:(?:(?P<factor>\d(?:\.\d+)?)\*)?10\^?\{?|(?P<mantissa>\d(?:\.\d+)?)[eE])-(?P<digits>\d\d?)\b",
    re.ASCII,
)
_DECIMAL = re.compile(
    r"(?<![\w.])0\.\d{0,20}[1-9](?![\d%])|(?P<percent>\b\d(?:\.\d{1,9})?) ?%", re.ASCII
)
_MAX_DIGITS = 18


class Tolerance(NamedTuple):
    value: float
    kind: ErrorKind
    sentence: Sentence


def tolerance_of(sentences: Sequence[Sentence]) -> Tolerance | None:
    """A stated error outranks a number of digits. Of several, the widest is used."""
    about_output = [
        own for own in sentences if own.role is Role.OUTPUT or own.has_word("judged_answer")
    ]
    for read in (_errors, _digits):
        if found := [each for own in about_output for each in read(own)]:
            widest = max(found, key=lambda own: own.value)
            is_mixed = any(own.kind is not widest.kind for own in found)
            return widest._replace(kind=ErrorKind.EITHER) if is_mixed else widest
    return None


def _errors(sentence: Sentence) -> Iterator[Tolerance]:
    if not sentence.has_word("error") or sentence.has_word("stability"):
        return
    is_absolute, is_relative = (
        sentence.has_word("absolute_error"),
        sentence.has_word("relative_error"),
    )
    kind = ErrorKind.ABSOLUTE if is_absolute else ErrorKind.RELATIVE
    kind = ErrorKind.EITHER if is_absolute == is_relative else kind
    for found in _POWER.finditer(sentence.text):
        factor = found["factor"] or found["mantissa"] or 1
        yield Tolerance(float(f"{factor}e-{found['digits']}"), kind, sentence)
    for found in _DECIMAL.finditer(sentence.text):
        if not found["percent"]:
            yield Tolerance(float(found[0]), kind, sentence)
        elif sentence.role is Role.OUTPUT:
            yield Tolerance(float(f"{found['percent']}e-2"), ErrorKind.RELATIVE, sentence)


def _digits(sentence: Sentence) -> Iterator[Tolerance]:
    skeleton = sentence.skeleton
    if found := sentence.lexicon.word("least_digits").search(skeleton.text):
        digits = Phrase("", skeleton, range(0), {"all": skeleton.span(*found.span())}).value("all")
        if isinstance(digits, Number) and digits.text in map(str, range(1, _MAX_DIGITS + 1)):
            yield Tolerance(float(f"1e-{digits.text}"), ErrorKind.EITHER, sentence)
