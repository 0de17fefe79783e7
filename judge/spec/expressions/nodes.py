"""The nodes of a formula. The parser gives names, and analysis replaces them with fields."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from judge.spec.layout import Field, Scope

Numeric = int | Fraction | float  # the only floats are the two infinities


class Operator(Enum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    FLOOR_DIVIDE = "//"
    REMAINDER = "%"
    POWER = "^"


class Sign(Enum):
    LESS = "<"
    AT_MOST = "<="
    EQUAL = "="
    UNEQUAL = "!="
    AT_LEAST = ">="
    GREATER = ">"


class Function(Enum):
    """Of single values."""

    ABS = "abs"
    MIN = "min"
    MAX = "max"
    GCD = "gcd"
    LETTER_COUNT = "count"
    DISTINCT_LETTERS = "distinct"


class Reducer(Enum):
    """Turns a list into one value."""

    SUM = "sum"
    COUNT = "count"
    MIN = "min"
    MAX = "max"
    DISTINCT = "distinct"


@dataclass(frozen=True)
class Expr:
    @cached_property
    def operands(self) -> tuple["Expr", ...]:
        return tuple(_exprs_in(self._parts()))

    def map_operands(self, change: Callable[["Expr"], "Expr"]) -> Self:
        if not self.operands:
            return self
        return type(self)(*(_mapped(part, change) for part in self._parts()))

    def replace(self, replacement: Callable[["Expr"], "Expr | None"]) -> "Expr":
        """Replace the outermost parts for which the function gives something."""
        return replacement(self) or self.map_operands(lambda part: part.replace(replacement))

    def walk(self) -> Iterator["Expr"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    @cached_property
    def fields(self) -> tuple["Field", ...]:
        """With repeats."""
        return tuple(part.field for part in self.walk() if isinstance(part, FieldValue))

    def _parts(self) -> tuple[Any, ...]:
        return tuple(getattr(self, own.name) for own in dataclasses.fields(self))


def _exprs_in(value: Any) -> Iterator[Expr]:
    if isinstance(value, Expr):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from _exprs_in(part)


def _mapped(value: Any, change: Callable[[Expr], Expr]) -> Any:
    if isinstance(value, tuple):
        return tuple(_mapped(part, change) for part in value)
    return change(value) if isinstance(value, Expr) else value


@dataclass(frozen=True)
class Number(Expr):
    value: Numeric
    text: str = field(default="", compare=False)  # as it was written


@dataclass(frozen=True)
class Text(Expr):
    value: str


@dataclass(frozen=True)
class Arithmetic(Expr):
    operator: Operator
    left: Expr
    right: Expr


@dataclass(frozen=True)
class And(Expr):
    parts: tuple[Expr, ...]


@dataclass(frozen=True)
class Or(Expr):
    parts: tuple[Expr, ...]


@dataclass(frozen=True)
class If(Expr):
    guard: Expr
    then: Expr


# Only the parser makes these.


@dataclass(frozen=True)
class Name(Expr):
    """`a`, or `a[i][j]`."""

    name: str
    places: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Negative(Expr):
    operand: Expr


@dataclass(frozen=True)
class Bars(Expr):
    """`|x|`, an absolute value or a length."""

    operand: Expr


@dataclass(frozen=True)
class Call(Expr):
    name: str
    arguments: tuple[Expr, ...]


@dataclass(frozen=True)
class Chain(Expr):
    """`1 <= a, b < n` has three terms, and the second has two values."""

    terms: tuple[tuple[Expr, ...], ...]
    signs: tuple[Sign, ...]


@dataclass(frozen=True)
class In(Expr):
    values: tuple[Expr, ...]
    lists: tuple[Expr, ...]
    is_negated: bool


# Only analysis makes these.


@dataclass(frozen=True)
class FieldValue(Expr):
    field: "Field"


@dataclass(frozen=True)
class Position(Expr):
    """The number of the current row in its list, from 1."""

    scope: "Scope"


@dataclass(frozen=True)
class Exists(Expr):
    """Whether nested lists have a row at these places."""

    lists: tuple["Scope", ...]
    places: tuple[Expr, ...]


@dataclass(frozen=True)
class Item(Expr):
    """A field's value in the row at these places of nested lists."""

    value: FieldValue
    lists: tuple["Scope", ...]
    places: tuple[Expr, ...]


@dataclass(frozen=True)
class Letter(Expr):
    string: Expr
    place: Expr


@dataclass(frozen=True)
class Apply(Expr):
    function: Function
    arguments: tuple[Expr, ...]


@dataclass(frozen=True)
class Aggregate(Expr):
    """One value for each list of `scope`, from those of its rows in which `where` holds."""

    reducer: Reducer
    operand: Expr
    scope: "Scope"
    where: Expr | None = None


@dataclass(frozen=True)
class Comparison(Expr):
    """Its sign is never > or >=."""

    sign: Sign
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Member(Expr):
    value: Expr
    items: FieldValue
    is_negated: bool


@dataclass(frozen=True)
class When(Expr):
    """A bound that applies only where its guard holds."""

    guard: Expr
    value: Expr
    otherwise: Number


ONE = Number(1)


def as_expr(value: Expr | int) -> Expr:
    return Number(value) if isinstance(value, int) else value


def plus(left: Expr | int, right: Expr | int) -> Expr:
    return Arithmetic(Operator.ADD, as_expr(left), as_expr(right))


def minus(left: Expr | int, right: Expr | int) -> Expr:
    return Arithmetic(Operator.SUBTRACT, as_expr(left), as_expr(right))


def times(left: Expr | int, right: Expr | int) -> Expr:
    return Arithmetic(Operator.MULTIPLY, as_expr(left), as_expr(right))


def at_most(left: Expr | int, right: Expr | int) -> Comparison:
    return Comparison(Sign.AT_MOST, as_expr(left), as_expr(right))


def less(left: Expr | int, right: Expr | int) -> Comparison:
    return Comparison(Sign.LESS, as_expr(left), as_expr(right))


def equal(left: Expr | int, right: Expr | int) -> Comparison:
    return Comparison(Sign.EQUAL, as_expr(left), as_expr(right))


def is_multiple(value: Expr, divisor: Expr | int) -> Comparison:
    return equal(Arithmetic(Operator.REMAINDER, value, as_expr(divisor)), 0)


def all_of(parts: list[Expr]) -> Expr:
    return parts[0] if len(parts) == 1 else And(tuple(parts))
