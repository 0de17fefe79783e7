"""Parse a source, and list its mutants."""

from collections.abc import Iterator
from importlib import import_module
from itertools import chain, zip_longest
from random import Random
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from judge.mutation.operators import OPERATORS
from judge.mutation.syntax import DIALECTS

MAX_SOURCE_BYTES = 256 * 1024


class Mutant(NamedTuple):
    """An edit within one line of a source."""

    slip: str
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
    """The slips take turns, so that the first few are a fair sample. `language` is in DIALECTS."""
    dialect = DIALECTS[language]
    grammar = Language(import_module(f"tree_sitter_{dialect.grammar}").language())
    nodes = list(_walk(Parser(grammar).parse(source).root_node))
    by_slip, seen = [], set()
    for slip, operator in OPERATORS.items():
        found = []
        for target, text in (edit for node in nodes for edit in operator(node, dialect)):
            edit = target.start_byte, target.end_byte, text
            if edit not in seen and text != target.text and b"\n" not in (target.text or b""):
                seen.add(edit)
                found.append(Mutant(slip, source, *edit))
        by_slip.append(rng.sample(found, len(found)))
    return [mutant for mutant in chain.from_iterable(zip_longest(*by_slip)) if mutant]


def _walk(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)
