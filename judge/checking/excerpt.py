"""Cut the few lines that a person needs out of content of any size."""

import re
from collections.abc import Iterator

from judge.model.problem import Blob
from judge.model.results import Excerpt, Line
from judge.storage.blobs import CHUNK_BYTES, chunks, open_blob, read_all, read_at, size_of
from judge.storage.text import continuation_bytes, without_broken_end

_LINE_BYTES = 400
_HEAD_LINES = 12
WHOLE_LINES, _WHOLE_BYTES = 40, 4000  # a text within both is kept whole
_CONTEXT_LINES = 2


def excerpt(blob: Blob, offset: int | None = None) -> Excerpt:
    """The lines around the byte at `offset`, with its token marked; or else the first ones."""
    line_count = _newlines_before(blob, size_of(blob)) + (not _ends_a_line(blob))
    if offset is None and line_count <= WHOLE_LINES and size_of(blob) <= _WHOLE_BYTES:
        texts = read_all(blob).split(b"\n")[:line_count]
        return Excerpt(
            tuple(Line(number, text) for number, text in enumerate(texts, 1)), line_count
        )
    if offset is None and line_count <= WHOLE_LINES:
        return Excerpt(tuple(_lines_from(blob, 0, 1, line_count)), line_count)
    if offset is None:
        return Excerpt(tuple(_lines_from(blob, 0, 1, _HEAD_LINES)), line_count)
    if offset and offset == size_of(blob) and _ends_a_line(blob):
        offset -= 1  # what is missing belongs after the last line's text
    number = _newlines_before(blob, offset) + 1
    start = _line_start(blob, offset)
    first_start, before = start, min(_CONTEXT_LINES, number - 1)
    for _ in range(before):
        first_start = _line_start(blob, first_start - 1)
    lines = list(_lines_from(blob, first_start, number - before, before + 1 + _CONTEXT_LINES))
    lines[before : before + 1] = [_marked_line(blob, number, start, offset)]
    return Excerpt(tuple(lines), line_count)


def both_ends(blob: Blob) -> Excerpt:
    """The first lines and the last."""
    whole = excerpt(blob)
    whole = whole._replace(lines=whole.lines[:_HEAD_LINES])
    last_count = min(_HEAD_LINES, whole.line_count - len(whole.lines))
    start = size_of(blob) + (not _ends_a_line(blob))
    for _ in range(last_count):
        start = _line_start(blob, start - 1)
    last = _lines_from(blob, start, whole.line_count - last_count + 1, last_count)
    return whole._replace(lines=(*whole.lines, *last))


def _marked_line(blob: Blob, number: int, line_start: int, offset: int) -> Line:
    start = max(line_start, offset - _LINE_BYTES // 2)
    if start > line_start:
        start += continuation_bytes(read_at(blob, start, 3))
    text, is_cut = _cut(read_at(blob, start, _LINE_BYTES + 1).partition(b"\n")[0])
    at = offset - start
    token = re.match(rb"\S+|.?", text[at:])
    assert token
    mark = at, at + token.end()
    return Line(number, text, start > line_start, is_cut, mark)


def _cut(text: bytes) -> tuple[bytes, bool]:
    is_long = len(text) > _LINE_BYTES
    return without_broken_end(text[:_LINE_BYTES]) if is_long else text, is_long


def _lines_from(blob: Blob, offset: int, first_number: int, count: int) -> Iterator[Line]:
    with open_blob(blob) as stream:
        stream.seek(offset)
        for number in range(first_number, first_number + count):
            if not (piece := stream.readline(_LINE_BYTES + 1)):
                return
            text, is_cut = _cut(piece.removesuffix(b"\n"))
            yield Line(number, text, cut_after=is_cut)
            while piece and not piece.endswith(b"\n"):
                piece = stream.readline(CHUNK_BYTES)


def _line_start(blob: Blob, offset: int) -> int:
    while offset > 0:
        start = max(0, offset - CHUNK_BYTES)
        if (found := read_at(blob, start, offset - start).rfind(b"\n")) >= 0:
            return start + found + 1
        offset = start
    return 0


def _newlines_before(blob: Blob, offset: int) -> int:
    count = 0
    for chunk in chunks(blob):
        if offset <= 0:
            break
        count += chunk.count(b"\n", 0, offset)
        offset -= len(chunk)
    return count


def _ends_a_line(blob: Blob) -> bool:
    return read_at(blob, max(0, size_of(blob) - 1), 1) in (b"", b"\n")
