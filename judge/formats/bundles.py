"""Bundle a package's program with the headers that it includes, wherever those lie."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from judge.build.languages import Languages
from judge.build.sources import COPY
from judge.formats.solver_files import OTHER_LANGUAGES
from judge.model.building import C_FAMILY
from judge.model.problem import Blob, Bundle
from judge.storage.blobs import read_all
from judge.storage.files import FileError

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*(["<])([^">\n\0]{1,200})[">]')


def file_within(package: Path, name: str, named_in: Path) -> Path:
    """The file that a package's settings name. It need not exist."""
    path = Path(os.path.normpath(package / name.replace("\\", "/")))
    if "\0" in name or path == package or not path.is_relative_to(package):
        raise FileError(named_in, f"{name!r:.80} is not a path within the package")
    return path


def language_of(source: Path, languages: Languages) -> str:
    """A row's id, or a name for a language that has no row."""
    row = languages.of(source)
    return row.id if row else OTHER_LANGUAGES.get(source.suffix.lower(), source.suffix or "text")


def bundle_with_headers(
    sources: Mapping[str, Path], language: str, headers: Mapping[str, Blob], *searched: str
) -> Bundle:
    """All names are paths within the bundle. It gets those `headers` that are included, from
    beside a file or from one of the `searched` folders."""
    files: dict[str, Blob] = dict(sources)
    if language not in C_FAMILY:
        return Bundle(tuple(files.items()), language, tuple(sources), is_complete=True)
    pending, used = list(files), set()
    for name in pending:
        for quote, included in _INCLUDE.findall(read_all(files[name])):
            for folder in (*[os.path.dirname(name)] * (quote == b'"'), *searched):
                header = os.path.normpath(os.path.join(folder, os.fsdecode(included)))
                if header in headers:
                    used.add(folder)
                    pending += [header] * (header not in files)
                    files[header] = headers[header]
                    break
    folders = (folder for folder in searched if folder in used)
    flags = tuple(f"-I{{build}}/{COPY}/{folder}" for folder in folders)
    return Bundle(tuple(files.items()), language, tuple(sources), is_complete=True, flags=flags)
