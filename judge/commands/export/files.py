"""Put a package's files in the scratch folder, and then where they were asked for."""

import os
import re
import shutil
from collections.abc import Container
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import yaml

from judge.model.problem import Blob
from judge.storage.archives import SUFFIXES
from judge.storage.blobs import chunks
from judge.storage.files import remove_tree, temporary_sibling, walk_files, write_chunks
from judge.workflows.planning.destination import require_free

Files = dict[str, Blob]  # by their paths within the package
_SCRIPTS = "build", "run"


def as_yaml(values: object) -> bytes:
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True).encode()


def legal_name(name: str, taken: Container[str] = ()) -> str:
    """As the format allows. `taken` are in lower case."""
    legal = re.sub(r"[^A-Za-z0-9_.-]+", "-", name).lstrip(".-")[-100:].lstrip(".-") or "file"
    stem, dot, suffix = legal.partition(".")
    number = 1
    while legal.lower() in taken:
        legal = f"{stem}-{(number := number + 1)}{dot}{suffix}"
    return legal


def lay_out(files: Files, folder: Path) -> Path:
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_chunks(path, chunks(content)).chmod(0o755 if path.name in _SCRIPTS else 0o644)
    return folder


def publish(folder: Path, destination: Path) -> None:
    """Whole or not at all. DOMjudge wants the files at the top of an archive."""
    partial = temporary_sibling(destination)
    try:
        if destination.suffix.lower() in SUFFIXES:
            with ZipFile(partial, "x", ZIP_DEFLATED) as archive:
                for file in walk_files(folder):
                    archive.write(file, file.relative_to(folder))
        else:
            shutil.copytree(folder, partial)
        require_free(destination)
        os.replace(partial, destination)
    except OSError as error:
        raise OSError(error.errno, error.strerror or "it cannot be written", destination) from None
    finally:
        remove_tree(partial)
