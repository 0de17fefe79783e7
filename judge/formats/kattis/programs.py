"""Work out what a package's program is made of: its files, its language and where it starts."""

import ast
import os
import re
import threading
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.build.languages import Languages
from judge.build.sources import HEADER_SUFFIXES, text_of, with_local_includes
from judge.formats.kattis.metadata import Metadata
from judge.formats.solver_files import OTHER_LANGUAGES
from judge.inputs.host import HOSTS
from judge.model.problem import Bundle
from judge.storage.files import is_ignored, require_shallow
from judge.storage.text import read_clean

# The format's codes for languages, where they are not the judge's ids.
_ID_OF_CODE = {"python3": "python", "python3numpy": "python", "cgmp": "c", "cppgmp": "cpp"}
_CODE_OF_ID = {"python": "python3", "pypy": "python3"}
_CODE_KIB = 128
_PYTHON_2_NAMES = {"raw_input", "xrange"}
_WARNINGS_LOCK = threading.Lock()  # two threads in catch_warnings could leave the filters changed
_STARTS_FROM_ANY_FILE = ("c", "cpp", "go", "kotlin", "csharp", "haskell")
_RELATIVE_IMPORT = re.compile(r"^[ \t]*from +\.", re.MULTILINE)
_PACKAGE_HOST = Path(__file__).with_name("hosts") / "package_host.py"
_SIGN_OF_MAIN = re.compile(rb"\b(void|fn) +main *\(|__name__ *== *.__main__.")


class Programs(NamedTuple):
    package: Path
    metadata: Metadata
    languages: Languages

    def helper(self, path: Path) -> Bundle | None:
        """A validator, or None if this is no program."""
        if path.suffix == ".ctd" and path.is_file():
            host = ("main.py", HOSTS / "checktestdata_host.py")
            bundle = self._bundle({}, "python", [host[0]])
            return bundle._replace(files=(host, ("validator.ctd", read_clean(path))))
        files = _files_of(path)
        if path.is_dir() and ("run" in files or "build" in files):
            return self._bundle(files, "scripts", ["run"])
        language = self._language(files)
        return self._bundle(files, language, self._sources(files, language)) if language else None

    def submission(self, path: Path, code: str = "", entry: str = "") -> Bundle | None:
        """`code` and `entry` are the language and entry point that submissions.yaml names."""
        own = _files_of(path)
        if not (language := _ID_OF_CODE.get(code, code) or self._language(own)):
            return None
        names = _CODE_OF_ID.get(language, language), "default"
        folders = (self.package / "include" / name for name in names)
        included = next((_files_of(folder) for folder in folders if folder.is_dir()), {})
        files = own | included
        return self._bundle(files, language, self._sources(files, language, entry, list(own)))

    def broken_rules(self, name: str, path: Path, language: str) -> Iterator[str]:
        """Why a real judge would not take this submission."""
        file = self.metadata.file
        limit_kib = file.table("limits").number("code") or _CODE_KIB
        if sum(own.stat().st_size for own in _files_of(path).values()) > limit_kib * 1024:
            yield f"{name} is larger than the package's limit for code, {limit_kib:g} KiB"
        allowed = {_ID_OF_CODE.get(code, code) for code in file.words("languages") or ["all"]}
        if allowed.isdisjoint(["all", "python" if language == "pypy" else language]):
            yield f"{name} is in a language that the package's 'languages' does not allow"

    def _bundle(self, files: dict[str, Path], language: str, sources: list[str]) -> Bundle:
        constants = tuple(self.metadata.constants.items())
        bundle = Bundle(tuple(files.items()), language, tuple(sources), constants, is_complete=True)
        scripts = (files[name] for name in sources if language == "python" and name in files)
        if not any(_RELATIVE_IMPORT.search(text_of(script)) for script in scripts):
            return bundle
        module = sources[0].rpartition(".")[0].replace("/", ".")
        host = _PACKAGE_HOST.name, _PACKAGE_HOST.read_bytes().replace(b'"@ENTRY@"', b"%a" % module)
        return bundle._replace(files=(host, *bundle.files), sources=(host[0], *sources))

    def _language(self, files: dict[str, Path]) -> str:
        """That of most files. An executable beside sources is more likely left from a build."""
        counts = Counter(filter(None, map(self._language_of, files.values())))
        ranks = {name: (name != "executable", counts[name], name == "cpp") for name in counts}
        language = max(ranks, key=ranks.__getitem__, default="")
        scripts = [file for file in files.values() if file.suffix == ".py"]
        if language == "python" and self.metadata.is_legacy and any(map(_is_python_2, scripts)):
            return "python2"
        return language

    def _language_of(self, file: Path) -> str:
        if file.suffix in HEADER_SUFFIXES:
            return ""
        row = self.languages.of(file)
        if row and row.driver != "executable":
            return row.id
        if file.suffix in (".sh", ".bash"):
            return "bash"
        return row.id if row else OTHER_LANGUAGES.get(file.suffix.lower(), "")

    def _sources(
        self, files: dict[str, Path], language: str, entry: str = "", own: list[str] | None = None
    ) -> list[str]:
        """The one to start from is first. There are none if that one cannot be told."""
        family = {"python", "python2", "pypy"} if language.startswith("py") else {language}
        names = [name for name, file in files.items() if self._language_of(file) in family]
        names = names or list(own or files)
        stems = {name: Path(name).stem for name in names}
        for candidates in (
            [name for name in names if entry in (name, stems[name])],
            [name for name in names if entry.endswith(f".{stems[name]}")],  # a class in a package
            [name for name in names if name == "__main__.py"],
            [name for name in names if stems[name].lower() == "main"],
            [name for name in names if name in (own or files)],
            [name for name in names if _SIGN_OF_MAIN.search(files[name].read_bytes())],
            list(_never_mentioned(names, files)),
            names[:1] if language in _STARTS_FROM_ANY_FILE else [],
        ):
            if len(candidates) == 1:
                return [*candidates, *(name for name in names if name not in candidates)]
        return []


def has_legal_name(path: Path) -> bool:
    """The format says to ignore any other, such as `-wip.py` or `1 copy.in`.

    A plus is kept, since the format's own table of languages has the ending `.c++`.
    """
    return bool(re.fullmatch(r"[a-zA-Z0-9_][a-zA-Z0-9_.+-]*", path.name))


def _files_of(path: Path) -> dict[str, Path]:
    if not path.is_dir():
        headers = with_local_includes(path) if path.is_file() else {}
        return {name: file for name, file in headers.items() if file == path or name[0] != "_"}
    files = {}
    for parent, folders, names in os.walk(path, followlinks=True):
        require_shallow(Path(parent))
        folders[:] = sorted(name for name in folders if not is_ignored(name))
        for file in (Path(parent, name) for name in sorted(names) if not is_ignored(name)):
            if file.is_file():
                files[str(file.relative_to(path))] = file
    return files


def _never_mentioned(names: list[str], files: dict[str, Path]) -> Iterator[str]:
    texts = {name: files[name].read_bytes() for name in names}
    for name in names:
        mention = re.compile(rb"\b%b\b" % re.escape(os.fsencode(Path(name).stem)))
        if not any(mention.search(text) for other, text in texts.items() if other != name):
            yield name


def _is_python_2(file: Path) -> bool:
    """Early legacy packages meant Python 2 unless the first line said otherwise."""
    source = file.read_bytes()
    if re.match(rb"#!.*(python3|pypy3)", source):
        return False
    try:
        with _WARNINGS_LOCK, warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError as error:
        return "call to 'print'" in error.msg
    except (ValueError, RecursionError):
        return False
    if any(isinstance(node, ast.Try) for node in nodes) and b"NameError" in source:
        return False  # it is written for both
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id in _PYTHON_2_NAMES]
    return bool(names) and all(isinstance(name.ctx, ast.Load) for name in names)
