"""What a C or C++ build depends on beyond its depfile.

A depfile names neither a precompiled header nor a file that would come first in the search, were
it there.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from judge.build.flags import forced_headers, linked_files
from judge.build.toolchain import MissingToolchain, Toolchain, ask
from judge.storage.blobs import read_at

PRECOMPILED_SUFFIXES = (".gch", ".pch")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]{1,200})[">]', re.MULTILINE)
_MAX_SCANNED_BYTES = 2**20
_MAX_NAMES = 200  # of one file


def is_system_file(path: str, toolchain: Toolchain) -> bool:
    """Whether it was installed with the compiler."""
    return os.path.normpath(path).startswith(_system_folders(*toolchain.language.compile[:1]))


@cache
def _system_folders(compiler_name: str = "") -> tuple[str, ...]:
    compiler = Path(compiler_name)
    roots = ["/usr/include", "/usr/lib", "/usr/local/include", "/Library", "/Applications"]
    for program in (compiler, compiler.resolve()) if compiler.is_absolute() else ():
        roots += [str(program.parent.parent / name) for name in ("include", "lib")]
    return tuple(f"{root}/" for root in roots)


def include_candidates(files: Iterable[str], toolchain: Toolchain) -> Iterator[str]:
    """For each #include in the user's files, every file that could answer it."""
    flags, folders = toolchain.language.flags, _search_folders(toolchain)
    forced = forced_headers(flags)
    for file in files:
        if os.path.isfile(file) and not is_system_file(file, toolchain):
            found = _INCLUDE.findall(read_at(Path(file), 0, _MAX_SCANNED_BYTES))[:_MAX_NAMES]
            for name in (*forced, *map(os.fsdecode, found)):
                for folder in (os.path.dirname(file), *folders):
                    path = os.path.join(folder, name)
                    yield from (path + suffix for suffix in ("", *PRECOMPILED_SUFFIXES))


def _search_folders(toolchain: Toolchain) -> list[str]:
    language = toolchain.language
    kind = "c" if language.extensions == (".c",) else "c++"
    flags = (flag for flag in language.flags if not linked_files([flag]))
    command = [language.compile[0], *flags, "-E", "-v", "-o", os.devnull, "-x", kind, "-"]
    with suppress(MissingToolchain):
        lines = ask(command, language)
        return [line[1:] for line in lines if line.startswith(" /") and os.path.isdir(line[1:])]
    return []
