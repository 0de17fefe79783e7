"""Repairs that drop, add or move a statement, still within one line."""

from tree_sitter import Node

from judge.mutation.repairs.vocabulary import Vocabulary
from judge.mutation.syntax import (
    BLOCKS,
    FUNCTIONS,
    JUMPS,
    LOOPS,
    Edits,
    Span,
    callee,
    enclosing,
    part,
    text,
)

_SIMPLE = "expression_statement", *JUMPS
_PRINTING = b"print", b"printf", b"puts", b"println"
_NEAREST = 5


def dropped_output(node: Node, vocabulary: Vocabulary) -> Edits:
    if node.type == "expression_statement" and callee(node.children[0]) in _PRINTING:
        yield node, vocabulary.dialect.nothing


def dropped_statement(node: Node, vocabulary: Vocabulary) -> Edits:
    if node.type in _SIMPLE:
        yield node, vocabulary.dialect.nothing


def other_keyword(node: Node, vocabulary: Vocabulary) -> Edits:
    is_python = vocabulary.dialect.is_python
    if node.type in JUMPS or callee(node) in (b"exit", b"quit"):
        yield from (
            (node, jump) for jump in _jumps(node, vocabulary) if is_python or node.type in JUMPS
        )
    elif node.type == "if_statement" and not node.child_by_field_name("alternative"):
        yield node.children[0], b"while"
    if node.type == "if_statement" and (earlier := node.prev_named_sibling):
        is_open = earlier.type == "if_statement" and not _ends_with_else(earlier)
        if is_open and node.parent and node.parent.type in BLOCKS:
            yield node.children[0], b"elif" if is_python else b"else if"
    elif node.type == "elif_clause":
        yield node.children[0], b"if"
    elif node.type == "else_clause" and text(node).startswith(b"else if"):
        yield Span(node.start_byte, node.start_byte + len(b"else ")), b""


def indentation(node: Node, vocabulary: Vocabulary) -> Edits:
    """The last statement of a block leaves it, or the one after a block joins it."""
    if not vocabulary.dialect.is_python or node.type not in (
        *_SIMPLE,
        "else_clause",
        "if_statement",
    ):
        return
    margin = Span(node.start_byte - node.start_point[1], node.start_byte)
    *_, root = [node, *filter(None, [enclosing(node, "module")])]
    old = text(root)[margin.start_byte - root.start_byte : margin.end_byte - root.start_byte]
    if old.strip() or node.start_point[0] != node.end_point[0]:
        return
    columns, last = set(), node
    while last.parent and not last.next_named_sibling and node.prev_named_sibling:
        last = last.parent
        columns.add(last.start_point[1])
    inner = node.prev_named_sibling
    while inner and inner.named_children:
        inner = inner.named_children[-1]
        if (
            inner.type == "block"
            and inner.parent
            and inner.start_point[0] > inner.parent.start_point[0]
        ):
            columns.add(inner.start_point[1])
    blank = b"\t" if b"\n\t" in text(root) else b" "
    yield from ((margin, blank * column) for column in sorted(columns))


def added_jump(node: Node, vocabulary: Vocabulary) -> Edits:
    is_last = node.next_named_sibling is None or (node.parent and node.parent.type not in BLOCKS)
    if node.type == "expression_statement" and is_last and enclosing(node, "if_statement"):
        yield from (_followed_by(node, jump, vocabulary) for jump in _jumps(node, vocabulary))


def added_statement(node: Node, vocabulary: Vocabulary) -> Edits:
    """A missed reset, step, modulus or sort."""
    if node.type != "expression_statement" or not node.named_children:
        return
    end = b"" if vocabulary.dialect.is_python else b";"
    names = vocabulary.names_at(node)[:_NEAREST] if enclosing(node, *LOOPS) else []
    added = [name + step for name in names for step in (b" = 0", b" += 1")]
    if text(target := node.children[0]).count(b"=") == 1 and (left := part(target, "left")):
        added += [
            b"%b %%= %b" % (left, value)
            for value in (vocabulary.moduli[0], *vocabulary.numbers[:3])
        ]
    if not vocabulary.dialect.is_python and callee(target) == b"scanf":
        added.append(b"getchar()")
    yield from (_followed_by(node, statement + end, vocabulary) for statement in added)


def _jumps(node: Node, vocabulary: Vocabulary) -> list[bytes]:
    jumps = [b"break", b"continue"] * bool(enclosing(node, *LOOPS))
    if vocabulary.dialect.is_python:
        return [*jumps, b"return" if enclosing(node, *FUNCTIONS) else b"exit()"]
    function = enclosing(node, *FUNCTIONS)
    is_void = function is not None and part(function, "type") == b"void"
    return [jump + b";" for jump in (*jumps, b"return" if is_void else b"return 0")]


def _followed_by(node: Node, statement: bytes, vocabulary: Vocabulary) -> tuple[Node, bytes]:
    if vocabulary.dialect.is_python:
        return node, b"%b; %b" % (text(node), statement)
    is_in_a_block = node.parent is not None and node.parent.type in BLOCKS
    return node, (b"%b %b" if is_in_a_block else b"{ %b %b }") % (text(node), statement)


def _ends_with_else(branch: Node) -> bool:
    last = branch.children_by_field_name("alternative")[-1:]
    if not last or last[0].type == "elif_clause":
        return False
    inner = last[0] if last[0].type == "if_statement" else last[0].named_children[-1]
    return inner.type != "if_statement" or _ends_with_else(inner)
