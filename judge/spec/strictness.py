"""What a contest's validator refuses beyond the spec: stray whitespace and leading zeros."""

import re
from collections.abc import Iterable
from itertools import zip_longest

from judge.spec.model import Spec
from judge.spec.reading import read_tokens
from judge.spec.writing import write_tokens

# For an input that has no spec.
FAULTS = {
    "a space at the end of a line": re.compile(rb" $", re.MULTILINE),
    "a space at the start of a line": re.compile(rb"^ ", re.MULTILINE),
    "two spaces in a row": re.compile(rb"  "),
    "a tab or a carriage return": re.compile(rb"[\t\r\v\f]"),
    "an empty line": re.compile(rb"^\n", re.MULTILINE),
    "no newline at the end": re.compile(rb"[^\n]\Z"),
    "a number with a leading zero or a plus": re.compile(
        rb"(?<!\S)(-?0\d+|\+\d+|-0)(\.\d+)?(?!\S)"
    ),
}


def tidied(spec: Spec, text: bytes) -> bytes:
    """With one space between values, and one newline after each line. Raises IllegalInput."""
    return write_tokens(read_tokens(spec, text), spec.root)[0]


def why_untidy(spec: Spec, text: bytes) -> str:
    if text == (tidy := tidied(spec, text)):
        return ""
    pairs = enumerate(zip_longest(text.splitlines(True), tidy.splitlines(True)), start=1)
    number = next(at for at, (line, wanted) in pairs if line != wanted)
    return f"line {number}: its whitespace is not as the spec has it"


def first_fault(text: bytes, names: Iterable[str]) -> str:
    for name in names:
        if found := FAULTS[name].search(text):
            number = text.count(b"\n", 0, found.start()) + 1
            return f"line {number} has {name}"
    return ""
