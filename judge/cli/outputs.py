"""Write reports to the files that the user named."""

import codecs
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import JudgeError
from judge.model.results import ProblemResult
from judge.storage.blobs import read_at
from judge.storage.files import written_atomically

_STANDARD_OUTPUT = ("-", "/dev/stdout")
# How each kind of report begins.
_OPENINGS = {
    "json": b'{"format":',
    "html": b'<!doctype html>\n<meta name="generator" content="judge ',
    "junit": b'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="judge"',
    "csv": codecs.BOM_UTF8 + b"problem,solver,rank,verdict,",
}


class Destination(NamedTuple):
    kind: str
    name: str

    @property
    def is_standard_output(self) -> bool:
        return self.name in _STANDARD_OUTPUT

    def check(self) -> None:
        """Fail before the work, not after it."""
        path, option = Path(self.name), f"--{self.kind} {self.name}"
        if self.is_standard_output or _is_device_or_pipe(path):
            return
        folder = path.resolve().parent
        if path.is_dir():
            raise JudgeError(f"{option}: is a folder")
        if not folder.is_dir():
            raise JudgeError(f"{option}: its folder does not exist")
        if not os.access(folder, os.W_OK):
            raise JudgeError(f"{option}: its folder cannot be written")
        # As in `judge run --json a.py b.py`, where a.py was meant as a solver.
        start = read_at(path, 0, len(_OPENINGS[self.kind])) if path.exists() else b""
        own_suffix = ".xml" if self.kind == "junit" else f".{self.kind}"
        if start not in (b"", _OPENINGS[self.kind]) and path.suffix.lower() != own_suffix:
            raise JudgeError(f"{option}: exists and is not a report; name another file")

    def write(self, results: Sequence[ProblemResult], *, interrupted: bool) -> None:
        pieces = _report(self.kind, results, interrupted)
        if self.is_standard_output:
            with suppress(BrokenPipeError):
                sys.stdout.buffer.writelines(pieces)
                sys.stdout.buffer.flush()
            return
        path = Path(self.name)
        is_stream = _is_device_or_pipe(path)
        with open(path, "wb") if is_stream else written_atomically(path.resolve()) as stream:
            stream.writelines(pieces)


def destinations(arguments: Namespace) -> list[Destination]:
    names = {kind: getattr(arguments, kind) for kind in _OPENINGS}
    chosen = [Destination(kind, name) for kind, name in names.items() if name is not None]
    taken: dict[str, Destination] = {}
    for one in chosen:
        one.check()
        place = "-" if one.is_standard_output else os.path.realpath(one.name)
        if (other := taken.setdefault(place, one)) is not one and place != os.devnull:
            raise JudgeError(f"--{other.kind} and --{one.kind} both name {one.name}")
    return chosen


def _report(kind: str, results: Sequence[ProblemResult], interrupted: bool) -> Iterable[bytes]:
    """Each is imported only when it is asked for."""
    if kind == "html":
        from judge.reporting.html.page import html_chunks

        return html_chunks(results, interrupted=interrupted)
    if kind == "junit":
        from judge.reporting.junit_report import junit_chunks

        return junit_chunks(results, interrupted=interrupted)
    if kind == "csv":
        from judge.reporting.csv_report import csv_chunks

        return csv_chunks(results)
    from judge.reporting.json_report import json_chunks

    return json_chunks(results)


def _is_device_or_pipe(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()
