"""Undo what editors and shells do to a text file: a BOM, UTF-16, CRLF, no last newline."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.problem import Blob
from judge.storage.blobs import chunks, read_all
from judge.storage.files import FileError, display_path

_CONTINUATIONS = bytes(range(0x80, 0xC0))
_UTF32_MARKS = codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE  # webencodings has no UTF-32
_WIDE_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, *_UTF32_MARKS


def is_clean(content: Blob) -> bool:
    """Whether `clean` would leave it unchanged. This is much quicker than cleaning."""
    last = b""
    for chunk in (content,) if isinstance(content, bytes) else chunks(content):
        if b"\r" in chunk or (not last and chunk.startswith((codecs.BOM_UTF8, *_WIDE_MARKS))):
            return False
        last = chunk
    return last[-1:] in (b"", b"\n")


def clean(content: Blob, name: str = "") -> Iterator[bytes]:
    """The content as UTF-8, in lines that end with LF. Bytes that are not UTF-8 pass through."""
    import webencodings  # an exported package lacks it, and cleans nothing

    pieces = chunks(content)
    first = next(pieces, b"")
    errors = "strict" if first.startswith(_WIDE_MARKS) else "surrogateescape"
    is_utf32 = first.startswith(_UTF32_MARKS)
    decoder = webencodings.IncrementalDecoder("utf-8", errors)
    decoder = codecs.getincrementaldecoder("utf-32")() if is_utf32 else decoder
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    last = "\n"
    try:
        for piece in chain([first], pieces, [b""]):
            if text := newlines.decode(piece, final=not piece):
                last = text
                yield text.encode(errors=errors)
    except UnicodeError:
        name = display_path(content) if isinstance(content, Path) else name
        encoding = "UTF-32" if is_utf32 else "UTF-16"
        raise JudgeError(f"{name}: it begins as {encoding} but is not; save it as UTF-8") from None
    if not last.endswith("\n"):
        yield b"\n"


def read_clean(content: Blob, name: str = "") -> bytes:
    is_done = isinstance(content, bytes) and is_clean(content)
    return read_all(content) if is_done else b"".join(clean(content, name))


def whole_characters(piece: bytes) -> bytes:
    """A piece that was cut out of UTF-8, without what is left of a character at either end."""
    return without_broken_end(piece[continuation_bytes(piece) :])


def first_lines(text: bytes) -> str:
    """The start of a text of any size, for a message."""
    return b"\n".join(without_broken_end(text[:400]).splitlines()[:6]).decode(errors="replace")


def continuation_bytes(piece: bytes) -> int:
    """How many of its first bytes belong to a character that began before it."""
    return len(piece[:3]) - len(piece[:3].lstrip(_CONTINUATIONS))


def without_broken_end(piece: bytes) -> bytes:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    decoder.decode(piece[-3:])
    return piece[: len(piece) - len(decoder.getstate()[0])]


def read_text(path: Path) -> str:
    if fault := encoding_fault(content := read_clean(path)):
        raise FileError(path, fault)
    return content.decode()


def encoding_fault(content: bytes) -> str:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return f"line {line} is not UTF-8; save it as UTF-8"
    return ""
