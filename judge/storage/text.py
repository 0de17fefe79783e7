"""Undo what editors and shells do to a text file: a BOM, UTF-16, CRLF, no last newline."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.problem import Blob
from judge.storage.blobs import chunks
from judge.storage.files import display_path

_ENCODING_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def is_clean(content: Blob) -> bool:
    last = b""
    for chunk in chunks(content):
        if b"\r" in chunk or (not last and chunk.startswith((codecs.BOM_UTF8, *_ENCODING_BY_MARK))):
            return False
        last = chunk
    return last[-1:] in (b"", b"\n")


def clean_chunks(path: Path) -> Iterator[bytes]:
    return clean(chunks(path), path)


def read_clean(content: Blob) -> bytes:
    return content if isinstance(content, bytes) else b"".join(clean_chunks(content))


def clean(pieces: Iterator[bytes], path: Path) -> Iterator[bytes]:
    """The content of `path` as UTF-8 in lines that end with LF. Other encodings pass through."""
    held, last = b"", b"\n"
    for chunk in _without_mark(pieces, path):
        chunk = held + chunk
        held = b"\r" if chunk.endswith(b"\r") else b""  # its LF may open the next chunk
        if chunk := chunk.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n"):
            last = chunk
            yield chunk
    if held or not last.endswith(b"\n"):
        yield b"\n"


def read_text(path: Path) -> str:
    try:
        return read_clean(path).decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise JudgeError(
            f"{display_path(path)}: line {line} is not UTF-8; save it as UTF-8"
        ) from None


def _without_mark(rest: Iterator[bytes], path: Path) -> Iterable[bytes]:
    first = next(rest, b"")
    for mark, encoding in _ENCODING_BY_MARK.items():
        if first.startswith(mark):
            return _recoded(chain([first], rest), encoding, path)
    return chain([first.removeprefix(codecs.BOM_UTF8)], rest)


def _recoded(pieces: Iterable[bytes], encoding: str, path: Path) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(pieces, encoding):
            yield text.encode()
    except UnicodeError:
        raise JudgeError(
            f"{display_path(path)}: it begins as {encoding.upper()} but is not; save it as UTF-8"
        ) from None
