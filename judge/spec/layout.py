"""Where the values of an input stand: fields, in scopes that nest and repeat."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from judge.spec.expressions.nodes import (
    ONE,
    Aggregate,
    Comparison,
    Exists,
    Expr,
    FieldValue,
    Item,
    Member,
    Numeric,
    Position,
)
from judge.spec.syntax.tree import End, Notation, Until

NEWLINE = "\n"


class Role(Enum):
    """Only a VALUE is written in the input."""

    VALUE = auto()
    LENGTH = auto()  # of a string
    KIND = auto()  # of a query
    COUNT = auto()  # of a list that runs until something ends it, or of one in JSON
    DEPTH = auto()  # of a node in a binary tree


class Bound(NamedTuple):
    """A limit on one side of a value."""

    value: Expr
    is_upper: bool
    is_strict: bool = False
    assumes: tuple[Comparison, ...] = ()  # it is valid only if these always hold
    is_estimate: bool = False  # it stands in for fields that come later, so it may be too tight


@dataclass(eq=False)
class Field:
    """One named value in each row of its scope."""

    name: str
    scope: "Scope" = field(repr=False)
    line: int
    role: Role = Role.VALUE
    order: int = 0  # among all fields and scopes
    alphabet: str = ""  # if it is a string
    length: "Field | None" = None  # likewise
    words: tuple[str | int, ...] = ()  # if it is one of these
    decimals: int = 0
    is_padded: bool = True  # with zeros, to that many decimals
    low: Numeric = -math.inf  # what it may be in any input
    high: Numeric = math.inf
    bounds: list[Bound] = field(default_factory=list, repr=False)  # from the fields before it
    is_size: bool = False  # a count or a length depends on it
    is_outer_size: bool = False  # each row that it counts has a size of its own

    @cached_property
    def expr(self) -> FieldValue:
        return FieldValue(self)

    @property
    def is_hidden(self) -> bool:
        return self.role is not Role.VALUE

    @property
    def is_number(self) -> bool:
        return not self.alphabet and not (self.words and isinstance(self.words[0], str))

    @cached_property
    def kinds(self) -> list["Scope"]:
        """Those that it chooses among, if its role is KIND."""
        return [own for own in self.scope.children if own.is_kind and self in own.count.fields]

    @property
    def scale(self) -> int:
        """Multiplied by this, its values are whole numbers."""
        return int(10**self.decimals)

    @property
    def simplest(self) -> Any:
        return min(max(0, self.low), self.high)


@dataclass(eq=False)
class Scope:
    """Rows that repeat: an array's items, lines, or tests. A kind of query has 0 or 1 rows."""

    parent: "Scope | None" = field(default=None, repr=False)
    count: Expr = ONE  # for each row of the parent
    line: int = 0
    items: list["Field | Scope | str"] = field(default_factory=list)  # a str stands as it is
    is_tests: bool = False
    is_kind: bool = False
    until: Until | None = None
    order: int = 0
    notation: Notation = Notation.TEXT  # of the root

    @cached_property
    def path(self) -> list["Scope"]:
        return [*self.parent.path, self] if self.parent else [self]

    @property
    def is_json(self) -> bool:
        return self.path[0].notation is not Notation.TEXT

    @property
    def outer(self) -> "Scope":
        """The parent of a scope that is known to have one."""
        return self.path[-2]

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

    @property
    def sentinel(self) -> tuple[str, ...]:
        return () if self.until is None or isinstance(self.until, End) else self.until

    def walk(self) -> Iterator["Field | Scope"]:
        """Everything within it, in the order of the text."""
        for item in self.items:
            if not isinstance(item, str):
                yield item
            if isinstance(item, Scope):
                yield from item.walk()

    def twin_in(self, other: "Scope") -> list[tuple["Scope", "Scope"]] | None:
        """If it is as long as lists on the other's path, as a[n] and b[n] are: each of its own
        lists that is not on that path, with the list that is."""
        pairs = [
            pair for pair in zip(self.path, other.path, strict=False) if pair[0] is not pair[1]
        ]
        are_alike = all(own.count == twin.count for own, twin in pairs)
        return pairs if are_alike and len(self.path) <= len(other.path) else None


def scopes_in(expr: Expr) -> Iterator[Scope]:
    """The scopes in whose rows its value varies."""
    match expr:
        case FieldValue(own):
            yield own.scope
        case Position(scope):
            yield scope
        case Aggregate(scope=scope):
            yield scope.outer
        case Item(lists=lists, places=places) | Exists(lists, places):
            yield lists[0].outer
            yield from (scope for place in places for scope in scopes_in(place))
        case Member(value, items):
            yield items.field.scope.outer
            yield from scopes_in(value)
        case _:
            yield from (scope for operand in expr.operands for scope in scopes_in(operand))


def scope_of(expr: Expr, root: Scope) -> Scope:
    """The scope in each of whose rows it has one value."""
    return max(scopes_in(expr), key=lambda scope: len(scope.path), default=root)


def needed_by(expr: Expr) -> Iterator[Field | Scope]:
    """What must be known to compute it."""
    for part in expr.walk():
        match part:
            case FieldValue(own):
                yield own
            case Position(scope) | Aggregate(scope=scope) | Exists(lists=(*_, scope)):
                yield scope
