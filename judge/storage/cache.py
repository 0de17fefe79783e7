"""Folders and values kept between runs. It only saves time: whatever goes wrong is a miss."""

import logging
import os
import pickle
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from zipfile import ZipFile

from judge import __version__
from judge.model.limits import MB
from judge.model.problem import Blob
from judge.storage.blobs import chunks, digest, digest_of_values, read_all, size_of
from judge.storage.files import new_folder, written_atomically
from judge.storage.snapshot import Snapshot

_log = logging.getLogger(__name__)

MAX_BYTES = 1024 * MB
_MAX_IN_MEMORY = MB
_VALUE = ".value"


class Fingerprinted(Protocol):
    @property
    def fingerprint(self) -> str: ...

    @property
    def is_tracked(self) -> bool: ...

    @property
    def snapshot(self) -> Snapshot | None: ...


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
    """Each entry is one file, most often a zip, which is written atomically and checked on use.

    One rule says what is valid. An entry that programs made is reused only if all the files that
    they may read are in their fingerprints, and `reuse` is on. Other entries are always reused.
    And it is stored only if none of those files, and none of `inputs`, has changed meanwhile.
    """

    def __init__(self, folder: Path, scratch: Path, *, reuse: bool = True) -> None:
        self.folder = folder
        self.reuse = reuse
        self.has_grown = False
        self.inputs = Snapshot()  # the user's files that programs are given
        self._scratch = scratch

    def get(self, key: Key) -> Any:
        """The value that was put under this key, or None."""
        return self._read(key, _unpickled)

    def put(self, key: Key, value: object) -> None:
        self._write(key, {_VALUE: pickle.dumps(value)})

    def restore(self, key: Key) -> Path | None:
        """A private copy of a stored folder, which another judge or a clean-up cannot disturb."""
        folder: Path | None = self._read(key, self._extracted)
        return folder

    def store(self, key: Key, folder: Path) -> None:
        files = (path for path in folder.rglob("*") if path.is_file())
        self._write(key, {str(path.relative_to(folder)): path for path in files})

    def get_blobs(self, key: Key) -> list[Blob] | None:
        def read(archive: ZipFile) -> Any:
            if _VALUE in (names := archive.namelist()):
                return _unpickled(archive)
            return list(map(self._extracted(archive).joinpath, names))

        blobs: list[Blob] | None = self._read(key, read)
        return blobs

    def put_blobs(self, key: Key, blobs: Sequence[Blob]) -> None:
        """If they are small, they come back in memory."""
        if sum(map(size_of, blobs)) <= _MAX_IN_MEMORY:
            self.put(key, list(map(read_all, blobs)))
        else:
            self._write(key, {str(number): blob for number, blob in enumerate(blobs)})

    def get_file(self, key: Key) -> Path | None:
        """A file that is too large to copy or to hash, for use where it lies."""
        with suppress(OSError):
            if (status := (entry := self._entry(key)).stat()).st_mtime == status.st_size:
                _seal(entry)
                _log.debug("cache hit: %s", key.kind)
                return entry
        return None

    def put_file(self, key: Key, file: Path) -> None:
        with suppress(OSError):
            with written_atomically(entry := self._prepared(self._entry(key))) as stream:
                stream.writelines(chunks(file))
            _seal(entry)

    def has_room_for(self, size: int) -> bool:
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            return os.access(self.folder, os.W_OK) and shutil.disk_usage(self.folder).free > size
        return False

    def export(self, content: Blob, suffix: str) -> Path | None:
        """Put content in a plain file that outlasts this run, if the cache can be written."""
        path = self.folder / (digest(content)[:12] + suffix)
        with suppress(OSError), written_atomically(self._prepared(path)) as stream:
            stream.writelines(chunks(content))
        return path if os.path.isfile(path) else None

    def trim(self, max_bytes: int = MAX_BYTES) -> None:
        """Drop the least recently used entries until the rest fit."""
        with suppress(OSError), os.scandir(self.folder) as listing:
            entries = [(entry.stat(), entry.path) for entry in listing if entry.is_file()]
            for status, path in sorted(entries, key=lambda entry: -_last_use(entry[0])):
                max_bytes -= max(status.st_size, 4096)
                if max_bytes < 0:
                    os.unlink(path)

    def _read(self, key: Key, load: Callable[[ZipFile], object]) -> Any:
        if not (key.is_tracked or key.is_resumable):
            _log.debug("not cached: %s, since a program may read untracked files", key.kind)
        elif self.reuse or not key.programs:
            entry = self._entry(key)
            # A damaged archive raises errors of many kinds.
            with suppress(Exception), ZipFile(entry) as archive:
                if archive.comment == _checksum(entry, archive):
                    content = load(archive)
                    _log.debug("cache hit: %s", key.kind)
                    with suppress(OSError):
                        os.utime(entry)
                    return content
            _log.debug("cache miss: %s", key.kind)
        return None

    def _write(self, key: Key, members: Mapping[str, Blob]) -> None:
        entry, size = self._entry(key), sum(map(size_of, members.values()))
        if size > MAX_BYTES // 2 or not (key.is_tracked or key.is_resumable):
            return
        snapshots = [self.inputs, *(program.snapshot for program in key.programs)]
        if key.programs and any(snapshot and snapshot.has_changed() for snapshot in snapshots):
            _log.debug("not stored: %s, since a file changed during the run", key.kind)
            return
        with (
            suppress(OSError, UnicodeError),
            written_atomically(self._prepared(entry)) as stream,
            ZipFile(stream, "w") as archive,
        ):
            for name, content in members.items():
                with archive.open(name, "w") as member:
                    member.writelines(chunks(content))
            archive.comment = _checksum(entry, archive)

    def _extracted(self, archive: ZipFile) -> Path:
        folder = new_folder(self._scratch)
        for member in archive.infolist():
            os.chmod(archive.extract(member, folder), 0o700)
        return folder

    def _prepared(self, path: Path) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.has_grown = True
        return path

    def _entry(self, key: Key) -> Path:
        fingerprints = [program.fingerprint for program in key.programs]
        return self.folder / digest_of_values(__version__, key.kind, key.values, fingerprints)


def user_cache_folder() -> Path:
    # platformdirs ignores the variable on some systems, where users still expect it to work.
    if home := os.environ.get("XDG_CACHE_HOME"):
        return Path(home, "solver-judge").absolute()
    import platformdirs

    return platformdirs.user_cache_path("solver-judge")


def _seal(file: Path) -> None:
    """Set its modification time to its size, which any later write to it undoes."""
    os.utime(file, (time.time(), file.stat().st_size))


def _last_use(status: os.stat_result) -> float:
    return status.st_atime if status.st_mtime == status.st_size else status.st_mtime


def _unpickled(archive: ZipFile) -> Any:
    return pickle.loads(archive.read(_VALUE))


def _checksum(entry: Path, archive: ZipFile) -> bytes:
    """Ties an archive's list of files to its key. The zip format checks their content."""
    return digest_of_values(entry.name, archive.namelist()).encode()
