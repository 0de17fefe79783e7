"""A statement's lines as marked text, in which its words for nodes and calls are references.

Code stands between backquotes, and a script is written as ^{4} or _{i}.
"""

import re
from collections.abc import Iterator, Sequence

from judge.model.functions import Base
from judge.statements.functions.arguments import Argument
from judge.statements.lexicon.lexicon import lexicons
from judge.statements.markup.document import Block, BlockKind, SpanKind

CALL_COUNT = "calls"
NAME = r"[A-Za-z_][A-Za-z0-9]*(?:_[A-Za-z0-9]{2,})*"
INDEX = r"\[[^\[\]]{1,30}\]"
_AS_TYPED = str.maketrans({"\xa0": " ", "\u200b": "", "\ufeff": "", "≤": "<=", "≥": ">="})
_LEN = re.compile(rf"\blen\(({NAME}(?:{INDEX})*)\)")


def marked_lines(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        spans = (f"`{s.text}`" if s.kind is SpanKind.CODE else s.text for s in block.spans)
        text = "".join(spans).translate(_AS_TYPED).replace("``", "")
        text = re.sub(r"[_^]\{\s*\}", "", _LEN.sub(r"\1.length", text)).replace(
            ".size()", ".length"
        )
        lines = text.split("\n") if block.kind is BlockKind.PREFORMATTED else [text]
        yield from filter(None, map(str.strip, lines))


def with_references(line: str, arguments: Sequence[Argument], text: str) -> str:
    """As `root.length` for "the number of nodes". `text` is all of the statement."""
    lists = [own for own in arguments if own.depth and not own.is_text]
    nodes = [own for own in lists if own.base in (Base.TREE, Base.LINKED_LIST)]
    nodes = nodes or [own for own in lists if f"{own.name}.length" not in text] or lists
    nodes = [own for own in nodes if f"`{own.name}`" in line] or nodes
    counts = ", ".join(f"{own.name}{'[i]' * (own.depth - 1)}.length" for own in nodes)
    values = ", ".join(own.name + "[i][j]"[: 3 * own.depth] for own in nodes)
    for lexicon in lexicons():
        if found := lexicon.word("call_count").match(line.lower()):
            amount = next(line[slice(*found.span(k))] for k, v in found.groupdict().items() if v)
            return f"`{CALL_COUNT} <= {amount.replace('`', '')}`"
        if nodes and (found := lexicon.word("in_the_tree").fullmatch(line.lower().rstrip("."))):
            members = re.findall(r"\w+", line[slice(*found.span("members"))])
            members = [own.name for own in arguments if own.name in members and not own.depth]
            line = "; ".join(f"`{name} ∈ {nodes[0].name}`" for name in members) or line
        if nodes and lexicon.word("distinct_nodes").fullmatch(line.lower()):
            return "; ".join(f"`{own.name}[i] != {own.name}[j]`" for own in nodes)
        for word, references in (("node_count", counts), ("node_values", values)):
            if nodes and (found := lexicon.word(word).search(line.lower())):
                line = f"{line[: found.start()]}`{references}`{line[found.end() :]}"
        if nodes and (found := lexicon.word("is_named").search(line.lower())):
            line = f"{line[: found.start('verb')]} == {line[found.end('verb') :]}"
    return re.sub(r"\b(List|Tree)?[Nn]ode\.(val|data)\b", values, line) if nodes else line
