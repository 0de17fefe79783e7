"""Languages are rows of data: languages.toml, overlaid by the user's judge.toml."""

import os
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from judge.build.flags import with_full_paths
from judge.model.errors import JudgeError
from judge.storage.blobs import read_at
from judge.storage.files import is_executable
from judge.storage.schema import Table, did_you_mean, read_toml

DRIVERS = ("plain", "python", "java", "executable", "scripts")
_BUILT_IN = Path(__file__).with_name("languages.toml")
_PATTERNS = ("out_of_memory", "crash", "local_import")
_PLACEHOLDERS = (
    *("source", "sources", "binary", "build", "depfile", "flags", "main", "support"),
    *("memory_mb", "heap_mb", "stack_kb"),
)


class Language(NamedTuple):
    id: str
    name: str
    extensions: tuple[str, ...] = ()
    optional_extensions: tuple[str, ...] = ()  # the files that it takes when it is asked for
    shebang: str = ""
    driver: str = "plain"
    copy_as: str = ""
    compile: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    sanitize: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()
    version: tuple[str, ...] = ()
    out_of_memory: str = ""
    crash: str = ""
    local_import: str = ""
    empty: str = ""
    install: str = ""


class Languages:
    def __init__(self, config: Path | None = None) -> None:
        self._rows = dict(_built_in())
        if config:
            _overlay(self._rows, read_toml(config))

    @property
    def ids(self) -> Collection[str]:
        return self._rows.keys()

    def __getitem__(self, language_id: str) -> Language:
        return self._rows[language_id]

    def named(self, name: str) -> Language:
        """By its id, its name or one of its file endings."""
        for row in reversed(self._rows.values()):
            ending = f".{name.lstrip('.')}"
            if name.lower() in (row.id.lower(), row.name.lower()) or ending in row.extensions:
                return self._rows.get(name, row)
        raise JudgeError(f"'{name}' is not a known language; {did_you_mean(name, self.ids)}")

    def of(self, source: Path) -> Language | None:
        """The language of a file. Where rows compete, the one that was written last wins."""
        rows = list(reversed(self._rows.values()))
        for suffix in (source.suffix, source.suffix.lower()):
            for row in rows:
                if suffix in row.extensions:
                    return _named_by_shebang(source, rows) or row
        return self._rows["executable"] if is_executable(source) else None


def _overlay(rows: dict[str, Language], settings: Table) -> None:
    settings.allow_only(["languages"])
    for language_id, table in settings.table("languages").tables():
        is_new = language_id not in rows
        row = rows.pop(language_id, Language(language_id, language_id))
        changes = _read_row(table)
        for key in changes.keys() & ("compile", "flags") if settings.path != _BUILT_IN else ():
            changes[key] = with_full_paths(changes[key], settings.path and settings.path.parent)
        if ("compile" if row.compile else "run") in changes:
            changes.setdefault("version", ())  # another program may not know these arguments
        row = row._replace(**changes)
        if not row.run:
            table.refuse("run", "is missing: a language needs a command to run")
        if is_new and not row.extensions and settings.path != _BUILT_IN:
            table.refuse("extensions", "is missing: a language needs one, such as '.lua'")
        rows[language_id] = row


@cache
def _built_in() -> dict[str, Language]:
    rows: dict[str, Language] = {}
    _overlay(rows, read_toml(_BUILT_IN))
    return rows


def _read_row(table: Table) -> dict[str, Any]:
    table.allow_only(Language._fields[1:])
    texts = "name", "shebang", "copy_as", "empty", "install", *_PATTERNS
    row: dict[str, Any] = {key: table.text(key) for key in texts}
    endings = "extensions", "optional_extensions"
    for key in (*endings, "compile", "flags", "sanitize", "run", "version"):
        row[key] = table.texts(key)
        for name in re.findall(r"\{(\w+)\}", " ".join(row[key] or ())):
            if name not in _PLACEHOLDERS:
                table.refuse(key, f"uses {{{name}}}, which is none of {', '.join(_PLACEHOLDERS)}")
    row["driver"] = table.text("driver", DRIVERS)
    for key in filter(row.get, endings):
        row[key] = tuple("." + suffix.lstrip(".") for suffix in row[key])
    if (variables := table.table("environment")).values:
        row["environment"] = tuple((name, variables.text(name)) for name in variables.values)
    for key in _PATTERNS:
        try:
            re.compile(table.values.get(key, "").encode())
        except re.error as error:
            table.refuse(key, f"is not a regular expression: {error}")
    return {key: value for key, value in row.items() if value is not None}


def _named_by_shebang(source: Path, rows: list[Language]) -> Language | None:
    # Opening a pipe would wait for ever. Building a file says why it cannot be read.
    is_readable = source.is_file() and os.access(source, os.R_OK)
    first_line = read_at(source, 0, 256).partition(b"\n")[0] if is_readable else b""
    if not first_line.startswith(b"#!"):
        return None
    return next((row for row in rows if row.shebang and row.shebang.encode() in first_line), None)
