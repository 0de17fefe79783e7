"""Write a report to the file that the user named."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from judge.model.errors import JudgeError
from judge.storage.blobs import read_at
from judge.storage.files import written_atomically

STANDARD_OUTPUT = ("-", "/dev/stdout")


def check_json_destination(name: str) -> None:
    """Fail before the work, not after it."""
    path = Path(name)
    if name in STANDARD_OUTPUT or _is_device_or_pipe(path):
        return
    folder = path.resolve().parent
    if path.is_dir():
        raise JudgeError(f"--json {name}: is a folder")
    if not folder.is_dir():
        raise JudgeError(f"--json {name}: its folder does not exist")
    if not os.access(folder, os.W_OK):
        raise JudgeError(f"--json {name}: its folder cannot be written")
    # As in `judge run --json a.py b.py`, where a.py was meant as a solver.
    start = read_at(path, 0, 10) if path.exists() else b""
    if start not in (b"", b'{"format":') and path.suffix.lower() != ".json":
        raise JudgeError(f"--json {name}: exists and is not a report; name another file")


def write_report(name: str, pieces: Iterable[bytes]) -> None:
    if name in STANDARD_OUTPUT:
        with suppress(BrokenPipeError):
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.buffer.flush()
        return
    path = Path(name)
    opened = open(path, "wb") if _is_device_or_pipe(path) else written_atomically(path.resolve())  # noqa: SIM115
    with opened as stream:
        stream.writelines(pieces)


def _is_device_or_pipe(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()
