"""Read a package's YAML files. Scalars stay as they were written: a flag `010` or `no` is text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from judge.build.sources import with_constants
from judge.storage.files import FileError
from judge.storage.schema import (
    MAX_NESTING,
    MAX_SETTINGS_BYTES,
    TOO_DEEP,
    Table,
    read_settings,
    typography_hint,
)


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """A key with no value counts as absent."""
        pairs = super().construct_mapping(node, deep).items()
        return {str(key): value for key, value in pairs if value is not None}


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def _check_size(content: bytes, path: Path) -> None:
    """Count without building anything: aliases can make a tiny file stand for a huge one."""
    sizes: dict[str | None, int] = {}  # by anchor
    open_nodes: list[tuple[str | None, int]] = []  # each with the size before it
    size = 0
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, MAX_SETTINGS_BYTES)  # an unfinished one has no end
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value)
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_nodes.pop()
            sizes[anchor] = size - before
        if len(open_nodes) > MAX_NESTING:
            raise FileError(path, TOO_DEEP)
        if size > MAX_SETTINGS_BYTES:
            raise FileError(path, "has an unknown alias, or is too large with its aliases expanded")


def _hint(content: bytes) -> str:
    """Only spaces matter here: other odd characters are plain text to YAML."""
    return typography_hint("".join(filter(str.isspace, content.decode(errors="replace"))))


def read_yaml(path: Path, constants: Mapping[str, str] = {}) -> Table:
    """A file that does not exist is empty."""
    content = read_settings(path).encode() if path.is_file() else b""
    longest = max(map(len, constants.values()), default=0)
    if content.count(b"{{") * longest > MAX_SETTINGS_BYTES:
        raise FileError(path, "too large once its constants are filled in")
    try:
        _check_size(content := with_constants(content, constants), path)
        values = yaml.load(content, _Loader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or error
        raise FileError(path, f"not valid YAML{where}: {cause}{_hint(content)}") from None
    if not isinstance(values, dict):
        raise FileError(path, f"must be a map of keys to values{_hint(content)}")
    return Table(values, path, is_yaml=True)
