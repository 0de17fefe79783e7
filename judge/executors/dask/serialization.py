"""Pack units of work for a machine that has none of this one's files.

In a packed unit, a program or a large content is only a key. What the key stands for goes into a
payload, once, and each worker fetches the payloads that its units need.
"""

import io
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from judge.build.builder import Build, Builder, Kind
from judge.build.includes import is_system_file
from judge.build.sources import Sources
from judge.inputs.space import Chunk
from judge.model.problem import Blob, Bundle, Case
from judge.runtime.environment import search_paths
from judge.runtime.program import Program
from judge.storage.blobs import digest, digest_of_values, read_all, size_of
from judge.storage.cache import Cache
from judge.storage.files import read_tree

_MAX_INLINE_BYTES = 200  # less than a key and its file would cost


class ProgramSpec(NamedTuple):
    """What it takes to build a program again."""

    kind: Kind
    sources: Sources  # with all of its files in memory
    is_warm: bool
    preload: tuple[str, ...]
    is_traced: bool


PayloadItem = bytes | dict[str, bytes] | ProgramSpec  # a file, a folder or a program
Payload = dict[str, PayloadItem]
CACHE_KEY = "cache"  # stands for the worker's own


class NotPortable(Exception):
    """A program may read files that cannot be listed, and so cannot be sent along."""


class _Key(str):
    pass


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, substitute: Callable[[Any], Any]) -> None:
        super().__init__(stream)
        self.keys: set[str] = set()
        self._substitute = substitute

    def persistent_id(self, value: object) -> str | None:
        # A program with no command only stands for a fingerprint.
        if isinstance(value, _Key) or (isinstance(value, Program) and value.command):
            key = str(self._substitute(value) if isinstance(value, Program) else value)
            self.keys.add(key)
            return key
        return CACHE_KEY if isinstance(value, Cache) else None

    def reducer_override(self, value: object) -> Any:
        is_record = isinstance(value, Case | Chunk)
        return (type(value), self._substitute(value)) if is_record else NotImplemented


class Packer:
    def __init__(self, builder: Builder) -> None:
        self.fresh_bytes = 0
        self.programs: dict[str, Program] = {}  # by their keys
        self._fresh: Payload = {}  # what is in no payload yet
        self._builder = builder
        self._shipped: set[str] = set()
        self._keys: dict[object, _Key] = {}

    def pack(self, value: object) -> tuple[bytes, set[str]]:
        """The value, and the keys in it. Raises NotPortable."""
        pickler = _Pickler(stream := io.BytesIO(), self._substitute)
        pickler.dump(value)
        return stream.getvalue(), pickler.keys

    def take_payload(self) -> Payload:
        payload, self._fresh, self.fresh_bytes = self._fresh, {}, 0
        return payload

    def _substitute(self, value: Program | Case | Chunk) -> Any:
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
                self._add(folder, digest_of_values(folder), read_tree(folder, with_ignored=True))
            settings = settings._replace(files=self._keys[folder])
        answer = None if case.answer is None else self._content(case.answer)
        sent: Any = self._content(case.input), answer
        return case._replace(input=sent[0], answer=sent[1], settings=settings, generator=None)[:]

    def _content(self, blob: Blob, *, inline: bool = True) -> bytes | _Key:
        if blob not in self._keys:
            if inline and size_of(blob) <= _MAX_INLINE_BYTES:
                return read_all(blob)
            self._add(blob, digest(content := read_all(blob)), content)
        return self._keys[blob]

    def _program_key(self, program: Program) -> _Key:
        identity = (
            program.fingerprint,
            program.warm,
            program.preload,
            program.reads,
            program.is_traced,
        )
        if identity not in self._keys:
            source = _source(self._builder.builds[program.fingerprint], program)
            self._add(identity, key := digest_of_values(identity), source)
            self.programs[key] = program
        return self._keys[identity]

    def _add(self, identity: object, key: str, item: PayloadItem) -> None:
        self._keys[identity] = _Key(key)
        if key not in self._shipped:  # two cases may have the same content
            self._shipped.add(key)
            self._fresh[key] = item
            self.fresh_bytes += len(item) if isinstance(item, bytes) else 0


def _source(build: Build, program: Program) -> ProgramSpec:
    path, bundle = build.sources[:2]
    paths = filter(os.path.isabs, build.toolchain.language.flags)  # such as a folder of headers
    has_own_paths = not all(is_system_file(f"{name}/any.h", build.toolchain) for name in paths)
    if has_own_paths or not program.is_self_contained:
        raise NotPortable
    if bundle is None:
        # A library on a search path is each machine's own, as the system's are.
        folders = [Path(entry).resolve() for paths in search_paths().values() for entry in paths]
        libraries = [folder for folder in folders if not path.resolve().is_relative_to(folder)]
        own = {Path(os.path.normpath(name)) for name in (str(path), *build.dependencies)}
        own = {
            file for file in own if file.is_file() and file.suffix not in (".pyc", ".gch", ".pch")
        }
        own = {file for file in own if not any(map(file.is_relative_to, libraries))}
        root = Path(os.path.commonpath([file.parent for file in own]))
        named = tuple((str(file.relative_to(root)), file) for file in sorted(own))
        bundle = Bundle(named, build.toolchain.language.id, (str(path.relative_to(root)),))
    files = tuple((name, read_all(file)) for name, file in bundle.files)
    sources = build.sources._replace(bundle=bundle._replace(files=files, is_complete=True))
    return ProgramSpec(build.kind, sources, program.warm, program.preload, program.is_traced)
