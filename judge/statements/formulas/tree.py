"""The syntax tree of a statement's formula."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    text: str


@dataclass(frozen=True)
class Literal:
    text: str


@dataclass(frozen=True)
class Symbol:
    name: str
    subscripts: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Reference:
    """A field of the spec, where words such as "all of them" stand for one."""

    name: str


@dataclass(frozen=True)
class Dots:
    pass


@dataclass(frozen=True)
class Operation:
    """`sign` is that of arithmetic, a function's name, or empty for juxtaposition."""

    sign: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Group:
    """A tuple, a set or an interval, as its opening bracket says."""

    bracket: str
    items: tuple["Node", ...]


@dataclass(frozen=True)
class Series:
    """a_1, ..., a_n. Its ends have two symbols each in x_1, y_1, ..., x_n, y_n."""

    first: tuple["Node", ...]
    last: tuple["Node", ...]
    sign: str = ","  # between its items: a comparison, or empty if they stand side by side


@dataclass(frozen=True)
class Chain:
    """1 <= n, m <= 100 has three terms, and the second has two items."""

    terms: tuple[tuple["Node", ...], ...]
    signs: tuple[str, ...]

    @property
    def links(self) -> list["Chain"]:
        """Each comparison of two items."""
        return [
            compared(left, sign, right)
            for at, sign in enumerate(self.signs)
            for left in self.terms[at]
            for right in self.terms[at + 1]
        ]


@dataclass(frozen=True)
class Unparsed:
    pass


Node = Number | Literal | Symbol | Reference | Dots | Operation | Group | Series | Chain | Unparsed


def compared(left: Node, sign: str, right: Node) -> Chain:
    return Chain(((left,), (right,)), (sign,))


def symbols_in(node: Node) -> Iterator[Symbol]:
    """In the order of the text. Those in subscripts are left out."""
    parts: tuple[Node, ...] = ()
    match node:
        case Symbol():
            yield node
        case Series():
            yield from (any_item(each) for each in node.first if isinstance(each, Symbol))
        case Operation(operands=parts) | Group(items=parts):
            pass
        case Chain():
            parts = tuple(item for term in node.terms for item in term)
    for part in parts:
        yield from symbols_in(part)


def any_item(symbol: Symbol) -> Symbol:
    """a_i for a_1."""
    return Symbol(symbol.name, tuple(map(Symbol, "ijk"[: len(symbol.subscripts)])))


def is_constant(node: Node) -> bool:
    if isinstance(node, Operation):
        return all(map(is_constant, node.operands))
    return isinstance(node, Number)


def plain(node: Node) -> str:
    """A short text that tells subscripts apart."""
    match node:
        case Number(text) | Literal(text) | Reference(text) | Symbol(text, ()):
            return text
        case Symbol(name, subscripts):
            return f"{name}_{','.join(map(plain, subscripts))}"
        case Operation(sign, operands):
            return sign.join(map(plain, operands))
    return "?"
