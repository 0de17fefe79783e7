"""Tell which of a folder's sources start a program, and which are only parts of one."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from judge.build.languages import Languages
from judge.build.sources import HEADER_SUFFIXES, is_named, text_of
from judge.model.problem import Bundle
from judge.storage.files import is_ignored, list_folder, walk_files

_LINKED = ("c", "cpp", "go", "java", "kotlin", "csharp", "haskell")  # compiled all at once
_DOES_INPUT_OR_OUTPUT = re.compile(r"\b(input|print|stdin|stdout|open|console)\b")
_MAX_FILES = 200


def is_main(file: Path) -> bool:
    return file.name.partition(".")[0].lower() == "main"


def entry_points(
    files: Sequence[Path], named: Collection[Path], languages: Languages, *, is_students: bool
) -> list[Path]:
    """`named` are known to be entry points. A file that may be a solver of its own stays one."""
    if not 1 < len(files) <= _MAX_FILES:
        return list(files)
    texts = {file: text_of(file) for file in files}
    ids = {file: row.id if (row := languages.of(file)) else "" for file in files}
    known = {*named, *filter(is_main, files)}
    is_one_program = is_students or bool(known)

    def is_part(file: Path) -> bool:
        if ids[file] == "executable":  # left from a build
            return is_one_program and file.name in ("a.out", *(other.stem for other in files))
        others = [other for other in files if other != file and ids[other] == ids[file]]
        if ids[file] in _LINKED:
            main = r"\bMain\b" if ids[file] == "csharp" else r"\bmain\b"
            return is_one_program and bool(others) and not re.search(main, texts[file])
        if any(is_named(file, texts[other]) for other in others):
            return is_one_program or "__main__" not in texts[file]
        is_a_test = any(is_named(other, texts[file]) for other in others if other in known)
        is_idle = not known.isdisjoint(others) and not _DOES_INPUT_OR_OUTPUT.search(texts[file])
        return is_a_test or is_idle

    entries = [file for file in files if file in known or not is_part(file)]
    return entries or list(files)


def bundle_of(entry: Path, parts: Sequence[Path], languages: Languages) -> Bundle:
    """With the headers and `_modules` beside it, and the subfolders that its sources name."""
    language = languages.of(entry)
    assert language
    folder, beside = entry.parent, list_folder(entry.parent)
    files = [entry, *(part for part in parts if languages.of(part) is language)]
    text = "\n".join(map(text_of, files))

    def is_code(file: Path) -> bool:
        return file.suffix in HEADER_SUFFIXES or languages.of(file) is language

    for path in beside:
        if path.is_dir() and not path.is_symlink() and is_named(path, text):
            inner = (file for file in walk_files(path) if not any(map(is_ignored, file.parts[-2:])))
            files += list(filter(is_code, inner))[:_MAX_FILES]
    included = [path for path in beside if path.suffix in HEADER_SUFFIXES or path.name[0] == "_"]
    included = [path for path in included if path.is_file() and is_code(path)]
    linked = (file for file in files[1:] if language.id in _LINKED and languages.of(file))
    sources = [entry, *(file for file in linked if f'{file.name}"' not in text)]
    named = {str(file.relative_to(folder)): file for file in (*files, *included)}
    names = tuple(str(file.relative_to(folder)) for file in sources)
    return Bundle(tuple(named.items()), language.id, names)
