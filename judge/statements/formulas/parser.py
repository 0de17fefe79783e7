"""Parse one formula."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import lark

from judge.statements.formulas.lexer import Kind, Lexeme
from judge.statements.formulas.series import with_series
from judge.statements.formulas.tree import (
    Chain,
    Dots,
    Group,
    Literal,
    Node,
    Number,
    Operation,
    Series,
    Symbol,
    Unparsed,
    any_item,
)
from judge.storage.grammars import load_parser

_MAX_LEXEMES = 150
_SPELT_OUT = re.compile(r"[\d._]")  # as nums1.length


def parse_formula(lexemes: Sequence[Lexeme]) -> Node:
    if len(lexemes) > _MAX_LEXEMES:
        return Unparsed()
    return _parsed(" ".join(map(_word, lexemes)))


def _word(lexeme: Lexeme) -> str:
    if lexeme.kind is Kind.NAME and _SPELT_OUT.search(lexeme.text):
        return f"@{quote(lexeme.text)}"
    return f"`{quote(lexeme.text)}`" if lexeme.kind is Kind.LITERAL else lexeme.text


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Node:
    try:
        return _parser().parse(text)  # type: ignore[return-value]
    except (lark.LarkError, ValueError):
        return Unparsed()


@cache
def _parser() -> lark.Lark:
    return load_parser("formula", Path(__file__).with_name("grammar.lark"), ["formula"], _ToTree())


def _flattened(node: Node, sign: str) -> list[Node]:
    if isinstance(node, Operation) and node.sign == sign and node.operands[1:]:
        return [*_flattened(node.operands[0], sign), *node.operands[1:]]
    return [node]


@lark.v_args(inline=True)
class _ToTree(lark.Transformer[Any, Node]):
    def number(self, token: str) -> Node:
        digits, _, power = str(token).partition("e")
        scale = Operation("^", (Number("10"), Number(power)))
        if not power:
            return Number(digits)
        return scale if digits == "1" else Operation("*", (Number(digits), scale))

    def symbol(self, token: str) -> Node:
        return Symbol(unquote(token.removeprefix("@")))

    def literal(self, token: str) -> Node:
        return Literal(unquote(token[1:-1]))

    def dots(self) -> Node:
        return Dots()

    def items(self, *items: Node) -> tuple[Node, ...]:
        return items

    def span(self, first: Node, last: Node) -> tuple[Node, ...]:
        return (Series((first,), (last,)),)

    def subscript(self, base: Node, items: tuple[Node, ...]) -> Node:
        match base, items:
            case Symbol(name, ()), (Series((first,), (last,)),):
                return Series((Symbol(name, (first,)),), (Symbol(name, (last,)),))
            case Symbol(name, ()), (Symbol(indexes, ()),) if re.fullmatch(
                "[ij][ijkmnNMW]k?", indexes
            ):
                return Symbol(name, tuple(map(Symbol, indexes)))
            case Symbol(name, ()), (Operation("", (Symbol("i" | "j"), _) as indexes),):
                return Symbol(name, indexes)
            case Symbol(name, ()), (Group("(", indexes),):
                return Symbol(name, indexes)
            case Symbol(name, before), _:
                return Symbol(name, (*before, *items))
        raise ValueError("only a name has a subscript")

    def brackets(self, items: tuple[Node, ...]) -> Node:
        own = with_series(items)
        return Group("(", own) if own[1:] else own[0]

    def interval(self, items: tuple[Node, ...]) -> Node:
        own = with_series(items)
        return own[0] if isinstance(own[0], Series) else Group("[", own)

    def members(self, items: tuple[Node, ...]) -> Node:
        own = with_series(items)
        is_a_list = not own[1:] and isinstance(own[0], Series | Symbol)
        return own[0] if is_a_list else Group("{", own)

    def bars(self, inner: Node) -> Node:
        return Operation("abs", (inner,))

    def floor(self, inner: Node) -> Node:
        if isinstance(inner, Operation) and inner.sign == "/":
            return Operation("//", inner.operands)
        raise ValueError("only a quotient is rounded")

    def ceiling(self, inner: Node) -> Node:
        if isinstance(inner, Operation) and inner.sign == "/":
            above = Operation("-", (Operation("+", inner.operands), Number("1")))
            return Operation("//", (above, inner.operands[1]))
        raise ValueError("only a quotient is rounded")

    def fraction(self, above: Node, below: Node) -> Node:
        return Operation("/", (above, below))

    def call(self, name: str, items: tuple[Node, ...]) -> Node:
        return Operation(str(name), with_series(items))

    def exponent(self, base: Node, power: Node) -> Node:
        return Operation("^", (base, power))

    def total(self, inner: Node) -> Node:
        return Operation("sum", (inner,))

    def sign(self, sign: str, inner: Node) -> Node:
        return Operation("-", (inner,)) if sign == "-" else inner

    def juxtaposition(self, left: Node, right: Node) -> Node:
        match left, right:
            case Symbol("len" | "length" | "abs", ()), Symbol():
                return Operation("abs", (right,))
            case Symbol("i" | "j", ()), _:
                pass
            case _, Number():
                raise ValueError("a factor that is a number comes first")
        own = with_series([*_flattened(left, ""), right], "")
        return Operation("", own) if own[1:] else own[0]

    def operation(self, left: Node, sign: str, right: Node) -> Node:
        terms = [*_flattened(left, "+"), right]
        if sign == "+" and Dots() in terms[1:-1]:
            bars = [each for each in terms if isinstance(each, Operation) and each.sign == "abs"]
            inner = [each.operands[0] if each in bars else each for each in terms]
            match with_series(inner):
                case (Series((Symbol() as first,)),):
                    item = any_item(first)
                    return self.total(self.bars(item) if bars else item)
        return Operation(str(sign), (left, right))

    def chain(self, *parts: Any) -> Node:
        terms, signs = list(parts[::2]), list(map(str, parts[1::2]))
        if Dots() in terms[1:-1]:  # as in 1 <= a_1 < ... < a_n <= 9
            at = terms.index(Dots())
            start = end = at
            while start and _are_alike(terms[start - 1], terms[at - 1]):
                start -= 1
            while terms[end + 1 :] and _are_alike(terms[end + 1], terms[at - 1]):
                end += 1
            if not start < at < end or len(set(signs[start:end])) > 1:
                raise ValueError("no series")
            terms[start : end + 1] = [Series((terms[start],), (terms[end],), signs[at])]
            del signs[start:end]
        return Chain(tuple((term,) for term in terms), tuple(signs))


def _are_alike(node: Node, other: Node) -> bool:
    return isinstance(node, Symbol) and isinstance(other, Symbol) and node.name == other.name
