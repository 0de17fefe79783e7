"""Divide a statement's sections into sentences, each in its own language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from judge.statements.formulas.lexer import Kind, Lexeme, lex
from judge.statements.formulas.names import compared_words, with_names, with_scripts
from judge.statements.formulas.tokens import Token, shown, tokens_of
from judge.statements.formulas.tree import Chain, Unparsed
from judge.statements.lexicon.lexicon import Lexicon, any_word, by_use_in
from judge.statements.markup.document import Block, BlockKind, Span, SpanKind, merged
from judge.statements.phrases import Phrase, Skeleton, phrases_of
from judge.statements.sections import SAMPLE_ROLES, Role
from judge.statements.statement import Statement

_FULL_STOPS = {".", "。", "!", "?"}
_PROSE = re.compile(r"[^\W\d_]{3,} [^\W\d_]{2}|[\u3041-\u9fff]")
_GOES_ON = re.compile(r"\s|[,.;:()\u2014\uff0c。\uff09]|-(?! )|[a-z]{2,}\b")
_BREAKS_OFF = re.compile(r"(\b[a-z]{2,}|[,(≤<=+])\s*$")
_UNSPACED = re.compile(r"[,.;:)\u3001-\u9fff-]")
_BULLET = re.compile(r"\s*([-*•·>]|\d{1,2}[.)])\s+(?=\D|\d+\s*[<≤\\])")
_WRAPPED = 55  # a line at least so long may have been broken to fit


@dataclass(eq=False)
class Sentence:
    number: int
    block: int  # the number of its paragraph
    role: Role
    lexicon: Lexicon
    tokens: list[Token]
    is_drawn: bool = False  # it is a line of the input's format, in symbols
    is_in_table: bool = False

    @cached_property
    def text(self) -> str:
        return shown(self.tokens)

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton(self.tokens, self.lexicon)

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [] if self.is_drawn else phrases_of(self.skeleton)

    def has_word(self, name: str) -> bool:
        """One of an entry in the lexicon's [words]."""
        return bool(self.lexicon.word(name).search(self.skeleton.text))

    def has_phrase(self, *kinds: str) -> bool:
        return any(phrase.kind in kinds for phrase in self.phrases)


def sentences_of(statement: Statement) -> list[Sentence]:
    sections = [own for own in statement.sections if own.role not in (*SAMPLE_ROLES, Role.OTHER)]
    blocks = [(own.role, block) for own in sections for block in _paragraphs(own.blocks, own.role)]
    whole = "\n".join(block.text for _, block in blocks)
    likeliest = by_use_in(whole)
    has_markup = any(span.kind is SpanKind.MATH for _, block in blocks for span in block.spans)
    has_lost_powers = not has_markup and not re.search(r"10 ?[\^²³¹⁴-⁹]|\de\d|\\le", whole)
    lexed = [lex(_restored(block, has_lost_powers)) for _, block in blocks]
    ordinary, article = any_word("ordinary"), any_word("article")
    known = compared_words(lexed, ordinary)
    sentences: list[Sentence] = []
    for at, ((role, block), lexemes) in enumerate(zip(blocks, lexed, strict=True)):
        lexicon = next((own for own in likeliest if own.letters.search(block.text)), likeliest[0])
        drawn = None if role is Role.CONSTRAINTS else _drawn(lexemes, block, ordinary)
        parts = [drawn] if drawn else _split(tokens_of(with_names(lexemes, known, article)))
        is_in_table = block.kind is BlockKind.TABLE_ROW
        for part in parts:
            own = Sentence(len(sentences), at, role, lexicon, part, bool(drawn), is_in_table)
            sentences.append(own)
    return sentences


def _paragraphs(blocks: list[Block], role: Role) -> list[Block]:
    """With the lines of a sentence joined again, and a box of text divided into its lines."""
    result: list[Block] = []
    is_open = False
    for block in (own for whole in blocks for own in _lines(whole, role) if own.text.strip()):
        if is_open and _continues(result[-1].text, block.text):
            space = "" if _UNSPACED.match(block.text) else " "
            spans = merged([*result[-1].spans, Span(SpanKind.TEXT, space), *block.spans])
            result[-1] = Block(block.kind, spans)
        else:
            result.append(_without_bullet(block))
        is_open = block.kind is BlockKind.LINE and len(result[-1].text) < 5000
    return result


def _without_bullet(block: Block) -> Block:
    first, *others = block.spans
    if first.kind is SpanKind.TEXT and (bullet := _BULLET.match(first.text + "x" * bool(others))):
        return block._replace(spans=(Span(first.kind, first.text[bullet.end() :]), *others))
    return block


def _lines(block: Block, role: Role) -> Iterator[Block]:
    if block.kind is not BlockKind.PREFORMATTED:
        yield block
    elif role is not Role.NOTES:
        line: list[Span] = []
        for kind, text in block.spans:
            first, *others = text.split("\n")
            line.append(Span(kind, first))
            for other in others:
                yield Block(block.kind, tuple(line))
                line = [Span(kind, other)]
        yield Block(block.kind, tuple(line))


def _continues(before: str, line: str) -> bool:
    if (_BULLET.match(line) and not before.endswith(")")) or before.rstrip().endswith(":"):
        return False
    is_wrapped = len(before) >= _WRAPPED and _BREAKS_OFF.search(before[-30:])
    return bool((_PROSE.search(before[-300:] + line) and _GOES_ON.match(line)) or is_wrapped) or (
        line[0] in ",.;)" and bool(line.strip(" ."))
    )


def _restored(block: Block, has_lost_powers: bool) -> Iterator[Span]:
    abbreviation = any_word("abbreviation")
    for kind, text in block.spans:
        if kind is SpanKind.TEXT:
            text = abbreviation.sub(lambda found: re.sub(r"\W", "", found[0]) + "\0", text)
            text = text.replace("\0.", ",")
            if not re.search(r"[$`]|\\\(", text):
                text = with_scripts(text, has_lost_powers=has_lost_powers)
        yield Span(kind, text)


def _drawn(lexemes: list[Lexeme], block: Block, ordinary: re.Pattern[str]) -> list[Token] | None:
    """The tokens of a line that has nothing but symbols."""
    following = [own.text for own in lexemes[1:]] + [""]
    pairs = zip(lexemes, following, strict=False)
    words = [own.text for own, after in pairs if own.kind is Kind.WORD and after != "_"]
    is_boxed = block.kind is BlockKind.PREFORMATTED
    if any(not word.isascii() or ordinary.fullmatch(word.lower()) for word in words):
        return None
    if sum(len(word) > 3 for word in words) > (4 if is_boxed else 1):
        return None
    names = [own._replace(kind=Kind.NAME) if own.kind is Kind.WORD else own for own in lexemes]
    tokens = tokens_of(names)
    marks = {token.text for token in tokens if not token.node}
    is_a_gap = not any(token.node for token in tokens) and marks <= {":", ".", "·"}
    has_rule = any(isinstance(token.node, Chain | Unparsed) for token in tokens)
    is_a_row = not has_rule and marks <= {",", "+", "-", "?", "!"}
    return tokens if tokens and (is_a_gap or is_a_row) else None


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    start = depth = 0
    for at, token in enumerate(tokens):
        depth = max(0, depth + (token.text == "(") - (token.text == ")"))
        is_closed = not depth or all(own.text != ")" for own in tokens[at : at + 40])
        if token.text in _FULL_STOPS and not token.node and is_closed:
            yield tokens[start : at + 1]
            start, depth = at + 1, 0
    if tokens[start:]:
        yield tokens[start:]
