"""Serve a program that reads and writes named files in place of its standard streams."""

import os
import stat

from .channel import write_all
from .supervisor import Files

_PIECE_BYTES = 2**20


class NamedFiles:
    """Either name may be empty. Both are relative to the working folder, which is current."""

    def __init__(self, names: tuple[str, str, bool], files: Files, output_limit: int) -> None:
        self._input, self._output, self._allows_streams = names
        self._case, self._stdout, stderr = files
        self._limit = output_limit
        has_stdin = self._allows_streams or not self._input
        self.files = self._case if has_stdin else os.devnull, self._stdout, stderr

    def place_input(self) -> None:
        self._remove()
        if self._input:
            with open(self._case, "rb") as case, open(self._input, "xb") as copy:
                while piece := case.read(_PIECE_BYTES):
                    copy.write(piece)

    def collect_output(self, printed_bytes: int) -> tuple[int, bool]:
        """Put the file's content in the place of stdout's. Returns the size of the output, and
        whether the program printed to stdout instead."""
        try:
            if not self._output or printed_bytes > self._limit:
                return printed_bytes, False
            if size := self._copy_output():
                return size, False
            return (printed_bytes, False) if self._allows_streams else (0, printed_bytes > 0)
        finally:
            self._remove()  # a folder that is left as it was found can serve the next run

    def _copy_output(self) -> int:
        try:
            file = os.open(self._output, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError:
            return 0
        status = os.fstat(file)
        size = status.st_size if stat.S_ISREG(status.st_mode) else 0
        os.lseek(self._stdout, 0, os.SEEK_SET)
        for offset in range(0, min(size, self._limit), _PIECE_BYTES):
            write_all(self._stdout, os.pread(file, _PIECE_BYTES, offset))
        os.close(file)
        return size

    def _remove(self) -> None:
        for name in filter(None, (self._input, self._output)):
            try:  # noqa: SIM105 - contextlib is too heavy for the worker
                os.unlink(name)
            except OSError:
                pass
