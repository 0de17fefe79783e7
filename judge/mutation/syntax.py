"""What the operators need to know of a language and of its syntax tree."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser


class Dialect(NamedTuple):
    grammar: str
    true: bytes
    false: bytes
    nothing: bytes  # a statement

    @property
    def is_python(self) -> bool:
        return self.grammar == "python"

    @property
    def is_java(self) -> bool:
        return self.grammar == "java"


class Span(NamedTuple):
    """A part of a source that is no node, such as an indentation."""

    start_byte: int
    end_byte: int


Edits = Iterator[tuple[Node | Span, bytes]]  # each with the text to put there


_PYTHON = Dialect("python", b"True", b"False", b"pass")
DIALECTS = {
    **dict.fromkeys(("python", "pypy", "python2"), _PYTHON),
    "c": Dialect("c", b"1", b"0", b";"),
    "cpp": Dialect("cpp", b"true", b"false", b";"),
    "java": Dialect("java", b"true", b"false", b";"),
}

BINARY = "binary_operator", "boolean_operator", "binary_expression"
ASSIGNMENTS = "assignment", "augmented_assignment", "assignment_expression"
CALLS = "call", "call_expression", "method_invocation"
SUBSCRIPTS = "subscript", "subscript_expression", "array_access"
LOOPS = (
    *("for_statement", "while_statement", "do_statement"),
    *("for_range_loop", "enhanced_for_statement"),
)
FUNCTIONS = "function_definition", "method_declaration", "constructor_declaration"
BLOCKS = "compound_statement", "block", "module", "constructor_body"
DECLARATIONS = "declaration", "local_variable_declaration", "field_declaration"
JUMPS = "return_statement", "break_statement", "continue_statement"
LITERALS = (
    *("integer", "float", "number_literal"),
    *("decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal"),
)
_NAMED_CONSTANTS = {
    rb"float\(.inf.\)|(math|np)\.inf|sys\.maxsize|L?LONG_MAX|Long\.MAX_VALUE": math.inf,
    rb"INT_MAX|Integer\.MAX_VALUE": 2**31 - 1,
}


def parse(source: bytes, language: str) -> list[Node]:
    """Every node, each before those within it. `language` is in DIALECTS."""
    grammar = Language(import_module(f"tree_sitter_{DIALECTS[language].grammar}").language())
    return list(walk(Parser(grammar).parse(source).root_node))


def walk(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def text(node: Node | None) -> bytes:
    return (node and node.text) or b""


def part(node: Node, name: str) -> bytes:
    return text(node.child_by_field_name(name))


def sign(node: Node) -> bytes:
    """The operator of a binary expression or an assignment."""
    if node.type in ASSIGNMENTS:
        return part(node, "operator") or b"="
    return part(node, "operator") if node.type in BINARY else b""


def callee(node: Node) -> bytes:
    """The last part of a called name, as in `sort` for `std::sort`."""
    name = (part(node, "function") or part(node, "name")) if node.type in CALLS else b""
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


def enclosing(node: Node, *types: str) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type in types), None)


def is_field(node: Node, name: str) -> bool:
    """Whether it is that part of its parent."""
    return node.parent is not None and node in node.parent.children_by_field_name(name)


def condition_of(node: Node) -> Node | None:
    """Of a branch or a loop, without the brackets that belong to its statement."""
    test = node.child_by_field_name("condition")
    if node.type == "if_clause" or (node.type == "conditional_expression" and not test):
        return node.named_children[node.type != "if_clause"]
    if test is None or node.type == "switch_statement" or node.type.startswith("preproc"):
        return None
    has_brackets = test.type in ("condition_clause", "parenthesized_expression")
    if has_brackets and test.named_children:
        return test.child_by_field_name("value") or test.named_children[-1]
    return test


def declared_name(declarator: Node) -> Node | None:
    """The variable in `*a[5] = ...` and the like."""
    node: Node | None = declarator
    while node and node.type != "identifier":
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or next(iter(node.named_children), None)
    return node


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
