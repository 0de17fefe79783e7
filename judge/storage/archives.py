"""Unpack a ZIP archive. An entry that would leave its folder, or too large a total, is refused."""

import bz2
import copy
import errno
import lzma
import os
import shutil
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from judge.model.limits import MB
from judge.storage.blobs import CHUNK_BYTES
from judge.storage.files import MAX_DEPTH, FileError, is_ignored

SUFFIXES = (".zip", ".kpp")
MAX_UNPACKED_MB = 4096
MAX_ENTRIES = 500_000
_MAX_LINK_BYTES = 4096
_HAS_PASSWORD, _HAS_UTF8_NAME = 0x1, 0x800  # flags of an entry
_DAMAGE = (
    *(BadZipFile, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, NotImplementedError, OverflowError, ValueError),
)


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
        # Some archivers give the top folder an entry.
        entries = [entry for entry in opened.infolist() if entry.filename not in ("/", "\\")]
        _check(archive, entries, shutil.disk_usage(folder).free)
        links = {
            entry: os.fsdecode(next(_content(opened, entry), b"")[:_MAX_LINK_BYTES])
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
                with open(folder / _name(entry), "xb") as file:
                    file.writelines(_content(opened, entry))
                    os.fchmod(file.fileno(), 0o755 if entry.external_attr >> 16 & 0o100 else 0o644)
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
        if entry.flag_bits & _HAS_PASSWORD:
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
    except (*_DAMAGE, OSError) as error:
        # A damaged offset fails as EINVAL, and damaged bzip2 data with no number.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise FileError(archive, f"cannot be unpacked: {error.strerror}") from None
        cause = "an offset in it is damaged" if getattr(error, "errno", None) else str(error)
        cause = cause or "it ends too soon"
        raise FileError(archive, f"not a ZIP archive that can be read: {cause}") from None


def _content(opened: ZipFile, entry: ZipInfo) -> Iterator[bytes]:
    """In pieces, and never more than it declares."""
    left, checksum = entry.file_size, 0
    with _decompressed(opened, entry) as stream:
        while left and (piece := stream.read(min(left, CHUNK_BYTES))):
            left, checksum = left - len(piece), zlib.crc32(piece, checksum)
            yield piece
    if left or checksum != entry.CRC:
        raise BadZipFile(f"its entry {entry.filename!r:.80} is damaged")


def _decompressed(opened: ZipFile, entry: ZipInfo) -> IO[bytes]:
    """zipfile bounds only what deflate expands to, so other methods get the entry's raw bytes."""
    if entry.compress_type in (ZIP_STORED, ZIP_DEFLATED):
        return opened.open(entry)
    stored = copy.copy(entry)
    stored.compress_type, stored.file_size = ZIP_STORED, entry.compress_size
    del stored.CRC  # which is of the content
    raw = opened.open(stored)
    if entry.compress_type == ZIP_BZIP2:
        return bz2.BZ2File(raw)
    if entry.compress_type != ZIP_LZMA:
        raise BadZipFile(f"compression method {entry.compress_type} is not supported")
    bits, window = struct.unpack("<4xBI", raw.read(9))
    settings = {"id": lzma.FILTER_LZMA1, "lc": bits % 9, "lp": bits // 9 % 5, "pb": bits // 45}
    settings["dict_size"] = min(window, entry.file_size)
    return lzma.LZMAFile(raw, format=lzma.FORMAT_RAW, filters=[settings])


def _name(entry: ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & _HAS_UTF8_NAME:  # the archivers of macOS and Linux leave it unset
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))  # as PowerShell writes them


def _is_folder(entry: ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\"))


def _leaves(archive: Path, entry: ZipInfo) -> FileError:
    return FileError(archive, f"its entry {entry.filename!r:.80} would leave the folder")
