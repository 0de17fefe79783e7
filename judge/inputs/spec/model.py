"""A description of the input, once it is parsed: nested scopes of fields, and rules on them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from judge.model.errors import JudgeError

Number = int | Fraction
NEWLINE = "\n"
QUOTED = r'"[^"\s]+"'


class SpecError(JudgeError):
    """A mistake or a contradiction in a description."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.line, self.cause = line, cause


class Expr(NamedTuple):
    """An operator with its operands, or a leaf: a "number", "text", "name", "field" or "index".

    An operator that reads a whole list has that list's scope as its `leaf`.
    """

    op: str
    args: tuple["Expr", ...] = ()
    leaf: Any = None

    def walk(self) -> Iterator["Expr"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    @property
    def fields(self) -> list["Field"]:
        return [part.leaf for part in self.walk() if part.op == "field"]


def number(value: Number | float) -> Expr:
    return Expr("number", leaf=value)


def apply(op: str, *args: Expr | int) -> Expr:
    return Expr(op, tuple(number(arg) if isinstance(arg, int) else arg for arg in args))


class Bound(NamedTuple):
    """A limit on a field, which can be computed before the field is."""

    value: Expr
    is_upper: bool
    is_strict: bool = False
    is_guess: bool = False  # it stands in for fields that come later, so it may be too tight


@dataclass(eq=False)
class Field:
    """One named value in each row of its scope."""

    name: str
    scope: "Scope" = field(repr=False)
    line: int
    order: int = 0  # among all fields
    is_hidden: bool = False  # the length of a string, or the kind of a query
    alphabet: str = ""  # if it is a string
    length: "Field | None" = None  # likewise
    words: tuple[str | int, ...] = ()  # if it is one of these
    decimals: int = 0
    is_padded: bool = True  # with zeros, to that many decimals
    low: Number | float = -math.inf  # what it may be in any input
    high: Number | float = math.inf
    bounds: list[Bound] = field(default_factory=list, repr=False)
    is_size: bool = False  # a count or a length depends on it

    @property
    def expr(self) -> Expr:
        return Expr("field", leaf=self)

    @property
    def is_number(self) -> bool:
        return not self.alphabet and all(isinstance(word, int) for word in self.words)

    @property
    def simplest(self) -> Number:
        value: Any = min(max(0, self.low), self.high)
        return value  # type: ignore[no-any-return]


@dataclass(eq=False)
class Scope:
    """Rows that repeat: an array's items, lines, or tests. A kind of query has 0 or 1 rows."""

    parent: "Scope | None" = field(default=None, repr=False)
    count: Expr = field(default_factory=lambda: number(1))  # for each row of the parent
    line: int = 0
    items: list["Field | Scope | str"] = field(default_factory=list)  # a str stands as it is
    is_tests: bool = False

    @property
    def path(self) -> list["Scope"]:
        return [*self.parent.path, self] if self.parent else [self]

    @property
    def is_kind(self) -> bool:
        return self.count.op == "="

    @property
    def lists(self) -> list["Scope"]:
        """Those on its path that i and j number: not the tests, unless there is nothing else."""
        scopes = [scope for scope in self.path[1:] if not scope.is_kind]
        return [scope for scope in scopes if not scope.is_tests] or scopes

    @property
    def children(self) -> list["Scope"]:
        return [item for item in self.items if isinstance(item, Scope)]

    @property
    def fields(self) -> list[Field]:
        return [item for item in self.items if isinstance(item, Field)]

    def walk(self) -> Iterator["Field | Scope"]:
        """Everything within it, in the order of the text."""
        for item in self.items:
            if not isinstance(item, str):
                yield item
            if isinstance(item, Scope):
                yield from item.walk()


class Condition(NamedTuple):
    """A test that holds in every row of its scope."""

    test: Expr
    scope: Scope
    line: int


class Property(NamedTuple):
    """What holds of a list, or of several side by side, in every row of the scope above."""

    kind: str
    fields: tuple[Field, ...]
    line: int
    traits: frozenset[str] = frozenset()  # of a graph
    amount: int = 1  # how often a value may come, for "distinct"
    vertices: tuple[Expr, Expr] | None = None  # a graph's first and last

    @property
    def scope(self) -> Scope:
        return self.fields[0].scope


@dataclass(eq=False)
class Spec:
    root: Scope
    text: str
    conditions: list[Condition] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)

    @property
    def fields(self) -> list[Field]:
        return [item for item in self.root.walk() if isinstance(item, Field)]

    @property
    def scopes(self) -> list[Scope]:
        return [item for item in self.root.walk() if isinstance(item, Scope)]

    @property
    def tests(self) -> Scope | None:
        """The tests, if a file is just their count and then them, and may hold only one."""
        match self.root.items:
            case [Field(low=low) as count, "\n", Scope(is_tests=True) as tests] if low <= 1:
                return tests if tests.count == count.expr else None
        return None

    def quote(self, line: int) -> str:
        return f"line {line}, {without_comment(self.text.split(NEWLINE)[line - 1]).strip()}"


def without_comment(line: str) -> str:
    """Within an alphabet, a set or quotes, # is a character like any other."""
    depth = 0
    for at, sign in enumerate(re.sub(QUOTED, lambda found: " " * len(found[0]), line)):
        depth += (sign in "[{") - (sign in "]}" and depth > 0)
        if sign == "#" and not depth:
            return line[:at]
    return line
