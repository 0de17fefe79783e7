"""Compare an output with an answer, in bounded memory."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple

from judge.checking import tokens
from judge.checking.kattis_flags import parse_flags
from judge.checking.numbers import are_close
from judge.checking.tokens import NEWLINE, offset_of, position_of
from judge.model.checking import Comparison, Mode
from judge.model.problem import Blob
from judge.storage.blobs import chunks, read_at

_QUOTED_BYTES = 40


class Rejection(NamedTuple):
    reason: str
    # Where the first difference is, in bytes, if the check knows.
    answer_offset: int | None = None
    output_offset: int | None = None


class _Reading(NamedTuple):
    """What the tokens are, and when two that differ will do."""

    pattern: tokens.Pattern = tokens.WORDS
    ignores_case: bool = False
    are_close: Callable[[bytes, bytes], bool] | None = None

    def batches(self, blob: Blob) -> Iterator[list[bytes]]:
        pieces = map(bytes.lower, chunks(blob)) if self.ignores_case else chunks(blob)
        return tokens.batches(pieces, self.pattern)


def compare(
    answer: Blob, output: Blob, comparison: Comparison, flags: tuple[str, ...] = ()
) -> Rejection | None:
    """`flags` are the case's, for a Kattis package."""
    if answer == output or (offset := _first_different_byte(answer, output)) is None:
        return None
    if comparison.mode is Mode.EXACT:
        offsets = [offset, offset]
    else:
        reading = _reading(comparison, flags)
        if (index := _first_different_token(answer, output, reading)) is None:
            return None
        offsets = [offset_of(blob, index, reading.pattern) for blob in (answer, output)]
    return Rejection(_describe(answer, output, *offsets) + _hint(answer, output), *offsets)


def _reading(comparison: Comparison, flags: tuple[str, ...]) -> _Reading:
    if comparison.mode is Mode.KATTIS:
        rules = parse_flags(flags)
        pattern = tokens.WORDS_AND_SPACES if rules.space_change_sensitive else tokens.WORDS
        return _Reading(pattern, not rules.case_sensitive, rules.are_close)
    pattern = tokens.WORDS_AND_NEWLINES if comparison.mode is Mode.LINES else tokens.WORDS
    if comparison.tolerance is None:
        return _Reading(pattern)
    return _Reading(pattern, are_close=partial(are_close, tolerance=comparison.tolerance))


def _first_different_byte(answer: Blob, output: Blob) -> int | None:
    offset = 0
    for expected, actual in zip_longest(chunks(answer), chunks(output), fillvalue=b""):
        if expected != actual:
            pairs = enumerate(zip_longest(expected, actual))
            return offset + next(at for at, (byte, other) in pairs if byte != other)
        offset += len(expected)
    return None


def _first_different_token(answer: Blob, output: Blob, reading: _Reading) -> int | None:
    answers, outputs = reading.batches(answer), reading.batches(output)
    index = 0
    expected: list[bytes] = []
    actual: list[bytes] = []
    while True:
        expected, actual = expected or next(answers, []), actual or next(outputs, [])
        if not (shared := min(len(expected), len(actual))):
            break
        if expected[:shared] != actual[:shared]:
            for at, (wanted, got) in enumerate(zip(expected, actual, strict=False), index):
                if wanted != got and not (reading.are_close and reading.are_close(wanted, got)):
                    return at
        index += shared
        expected, actual = expected[shared:], actual[shared:]
    # One side has ended. The other may go on only with blank lines, and only if lines are read.
    spare = NEWLINE if reading.pattern is tokens.WORDS_AND_NEWLINES else None
    rest = chain.from_iterable(chain([expected, actual], answers, outputs))
    return next((at for at, token in enumerate(rest, index) if token != spare), None)


def _describe(answer: Blob, output: Blob, answer_offset: int, output_offset: int) -> str:
    expected, actual = _quote(answer, answer_offset), _quote(output, output_offset)
    # An output that ended early has no place of its own for the difference.
    has_ended = not read_at(output, output_offset, 1)
    line, token = position_of(*((answer, answer_offset) if has_ended else (output, output_offset)))
    return f"line {line}, token {token}: expected {expected}, got {actual}"


def _quote(blob: Blob, offset: int) -> str:
    before = read_at(blob, max(0, offset - _QUOTED_BYTES), min(offset, _QUOTED_BYTES))
    text = read_at(blob, offset, _QUOTED_BYTES + 1)
    if not text or text[:1].isspace():
        names = {b"": "the end of the output", NEWLINE: "the end of the line", b" ": "a space"}
        return names.get(text[:1], repr(text[:1].decode()))
    token = text.split()[0]
    if before[-1:].strip():  # an exact comparison can stop inside a token
        token = before.split()[-1] + token
    ending = "..." if len(token) > _QUOTED_BYTES else ""
    return f"'{token[:_QUOTED_BYTES].decode(errors='backslashreplace')}{ending}'"


def _hint(answer: Blob, output: Blob) -> str:
    if _first_different_token(answer, output, _Reading()) is None:
        return " (only whitespace differs)"
    if _first_different_token(answer, output, _Reading(ignores_case=True)) is None:
        return " (only letter case differs)"
    return ""
