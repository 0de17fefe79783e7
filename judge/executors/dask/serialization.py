"""Pack units of work for a machine that has none of this one's files.

In a packed unit, a program or a large content is only a key. What the key stands for goes into a
crate, once, and each worker fetches the crates that its units need.
"""

import io
import os
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from judge.build.builder import Build, Builder, Kind
from judge.build.compiling import SEARCH_PATHS
from judge.inputs.host import HOSTS
from judge.inputs.space import Chunk
from judge.model.problem import Blob, Bundle, Case
from judge.runtime.program import Program
from judge.storage.blobs import digest, digest_of_values, read_all, size_of
from judge.storage.cache import Cache

_MAX_INLINE_BYTES = 200  # less than a key and its file would cost


class Folder(NamedTuple):
    files: dict[str, bytes]


class Source(NamedTuple):
    """What it takes to build a program again."""

    kind: Kind
    path: Path  # for messages
    bundle: Bundle  # with no files
    files: dict[str, bytes]
    fingerprint: str
    is_warm: bool
    preload: tuple[str, ...]


Cargo = bytes | Folder | Source
Payload = dict[str, Cargo]
CACHE_KEY = "cache"  # stands for the worker's own


class NotPortable(Exception):
    """A program may read files that cannot be listed, and so cannot be sent along."""


class _Key(str):
    pass


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, stand_in: Callable[[Any], Any]) -> None:
        super().__init__(stream)
        self.keys: set[str] = set()
        self._stand_in = stand_in

    def persistent_id(self, value: object) -> str | None:
        if isinstance(value, Program | _Key):
            self.keys.add(
                key := str(self._stand_in(value) if isinstance(value, Program) else value)
            )
            return key
        return CACHE_KEY if isinstance(value, Cache) else None

    def reducer_override(self, value: object) -> Any:
        is_record = isinstance(value, Case | Chunk)
        return (type(value), self._stand_in(value)) if is_record else NotImplemented


class Packer:
    def __init__(self, builder: Builder) -> None:
        self.fresh_bytes = 0
        self._fresh: Payload = {}  # what is in no crate yet
        self._builder = builder
        self._shipped: set[str] = set()
        self._keys: dict[object, _Key] = {}

    def pack(self, value: object) -> tuple[bytes, set[str]]:
        """The value, and the keys in it. Raises NotPortable."""
        pickler = _Pickler(stream := io.BytesIO(), self._stand_in)
        pickler.dump(value)
        return stream.getvalue(), pickler.keys

    def take_crate(self) -> Payload:
        crate, self._fresh, self.fresh_bytes = self._fresh, {}, 0
        return crate

    def _stand_in(self, value: Program | Case | Chunk) -> Any:
        """A program's key, or a record's fields with keys for its files."""
        if isinstance(value, Program):
            return self._program_key(value)
        if isinstance(value, Chunk):
            return self._content(value.path, inline=False), *value[1:]
        return self._case_fields(value)

    def _case_fields(self, case: Case) -> tuple[object, ...]:
        settings: Any = case.settings
        if folder := case.settings.files:
            if folder not in self._keys:
                self._add(folder, digest_of_values(folder), Folder(dict(_files_in(folder))))
            settings = settings._replace(files=self._keys[folder])
        answer = None if case.answer is None else self._content(case.answer)
        return case.name, self._content(case.input), answer, case.origin, settings

    def _content(self, blob: Blob, *, inline: bool = True) -> bytes | _Key:
        if blob not in self._keys:
            if inline and size_of(blob) <= _MAX_INLINE_BYTES:
                return read_all(blob)
            self._add(blob, digest(content := read_all(blob)), content)
        return self._keys[blob]

    def _program_key(self, program: Program) -> _Key:
        if (identity := (program.fingerprint, program.warm, program.preload)) not in self._keys:
            source = _source(self._builder.builds[program.fingerprint], program)
            self._add(identity, digest_of_values(identity), source)
        return self._keys[identity]

    def _add(self, identity: object, key: str, cargo: Cargo) -> None:
        self._keys[identity] = _Key(key)
        if key not in self._shipped:  # two cases may have the same content
            self._shipped.add(key)
            self._fresh[key] = cargo
            self.fresh_bytes += len(cargo) if isinstance(cargo, bytes) else 0


def _source(build: Build, program: Program) -> Source:
    path, bundle = build.sources
    if not (program.is_tracked or path.parent == HOSTS):
        raise NotPortable
    if bundle is None:
        # A library on a search path is each machine's own, as the system's are.
        folders = (one for name in SEARCH_PATHS for one in os.environ.get(name, "").split(":"))
        libraries = [Path(folder).resolve() for folder in folders if folder]
        libraries = [one for one in libraries if not path.resolve().is_relative_to(one)]
        own = {Path(os.path.normpath(name)) for name in (str(path), *build.dependencies)}
        own = {
            file
            for file in own
            if file.is_file() and file.suffix != ".pyc"
            if not any(map(file.is_relative_to, libraries))
        }
        root = Path(os.path.commonpath([file.parent for file in own]))
        named = tuple((str(file.relative_to(root)), file) for file in sorted(own))
        bundle = Bundle(named, build.toolchain.language.id, (str(path.relative_to(root)),))
    files = {name: file.read_bytes() for name, file in bundle.files}
    bundle = bundle._replace(files=())
    return Source(
        build.kind, path, bundle, files, program.fingerprint, program.warm, program.preload
    )


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return ((str(path.relative_to(folder)), path.read_bytes()) for path in paths)
