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
from judge.storage.reads import Read, Reads, State, current_state, is_unchanged
from judge.storage.snapshot import Snapshot

_log = logging.getLogger(__name__)

MAX_BYTES = 1024 * MB
_MAX_IN_MEMORY = MB
_VALUE, _DEPENDENCIES = ".value", ".dependencies"


class Fingerprinted(Protocol):
    @property
    def fingerprint(self) -> str: ...
    @property
    def snapshot(self) -> Snapshot | None: ...
    @property
    def reads(self) -> Reads | None: ...


class Key(NamedTuple):
    """Everything that an entry came from."""

    kind: str
    values: object
    programs: Sequence[Fingerprinted] = ()  # those that ran to make it


class _Dependencies(NamedTuple):
    """What an entry's programs read, beyond the files in their fingerprints."""

    by_program: list[dict[Read, State]]
    solvers: set[str]  # those in the folders that they listed


# Gives the states of files on a cluster's machine, or None if it is not there.
AskCluster = Callable[[str, list[Read]], list[State] | None]


class Cache:
    """Each entry is one file, most often a zip, which is written atomically and checked on use.

    One rule says what is valid. An entry that programs made is stored only if all that they read
    was recorded, and none of their sources or of `inputs` has changed meanwhile. It is reused only
    while all that they read is as it was, and `reuse` is on. Other entries are always reused.
    """

    def __init__(self, folder: Path, scratch: Path, *, reuse: bool = True) -> None:
        self.folder = folder
        self.reuse = reuse
        self.has_grown = False
        self.inputs = Snapshot()  # the user's files that programs are given
        self.solvers: set[str] = set()  # the real paths of those that are being judged
        self.ask_cluster: AskCluster = lambda machine, reads: None
        self._scratch = scratch
        self._remote_states: dict[Read, State] = {}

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
            if _VALUE in (names := _content_names(archive)):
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
        if self.reuse or not key.programs:
            entry = self._entry(key)
            # A damaged archive raises errors of many kinds.
            with suppress(Exception), ZipFile(entry) as archive:
                if archive.comment == _checksum(entry, archive) and self._is_current(key, archive):
                    content = load(archive)
                    _log.debug("cache hit: %s", key.kind)
                    with suppress(OSError):
                        os.utime(entry)
                    return content
            _log.debug("cache miss: %s", key.kind)
        return None

    def _is_current(self, key: Key, archive: ZipFile) -> bool:
        """If so, its programs now count as having read those files: what is made from the entry
        depends on them too."""
        if not key.programs:
            return True
        stored: _Dependencies = pickle.loads(archive.read(_DEPENDENCIES))
        now = self._states({read for states in stored.by_program for read in states})
        solvers = stored.solvers | self.solvers
        for read, then in (item for states in stored.by_program for item in states.items()):
            if read not in now or not is_unchanged(read, then, now[read], solvers):
                _log.debug("out of date: %s, since %s has changed", key.kind, read.path)
                return False
        for program, states in zip(key.programs, stored.by_program, strict=True):
            if program.reads:
                program.reads.add({read: now[read] for read in states})
        return True

    def _states(self, reads: set[Read]) -> dict[Read, State]:
        """Without those of machines that cannot be asked."""
        unasked = [read for read in reads if read.machine and read not in self._remote_states]
        for machine in {read.machine for read in unasked}:
            own = [read for read in unasked if read.machine == machine]
            self._remote_states |= zip(own, self.ask_cluster(machine, own) or (), strict=False)
        local = {read: current_state(read) for read in reads if not read.machine}
        return self._remote_states | local

    def _dependencies(self, key: Key) -> _Dependencies | None:
        """None if they are not all known."""
        records = [own.reads for own in key.programs if own.reads and own.reads.is_complete]
        if len(records) < len(key.programs):
            _log.debug("not stored: %s, since what a program read was not recorded", key.kind)
            return None
        snapshots = [program.snapshot for program in key.programs if program.snapshot]
        if any(snapshot.has_changed() for snapshot in (self.inputs, *snapshots)):
            _log.debug("not stored: %s, since a file changed during the run", key.kind)
            return None
        hashed = {Read(path) for snapshot in snapshots for path in snapshot.paths}
        by_program = [
            {read: state for read, state in record.states.copy().items() if read not in hashed}
            for record in records
        ]
        listed = {read.path for states in by_program for read in states if read.is_listing}
        solvers = {path for path in self.solvers if os.path.dirname(path) in listed}
        return _Dependencies(by_program, solvers)

    def _write(self, key: Key, members: Mapping[str, Blob]) -> None:
        entry = self._entry(key)
        if sum(map(size_of, members.values())) > MAX_BYTES // 2:
            return
        if key.programs:
            if (dependencies := self._dependencies(key)) is None:
                return
            members = {**members, _DEPENDENCIES: pickle.dumps(dependencies)}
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
        for name in _content_names(archive):
            os.chmod(archive.extract(name, folder), 0o700)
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


def _content_names(archive: ZipFile) -> list[str]:
    return [name for name in archive.namelist() if name != _DEPENDENCIES]


def _unpickled(archive: ZipFile) -> Any:
    return pickle.loads(archive.read(_VALUE))


def _checksum(entry: Path, archive: ZipFile) -> bytes:
    """Ties an archive's list of files to its key. The zip format checks their content."""
    return digest_of_values(entry.name, archive.namelist()).encode()
