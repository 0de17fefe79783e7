"""Find what to precompile for GCC: <bits/stdc++.h> takes most of a contest solver's build.

GCC checks a precompiled header against the macros that are defined above the #include, and
parses the real one if they would change it. Where a source opens with one of the usual pragmas or
library switches, which would rule the header out, those lines are precompiled along with it.
"""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from judge.build.flags import forced_headers
from judge.build.toolchain import Toolchain
from judge.storage.blobs import read_at

_SCANNED_BYTES = 65536
_HEADER = "bits/stdc++.h"
_PRELUDE = "prelude.h"

_GCC = re.compile(r"(^|[-/])g\+\+[-\d.]*$")
_COMMENT = re.compile(rb"//(?:\\\r?\n|[^\n])*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_INCLUDE = re.compile(rb'#\s*include\s*[<"]bits/stdc\+\+\.h[>"]')
# The source then repeats such a line after the header, which changes nothing.
_REPEATABLE = re.compile(
    rb'#\s*pragma\s+GCC\s+(optimi[sz]e|target|diagnostic\s+ignored)\b[\w\s(),"=.-]*'
    rb"|#\s*define\s+(_GLIBCXX_\w+|NDEBUG)(\s+\d+)?"
)
_IGNORED_BY_GCC = re.compile(
    rb"#\s*pragma\s+(comment|warning|region|endregion)\b.*[^\\]"
    rb"|#\s*define\s+(_CRT_\w+|_USE_MATH_DEFINES)(\s+\d+)?"
)


class Prelude(NamedTuple):
    """What to precompile."""

    directives: tuple[bytes, ...] = ()  # above the #include

    @property
    def text(self) -> bytes:
        return b"\n".join([*self.directives, f"#include <{_HEADER}>\n".encode()])

    @property
    def name(self) -> str:
        """That of the header which the precompiled one stands in for."""
        return _PRELUDE if self.directives else _HEADER

    def flags(self, folder: str) -> tuple[str, ...]:
        """What makes the compiler find it in this folder."""
        return ("-include", f"{folder}/{_PRELUDE}") if self.directives else ("-I", folder)


def prelude_of(source: Path, toolchain: Toolchain) -> Prelude | None:
    """None if a precompiled header would be of no use."""
    command, flags = toolchain.language.compile, toolchain.language.flags
    has_places = {"{flags}", "{depfile}", "{binary}"} <= set(command)
    if not has_places or not _GCC.search(command[0]) or "clang" in toolchain.version:
        return None
    if forced_headers([*command, *flags]) or toolchain.language.copy_as:
        return None
    code = _COMMENT.sub(b" ", read_at(source, 0, _SCANNED_BYTES).removeprefix(codecs.BOM_UTF8))
    lines = filter(None, map(bytes.strip, code.splitlines()))
    above: list[bytes] = []
    for line in lines:
        if _INCLUDE.fullmatch(line):
            is_repeatable = b"<" in line and all(map(_REPEATABLE.fullmatch, above))
            return Prelude(tuple(above) if is_repeatable else ())
        if not line.startswith(b"#") or re.match(rb"#\s*include", line):
            return None
        above += [] if _IGNORED_BY_GCC.fullmatch(line) else [line]
    return None
