"""Read a line that is given in symbols, and find the kinds of query that a statement lists."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.statements.format.outline import Choice, Item, Row, Unreadable, item_of
from judge.statements.formulas.tokens import Token
from judge.statements.formulas.tree import (
    Dots,
    Literal,
    Node,
    Number,
    Operation,
    Series,
    Symbol,
    symbols_in,
)
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

Drawn = tuple[Node, ...]
_MAX_KINDS = 12


def drawn_row(tokens: Sequence[Token]) -> Drawn:
    marks = {":": Dots(), ".": Dots(), "·": Dots()}
    nodes = (own.node or marks.get(own.text) or Literal(own.text) for own in tokens)
    return tuple(node for node in nodes if node != Literal(","))


def row_of(drawn: Drawn, sentence: int = -1) -> Row:
    return Row(tuple(item for node in drawn for item in _items(node)), sentence)


def _items(node: Node) -> Iterator[Item | Literal]:
    match node:
        case Symbol():
            yield Item((node,))
        case Literal(text) | Number(text):
            yield Literal(text)
        case Series():
            yield item_of(node)
        case Operation("+" | "-" as sign, (Symbol() as symbol,)):
            yield from (Literal(sign), Item((symbol,)))
        case Operation("", (Symbol() as first, *others)) if all(
            isinstance(other, Symbol) and other.name == first.name for other in others
        ):  # as C_1C_2C_3
            yield Item((first,), Number(str(len(node.operands))), is_string=True)
        case _:
            raise Unreadable


def query_kinds(sentences: Sequence[Sentence]) -> Iterator[Choice]:
    """From the Input section, and then from the whole statement."""
    # A rule that some kind must come can name it only by a value of its own.
    is_needed = any(sentence.has_phrase("some_query") for sentence in sentences)
    for roles in ((Role.INPUT,), (Role.STORY,), (Role.INPUT, Role.STORY)):
        kinds: dict[str, Row] = {}
        has_own_bounds = False
        for sentence in (own for own in sentences if own.role in roles):
            for row in _kinds_in(sentence):
                start = row.items[0].text if isinstance(row.items[0], Literal) else ""
                if start and not (start.isdigit() and int(start[:3]) >= _MAX_KINDS):
                    kinds[start] = max(kinds.get(start, row), row, key=lambda own: len(own.items))
                    has_own_bounds |= sentence.has_phrase("relation") and bool(row.items[1:])
        if 1 < len(kinds) <= _MAX_KINDS and any(row.items[1:] for row in kinds.values()):
            yield Choice(tuple(kinds.values()), shares_names=not has_own_bounds and not is_needed)


def _kinds_in(sentence: Sentence) -> Iterator[Row]:
    found = [tuple(own.nodes()) for own in sentence.phrases if own.kind == "query"]
    for drawn in [drawn_row(sentence.tokens)] if sentence.is_drawn else found:
        with suppress(Unreadable):
            names = (own.name for node in drawn for own in symbols_in(node))
            if drawn and (sentence.role is Role.INPUT or all(len(name) < 6 for name in names)):
                yield row_of(drawn, sentence.number)
