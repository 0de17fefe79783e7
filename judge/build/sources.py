"""What a program is built from: a file where it lies, or a copy of a bundle of files."""

import os
import re
import sys
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge.build import java
from judge.model.building import BuildOptions
from judge.model.errors import JudgeError
from judge.model.problem import Blob, Bundle
from judge.storage.blobs import digest, read_all, read_at
from judge.storage.files import display_path, is_unpacked, list_folder, original_path, write_tree
from judge.storage.text import encoding_fault, read_clean, without_broken_end

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inc")
COPY = "source"  # within the build's folder
_MAX_SEARCHED_BYTES = 2**20


class Sources(NamedTuple):
    path: Path
    bundle: Bundle | None = None
    options: BuildOptions = BuildOptions()

    def digests(self) -> object:
        if self.bundle is None:
            return digest(self.path)
        files = [(name, digest(file)) for name, file in self.bundle.files]
        return files, self.bundle._replace(files=())

    def originals(self) -> list[Path]:
        files = [file for _, file in self.bundle.files] if self.bundle else [self.path]
        return [file for file in files if isinstance(file, Path)]

    def links_out(self) -> list[Path]:
        """Its files that a link takes from outside its folder."""
        folder = self.path.parent
        inner = (file for file in self.originals() if file.is_relative_to(folder))
        return [file for file in inner if not file.resolve().is_relative_to(folder.resolve())]

    def encoding_fault(self) -> str:
        """Where a source is in a legacy encoding, such as GBK."""
        for file in self.originals():
            with suppress(OSError, JudgeError):
                content = read_at(file, 0, _MAX_SEARCHED_BYTES)
                is_text = not content.isascii() and b"\0" not in content
                if is_text and (fault := encoding_fault(without_broken_end(content))):
                    return f"{file.name}: {fault}"
        return ""

    def lay_out(self, folder: Path) -> None:
        constants = dict(self.bundle.constants) if self.bundle else {}
        for name, file in self.bundle.files if self.bundle else ():
            write_tree(folder / COPY, {name: with_constants(read_all(file), constants)})
            (folder / COPY / name).chmod(0o700)

    def to_compile(self, folder: Path) -> list[Path]:
        """The one to start from is first."""
        bundle = self.bundle
        return [folder / COPY / name for name in bundle.sources] if bundle else [self.path]

    def working_files(self, folder: Path) -> Path | None:
        """The copy, if it has more than code: a program may open the rest by relative names."""
        if self.bundle is None:
            return None
        code = (*HEADER_SUFFIXES, ".py")
        names = {name for name, _ in self.bundle.files if not name.endswith(code)}
        has_data = self.bundle.language == "scripts" or not names <= set(self.bundle.sources)
        return folder / COPY if has_data else None

    def alias(self, folder: Path) -> tuple[str, str]:
        """The folder of the copies, and the one that it stands for."""
        depth = self.bundle.sources[0].count("/") if self.bundle and self.bundle.sources else 0
        own = self.path if self.path.is_dir() else [*self.path.parents][: depth + 1][-1]
        return f"{folder / COPY}/", f"{original_path(own) if is_unpacked(own) else own}/"

    def with_original_paths(self, message: str, folder: Path, compiled: str) -> str:
        """Name the user's files as they would, also where the compiler saw copies of them."""
        file = self.bundle and dict(self.bundle.files).get(self.bundle.sources[0])
        own = file if isinstance(file, Path) else self.path
        copies, own_dir = self.alias(folder)
        for seen, name in (
            (compiled, display_path(own)),
            (str(self.path), display_path(own)),  # as a #line directive has it
            (copies, f"{display_path(Path(own_dir))}/"),
        ):
            # Go gives the path from its working folder.
            relative = r"(?:\.\./)+(?:[\w.-]+/)*" + re.escape(
                seen.removeprefix(f"{folder.parent}/")
            )
            message = name.join(re.split(relative, message.replace(seen, name)))
        return message


def with_constants(content: bytes, values: Mapping[str, str]) -> bytes:
    if not values or b"\0" in content:  # a binary file
        return content
    encoded = {name.encode(): value.encode() for name, value in values.items()}
    return re.sub(rb"\{\{([\w.]+)\}\}", lambda found: encoded.get(found[1], found[0]), content)


def alone(
    source: Path, language_id: str, *, with_modules: bool = False, without: Container[Path] = ()
) -> Bundle:
    """A solver apart from the others in its folder. `without` has resolved paths."""
    classes = neighbouring_classes(source)
    files = [*with_local_includes(source, with_modules=with_modules).values(), *classes]
    kept = {file.name: file for file in files if file == source or file.resolve() not in without}
    sources = (file.name for file in (source, *classes) if file.name in kept)
    return Bundle(tuple(kept.items()), language_id, tuple(sources))


def neighbouring_classes(source: Path) -> list[Path]:
    """The Java files beside it that it uses. One with a main method is a program of its own:
    a solver called Stack.java must not replace java.util.Stack in the others."""
    if source.suffix != ".java" or not source.parent.is_dir():
        return []
    beside = {path.stem: path for path in list_folder(source.parent) if path.suffix == ".java"}
    files = [source]
    for file in files:
        used = map(beside.__getitem__, sorted(java.foreign_names(text_of(file)) & beside.keys()))
        files += [path for path in used if path not in files and not java.has_main(text_of(path))]
    return files[1:]


def text_of(source: Blob) -> str:
    """Enough of a source to search. It is empty if it cannot be read, which its build reports."""
    with suppress(OSError, JudgeError):
        if isinstance(source, bytes) or source.is_file():
            return read_clean(read_at(source, 0, _MAX_SEARCHED_BYTES)).decode(errors="replace")
    return ""


def shadows_stdlib(file_name: str) -> bool:
    """Whether Python would import it in place of a standard module."""
    return file_name.endswith(".py") and file_name[:-3] in sys.stdlib_module_names


def with_local_includes(source: Path, *, with_modules: bool = False) -> dict[str, Path]:
    """A file, and the headers and `_modules` beside it that it names, or that those name."""
    suffixes = HEADER_SUFFIXES + (".py",) * with_modules
    beside = [
        path
        for path in list_folder(source.parent)
        if (path.name.endswith(suffixes) or path.name.startswith("_")) and path.is_file()
        if not shadows_stdlib(path.name)
    ]
    files = [source]
    for file in files:
        text = os.fsdecode(file.read_bytes()) if beside and file.is_file() else ""
        files += [other for other in beside if other not in files and is_named(other, text)]
    return {file.name: file for file in files}


def is_named(file: Path, text: str) -> bool:
    """Whether a source with this text seems to include or import it."""
    name = file.name if file.name.endswith(HEADER_SUFFIXES) else file.stem
    keyword = r"\b(?:include|import|from|require|mod)\b"
    return bool(re.search(rf"{keyword}.*(?<!\w){re.escape(name)}(?!\w)", text))
