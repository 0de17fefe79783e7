"""Folders and values kept between runs. It only saves time: whatever goes wrong is a miss."""

import os
import pickle
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from judge import __version__
from judge.model.limits import MB
from judge.model.problem import Blob
from judge.storage.blobs import chunks, digest, digest_of_values, read_all, size_of
from judge.storage.files import new_folder, remove_tree, written_atomically

MAX_BYTES = 1024 * MB
_CHECKSUM_BYTES = 64
_MAX_IN_MEMORY = MB


class Cache:
    """Each entry is one file, a zipped folder or a value, written atomically and checked on use.

    A run works on its own unpacked copy, so another judge or a clean-up cannot disturb it.
    """

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder = folder
        self._scratch = scratch
        self._has_grown = False

    def restore(self, key: object) -> Path | None:
        """A private copy of the folder that was stored under this key."""
        entry = self._entry(key)
        if not os.path.isfile(entry):
            return None
        folder = new_folder(self._scratch)
        try:
            with zipfile.ZipFile(entry) as archive:
                members = archive.infolist()
                if archive.comment != _checksum(entry, [member.filename for member in members]):
                    raise zipfile.BadZipFile
                for member in members:
                    os.chmod(archive.extract(member, folder), 0o700)
        except Exception:  # a damaged archive raises errors of many kinds
            remove_tree(folder)
            return None
        _mark_used(entry)
        return folder

    def store(self, key: object, folder: Path) -> None:
        entry = self._entry(key)
        with suppress(OSError, UnicodeError):
            files = [path for path in folder.rglob("*") if path.is_file()]
            if sum(path.stat().st_size for path in files) > MAX_BYTES // 2:
                return
            self._prepare_to_grow()
            with written_atomically(entry) as stream, zipfile.ZipFile(stream, "w") as archive:
                for path in files:
                    archive.write(path, path.relative_to(folder))
                archive.comment = _checksum(entry, archive.namelist())

    def get(self, key: object) -> Any:
        """The value that was put under this key, or None."""
        entry = self._entry(key)
        with suppress(Exception):  # an entry of another shape raises errors of many kinds
            content = entry.read_bytes()
            checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == _checksum(entry, [digest(body)]):
                _mark_used(entry)
                return pickle.loads(body)
        return None

    def put(self, key: object, value: object) -> None:
        entry, body = self._entry(key), pickle.dumps(value)
        with suppress(OSError):
            self._prepare_to_grow()
            with written_atomically(entry) as stream:
                stream.write(_checksum(entry, [digest(body)]) + body)

    def get_blobs(self, key: object) -> list[Blob] | None:
        contents: list[Blob] | None = self.get((key, "at hand"))
        if contents is None and (folder := self.restore(key)):
            contents = [folder / str(number) for number in range(len(os.listdir(folder)))]
        return contents

    def put_blobs(self, key: object, folder: Path) -> None:
        """Store a folder of the files 0, 1, 2 and so on. If small, they come back in memory."""
        paths = [folder / str(number) for number in range(len(os.listdir(folder)))]
        if sum(map(size_of, paths)) <= _MAX_IN_MEMORY:
            self.put((key, "at hand"), list(map(read_all, paths)))
        else:
            self.store(key, folder)

    def export(self, content: Blob, suffix: str) -> Path | None:
        """Put content in a plain file that outlasts this run, if the cache can be written."""
        with suppress(OSError):
            path = self.folder / (digest(content)[:12] + suffix)
            self._prepare_to_grow()
            with written_atomically(path) as stream:
                stream.writelines(chunks(content))
            return path
        return None

    def is_writable(self) -> bool:
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            return os.access(self.folder, os.W_OK)
        return False

    def trim(self, max_bytes: int = MAX_BYTES) -> None:
        """Drop the entries that were used longest ago until the rest fit."""
        if not self._has_grown:
            return
        with suppress(OSError):
            entries = [(path.stat(), path) for path in self.folder.iterdir() if path.is_file()]
            entries.sort(key=lambda entry: entry[0].st_mtime, reverse=True)
            for status, path in entries:
                max_bytes -= max(status.st_size, 4096)
                if max_bytes < 0:
                    path.unlink()

    def _prepare_to_grow(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._has_grown = True

    def _entry(self, key: object) -> Path:
        return self.folder / digest_of_values(__version__, key)


def user_cache_folder() -> Path:
    # platformdirs ignores the variable on some systems, where users still expect it to work.
    if home := os.environ.get("XDG_CACHE_HOME"):
        return Path(home, "solver-judge").absolute()
    import platformdirs

    return platformdirs.user_cache_path("solver-judge")


def _mark_used(entry: Path) -> None:
    with suppress(OSError):
        os.utime(entry)


def _checksum(entry: Path, contents: list[str]) -> bytes:
    """Ties what is in an entry to its key. For a zip, names are enough: it checks the rest."""
    return digest_of_values(entry.name, contents).encode()
