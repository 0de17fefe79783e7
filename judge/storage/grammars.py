"""Load a Lark grammar."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import lark

from judge.storage.cache import user_cache_folder


def load_parser(
    name: str, grammar: Path, starts: list[str], transformer: lark.Transformer[Any, Any]
) -> lark.Lark:
    """Its tables take ten times as long to build as to load, so they are cached."""
    with suppress(OSError):
        user_cache_folder().mkdir(parents=True, exist_ok=True)
    tables = str(user_cache_folder() / f"{name}-parser")
    text = grammar.read_text(encoding="utf-8")
    return lark.Lark(text, parser="lalr", start=starts, transformer=transformer, cache=tables)
