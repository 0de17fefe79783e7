"""What a node's place allows, and which brackets a new expression needs there."""

from tree_sitter import Node

from judge.mutation.repairs.vocabulary import Vocabulary, is_indexed, is_variable
from judge.mutation.syntax import (
    ASSIGNMENTS,
    CALLS,
    LITERALS,
    SUBSCRIPTS,
    ancestors,
    callee,
    is_field,
    sign,
    text,
)

SUMS, PRODUCTS = (b"+", b"-"), (b"*", b"/", b"//", b"%")
COMPARISONS = b"<", b"<=", b">", b">=", b"==", b"!="
LOGICAL = b"and", b"or", b"&&", b"||"
_MEMBERS = "attribute", "field_expression", "field_access"
_PRIMARY = "identifier", "parenthesized_expression", *SUBSCRIPTS, *CALLS, *_MEMBERS, *LITERALS
_BINDS_TIGHTLY = (
    *("unary_operator", "unary_expression", "cast_expression", "pointer_expression"),
    *("list_splat", "sizeof_expression", *_MEMBERS),
)
_TARGETS = "pattern_list", "tuple_pattern", "list_pattern", "update_expression", "parameters"
_NO_NUMBER = (
    *(b"input", b"map", b"list", b"range", b"split", b"print", b"sorted", b"set", b"enumerate"),
    *(b"zip", b"join", b"str", b"append", b"readline", b"strip", b"rstrip", b"scanf", b"printf"),
)


def is_read(node: Node) -> bool:
    """Whether it is an expression whose value is used."""
    parent = node.parent
    is_operation = bool(sign(node)) and node.type not in ASSIGNMENTS
    if parent is None or not (is_operation or node.type in _PRIMARY):
        return False
    if node.type == "identifier" and not is_variable(node):
        return False
    if is_field(node, "left") and parent.type in (*ASSIGNMENTS, "for_statement", "for_in_clause"):
        return False
    is_named = is_field(node, "declarator") or is_field(node, "name") or is_field(node, "function")
    is_alone = parent.type in ("expression_statement", "pointer_expression", *_TARGETS)
    is_streamed = sign(parent) == b">>" and text(parent).startswith((b"cin", b"std::cin"))
    return not (is_named or is_alone or is_streamed)


def may_be_a_number(node: Node, vocabulary: Vocabulary) -> bool:
    if not is_read(node) or is_indexed(node) or (node.parent and node.parent.type in _MEMBERS):
        return False
    if node.type == "identifier":
        is_known = text(node) not in vocabulary.functions and text(node) not in (b"int", b"cout")
        return is_known and vocabulary.is_scalar(text(node))
    is_streamed = sign(node) in (b"<<", b">>") and text(node).startswith((b"cout", b"cin", b"std"))
    is_test = sign(node) in (*COMPARISONS, *LOGICAL)
    is_bracket = node.type == "parenthesized_expression"
    return not (is_streamed or is_test or is_bracket or callee(node) in _NO_NUMBER)


def is_whole(node: Node) -> bool:
    """Whether it is no part of a larger calculation."""
    parent = node.parent
    if parent is None or parent.type in ASSIGNMENTS:
        return True
    is_loose = sign(parent) in (b"", b"<<", *COMPARISONS, *LOGICAL)
    return is_loose and parent.type not in _BINDS_TIGHTLY and not is_indexed(node)


def operand(node: Node) -> bytes:
    """Its text, to stand beside any operator."""
    return text(node) if node.type in _PRIMARY else b"(%b)" % text(node)


def term(node: Node) -> bytes:
    """Its text, to stand on the left of a plus or a minus."""
    return text(node) if sign(node) in (*SUMS, *PRODUCTS, b"**") else operand(node)


def placed(node: Node, new: bytes) -> tuple[Node, bytes]:
    """The edit that puts a sum or a product in its place."""
    is_first_term = node.parent and sign(node.parent) in SUMS and is_field(node, "left")
    return node, new if is_whole(node) or is_first_term else b"(%b)" % new


def is_in_a_call_of(node: Node, *names: bytes) -> bool:
    return any(callee(outer) in names for outer in ancestors(node))
