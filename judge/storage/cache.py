"""Folders and values kept between runs. It only saves time: whatever goes wrong is a miss."""

import logging
import os
import pickle
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from judge import __version__
from judge.model.limits import MB
from judge.model.problem import Blob
from judge.storage.blobs import chunks, digest, digest_of_values, read_all, size_of
from judge.storage.files import new_folder, remove_tree, written_atomically

_log = logging.getLogger(__name__)

MAX_BYTES = 1024 * MB
_CHECKSUM_BYTES = 64
_MAX_IN_MEMORY = MB


class Fingerprinted(Protocol):
    @property
    def fingerprint(self) -> str: ...

    @property
    def is_tracked(self) -> bool: ...


class Key(NamedTuple):
    """Everything that an entry came from."""

    kind: str
    values: object
    programs: Sequence[Fingerprinted] = ()  # those that ran to make it
    is_resumable: bool = False  # part of a longer job, which may resume with untracked programs

    @property
    def is_tracked(self) -> bool:
        return all(program.is_tracked for program in self.programs)


class Cache:
    """Each entry is one file, a zipped folder or a value, written atomically and checked on use.

    One rule says what is valid. An entry that programs made is reused only if all the files that
    they may read are in their fingerprints, and `reuse` is on. Other entries are always reused.

    A run works on its own unpacked copy, so another judge or a clean-up cannot disturb it.
    """

    def __init__(self, folder: Path, scratch: Path, *, reuse: bool = True) -> None:
        self.folder = folder
        self.has_grown = False
        self._scratch = scratch
        self.reuse = reuse

    def restore(self, key: Key) -> Path | None:
        """A private copy of the folder that was stored under this key."""
        if (entry := self._find(key)) is None:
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
        _record_hit(key, entry)
        return folder

    def store(self, key: Key, folder: Path) -> None:
        if not _is_storable(key):
            return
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

    def get(self, key: Key) -> Any:
        """The value that was put under this key, or None."""
        if (entry := self._find(key)) is None:
            return None
        # An entry of another shape raises errors of many kinds.
        with suppress(Exception), open(entry, "rb") as stream:
            checksum = stream.read(_CHECKSUM_BYTES)
            body = stream.read() if checksum.isalnum() else b""  # not a large zipped folder
            if checksum == _checksum(entry, [digest(body)]):
                _record_hit(key, entry)
                return pickle.loads(body)
        return None

    def put(self, key: Key, value: object) -> None:
        if not _is_storable(key):
            return
        entry, body = self._entry(key), pickle.dumps(value)
        with suppress(OSError):
            self._prepare_to_grow()
            with written_atomically(entry) as stream:
                stream.write(_checksum(entry, [digest(body)]) + body)

    def get_blobs(self, key: Key) -> list[Blob] | None:
        contents: list[Blob] | None = self.get(key)
        if contents is None and (folder := self.restore(key)):
            contents = [folder / str(number) for number in range(len(os.listdir(folder)))]
        return contents

    def put_blobs(self, key: Key, folder: Path) -> None:
        """Store a folder of the files 0, 1, 2 and so on. If small, they come back in memory."""
        paths = [folder / str(number) for number in range(len(os.listdir(folder)))]
        if sum(map(size_of, paths)) <= _MAX_IN_MEMORY:
            self.put(key, list(map(read_all, paths)))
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
        if not self.has_grown:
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
        self.has_grown = True

    def _find(self, key: Key) -> Path | None:
        if not _is_storable(key):
            _log.debug("not cached: %s, since a program may read untracked files", key.kind)
        elif self.reuse or not key.programs:
            if os.path.isfile(entry := self._entry(key)):
                return entry
            _log.debug("cache miss: %s", key.kind)
        return None

    def _entry(self, key: Key) -> Path:
        fingerprints = [program.fingerprint for program in key.programs]
        return self.folder / digest_of_values(__version__, key.kind, key.values, fingerprints)


def user_cache_folder() -> Path:
    # platformdirs ignores the variable on some systems, where users still expect it to work.
    if home := os.environ.get("XDG_CACHE_HOME"):
        return Path(home, "solver-judge").absolute()
    import platformdirs

    return platformdirs.user_cache_path("solver-judge")


def _is_storable(key: Key) -> bool:
    return key.is_tracked or key.is_resumable


def _record_hit(key: Key, entry: Path) -> None:
    _log.debug("cache hit: %s", key.kind)
    with suppress(OSError):
        os.utime(entry)


def _checksum(entry: Path, contents: list[str]) -> bytes:
    """Ties what is in an entry to its key. For a zip, names are enough: it checks the rest."""
    return digest_of_values(entry.name, contents).encode()
