"""What the operators need to know of a language and of its syntax tree."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tree_sitter import Node


class Dialect(NamedTuple):
    grammar: str
    true: bytes
    false: bytes
    nothing: bytes  # a statement

    @property
    def is_python(self) -> bool:
        return self.grammar == "python"


_PYTHON = Dialect("python", b"True", b"False", b"pass")
DIALECTS = {
    **dict.fromkeys(("python", "pypy", "python2"), _PYTHON),
    "c": Dialect("c", b"1", b"0", b";"),
    "cpp": Dialect("cpp", b"true", b"false", b";"),
    "java": Dialect("java", b"true", b"false", b";"),
}

_BINARY = "binary_operator", "boolean_operator", "binary_expression"
_ASSIGNMENTS = "assignment", "augmented_assignment", "assignment_expression"
_CALLS = "call", "call_expression", "method_invocation"
LITERALS = (
    *("integer", "float", "number_literal"),
    *("decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal"),
)
_NAMED_CONSTANTS = {
    rb"float\(.inf.\)|(math|np)\.inf|sys\.maxsize|L?LONG_MAX|Long\.MAX_VALUE": math.inf,
    rb"INT_MAX|Integer\.MAX_VALUE": 2**31 - 1,
}


def text(node: Node | None) -> bytes:
    return (node and node.text) or b""


def part(node: Node, name: str) -> bytes:
    return text(node.child_by_field_name(name))


def sign(node: Node) -> bytes:
    """The operator of a binary expression or an assignment."""
    if node.type in _ASSIGNMENTS:
        return part(node, "operator") or b"="
    return part(node, "operator") if node.type in _BINARY else b""


def callee(node: Node) -> bytes:
    """The last part of a called name, as in `sort` for `std::sort`."""
    name = (part(node, "function") or part(node, "name")) if node.type in _CALLS else b""
    return re.split(rb"[.:]", name)[-1]


def arguments(node: Node) -> list[Node]:
    listed = node.child_by_field_name("arguments")
    return listed.named_children if listed and listed.type == "argument_list" else []


def statement_of(node: Node) -> Node | None:
    """The statement that is just this expression."""
    parent = node.parent
    return parent if parent and parent.type == "expression_statement" else None


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def constant(node: Node | None) -> float | None:
    """The value of a literal, of a named limit, or of a power such as 10**18 or 1LL << 60."""
    if node is None or node.end_byte - node.start_byte > 40:
        return None
    if node.type in LITERALS:
        digits = re.sub(rb"['_]|[uUlL]+$", b"", text(node))
        with suppress(ValueError):
            return float(int(digits, 0) if b"x" in digits else digits)
    if sign(node) in (b"**", b"<<"):
        left, right = (constant(node.child_by_field_name(side)) for side in ("left", "right"))
        if left is not None and right is not None and 0 < left <= 10 and 0 <= right < 300:
            return math.pow(left, right) if sign(node) == b"**" else left * math.pow(2, right)
    named = _NAMED_CONSTANTS.items()
    return next((value for name, value in named if re.fullmatch(name, text(node))), None)
