"""Compare an output with an answer, in bounded memory."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from judge.checking.numbers import are_close
from judge.checking.rejection import Rejection
from judge.checking.tokens import NEWLINE, batches, offset_of, position_of
from judge.model.problem import Blob, Comparison, Mode
from judge.storage.blobs import chunks, read_at

_QUOTED_BYTES = 40


def compare(answer: Blob, output: Blob, comparison: Comparison) -> Rejection | None:
    if answer == output or (offset := _first_different_byte(answer, output)) is None:
        return None
    if comparison.mode is Mode.EXACT:
        offsets = offset, offset
    else:
        newlines = comparison.mode is Mode.LINES
        index = _first_different_token(
            batches(chunks(answer), newlines=newlines),
            batches(chunks(output), newlines=newlines),
            comparison.tolerance,
        )
        if index is None:
            return None
        offsets = (
            offset_of(answer, index, newlines=newlines),
            offset_of(output, index, newlines=newlines),
        )
    return Rejection(_describe(answer, output, *offsets) + _hint(answer, output), *offsets)


def _first_different_byte(answer: Blob, output: Blob) -> int | None:
    offset = 0
    for expected, actual in zip_longest(chunks(answer), chunks(output), fillvalue=b""):
        if expected != actual:
            pairs = enumerate(zip_longest(expected, actual))
            return offset + next(at for at, (one, other) in pairs if one != other)
        offset += len(expected)
    return None


def _first_different_token(
    answer: Iterator[list[bytes]], output: Iterator[list[bytes]], tolerance: float | None
) -> int | None:
    index = 0
    expected: list[bytes] = []
    actual: list[bytes] = []
    while True:
        expected, actual = expected or next(answer, []), actual or next(output, [])
        if not (shared := min(len(expected), len(actual))):
            break
        if expected[:shared] != actual[:shared]:
            for at, (wanted, got) in enumerate(zip(expected, actual, strict=False), index):
                if wanted != got and not (
                    tolerance is not None and are_close(wanted, got, tolerance)
                ):
                    return at
        index += shared
        expected, actual = expected[shared:], actual[shared:]
    # One side has ended. The other may go on only with blank lines.
    rest = chain.from_iterable(chain([expected, actual], answer, output))
    return next((at for at, token in enumerate(rest, index) if token != NEWLINE), None)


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
    def have_same_tokens(one: Iterator[bytes], other: Iterator[bytes]) -> bool:
        token_batches = batches(one, newlines=False), batches(other, newlines=False)
        return _first_different_token(*token_batches, tolerance=None) is None

    if have_same_tokens(chunks(answer), chunks(output)):
        return " (only whitespace differs)"
    if have_same_tokens(map(bytes.lower, chunks(answer)), map(bytes.lower, chunks(output))):
        return " (only letter case differs)"
    return ""
