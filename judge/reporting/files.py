"""Write reports to the files that the user named."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import JudgeError
from judge.model.events import Finished
from judge.reporting.writers import STANDARD_OUTPUT, WRITERS
from judge.storage.blobs import read_at
from judge.storage.files import written_atomically


class ReportFile(NamedTuple):
    kind: str
    name: str

    def check(self) -> None:
        """Fail before the work, not after it."""
        path, option, writer = Path(self.name), f"--{self.kind} {self.name}", WRITERS[self.kind]
        if self.name in STANDARD_OUTPUT or _is_device_or_pipe(path):
            return
        folder = path.resolve().parent
        if path.is_dir():
            raise JudgeError(f"{option}: is a folder")
        if not folder.is_dir():
            raise JudgeError(f"{option}: its folder does not exist")
        if not os.access(folder, os.W_OK):
            raise JudgeError(f"{option}: its folder cannot be written")
        # As in `judge run --json a.py b.py`, where a.py was meant as a solver.
        start = read_at(path, 0, len(writer.opening)) if path.exists() else b""
        if start not in (b"", writer.opening) and path.suffix.lower() != writer.suffix:
            raise JudgeError(f"{option}: exists and is not a report; name another file")

    def write(self, finished: Finished) -> None:
        pieces = import_module(WRITERS[self.kind].module).chunks(finished)
        if self.name in STANDARD_OUTPUT:
            with suppress(BrokenPipeError):
                sys.stdout.buffer.writelines(pieces)
                sys.stdout.buffer.flush()
            return
        path = Path(self.name)
        is_stream = _is_device_or_pipe(path)
        with open(path, "wb") if is_stream else written_atomically(path.resolve()) as stream:
            stream.writelines(pieces)


def report_files(names: Mapping[str, str]) -> list[ReportFile]:
    taken: dict[str, ReportFile] = {}
    files = [ReportFile(kind, name) for kind, name in names.items()]
    for file in files:
        file.check()
        path = "-" if file.name in STANDARD_OUTPUT else os.path.realpath(file.name)
        if (other := taken.setdefault(path, file)) is not file and path != os.devnull:
            raise JudgeError(f"--{other.kind} and --{file.kind} both name {file.name}")
    return files


def _is_device_or_pipe(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()
