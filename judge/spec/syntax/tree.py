"""The syntax tree of a spec, with a statement for each line. Formulas are in expressions/."""

from dataclasses import dataclass, field
from enum import Enum

from judge.spec.expressions.nodes import Expr


class End(Enum):
    FILE = "EOF"
    LINE = "EOL"


class Notation(Enum):
    """How an input is written. The last two are JSON."""

    TEXT = ""
    ARGUMENTS = "arguments"  # of a function
    CALLS = "calls"  # of a design problem


Until = End | tuple[str, ...]  # or the words of a sentinel


@dataclass(frozen=True)
class Header:
    notation: Notation


@dataclass(frozen=True)
class Value:
    name: str


@dataclass(frozen=True)
class Literal:
    text: str


@dataclass(frozen=True)
class Array:
    """`a[n]` or `(x y)[n]`."""

    parts: tuple["Part", ...]
    count: Expr
    until: Until | None = None
    is_grid: bool = False  # it was written as a[h][w]


Part = Value | Literal | Array


@dataclass(frozen=True)
class Row:
    """One line of the input. It has several kinds in `1 x y | 2 x`."""

    kinds: tuple[tuple[Part, ...], ...]


@dataclass(frozen=True)
class Repetition:
    """`n lines: a b`. Without a row, it repeats the indented lines below it."""

    count: Expr
    unit: str
    until: Until | None
    row: Row | None


@dataclass(frozen=True)
class AlphabetDomain:
    names: tuple[str, ...]
    letters: str  # as written between the brackets


@dataclass(frozen=True)
class SetDomain:
    names: tuple[str, ...]
    words: tuple[str, ...]


@dataclass(frozen=True)
class Decimals:
    names: tuple[str, ...]
    count: int
    is_padded: bool


@dataclass(frozen=True)
class BinaryTrees:
    names: tuple[str, ...]


@dataclass(frozen=True)
class Constraint:
    test: Expr


@dataclass(frozen=True)
class Clause:
    """`of a`, or `at most 4 times`."""

    preposition: str
    arguments: tuple[Expr, ...]
    suffix: str = ""


@dataclass(frozen=True)
class Property:
    """`a is distinct`, or `b is a subset of a`."""

    names: tuple[str, ...]
    is_tuple: bool
    words: tuple[str, ...]  # from the verb on
    clauses: tuple[Clause, ...]


Domain = AlphabetDomain | SetDomain | Decimals | BinaryTrees
Statement = Header | Row | Repetition | Domain | Constraint | Property


@dataclass(frozen=True)
class Line:
    number: int
    indent: int
    statement: Statement | None
    comment: str = ""  # with its #
    text: str = field(default="", compare=False)  # of the statement, as it was written
