"""Parse a source, and list its mutants."""

from collections.abc import Iterator
from importlib import import_module
from itertools import chain, zip_longest
from random import Random
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from judge.mutation.operators import OPERATORS
from judge.mutation.syntax import DIALECTS, text

MAX_SOURCE_BYTES = 256 * 1024


class Mutant(NamedTuple):
    """An edit within one line of a source."""

    mutation: str
    original: bytes
    start: int
    end: int
    replacement: bytes

    @property
    def source(self) -> bytes:
        return self.original[: self.start] + self.replacement + self.original[self.end :]

    @property
    def line(self) -> int:
        return self.original.count(b"\n", 0, self.start) + 1

    @property
    def lines(self) -> tuple[str, str]:
        """Its line before the edit and after it."""
        texts = (source.split(b"\n")[self.line - 1] for source in (self.original, self.source))
        before, after = (text.strip().decode(errors="replace") for text in texts)
        return before, after


def mutants_of(source: bytes, language: str, rng: Random) -> list[Mutant]:
    """The kinds take turns, so that the first few are a fair sample. `language` is in DIALECTS."""
    dialect = DIALECTS[language]
    nodes = _nodes(source, language)
    by_mutation, seen = [], set()
    for mutation, operator in OPERATORS.items():
        found = []
        for target, new in (edit for node in nodes for edit in operator(node, dialect)):
            edit = target.start_byte, target.end_byte, new
            if edit not in seen and new != target.text and b"\n" not in (target.text or b""):
                seen.add(edit)
                found.append(Mutant(mutation, source, *edit))
        by_mutation.append(rng.sample(found, len(found)))
    return [mutant for mutant in chain.from_iterable(zip_longest(*by_mutation)) if mutant]


def normal_form(source: bytes, language: str) -> list[bytes]:
    """Equal for two copies of a program, whatever their comments, layout and names."""
    if language not in DIALECTS:
        return source.split()
    names: dict[bytes, int] = {}
    tokens = []
    for node in _nodes(source, language):
        if node.type == "identifier":
            tokens.append(b"name %d" % names.setdefault(text(node), len(names)))
        elif not node.children and "comment" not in node.type:
            tokens.append(text(node))
    return tokens


def _nodes(source: bytes, language: str) -> list[Node]:
    grammar = Language(import_module(f"tree_sitter_{DIALECTS[language].grammar}").language())
    return list(_walk(Parser(grammar).parse(source).root_node))


def _walk(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)
