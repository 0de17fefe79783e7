"""Notice that files have changed since they were hashed, even if the edit was undone."""

import os
from collections.abc import Iterable
from pathlib import Path

Stamp = tuple[int, int, int] | None


def stamp_of(path: str | Path) -> Stamp:
    """Unlike the modification time, ctime cannot be set back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


class Snapshot:
    """Add a file before reading it. A file that is absent may be added too."""

    def __init__(self, paths: Iterable[str | Path] = ()) -> None:
        self._stamps: dict[str | Path, Stamp] = {}
        self.add(paths)

    def add(self, paths: Iterable[str | Path]) -> None:
        self._stamps = {path: stamp_of(path) for path in paths} | self._stamps

    @property
    def paths(self) -> list[str]:
        return list(map(str, self._stamps))

    def has_changed(self) -> bool:
        return any(stamp_of(path) != stamp for path, stamp in self._stamps.items())
