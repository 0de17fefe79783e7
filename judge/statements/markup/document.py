"""What is left of a page without its markup: blocks of text, formulas and literal text."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

MAX_TEXT = 40_000  # characters that are read, with the samples and the menus
UNREADABLE = r"\image"  # stands for a formula that is only a picture


class SpanKind(Enum):
    TEXT = auto()
    MATH = auto()  # in TeX
    CODE = auto()
    NAME = auto()  # of a formula, whatever signs it has, as nums.length


class Span(NamedTuple):
    kind: SpanKind
    text: str


class BlockKind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    LINE = auto()  # the next line may go on with its sentence
    PREFORMATTED = auto()
    TABLE_ROW = auto()


class Block(NamedTuple):
    kind: BlockKind
    spans: tuple[Span, ...]

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Document(NamedTuple):
    blocks: list[Block]
    is_cut: bool = False  # the page had more than MAX_TEXT


def line_of(text: str) -> Block:
    return Block(BlockKind.LINE, (Span(SpanKind.TEXT, text),))


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Neighbouring pieces of text as one, since a formula's $ signs may lie in two of them."""
    result: list[Span] = []
    for kind, group in groupby(spans, key=lambda span: span.kind):
        own = list(group)
        result += [Span(kind, "".join(span.text for span in own))] if kind is SpanKind.TEXT else own
    return tuple(result)


class DocumentBuilder:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._spans: list[Span] = []
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size > MAX_TEXT

    def add(self, kind: SpanKind, text: str) -> None:
        self._size += len(text.strip())
        if not self.is_full:
            self._spans.append(Span(kind, text))

    def take_spans(self) -> tuple[Span, ...]:
        spans, self._spans = merged(self._spans), []
        return spans

    def end_block(self, kind: BlockKind = BlockKind.PARAGRAPH) -> None:
        block = Block(kind, self.take_spans())
        if block.text.strip() or (kind is BlockKind.PREFORMATTED and not self.is_full):
            self._blocks.append(block)

    def add_block(self, kind: BlockKind, text: str) -> None:
        self.end_block()
        self.add(SpanKind.TEXT, text)
        self.end_block(kind)

    def add_table(self, rows: list[list[tuple[Span, ...]]]) -> None:
        """A cell goes on from its column's head, as "10" does from "n ≤"."""
        for row in rows[1:]:
            for head, cell in zip(rows[0], row, strict=False):
                self._spans += [*head, Span(SpanKind.TEXT, " "), *cell, Span(SpanKind.TEXT, "; ")]
            self.end_block(BlockKind.TABLE_ROW)

    def finish(self) -> Document:
        self.end_block()
        return Document(self._blocks, self.is_full)
