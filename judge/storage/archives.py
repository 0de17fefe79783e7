"""Unpack a ZIP archive. An entry that would leave its folder, or too large a total, is refused."""

import os
import shutil
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from judge.model.limits import MB
from judge.storage.files import MAX_DEPTH, FileError, is_ignored

SUFFIXES = (".zip", ".kpp")
MAX_UNPACKED_MB = 4096
MAX_ENTRIES = 500_000
_MAX_LINK_BYTES = 4096


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and os.path.isfile(path)


def names_in(archive: Path) -> list[PurePosixPath]:
    """Of its files, without those that an archiver or an editor left."""
    with _opened(archive) as opened:
        names = [_name(entry) for entry in opened.infolist() if not _is_folder(entry)]
    return [name for name in names if not any(map(is_ignored, set(name.parts) - {".."}))]


def unpack(archive: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    with _opened(archive) as opened:
        entries = opened.infolist()
        _check(archive, entries, shutil.disk_usage(folder).free)
        links = {
            entry: os.fsdecode(opened.open(entry).read(_MAX_LINK_BYTES))
            for entry in entries
            if stat.S_ISLNK(entry.external_attr >> 16)
        }
        try:
            # All folders come before any link, so nothing is written through one.
            for entry in entries:
                path = folder / _name(entry)
                (path if _is_folder(entry) else path.parent).mkdir(parents=True, exist_ok=True)
            for entry, target in links.items():
                (folder / _name(entry)).symlink_to(target)
            for entry in links:
                if not Path(os.path.realpath(folder / _name(entry))).is_relative_to(folder):
                    raise _leaves(archive, entry)
            for entry in (
                entry for entry in entries if entry not in links and not _is_folder(entry)
            ):
                with opened.open(entry) as source, open(folder / _name(entry), "xb") as copy:
                    shutil.copyfileobj(source, copy)
                    os.fchmod(copy.fileno(), 0o755 if entry.external_attr >> 16 & 0o100 else 0o644)
        except (FileExistsError, NotADirectoryError):
            raise FileError(archive, f"has two entries named {entry.filename!r:.80}") from None


def _check(archive: Path, entries: list[ZipInfo], free_bytes: int) -> None:
    """An entry is never read past the size that it declares."""
    if len(entries) > MAX_ENTRIES:
        raise FileError(archive, f"has more than {MAX_ENTRIES:,} entries")
    for entry in entries:
        if (name := _name(entry)).is_absolute() or ".." in name.parts or name.match("?:/*"):
            raise _leaves(archive, entry)
        if len(name.parts) > MAX_DEPTH:
            raise FileError(archive, f"has folders nested more than {MAX_DEPTH} deep")
        if entry.flag_bits & 1:
            raise FileError(archive, "has a password; unpack it yourself")
    size = sum(entry.file_size for entry in entries)
    if size > min(MAX_UNPACKED_MB * MB, free_bytes):
        limit = f"the limit of {MAX_UNPACKED_MB:,} MB"
        room = limit if size > MAX_UNPACKED_MB * MB else "the free space in TMPDIR"
        raise FileError(archive, f"unpacks to {size // MB:,} MB, more than {room}")


@contextmanager
def _opened(archive: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(archive) as opened:
            yield opened
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise FileError(archive, f"not a ZIP archive that can be read: {error}") from None


def _name(entry: ZipInfo) -> PurePosixPath:
    return PurePosixPath(entry.filename.replace("\\", "/"))  # as PowerShell writes them


def _is_folder(entry: ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\"))


def _leaves(archive: Path, entry: ZipInfo) -> FileError:
    return FileError(archive, f"its entry {entry.filename!r:.80} would leave the folder")
