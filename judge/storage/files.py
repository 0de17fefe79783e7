"""Writing, removing and naming files."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from judge.model.errors import JudgeError

MAX_DEPTH = 100  # of a folder, from the root
SCRATCH_SUFFIX = ".judge-scratch"  # of a folder whose files all come from the judge itself
UNCONFIRMED = ".unconfirmed"  # a folder of inputs that are no cases, since they may be wrong
UNPACKED = ".judge-unpacked"  # below it, an archive's content lies at the archive's own path


class FileError(JudgeError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        return f"{display_path(self.args[0])}: {self.args[1]}"


def temporary_sibling(path: Path) -> Path:
    return path.with_name(f".judge-{os.urandom(6).hex()}.tmp")


@contextmanager
def written_atomically(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` whole, or not at all."""
    partial = temporary_sibling(path)
    try:
        with open(partial, "xb") as stream:
            yield stream
        os.replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write_chunks(path: Path, pieces: Iterable[bytes]) -> Path:
    """Write a file in the judge's own scratch folder, which nobody else reads meanwhile."""
    with open(path, "wb") as stream:
        stream.writelines(pieces)
    return path


def write_tree(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Likewise, for files by their paths within the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read_tree(folder: Path, *, with_ignored: bool = False) -> dict[str, bytes]:
    names = (path.relative_to(folder) for path in walk_files(folder))
    kept = (name for name in names if with_ignored or not any(map(is_ignored, name.parts)))
    return {str(name): (folder / name).read_bytes() for name in kept}


def walk_files(folder: Path) -> list[Path]:
    """All the files below it, in order. Links to folders are not followed."""
    require_shallow(folder)
    paths = sorted(folder.iterdir())
    inner = (walk_files(path) for path in paths if path.is_dir() and not path.is_symlink())
    return sorted([*filter(Path.is_file, paths), *(file for files in inner for file in files)])


def require_shallow(folder: Path) -> None:
    if len(folder.parts) > MAX_DEPTH:
        start = next(parent for parent in reversed(folder.parents) if len(parent.parts) >= 12)
        raise FileError(start, f"has folders nested more than {MAX_DEPTH} deep")


def list_folder(folder: Path) -> list[Path]:
    """Its entries in natural order, without the ignored ones. A file has none."""
    require_shallow(folder)
    names = os.listdir(folder) if folder.is_dir() else []
    return [folder / name for name in sorted(names, key=natural_order) if not is_ignored(name)]


def new_folder(parent: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=parent, prefix=""))


@contextmanager
def scratch_folder(suffix: str = SCRATCH_SUFFIX) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="judge-", suffix=suffix)).resolve()
    try:
        yield folder
    finally:
        remove_tree(folder)


def remove_tree(folder: Path) -> None:
    """Remove a folder, even one in which a solver took away our permissions."""
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
        return
    with suppress(OSError, RecursionError):
        shutil.rmtree(folder)
        return
    with suppress(OSError, RecursionError):
        folder.chmod(stat.S_IRWXU)
        for parent, names, _ in os.walk(folder):
            for inner in (Path(parent, name) for name in names):
                if not inner.is_symlink():
                    inner.chmod(stat.S_IRWXU)
        shutil.rmtree(folder, ignore_errors=True)


def make_accessible(folder: Path, *, for_writing: bool = False) -> None:
    """Let any user use it. In the judge's private folder, only a sandbox has a way to it."""
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o777 if for_writing else 0o755)


def mirror(source: str | Path, target: str | Path, without: Container[str] = ()) -> None:
    """Make a folder hold a copy of another's content, for any user to run. A link stays a link."""
    with os.scandir(source) as listing:
        entries = {entry.name: entry for entry in listing if entry.name not in without}
    with os.scandir(target) as listing:
        for old in list(listing):  # a folder is slow to make, so it stays if it is needed
            pair = old, entries.get(old.name)
            if not all(entry and entry.is_dir(follow_symlinks=False) for entry in pair):
                remove_tree(Path(old))
    for name, entry in entries.items():
        copy = os.path.join(target, name)
        if entry.is_symlink():
            os.symlink(os.readlink(entry), copy)
        elif entry.is_dir():
            os.makedirs(copy, exist_ok=True)
            os.chmod(copy, 0o755)
            mirror(entry.path, copy)
        elif entry.is_file():
            os.chmod(shutil.copyfile(entry.path, copy), 0o755)


def is_executable(path: Path) -> bool:
    """Whether it is a program. The mode alone is no proof: some drives set it on every file."""
    if not os.access(path, os.X_OK) or not path.is_file():
        return False
    with open(path, "rb") as stream:
        return stream.read(4).startswith(
            (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # the last two: macOS
        )


def is_ignored(name: str) -> bool:
    """Whether it is a hidden file, or what an editor, an archiver or an interpreter left."""
    is_generated = name in ("__pycache__", "__MACOSX", "node_modules")
    return is_generated or name.startswith((".", "~$")) or name.endswith(("~", "#"))


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def is_unpacked(path: Path) -> bool:
    return UNPACKED in path.parts


def original_path(path: Path) -> str:
    """In full. What was unpacked is named as if its archive were a folder."""
    return os.path.abspath(path).rpartition(f"/{UNPACKED}")[2] or "/"


def display_path(path: Path) -> str:
    """The path as the user would type it here."""
    if not path.is_absolute() and str(path).startswith("<"):  # a program with no file
        return str(path)
    whole = original_path(path)
    relative = os.path.relpath(whole)
    return relative if len(relative) <= len(whole) else whole
