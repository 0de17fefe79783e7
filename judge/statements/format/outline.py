"""The format of an input in the statement's own symbols, as a drawing or prose gives it."""

from dataclasses import dataclass

from judge.statements.formulas.tree import Literal, Node, Number, Operation, Series, Symbol


class Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Item:
    """One value, or a list of values or of tuples."""

    symbols: tuple[Symbol, ...]
    count: Node | None = None
    first_index: int = 1
    is_string: bool = False  # its items have no spaces between them


@dataclass(frozen=True)
class Row:
    """A line of the input. One of several kinds begins with a literal."""

    items: tuple[Item | Literal, ...]
    sentence: int = -1  # which declares it


@dataclass(frozen=True)
class Choice:
    kinds: tuple[Row, ...]
    shares_names: bool = True


@dataclass(frozen=True)
class Repeat:
    count: Node | None  # or it goes on until `sentinel`, or else to the end of the file
    body: tuple["Part", ...]
    first_index: int = 1
    is_tests: bool = False
    sentinel: tuple[str, ...] = ()


Part = Row | Choice | Repeat
Outline = tuple[Part, ...]


def shifted(node: Node, offset: int) -> Node:
    match node:
        case Number(text) if text.isdigit():
            return Number(str(int(text) + offset))
        case Operation("+" | "-" as sign, (rest, Number(text))) if text.isdigit():
            node, offset = rest, offset + int(sign + text)
    return Operation("+-"[offset < 0], (node, Number(str(abs(offset))))) if offset else node


def extent(first: Node, last: Node) -> tuple[int, Node]:
    """The first index and the count, from the subscript in which two symbols differ."""
    if isinstance(first, Symbol) and isinstance(last, Symbol):
        for own, other in zip(first.subscripts, last.subscripts, strict=False):
            if own != other and isinstance(own, Number) and own.text.isdigit():
                return int(own.text), shifted(other, 1 - int(own.text))
    raise Unreadable


def item_of(series: Series) -> Item:
    start, count = extent(series.first[0], series.last[0])
    symbols = tuple(each for each in series.first if isinstance(each, Symbol))
    return Item(symbols, count, start, is_string=not series.sign and not symbols[1:])
