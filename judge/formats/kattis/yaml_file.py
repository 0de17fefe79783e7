"""Read a package's YAML files. Scalars stay as they were written: a flag `010` or `no` is text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from judge.build.sources import with_constants
from judge.storage.files import FileError
from judge.storage.schema import Table
from judge.storage.text import read_text


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """A key with no value counts as absent."""
        pairs = super().construct_mapping(node, deep).items()
        return {str(key): value for key, value in pairs if value is not None}


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def read_yaml(path: Path, constants: Mapping[str, str] = {}) -> Table:
    """A file that does not exist is empty."""
    text = read_text(path) if path.is_file() else ""
    try:
        values = yaml.load(with_constants(text.encode(), constants), _Loader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or error
        raise FileError(path, f"not valid YAML{where}: {cause}") from None
    if not isinstance(values, dict):
        raise FileError(path, "must be a map of keys to values")
    return Table(values, path, is_yaml=True)
