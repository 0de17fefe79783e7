"""Paths among compiler flags. A compiler runs in a folder of its own, and no shell expands `~`."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

_FOLDER_FLAGS = ("-I", "-isystem", "-iquote", "-idirafter")
_PATH_FLAGS = (*_FOLDER_FLAGS, "-L")
_FILE_FLAGS = ("-include", "-imacros")  # a file that is not here is sought among the headers
_JOINED = re.compile(rf"({'|'.join(_PATH_FLAGS)})([^-{{].*)")
_LINKED_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".o", ".a", ".so")


def with_full_paths(words: Sequence[str], fallback: Path | None = None) -> tuple[str, ...]:
    """A relative path starts from the current folder or, if it is only there, from `fallback`."""

    def full(name: str) -> str:
        paths = [os.path.join(base, os.path.expanduser(name)) for base in (".", fallback or ".")]
        return os.path.realpath(next(filter(os.path.exists, paths), paths[0]))

    result: list[str] = []
    for word in words:
        before = result[-1] if result else ""
        if joined := _JOINED.fullmatch(word):
            result += [joined[1], full(joined[2])]
        elif before in _PATH_FLAGS and "{" not in word:
            result.append(full(word))
        elif (before in _FILE_FLAGS or word.endswith(_LINKED_SUFFIXES)) and word[:1] != "-":
            result.append(full(word) if os.path.isfile(full(word)) else word)
        else:
            result.append(word)
    return tuple(result)


def header_folders(flags: Sequence[str]) -> list[str]:
    """Of flags that have been through `with_full_paths`."""
    return [folder for flag, folder in pairwise(flags) if flag in _FOLDER_FLAGS]


def header_flags(flags: Sequence[str]) -> tuple[str, ...]:
    """Those that name folders of headers."""
    return tuple(word for pair in pairwise(flags) if pair[0] in _FOLDER_FLAGS for word in pair)


def forced_headers(flags: Sequence[str]) -> list[str]:
    return [name for flag, name in pairwise(flags) if flag in (*_FILE_FLAGS, "-include-pch")]


def linked_files(flags: Sequence[str]) -> list[str]:
    return [word for word in flags if word.startswith("/") and word.endswith(_LINKED_SUFFIXES)]


def named_paths(flags: Sequence[str]) -> list[str]:
    """Full paths within them, as in `-r:/lib/a.dll`, and the libraries that `-l` may find."""
    parts = (part for word in flags for part in re.split(r"[=:,]|^-\w+(?=/)", word))
    folders = [folder for flag, folder in pairwise(flags) if flag == "-L"]
    names = [f"lib{word[2:]}.{end}" for word in flags if word[:2] == "-l" for end in ("a", "so")]
    libraries = (os.path.join(folder, name) for folder in folders for name in names)
    return [*(part for part in parts if part.startswith("/")), *libraries]


def is_library(flag: str) -> bool:
    """A linker takes from a library only what the files before it need."""
    return flag.startswith("-l") or (flag.startswith("/") and flag.endswith((".a", ".so")))
