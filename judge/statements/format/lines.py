"""The lines and the values that the prose of an Input section declares."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from judge.statements.formulas.tree import (
    Chain,
    Group,
    Node,
    Number,
    Operation,
    Series,
    Symbol,
    is_constant,
    symbols_in,
)
from judge.statements.phrases import Phrase

Name = Symbol | Series
_MAX_NAMED = 12  # more values than this are a list


@dataclass(eq=False)
class Values:
    """As "two integers n and m", or "n integers a_1, ..., a_n"."""

    count: Node | None = None
    noun: str = ""
    names: list[Name] = field(default_factory=list)
    phrase: Phrase | None = None
    follows: bool = False  # "then ..." does not say whether a new line begins
    is_order_guessed: bool = False

    @property
    def size(self) -> int | None:
        """If it is a few values, each with a name of its own."""
        is_few = isinstance(self.count, Number) and self.count.text in map(str, range(_MAX_NAMED))
        if not is_few or any(isinstance(name, Series) for name in self.names):
            return None
        assert isinstance(self.count, Number)
        return int(self.count.text) * (1 + (self.noun == "pair"))

    @property
    def room(self) -> int:
        """How many more names it takes."""
        if self.size is not None:
            return self.size - len(self.names)
        is_a_series = any(isinstance(name, Series) for name in self.names)
        return 0 if is_a_series else 1 + (self.noun == "pair") - len(self.names)


@dataclass(eq=False)
class Line:
    sentence: int
    is_repeated: bool = False
    count: Node | None = None
    values: list[Values] = field(default_factory=list)
    mentioned: list[Name] = field(default_factory=list)  # in its glosses and its bounds
    words: set[str] = field(default_factory=set)
    retold_in: int = -1
    follows: bool = False  # it began with "then", so it may be no line of its own
    is_vague: bool = False  # nothing says what it holds; it may be one value, or no line at all

    @property
    def names(self) -> list[Name]:
        return [name for own in self.values for name in own.names]


def symbols_of(names: Iterable[Name]) -> list[Symbol]:
    return [symbol for name in names for symbol in symbols_in(name)]


def names_in(nodes: Iterable[Node]) -> list[Name]:
    names: list[Name] = []
    for node in nodes:
        if isinstance(node, Symbol) or (isinstance(node, Series) and symbols_of([node])):
            names.append(node)
        elif isinstance(node, Group):
            names += names_in(node.items)
        elif isinstance(node, Chain):
            terms = [term for term in node.terms if not all(map(is_constant, term))]
            names += names_in(item for term in terms for item in term)
        elif isinstance(node, Operation) and node.sign == "abs":
            names += names_in(node.operands)
    return names


def is_an_index(name: Name) -> bool:
    return name in (Symbol("i"), Symbol("j"))
