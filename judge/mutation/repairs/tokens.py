"""Repairs that put one token in the place of another."""

import re
from string import ascii_lowercase, ascii_uppercase

from tree_sitter import Node

from judge.mutation.repairs.positions import is_in_a_call_of, placed
from judge.mutation.repairs.vocabulary import STRINGS, USUAL_MODULI, Vocabulary, is_variable
from judge.mutation.syntax import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    LITERALS,
    Edits,
    Span,
    callee,
    constant,
    enclosing,
    is_field,
    text,
)

_OPERATIONS = *BINARY, *ASSIGNMENTS, "comparison_operator", "update_expression"
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "<= >=", "!=": "< >"}
# Each of a row may have been meant in the place of another.
_OPERATORS = (
    *("< <= > >= == !=", "+ - *", "* / // % **", "& | ^", "<< >>", "& %", "^ **"),
    *("and or", "&& ||"),
    *("= += -= *=", "+= |= ^=", "*= /= //= %=", "= ==", "++ --", "& &&", "| ||", "in not_in"),
)
_NOT_IN_PYTHON, _ONLY_IN_PYTHON = ("&&", "||"), ("//", "//=", "**")
_FUNCTIONS = (
    *("min max", "min max sum len", "any all", "floor ceil round", "int round float", "list set"),
    *("bisect_left bisect_right bisect", "lower_bound upper_bound", "append appendleft"),
    *("pop popleft", "find rfind", "index rindex", "lower upper", "tolower toupper", "abs fabs"),
    *("abs llabs", "front back", "sort reverse", "sorted list", "remove discard", "strip rstrip"),
    *("combinations permutations combinations_with_replacement", "sqrt isqrt", "MIN MAX"),
)
_WIDER_TYPES = {
    b"int": (b"long long", b"double"),
    b"float": (b"double",),
    b"double": (b"long double", b"long long"),
    b"char": (b"int",),
    b"short": (b"int",),
}
_ALPHABETS = [each.encode() for each in (ascii_lowercase, ascii_uppercase)]
_TRUTHS = {b"True": b"False", b"False": b"True", b"true": b"false", b"false": b"true"}


def boundary(node: Node, vocabulary: Vocabulary) -> Edits:
    if _is_operator(node):
        yield from ((node, other.encode()) for other in _BOUNDARIES.get(node.type, "").split())


def operator(node: Node, vocabulary: Vocabulary) -> Edits:
    if not _is_operator(node) or (node.type == "**" and constant(node.parent) is not None):
        return  # such a power is one number
    missing = _NOT_IN_PYTHON if vocabulary.dialect.is_python else _ONLY_IN_PYTHON
    for other in _others(node.type.replace(" ", "_"), _OPERATORS):
        is_misplaced = {other, node.type} == {"=", "=="} and _is_tested(node) == (other == "=")
        if other not in missing and not is_misplaced:
            yield node, other.replace("_", " ").encode()


def near_number(node: Node, vocabulary: Vocabulary) -> Edits:
    if (value := _whole_number(node)) is not None:
        yield from (_number(node, other) for other in (value + 1, value - 1))
    elif text(node) in _TRUTHS and not node.children:
        yield node, _TRUTHS[text(node)]


def other_number(node: Node, vocabulary: Vocabulary) -> Edits:
    if (value := _whole_number(node)) is None:
        return
    others = [0, 1, 2, -1, value + 2, value - 2, 2 * value, 10 * value, value // 2, value // 10]
    yield from (_number(node, other) for other in [*others, *map(int, vocabulary.numbers)])


def larger_number(node: Node, vocabulary: Vocabulary) -> Edits:
    """An array that is too small, an INF that is too near, or a first value that is none."""
    is_python, value = vocabulary.dialect.is_python, constant(node)
    if node.type == "preproc_arg":
        value = _whole_number(node)
    if is_field(node, "size") and node.parent and node.parent.type == "array_declarator":
        sizes = (size for size in (200_005, 1005, 1_000_005) if size > (value or 0))
        yield from ((node, b"%d" % size) for size in sizes)
    if value is None or constant(node.parent) is not None:
        return
    if not is_field(node, "size") and (value >= 99 or (value <= 1 and _is_assigned(node))):
        powers = (b"10**18", b"10**30") if is_python else (b"1000000000", b"1000000000000000000L")
        yield from (placed(node, power) for power in powers)
        yield from (placed(node, b"-" + power) for power in powers[: 1 + (not is_python)])
    if 10**7 < value < 10**11 and value % 10:
        yield from ((node, b"%d" % modulus) for modulus in USUAL_MODULI)
    if 100 <= value <= 10**8:
        yield from ((node, b"%d" % (value * factor)) for factor in (2, 10, 100))


def wider_type(node: Node, vocabulary: Vocabulary) -> Edits:
    parent = node.parent
    is_type = node.type in ("primitive_type", "integral_type", "floating_point_type")
    if is_type and parent and parent.type != "sized_type_specifier":
        for wider in _WIDER_TYPES.get(text(node), ()) * (b"main" not in text(parent)[:16]):
            yield node, wider.replace(b"long ", b"") if vocabulary.dialect.is_java else wider


def variable(node: Node, vocabulary: Vocabulary) -> Edits:
    parent = node.parent
    is_declared = is_field(node, "declarator") or is_field(node, "name")
    is_declared |= parent is None or parent.type == "parameters"
    if is_variable(node) and not is_declared and text(node) not in vocabulary.functions:
        yield from ((node, name) for name in vocabulary.names_like(node))


def function(node: Node, vocabulary: Vocabulary) -> Edits:
    name = node.child_by_field_name("function") or node.child_by_field_name("name")
    if node.type in CALLS and name:
        last = Span(name.end_byte - len(callee(node)), name.end_byte)
        for other in map(str.encode, _others(callee(node).decode(errors="replace"), _FUNCTIONS)):
            # C calls a function that it does not know, and only the linker objects.
            if vocabulary.dialect.grammar != "c" or other in vocabulary.functions:
                yield last, other


def string(node: Node, vocabulary: Vocabulary) -> Edits:
    if node.type not in STRINGS or not (found := re.fullmatch(rb"([\"'])(.*)\1", text(node))):
        return
    quote, old = found.groups()
    ending = b"\\n" * old.endswith(b"\\n")
    if b"%" in old:
        others = [old + b"\\n", old + b" ", old.replace(b"%d", b"%lld"), old.replace(b" ", b"")]
        others += [re.sub(rb"%(\.\d+)?(l?f)", rb"%.10\2", old), old.replace(b"I64", b"ll")]
        others.append(b" ".join(re.findall(rb"%[\d.]*l*[a-z]", old)) + ending)
        others += [b" " + old] * is_in_a_call_of(node, b"scanf")
    else:
        others = [word + ending for word in vocabulary.words] + [old.swapcase(), b"", b" "]
        others += [letters for letters in _ALPHABETS if old[:3] == letters[:3]]
        if len(old) == 1 and old.isalnum():
            others += [bytes([old[0] + step]) for step in (1, -1)]
    is_character = node.type in STRINGS[2:]
    yield from ((node, quote + new + quote) for new in others if len(new) == 1 or not is_character)


def _others(token: str, rows: tuple[str, ...]) -> list[str]:
    return [other for row in map(str.split, rows) if token in row for other in row]


def _is_operator(node: Node) -> bool:
    return not node.is_named and node.parent is not None and node.parent.type in _OPERATIONS


def _is_tested(operator: Node) -> bool:
    outer = operator.parent and operator.parent.parent
    return not (outer and outer.type in ("expression_statement", "for_statement"))


def _is_assigned(node: Node) -> bool:
    parent = node.parent
    if parent and parent.type in ("unary_operator", "list", "expression_list"):
        return enclosing(node, *ASSIGNMENTS) is not None
    kinds = *ASSIGNMENTS, "init_declarator", "variable_declarator"
    return parent is not None and parent.type in kinds


def _whole_number(node: Node) -> int | None:
    is_number = node.type in (*LITERALS, "preproc_arg")
    digits = re.fullmatch(rb"(-?\d{1,19})[lL]* *", text(node)) if is_number else None
    return int(digits[1]) if digits else None


def _number(node: Node, value: int) -> tuple[Node, bytes]:
    digits = b"%d" % value + re.sub(rb"[-\d]", b"", text(node))
    return placed(node, digits) if value < 0 else (node, digits)
