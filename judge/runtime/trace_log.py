"""The judge's end of a tracer's log: which files a worker's programs have looked at."""

import os

from judge.runtime.worker import tracer
from judge.runtime.worker.portable import READY
from judge.storage.reads import Read, Reads, State, state_from

_SECONDS_PER_CALL = 30e-6  # about what a program waits for the tracer
_READY = os.fsencode(READY), b"", b""
_OWN_CODE = os.fsencode(os.path.dirname(__file__))  # every key has the judge's version
_Record = tuple[bytes, bytes, bytes]


class TraceLog:
    def __init__(self, file: int, *, is_warm: bool) -> None:
        """A warm worker's start is a part of each of its programs."""
        self._file, self._is_warm = file, is_warm
        self._start: set[_Record] | None = None
        self._reads: Reads | None = None
        self._known: set[_Record] = set()  # what that already has

    def collect(self, reads: Reads, arguments: list[str]) -> float:
        """Empty the log into `reads`, and return how long tracing has held the program up.

        A file among its arguments is left out, since the caller knows of it.
        """
        content = os.pread(self._file, os.fstat(self._file).st_size, 0)
        if content:
            os.ftruncate(self._file, 0)
        fields = content.split(b"\0")
        records = list(zip(fields[::3], fields[1::3], fields[2::3], strict=False))
        if self._start is None:
            end = records.index(_READY) if _READY in records else 0
            start = records[:end] if self._is_warm else ()
            self._start = {record for record in start if not record[0].startswith(_OWN_CODE)}
            self._start |= set() if end else {(tracer.UNKNOWN, b"", b"")}
            del records[: end + 1]
        fresh = set(records)
        if reads is not self._reads:
            self._reads, self._known = reads, set()
            fresh |= self._start
        given = {b"", *map(os.fsencode, arguments)}
        for record in fresh - self._known:
            if record[0] == tracer.UNKNOWN:
                reads.is_complete = False
            elif record[0] not in given:
                reads.add(_states(record))
                self._known.add(record)
        is_full = len(content) >= tracer.MAX_LOG_BYTES
        return float("inf") if is_full else len(records) * _SECONDS_PER_CALL


def _states(record: _Record) -> dict[Read, State]:
    path, status, names = map(os.fsdecode, record)
    if names:
        return {Read(path, is_listing=True): frozenset(names.split("/")[1:])}
    return {Read(path): state_from(*map(int, status.split())) if status else None}
