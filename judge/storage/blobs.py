"""Read content of any size in bounded memory."""

import hashlib
import io
import os
from collections.abc import Iterator
from typing import BinaryIO

from judge.model.problem import Blob

CHUNK_BYTES = 65536


def open_blob(blob: Blob) -> BinaryIO:
    return io.BytesIO(blob) if isinstance(blob, bytes) else open(blob, "rb")


def size_of(blob: Blob) -> int:
    return len(blob) if isinstance(blob, bytes) else os.stat(blob).st_size


def chunks(blob: Blob) -> Iterator[bytes]:
    """The content in pieces of CHUNK_BYTES; of a regular file, only the last may be shorter."""
    if isinstance(blob, bytes):
        yield from (blob[at : at + CHUNK_BYTES] for at in range(0, len(blob), CHUNK_BYTES))
        return
    with open(blob, "rb", buffering=0) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk


def read_all(blob: Blob) -> bytes:
    if isinstance(blob, bytes):
        return blob
    with open(blob, "rb", buffering=0) as stream:
        return stream.readall()


def in_memory_if_small(blob: Blob, max_bytes: int) -> Blob:
    if isinstance(blob, bytes):
        return blob
    file = os.open(blob, os.O_RDONLY)  # a file object would cost more than the reading
    try:
        start = os.read(file, max_bytes + 1)
    finally:
        os.close(file)
    return start if len(start) <= max_bytes else blob


def read_at(blob: Blob, offset: int, size: int) -> bytes:
    with open_blob(blob) as stream:
        stream.seek(offset)
        return stream.read(size)


def digest(blob: Blob) -> str:
    if isinstance(blob, bytes):
        return hashlib.sha256(blob).hexdigest()
    with open(blob, "rb", buffering=0) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest_of_values(*values: object) -> str:
    """A digest of values that their `repr` describes completely."""
    return digest(ascii(values).encode())
