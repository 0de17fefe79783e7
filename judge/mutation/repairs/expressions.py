"""Repairs that add to an expression, take from it or rearrange it."""

from itertools import combinations

from tree_sitter import Node

from judge.mutation.repairs.positions import (
    COMPARISONS,
    LOGICAL,
    is_in_a_call_of,
    is_read,
    is_whole,
    may_be_a_number,
    operand,
    placed,
    term,
)
from judge.mutation.repairs.vocabulary import Vocabulary, is_indexed, is_variable
from judge.mutation.syntax import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    LITERALS,
    SUBSCRIPTS,
    Edits,
    Span,
    arguments,
    callee,
    condition_of,
    is_field,
    part,
    sign,
    text,
    walk,
)

_UNARY = "unary_operator", "not_operator", "unary_expression", "cast_expression", "list_splat"
_LISTS = "argument_list", "pattern_list", "expression_list", "tuple", "list"
_OF_A_SEQUENCE = b"sorted(%b)", b"set(%b)", b"%b[::-1]", b"%b[1:]", b"%b[:-1]"
_MAX_SWAPPED, _NEAREST = 5, 4


def dropped_one(node: Node, vocabulary: Vocabulary) -> Edits:
    if sign(node) in (b"+", b"-") and part(node, "right") == b"1":
        yield node, part(node, "left")


def plus_or_minus_one(node: Node, vocabulary: Vocabulary) -> Edits:
    if node.type not in LITERALS and may_be_a_number(node, vocabulary):
        has_one = sign(node) in (b"+", b"-") and part(node, "right") == b"1"
        if not (has_one or (node.parent and sign(node.parent) in (b"+", b"-"))):
            yield from (placed(node, term(node) + step) for step in (b" + 1", b" - 1"))
    elif callee(node) == b"range" and len(ends := arguments(node)) == 1:
        yield ends[0], b"1, " + text(ends[0])
        yield ends[0], b"1, %b + 1" % term(ends[0])


def part_alone(node: Node, vocabulary: Vocabulary) -> Edits:
    """An operand or an argument in the place of the whole."""
    if node.type in BINARY and (sign(node) in LOGICAL or may_be_a_number(node, vocabulary)):
        yield from ((node, part(node, side)) for side in ("left", "right"))
    elif node.type in _UNARY and node.named_children:
        yield node, text(node.named_children[-1])
    elif node.type in CALLS and is_read(node) and len(arguments(node)) <= 2:
        yield from (
            (node, text(each) if is_whole(node) else operand(each)) for each in arguments(node)
        )
    elif node.type == "comparison_operator" and len(node.children) == 5:
        first, last = node.children[2].start_byte, node.children[2].end_byte
        yield from (
            (span, b"") for span in (Span(node.start_byte, first), Span(last, node.end_byte))
        )
    elif node.type == "subscript" and any(each.type == "slice" for each in node.children):
        yield node, part(node, "value")
    if callee(node) == b"range" and len(ends := arguments(node)) == 2:
        yield Span(ends[0].start_byte, ends[1].start_byte), b""


def modulus(node: Node, vocabulary: Vocabulary) -> Edits:
    if not (may_be_a_number(node, vocabulary) and is_whole(node) and node.type not in LITERALS):
        return
    is_result = node.parent and node.parent.type in (*ASSIGNMENTS, "return_statement")
    if is_result or is_in_a_call_of(node, b"print", b"printf", b"println", b"append"):
        for value in vocabulary.moduli:
            yield node, b"%b %% %b" % (operand(node), value)
            if part(node, "right") == value and not vocabulary.dialect.is_python:
                yield node, b"(%b + %b) %% %b" % (text(node), value, value)


def conversion(node: Node, vocabulary: Vocabulary) -> Edits:
    """Another type, sign or order."""
    dialect = vocabulary.dialect
    if may_be_a_number(node, vocabulary) and node.type not in LITERALS:
        is_factor = node.parent and sign(node.parent) in (b"*", b"/") and is_field(node, "left")
        if is_factor and not dialect.is_python:
            wide = b"(long) " if dialect.is_java else b"(long long) "
            yield from ((node, cast + operand(node)) for cast in (wide, b"(double) "))
        if is_whole(node):
            prefix = b"Math." * dialect.is_java
            yield node, b"%babs(%b)" % (prefix, text(node))
            yield node, b"-" + operand(node)
            if dialect.grammar != "c":
                yield node, b"%bmax(0, %b)" % (prefix, text(node))
            yield from [(node, b"int(%b)" % text(node))] * dialect.is_python
    elif dialect.is_python and is_read(node) and is_whole(node) and node.type not in LITERALS:
        yield from _of_a_sequence(node)
    if dialect.is_python and node.type == "subscript" and is_read(node) and not is_indexed(node):
        yield from _of_a_sequence(node) if is_in_a_call_of(node, b"print") else ()


def _of_a_sequence(node: Node) -> Edits:
    if callee(node) in (b"sorted", b"sort"):
        yield Span(node.end_byte - 1, node.end_byte - 1), b", reverse=True"
    if callee(node) == b"range":
        yield node, b"reversed(%b)" % text(node)
    elif sign(node) not in LOGICAL and callee(node) not in (b"split", b"enumerate", b"zip"):
        yield from ((node, form % operand(node)) for form in _OF_A_SEQUENCE)
    if node.parent and node.parent.parent and callee(node.parent.parent) == b"print":
        yield from ((node, form % operand(node)) for form in (b"*%b", b"''.join(%b)"))


def swap(node: Node, vocabulary: Vocabulary) -> Edits:
    """Two arguments, operands or indexes change places."""
    items: list[Node] = []
    if node.type in _LISTS or (node.type in BINARY and sign(node) in (b"-", b"/", b"//", b"%")):
        items = node.named_children[:_MAX_SWAPPED]
    elif node.type in SUBSCRIPTS and node.named_children[0].type in SUBSCRIPTS:
        items = [node.named_children[0].named_children[-1], node.named_children[-1]]
    for first, second in combinations(items, 2):
        between = text(node)[first.end_byte - node.start_byte : second.start_byte - node.start_byte]
        yield Span(first.start_byte, second.end_byte), text(second) + between + text(first)


def brackets(node: Node, vocabulary: Vocabulary) -> Edits:
    left, right = (node.child_by_field_name(side) for side in ("left", "right"))
    if node.type == "parenthesized_expression" and not is_whole(node):
        yield node, text(node)[1:-1]
    elif node.type in BINARY and left and right:
        if right.type in BINARY:  # a + b * c
            inner = text(left), sign(node), part(right, "left"), sign(right), part(right, "right")
            yield node, b"(%b %b %b) %b %b" % inner
        if left.type in BINARY:  # a * b + c
            inner = part(left, "left"), sign(left), part(left, "right"), sign(node), text(right)
            yield node, b"%b %b (%b %b %b)" % inner
        if sign(node) in (b"/", b"//"):
            rounded_up = term(left), term(right), sign(node), operand(right)
            yield node, b"(%b + %b - 1) %b %b" % rounded_up


def accumulation(node: Node, vocabulary: Vocabulary) -> Edits:
    """An assignment keeps the better of the old value and the new one."""
    value, dialect = node.child_by_field_name("right"), vocabulary.dialect
    if node.type in ASSIGNMENTS and sign(node) == b"=" and value and value.type not in LITERALS:
        for name in (b"max", b"min"):
            if dialect.grammar != "c" or name in vocabulary.functions:
                name = b"Math." * dialect.is_java + name
                yield value, b"%b(%b, %b)" % (name, part(node, "left"), text(value))


def other_value(node: Node, vocabulary: Vocabulary) -> Edits:
    if may_be_a_number(node, vocabulary):
        others = [*vocabulary.names_at(node)[:6], b"0", b"1"]
        is_simple = not sign(node) and is_whole(node)
        yield from ((node, other) for other in others + vocabulary.terms_at(node) * is_simple)


def item(node: Node, vocabulary: Vocabulary) -> Edits:
    """A list's item in the place of its index."""
    if node.type == "identifier" and may_be_a_number(node, vocabulary):
        yield from (
            (node, b"%b[%b]" % (name, text(node))) for name in vocabulary.lists_at(node)[:3]
        )


def print_option(node: Node, vocabulary: Vocabulary) -> Edits:
    if vocabulary.dialect.is_python and callee(node) == b"print" and arguments(node):
        end = Span(node.end_byte - 1, node.end_byte - 1)
        options = b"sep=''", b"sep='\\n'", b"end=''"
        yield from ((end, b", " + each) for each in options if each[:4] not in text(node))


def longer_formula(node: Node, vocabulary: Vocabulary) -> Edits:
    if not (may_be_a_number(node, vocabulary) and is_whole(node)) or node.type in LITERALS:
        return
    is_python, names = vocabulary.dialect.is_python, vocabulary.names_at(node)[:_NEAREST]
    halved = b" // 2" if is_python else b" / 2"
    yield from (placed(node, operand(node) + step) for step in (b" * 2", halved))
    for name in [b"2", *names]:
        yield from (placed(node, term(node) + step + name) for step in (b" + ", b" - "))
    yield from ((node, b"%b %% %b" % (operand(node), value)) for value in vocabulary.numbers[:3])
    for name in names:
        yield from (placed(node, operand(node) + step + name) for step in (b" * ", b" % "))
        if is_python:
            yield from ((node, b"%b(%b, %b)" % (f, text(node), name)) for f in (b"min", b"max"))


def other_condition(node: Node, vocabulary: Vocabulary) -> Edits:
    if test := condition_of(node):
        dialect = vocabulary.dialect
        yield test, b"not " + operand(test) if dialect.is_python else b"!" + operand(test)
        if node.type not in ("while_statement", "for_statement", "do_statement"):
            yield from ((test, truth) for truth in (dialect.false, dialect.true))


def longer_condition(node: Node, vocabulary: Vocabulary) -> Edits:
    if (test := condition_of(node)) is None:
        return
    both, either = (b" and ", b" or ") if vocabulary.dialect.is_python else (b" && ", b" || ")
    is_loose = sign(test) in (b"or", b"||") or test.type in (*ASSIGNMENTS, "conditional_expression")
    first = b"(%b)" % text(test) if is_loose else text(test)
    for left, relation, right in comparisons_at(test, vocabulary):
        clause = b"%b %b %b" % (left, relation, right)
        if relation != b"==":
            yield test, clause + both + first
        if relation in (b"==", b"<", b">"):
            yield test, text(test) + either + clause


def comparisons_at(node: Node, vocabulary: Vocabulary) -> list[tuple[bytes, bytes, bytes]]:
    """Those that a guard might make, of the values near it."""
    names, terms = vocabulary.names_at(node)[:6], vocabulary.terms_at(node)[:3]
    if vocabulary.dialect.is_python:
        lists = vocabulary.lists_at(node)
        used = {text(inner) for inner in walk(node) if is_variable(inner)}
        items = [name for name in names if name in used]
        terms += [b"%b.count(%b)" % (a, x) for a in lists if a in used for x in items][:1]
    made = []
    for left in (*names, *terms):
        numbers = [b"0", b"1", b"2", *[b"3", b"4"] * (left in terms), *vocabulary.numbers[:2]]
        made += [
            (left, relation, right) for right in numbers for relation in (b"==", b"!=", b"<", b">")
        ]
    for left, right in combinations([*names[:5], *terms[:1]], 2):
        made += [(left, relation, right) for relation in COMPARISONS]
    return made
