"""Messages of plain values between the judge and a worker."""

import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FORMAT = 4  # fixed, since the two ends may be different versions of Python
_HEADER_BYTES = 4


def send(descriptor: int, message: "Any") -> None:
    body = marshal.dumps(message, _FORMAT)
    write_all(descriptor, len(body).to_bytes(_HEADER_BYTES) + body)


def receive(descriptor: int) -> "Any":
    """The next message. Raises EOFError if the other end has gone."""
    size = int.from_bytes(_read_exactly(descriptor, _HEADER_BYTES))
    return marshal.loads(_read_exactly(descriptor, size))


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _read_exactly(descriptor: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        part = os.read(descriptor, size - len(data))
        if not part:
            raise EOFError
        data += part
    return data
