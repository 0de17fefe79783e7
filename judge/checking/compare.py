"""Compare an output with an answer. In order, that takes bounded memory."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, groupby, zip_longest
from typing import NamedTuple

from judge.checking import tokens
from judge.checking.kattis_flags import parse_flags
from judge.checking.numbers import are_close
from judge.checking.tokens import NEWLINE, offset_of, position_of
from judge.checking.unordered import Item, Mismatch, first_mismatch
from judge.model.checking import Comparison, Mode
from judge.model.problem import Blob
from judge.storage.blobs import CHUNK_BYTES, chunks, read_at
from judge.storage.text import whole_characters, without_broken_end

_QUOTED_BYTES = 40
_LEAD_BYTES = 12  # of a long token, before its first difference
USUAL_TOLERANCES = ("1e-9", "1e-6", "1e-4", "1e-3")
_PATTERNS = {
    Mode.LINES: tokens.WORDS_AND_NEWLINES,
    Mode.UNORDERED_LINES: tokens.WORDS_AND_NEWLINES,
    Mode.EXACT: tokens.WORDS_AND_SPACES,
}


class Rejection(NamedTuple):
    reason: str
    # Where the first difference is, in bytes, if the check knows.
    answer_offset: int | None = None
    output_offset: int | None = None
    is_free: bool = False  # another answer may be right, and differ there


class _Reading(NamedTuple):
    """What the tokens are, and when two that differ will do."""

    pattern: tokens.Pattern = tokens.WORDS
    ignores_case: bool = False
    are_close: Callable[[bytes, bytes], bool] | None = None
    folds_unicode: bool = False  # beyond ASCII, as Kattis does not

    def batches(self, blob: Blob) -> Iterator[list[bytes]]:
        pieces = map(bytes.lower, chunks(blob)) if self.ignores_case else chunks(blob)
        return tokens.batches(pieces, self.pattern)

    def items(self, blob: Blob) -> Iterator[Item]:
        """Each token or, if lines are read, each line that is not blank."""
        words = chain.from_iterable(self.batches(blob))
        if self.pattern is tokens.WORDS:
            return zip(words)
        return (tuple(line) for is_end, line in groupby(words, NEWLINE.__eq__) if not is_end)

    def accepts(self, expected: bytes, actual: bytes) -> bool:
        """Of two tokens that differ."""
        if self.folds_unicode and _folded(expected) == _folded(actual):
            return True
        return bool(self.are_close and self.are_close(expected, actual))


def _folded(token: bytes) -> str:
    return token.decode(errors="surrogateescape").casefold()


def compare(
    answer: Blob, output: Blob, comparison: Comparison, flags: tuple[str, ...] = ()
) -> Rejection | None:
    """`flags` are the case's, for a Kattis package."""
    if answer == output or (offset := _first_different_byte(answer, output)) is None:
        return None
    reading = _reading(comparison, flags)
    if comparison.mode.is_unordered:
        return _compare_unordered(answer, output, comparison, reading)
    if comparison.mode is Mode.EXACT and not comparison.ignores_case:
        offsets = [offset - _bytes_into_character(output, offset)] * 2
    elif (index := _first_different_token(answer, output, reading)) is None:
        return None
    else:
        offsets = [offset_of(blob, index, reading.pattern) for blob in (answer, output)]
        lead = _long_common_start(answer, output, offsets, reading)
        offsets = [offset + lead for offset in offsets]
    hint = _hint(answer, output, reading)
    return Rejection(_describe(answer, output, *offsets) + hint, offsets[0], offsets[1])


def _compare_unordered(
    answer: Blob, output: Blob, comparison: Comparison, reading: _Reading
) -> Rejection | None:
    def items(blob: Blob) -> Iterator[Item]:
        own = reading.items(blob)
        return map(tuple, map(sorted, own)) if comparison.sorts_each_line else own

    accepts = reading.accepts if reading.are_close or reading.folds_unicode else None
    mismatch = first_mismatch(partial(items, answer), partial(items, output), accepts)
    return mismatch and Rejection(_describe_mismatch(mismatch, comparison.mode))


def _describe_mismatch(mismatch: Mismatch, mode: Mode) -> str:
    noun = "line" if mode is Mode.UNORDERED_LINES else "token"
    parts = (
        f"{quoted(item)} {words}"
        for item, words in zip(mismatch, ("is missing", "is extra"), strict=True)
        if item
    )
    return f"in any order, the {noun} " + ", and ".join(parts)


def quoted(words: Item) -> str:
    if len(text := b" ".join(words)) > _QUOTED_BYTES:
        text = without_broken_end(text[:_QUOTED_BYTES]) + b"..."
    return f"'{text.decode(errors='backslashreplace')}'"


def _reading(comparison: Comparison, flags: tuple[str, ...]) -> _Reading:
    mode, tolerance, ignores_case, kind = comparison[:4]
    if mode is Mode.KATTIS:
        rules = parse_flags(flags)
        pattern = tokens.WORDS_AND_SPACES if rules.space_change_sensitive else tokens.WORDS
        return _Reading(
            pattern, ignores_case or not rules.case_sensitive, rules.are_close, ignores_case
        )
    closeness = None if tolerance is None else partial(are_close, tolerance=tolerance, kind=kind)
    return _Reading(_PATTERNS.get(mode, tokens.WORDS), ignores_case, closeness, ignores_case)


def _long_common_start(answer: Blob, output: Blob, offsets: list[int], reading: _Reading) -> int:
    """How far two tokens agree, if they are too long to quote whole."""
    if all(
        len(_word_at(*place)) <= _QUOTED_BYTES
        for place in zip((answer, output), offsets, strict=True)
    ):
        return 0
    for skipped in count(step=CHUNK_BYTES):
        places = zip((answer, output), offsets, strict=True)
        pieces = [read_at(blob, offset + skipped, CHUNK_BYTES) for blob, offset in places]
        pieces = list(map(bytes.lower, pieces)) if reading.ignores_case else pieces
        if pieces[0] != pieces[1] or not pieces[0]:
            break
    lead = skipped + (_first_different_byte(*pieces) or 0)
    return max(0, lead - _bytes_into_character(output, offsets[1] + lead))


def _word_at(blob: Blob, offset: int) -> bytes:
    """What there is of a token from here on, up to a byte more than can be quoted."""
    return re.split(rb"\s", read_at(blob, offset, _QUOTED_BYTES + 1), maxsplit=1)[0]


def _bytes_into_character(blob: Blob, offset: int) -> int:
    before = read_at(blob, max(0, offset - 3), min(offset, 3))
    return len(before) - len(without_broken_end(before))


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
                if wanted != got and not reading.accepts(wanted, got):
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
    """The token that this offset is in or, if it is long, the part around the offset."""
    start = max(0, offset - _QUOTED_BYTES - 1)
    before, rest = (
        re.split(rb"\s", read_at(blob, start, offset - start))[-1],
        _word_at(blob, offset),
    )
    if not rest and len(before) <= _LEAD_BYTES:
        space = read_at(blob, offset, 1)
        names = {b"": "the end of the output", NEWLINE: "the end of the line", b" ": "a space"}
        return names.get(space, repr(space.decode()))
    if len(before + rest) > _QUOTED_BYTES and len(before) > _LEAD_BYTES:
        before = b"..." + whole_characters(before[-_LEAD_BYTES:])
    return quoted((before + rest,))


def _hint(answer: Blob, output: Blob, own: _Reading) -> str:
    def would_pass(reading: _Reading) -> bool:
        return _first_different_token(answer, output, reading) is None

    if would_pass(_Reading()):
        return " (only whitespace differs)"
    if not own.ignores_case and would_pass(_Reading(ignores_case=True, folds_unicode=True)):
        return " (only letter case differs); see --ignore-case"
    passing = ""
    for tolerance in reversed(USUAL_TOLERANCES):
        if not would_pass(own._replace(are_close=partial(are_close, tolerance=float(tolerance)))):
            break
        passing = tolerance
    return passing and f" (the numbers are close); it would pass with --tolerance {passing}"
