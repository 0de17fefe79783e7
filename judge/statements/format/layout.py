"""The format part of a spec while it is being inferred, and the statement's names for it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from judge.spec.syntax.parser import FUNCTIONS, KEYWORDS
from judge.statements.format.outline import Choice, Item, Outline, Repeat, Row, Unreadable
from judge.statements.formulas.printer import Untranslatable, written
from judge.statements.formulas.tree import Literal, Node, Symbol, plain

_RESERVED = {"i", "j", "times", "line", "test", "form", *KEYWORDS, *FUNCTIONS}
_INDENT = "    "


@dataclass(frozen=True)
class Declaration:
    name: str  # in the spec
    symbol: Symbol  # in the statement
    depth: int = 0  # how many lists it lies in; the tests are none
    first_index: int = 1
    count: str = ""  # of its innermost list
    row: int = 0  # the same for the values of one line
    sentence: int = -1
    is_column: bool = False  # its last subscript tells it from others, as in x_{i,1} and x_{i,2}


@dataclass
class Layout:
    lines: list[str] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    strings: dict[str, str] = field(default_factory=dict)  # with their lengths, if they are shown
    tests: str = ""  # the name of their count
    is_guessed: bool = False  # from the samples

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(own.name for own in self.declarations))

    def declaration(self, name: str) -> Declaration:
        return next(own for own in self.declarations if own.name == name)

    def declare(self, declaration: Declaration) -> str:
        """Gives it a name that is still free."""
        symbol = declaration.symbol
        subscripts = symbol.subscripts[-1:] if declaration.depth else symbol.subscripts
        has_suffix = declaration.is_column or not declaration.depth
        wanted = re.sub(r"[^\w']", "", symbol.name + "".join(map(plain, subscripts)) * has_suffix)
        wanted = wanted if wanted.isidentifier() or wanted.rstrip("'").isidentifier() else "v"
        taken, stem = {*self.names, *_RESERVED}, wanted.replace("'", "")
        options = (f"{stem}{number}" if number > 1 else wanted for number in count(1))
        name = next(option for option in options if option not in taken)
        self.declarations.append(replace(declaration, name=name))
        return name

    def lookup(self, symbol: Symbol, sentence: int = -1) -> list[Declaration]:
        """The fields that a symbol stands for. None stands for one item of a list, as A_1.

        A name that is declared twice means, in a sentence that declares it, that one.
        """
        found = self._named(symbol)
        if not found and not any(own.symbol.name == symbol.name for own in self.declarations):
            if len(symbol.name) > 1 and symbol.name[-1] in "ij" and not symbol.subscripts:
                found = self._named(Symbol(symbol.name[:-1], (Symbol("i"),)))
            elif len(symbol.name) == 1 and (symbol.name not in "ijk" or symbol.subscripts):
                found = self._named(Symbol(symbol.name.swapcase(), symbol.subscripts))
        found = list({own.name: own for own in found}.values())
        return [own for own in found if own.sentence == sentence >= 0] or found

    def product(self, symbol: Symbol) -> str:
        """As H*W for HW."""
        factors = [self._named(Symbol(letter)) for letter in symbol.name]
        are_values = all(len(own) == 1 and not own[0].depth for own in factors)
        is_a_product = 1 < len(factors) < 4 and are_values and not symbol.subscripts
        return "*".join(own[0].name for own in factors) if is_a_product else ""

    def count(self, node: Node) -> str:
        """An expression of the statement, as the count of a list."""

        def name_of(symbol: Symbol) -> str:
            lists = [own for own in self.declarations if own.symbol.name == symbol.name]
            if found := self.lookup(symbol) or lists:
                return found[-1].name
            return self.product(symbol)

        try:
            return written(node, name_of)
        except Untranslatable:
            raise Unreadable from None

    def _named(self, symbol: Symbol) -> list[Declaration]:
        kin = [own for own in self.declarations if own.symbol.name == symbol.name]
        if same := [own for own in kin if own.symbol == symbol and not own.depth]:
            return same
        last = symbol.subscripts[-1:]
        if columns := [own for own in kin if own.is_column and own.symbol.subscripts[-1:] == last]:
            return columns
        found = [own for own in kin if own.depth or own.symbol.subscripts]
        is_generic = all(self._is_an_index(each, found) for each in symbol.subscripts)
        return (found or kin) if is_generic else []

    def _is_an_index(self, node: Node, lists: list[Declaration]) -> bool:
        is_a_letter = isinstance(node, Symbol) and re.fullmatch(r"[a-z]'?", plain(node))
        return bool(is_a_letter) and all(plain(node) != own.count for own in lists)


def layout_of(outline: Outline) -> Layout:
    """Raises Unreadable if a count is none of the values before it."""
    builder = _Builder({own.name for own in _symbols(outline)})
    builder.add(outline, "", Declaration("", Symbol("")))
    return builder.layout


def _symbols(outline: Iterable[Row | Choice | Repeat]) -> Iterable[Symbol]:
    for part in outline:
        if isinstance(part, Row):
            yield from (
                own for item in part.items if isinstance(item, Item) for own in item.symbols
            )
        else:
            yield from _symbols(part.kinds if isinstance(part, Choice) else part.body)


def as_literal(text: str) -> str:
    return text if re.fullmatch(r"-?\d+|[-+*/?!]", text) else f'"{text}"'


class _Builder:
    def __init__(self, stated: set[str]) -> None:
        self.layout = Layout()
        self._stated = stated
        self._rows = count()

    def add(self, outline: Outline, indent: str, place: Declaration) -> None:
        """`place` has what all the values at this depth share."""
        lines = self.layout.lines
        for part in outline:
            if not isinstance(part, Repeat):
                lines.append(indent + self._line(part, place))
                continue
            amount = self.layout.count(part.count) if part.count else self._hidden_count(part)
            end = " ".join(map(as_literal, part.sentinel)) or "EOF"
            until = "" if part.count else f" until {end}"
            inner = replace(
                place, depth=place.depth + 1, first_index=part.first_index, count=amount
            )
            if part.is_tests:
                self.layout.tests = self.layout.tests or amount
                lines.append(f"{indent}{amount} tests{until}:")
                self.add(part.body, indent + _INDENT, place)
            elif part.body[1:] or isinstance(part.body[0], Repeat):
                lines.append(f"{indent}{amount} times{until}:")
                self.add(part.body, indent + _INDENT, inner)
            else:
                lines.append(f"{indent}{amount} lines{until}: {self._line(part.body[0], inner)}")

    def _hidden_count(self, repeat: Repeat) -> str:
        options = ("t", "tests_") if repeat.is_tests else ("m", "rows")
        name = next((own for own in options if own not in self._stated), options[-1])
        return self.layout.declare(Declaration("", Symbol(name.rstrip("_")), row=next(self._rows)))

    def _line(self, part: Row | Choice, place: Declaration) -> str:
        if isinstance(part, Row):
            return self._row(part, place, {})
        shared: dict[Symbol, str] = {}
        rows = (self._row(row, place, shared if part.shares_names else {}) for row in part.kinds)
        return " | ".join(rows)

    def _row(self, row: Row, place: Declaration, shared: dict[Symbol, str]) -> str:
        place, words = replace(place, row=next(self._rows), sentence=row.sentence), []
        bases = [own.name for own in _symbols([row])]
        for item in row.items:
            if isinstance(item, Literal):
                words.append(as_literal(item.text))
            elif item.count is None:
                (symbol,) = item.symbols
                is_column = bool(place.depth and symbol.subscripts and bases.count(symbol.name) > 1)
                own = replace(place, symbol=symbol, is_column=is_column)
                if symbol in shared and bases.count(symbol.name) == 1:
                    self.layout.declarations.append(replace(own, name=shared[symbol]))
                else:
                    shared[symbol] = self.layout.declare(own)
                words.append(shared[symbol])
            else:
                words.append(self._list(item, self.layout.count(item.count), place))
        return " ".join(words)

    def _list(self, item: Item, amount: str, place: Declaration) -> str:
        if item.is_string:
            bare = Symbol(item.symbols[0].name)
            name = self.layout.declare(replace(place, symbol=bare, first_index=item.first_index))
            self.layout.strings[name] = amount
            return name
        inner = replace(place, depth=place.depth + 1, first_index=item.first_index, count=amount)
        names = [self.layout.declare(replace(inner, symbol=symbol)) for symbol in item.symbols]
        return f"({' '.join(names)})[{amount}]" if names[1:] else f"{names[0]}[{amount}]"
