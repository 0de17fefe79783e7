"""List the mutants of a source: the mistakes for `audit`, and the repairs for `explain`."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from random import Random
from typing import NamedTuple, TypeVar

from tree_sitter import Node

from judge.mutation.operators import OPERATORS
from judge.mutation.repairs.table import REPAIRS
from judge.mutation.repairs.vocabulary import Vocabulary
from judge.mutation.syntax import DIALECTS, Edits, line_of, parse, text

MAX_SOURCE_BYTES = 256 * 1024

Context = TypeVar("Context")  # what an operator knows of the whole source


class Mutant(NamedTuple):
    """An edit within one line of a source."""

    mutation: str
    original: bytes
    start: int
    end: int
    replacement: bytes
    line: int
    cost: float = 0.0  # of a repair: a simpler one, which people need more often, costs less

    @property
    def source(self) -> bytes:
        return self.within(0, len(self.original))

    @property
    def whole_lines(self) -> tuple[bytes, bytes]:
        """Its line before the edit and after it."""
        start = self.original.rfind(b"\n", 0, self.start) + 1
        end = self.original.find(b"\n", self.end) % (len(self.original) + 1)
        return self.original[start:end], self.within(start, end)

    @property
    def lines(self) -> tuple[str, str]:
        """The same, to be shown."""
        before, after = (line.strip().decode(errors="replace") for line in self.whole_lines)
        return before, after

    def within(self, start: int, end: int) -> bytes:
        """A part of the original that holds the edit, as it is afterwards."""
        return self.original[start : self.start] + self.replacement + self.original[self.end : end]


def mutants_of(source: bytes, language: str, rng: Random) -> list[Mutant]:
    """The kinds take turns, so that the first few are a fair sample. `language` is in DIALECTS."""
    nodes, by_mutation, seen = parse(source, language), [], set[tuple[int, bytes]]()
    for mutation, operator in OPERATORS.items():
        found = list(_apply(mutation, operator, DIALECTS[language], nodes, source, seen))
        by_mutation.append(rng.sample(found, len(found)))
    return [mutant for mutant in chain.from_iterable(zip_longest(*by_mutation)) if mutant]


def repairs_of(
    source: bytes, language: str, lines: Container[int], answers: Sequence[bytes]
) -> Iterator[list[Mutant]]:
    """Of these lines, kind by kind, from the simplest. Words of the `answers` may be used."""
    nodes, seen = parse(source, language), set[tuple[int, bytes]]()
    vocabulary = Vocabulary(nodes, DIALECTS[language], answers)
    nodes = [node for node in nodes if line_of(node) in lines and vocabulary.is_code(node)]
    for name, cost, operator in REPAIRS:
        found = _apply(name, operator, vocabulary, nodes, source, seen)
        yield [mutant._replace(cost=cost) for mutant in found if mutant.line in lines]


def normal_form(source: bytes, language: str) -> list[bytes]:
    """Equal for two copies of a program, whatever their comments, layout and names."""
    if language not in DIALECTS:
        return source.split()
    names: dict[bytes, int] = {}
    tokens = []
    for node in parse(source, language):
        if node.type == "identifier":
            tokens.append(b"name %d" % names.setdefault(text(node), len(names)))
        elif not node.children and "comment" not in node.type:
            tokens.append(text(node))
    return tokens


def _apply(
    mutation: str,
    operator: Callable[[Node, Context], Edits],
    context: Context,
    nodes: Iterable[Node],
    source: bytes,
    seen: set[tuple[int, bytes]],
) -> Iterator[Mutant]:
    """`seen` has the edited lines so far, so that none is made twice."""
    for node in nodes:
        for target, new in operator(node, context):
            start, end = target.start_byte, target.end_byte
            line = line_of(node) + source.count(b"\n", node.start_byte, start)
            mutant = Mutant(mutation, source, start, end, new, line)
            before, after = mutant.whole_lines
            if before != after and b"\n" not in before + after and (line, after) not in seen:
                seen.add((line, after))
                yield mutant
