"""Split content of any size into tokens, and find a token in it again."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from judge.model.problem import Blob
from judge.storage import blobs

NEWLINE = b"\n"
# What counts as a token. Each of the last two also takes single bytes of whitespace.
WORDS = re.compile(rb"\S+")
WORDS_AND_NEWLINES = re.compile(rb"\S+|\n")
WORDS_AND_SPACES = re.compile(rb"\S+|\s")

Pattern = re.Pattern[bytes]


def batches(chunks: Iterable[bytes], pattern: Pattern) -> Iterator[list[bytes]]:
    """The tokens, some at a time. One that is longer than a chunk is stood in for by its hash."""
    split = _splitter(pattern)
    unfinished, overflow = b"", None
    for chunk in chain(filter(None, chunks), [b""]):
        tokens = split(unfinished + chunk)
        unfinished = tokens.pop() if chunk[-1:].strip() else b""
        if tokens and (overflow or len(tokens[0]) > blobs.CHUNK_BYTES):
            overflow = overflow or hashlib.sha256()
            overflow.update(tokens[0])
            tokens[0], overflow = b" " + overflow.digest(), None  # no real token has a space
        if len(unfinished) > blobs.CHUNK_BYTES:
            overflow = overflow or hashlib.sha256()
            overflow.update(unfinished[:-1])
            unfinished = unfinished[-1:]
        if tokens:
            yield tokens


def offset_of(blob: Blob, index: int, pattern: Pattern) -> int:
    """Where the token with this index starts, or the content's size if there is no such token."""
    offset, in_token = 0, False
    for chunk in blobs.chunks(blob):
        index += in_token and not chunk[:1].isspace()  # the end of a token already counted
        count = len(_splitter(pattern)(chunk))
        if index < count:
            return offset + next(islice(pattern.finditer(chunk), index, None)).start()
        index -= count
        offset += len(chunk)
        in_token = not chunk[-1:].isspace()
    return offset


def position_of(blob: Blob, offset: int) -> tuple[int, int]:
    """The line of the byte at this offset, and which token of that line it is in or before."""
    line, tokens_before, in_token = 1, 0, False
    for chunk in blobs.chunks(blob):
        before, offset = chunk[:offset], offset - len(chunk)
        if NEWLINE in before:
            line, tokens_before, in_token = line + before.count(NEWLINE), 0, False
        if piece := before.rpartition(NEWLINE)[2]:
            tokens_before += len(piece.split()) - (in_token and not piece[:1].isspace())
            in_token = not piece[-1:].isspace()
        if offset < 0:
            is_inside = in_token and not chunk[offset:][:1].isspace()
            return line, tokens_before + (not is_inside)
    return line, tokens_before + 1


def _splitter(pattern: Pattern) -> Callable[[bytes], list[bytes]]:
    return bytes.split if pattern is WORDS else pattern.findall
