"""Repairs that drop, add or move a statement, still within one line."""

import re
from collections import defaultdict
from collections.abc import Mapping

from tree_sitter import Node

from judge.mutation.repairs.vocabulary import Vocabulary, is_variable
from judge.mutation.syntax import (
    BLOCKS,
    FUNCTIONS,
    JUMPS,
    LOOPS,
    SUBSCRIPTS,
    Edits,
    Span,
    callee,
    enclosing,
    part,
    text,
    walk,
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


def first_value(node: Node, vocabulary: Vocabulary) -> Edits:
    """For the variables of C that seem to be read before they are set."""
    if node.type != "declaration" or not (scope := enclosing(node, *FUNCTIONS, "translation_unit")):
        return
    later = text(scope)[node.end_byte - scope.start_byte :]
    names = [
        each for each in node.children_by_field_name("declarator") if each.type == "identifier"
    ]
    unset = [each for each in names if _may_be_read_unset(text(each), later)]
    yield from ((each, text(each) + b" = 1") for each in unset)
    if scope.type not in FUNCTIONS:  # these start at 0
        return
    yield from ((each, text(each) + b" = 0") for each in unset)
    if unset[1:]:
        yield node, _replaced(node, {each: text(each) + b" = 0" for each in unset})
    for array in (each for each in node.named_children if each.type == "array_declarator"):
        yield array, text(array) + b" = {0}"


def missed_assignment(node: Node, vocabulary: Vocabulary) -> Edits:
    """A statement that only names a value."""
    value = node.children[0] if node.type == "expression_statement" else None
    if value and value.type in ("identifier", *SUBSCRIPTS):
        true = vocabulary.dialect.true
        yield from ((value, text(value) + step) for step in (b" = " + true, b" += 1", b" = 0"))


def renaming(node: Node, vocabulary: Vocabulary) -> Edits:
    """Another variable in all the places of one."""
    uses: dict[bytes, list[Node]] = defaultdict(list)
    for each in filter(is_variable, walk(node)) if node.type in _SIMPLE else ():
        uses[text(each)].append(each)
    for places in (places for places in uses.values() if places[1:]):
        for name in vocabulary.names_like(places[0])[:_NEAREST]:
            yield node, _replaced(node, dict.fromkeys(places, name))


def guard(node: Node, vocabulary: Vocabulary) -> Edits:
    """A statement runs only for some of its own values."""
    stands_alone = node.parent and node.parent.type in BLOCKS and enclosing(node, *LOOPS)
    if node.type != "expression_statement" or not stands_alone:
        return
    form = b"if %b %b: %b" if vocabulary.dialect.is_python else b"if (%b %b) %b"
    values = [*vocabulary.terms_at(node), *vocabulary.names_at(node)]
    for value in [
        each for each in values if re.search(rb"\b%b(?![\w\[])" % re.escape(each), text(node))
    ][:3]:
        for test in (b"< 0", b"> 0", b">= 0", b"== 0", b"> 1"):
            yield node, form % (value, test, text(node))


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


def _may_be_read_unset(name: bytes, later: bytes) -> bool:
    first = re.search(rb"(&|>> *)?\b%b\b( *=[^=])?" % re.escape(name), later)
    return first is not None and not (
        first[1] or (first[2] and not _is_in_its_value(name, later[first.end() - 1 :]))
    )


def _is_in_its_value(name: bytes, rest: bytes) -> bool:
    return bool(re.match(rb"[^;,]*\b%b\b" % re.escape(name), rest))


def _replaced(node: Node, texts: Mapping[Node, bytes]) -> bytes:
    """Its text, with others for some nodes within it."""
    new = text(node)
    for inner in sorted(texts, key=lambda each: -each.start_byte):
        start, end = inner.start_byte - node.start_byte, inner.end_byte - node.start_byte
        new = new[:start] + texts[inner] + new[end:]
    return new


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
