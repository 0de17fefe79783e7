"""Build a program as Polygon builds its type, such as `cpp.g++17`, as far as this machine can."""

import platform
import re

from judge.build.sources import text_of
from judge.model.building import C_FAMILY
from judge.model.problem import Blob, Bundle
from judge.storage.blobs import read_all

PYTHONS = {"python.2": "python2", "python.pypy2": "python2", "python.pypy3": "pypy"}
# Those compilers had parts of C++11 too, which a later standard supplies.
_OLD_STANDARDS = {"cpp.g++": ("98", "14"), "cpp.ms": ("14",)}
_STANDARD = re.compile(r"(?:\+\+|ms20)(11|14|17|20)\b")
# <bits/stdc++.h> brings <unistd.h> only here, where a global such as `link` then clashes with it.
_HEADERS = (), ("-D_UNISTD_H",)
_HAS_X87 = platform.machine() == "x86_64"
_WINDOWS_FORMAT = re.compile(rb'(%[-+ #*.\d]*|")I64(?=[diuoxX"])')
_COMMENT = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_LONGER = re.compile(r"\blong\s+(long|double)\b")
_DIFFERENCES = {
    r"\blong\b": "long has 32 bits",
    r"(?<![\w.])rand\s*\(": "rand() gives other numbers, below 32,768",
}


def as_declared(bundle: Bundle, kind: str) -> Bundle:
    if bundle.language not in C_FAMILY:
        return bundle
    stated = _STANDARD.findall(kind)[:1]
    years = _OLD_STANDARDS.get(kind, stated) if bundle.language == "cpp" else ()
    return bundle._replace(
        files=tuple((name, _with_standard_formats(name, file)) for name, file in bundle.files),
        # A 32-bit build computes with 80 bits, which decides whether two doubles are equal.
        flags=bundle.flags + ("-mfpmath=387",) * (_is_32_bit(kind) and _HAS_X87),
        flag_choices=tuple((f"-std=gnu++{year}", *more) for year in years for more in _HEADERS),
    )


def differences_in(source: Blob, kind: str) -> list[str]:
    """What the source uses that is otherwise on Polygon."""
    code = _LONGER.sub("", _COMMENT.sub("", text_of(source))) if _is_c_family(kind) else ""
    return [words for pattern, words in _DIFFERENCES.items() if re.search(pattern, code)]


def caveat_of(source: Blob, kind: str) -> str:
    """What may explain another verdict than its tag's."""
    differences = differences_in(source, kind)
    if _is_32_bit(kind):
        differences += ["pointers and size_t have 32 bits"]
        differences += ["doubles are computed with 80 bits"] * (not _HAS_X87)
    return f"Polygon builds it for Windows, where {'; '.join(differences)}" * bool(differences)


def _is_c_family(kind: str) -> bool:
    return kind.partition(".")[0] in C_FAMILY


def _is_32_bit(kind: str) -> bool:
    return _is_c_family(kind) and "64" not in kind


def _with_standard_formats(name: str, file: Blob) -> Blob:
    """glibc takes Windows' `%I64d` for an int in 64 columns. testlib minds that itself."""
    if name == "testlib.h":
        return file
    content, count = _WINDOWS_FORMAT.subn(rb"\1ll", read_all(file))
    return content if count else file
