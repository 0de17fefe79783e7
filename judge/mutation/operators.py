"""The operators that make the mistakes which people make. Each yields the edits of one node."""

import re
from collections.abc import Callable

from tree_sitter import Node

from judge.mutation.syntax import (
    FUNCTIONS,
    LITERALS,
    LOOPS,
    Dialect,
    Edits,
    ancestors,
    arguments,
    callee,
    constant,
    enclosing,
    part,
    sign,
    statement_of,
    text,
)

_COMPARISONS = {
    "<": [b"<="],
    "<=": [b"<"],
    ">": [b">="],
    ">=": [b">"],
    "==": [b"<=", b">="],
    "!=": [b"<", b">"],
}
_SET_UP = b"setrecursionlimit", b"sync_with_stdio", b"tie", b"exit", b"stack_size"
_WIDE_TYPES = rb"(signed |unsigned )?long( long)?( int)?|u?int64_t|ll|LL|ull|i64|lint"
_TYPES = "sized_type_specifier", "primitive_type", "type_identifier", "integral_type"
_BRANCHES = "if_statement", "elif_clause", "conditional_expression", "ternary_expression"
_FIRST_VALUE = (
    rb"-?\d+L*|[tT]rue|[fF]alse|\"\"|''|\[\]|\{\}|\w+\(\)|\[.*\] *\*.*|defaultdict\(\w+\)"
)


def _comparison(node: Node, dialect: Dialect) -> Edits:
    parent = node.parent
    is_compared = parent and parent.type in ("comparison_operator", "binary_expression")
    if node.type in _COMPARISONS and is_compared and b"__name__" not in text(parent):
        yield from ((node, other) for other in _COMPARISONS[node.type])


def _off_by_one(node: Node, dialect: Dialect) -> Edits:
    if node.type in LITERALS and text(node).isdigit() and len(text(node)) < 5:
        is_status = not dialect.is_python and text(node.parent) == b"return 0;"
        is_status = is_status and _function_of(node) == b"main"
        if not is_status and not any(callee(outer) in _SET_UP for outer in ancestors(node)):
            value = int(text(node))
            yield from ((node, b"%d" % other) for other in (value + 1, value - 1) if other >= 0)
    elif dialect.is_python and callee(node) == b"range":
        ends = arguments(node)[:2]
        for end in (end for end in ends if end.type not in (*LITERALS, "binary_operator")):
            yield from ((end, text(end) + step) for step in (b" - 1", b" + 1"))
        if len(ends) == 1:
            yield ends[0], b"1, " + text(ends[0])


def _modulus(node: Node, dialect: Dialect) -> Edits:
    if sign(node) == b"%" and not part(node, "left").startswith((b'"', b"'")):
        yield node, part(node, "left")
    elif sign(node) == b"%=" and (statement := statement_of(node)):
        yield statement, dialect.nothing


def _infinity(node: Node, dialect: Dialect) -> Edits:
    value = constant(node)
    if node.type == "preproc_arg" and re.fullmatch(rb"\d+(e\d+|LL)?", digits := text(node).strip()):
        value = float(digits.removesuffix(b"LL"))
    if value is None or value < 10**5 or constant(node.parent):
        return
    if not any(callee(outer) in _SET_UP for outer in ancestors(node)):
        yield node, b"%d" % (10**9 if value > 2**31 else min(value // 10, 10**6))


def _narrow_type(node: Node, dialect: Dialect) -> Edits:
    is_whole_type = node.type in _TYPES and not (node.parent and node.parent.type in _TYPES)
    if (is_whole_type or node.type == "preproc_arg") and re.fullmatch(
        _WIDE_TYPES, text(node).strip()
    ):
        yield node, b"int"
    elif node.type in LITERALS and re.fullmatch(rb"\d[lL]+", text(node)):
        yield node, text(node)[:1]
    elif dialect.is_python and node.type == "identifier" and text(node) == b"int64":
        yield node, b"int32"


def _reset(node: Node, dialect: Dialect) -> Edits:
    statement, name, value = statement_of(node), part(node, "left"), part(node, "right")
    if statement and callee(node) in (b"clear", b"memset", b"fill", b"assign"):
        yield statement, dialect.nothing
    elif statement and sign(node) == b"=" and re.fullmatch(_FIRST_VALUE, value):
        if _is_repeated(node) and not (dialect.is_python and _is_first_use(node, name)):
            yield statement, dialect.nothing
        elif _is_repeated(node) and name.isalnum():  # as if it were set before the loop
            yield node, b"%b = locals().get('%b', %b)" % (name, name, value)
    elif node.type == "declaration" and node.parent and node.parent.type == "compound_statement":
        is_set = re.search(rb"= *(-?\d+L*|true|false|\{0?\}) *[,;]|> *\w+ *[;(]", text(node))
        if is_set and _is_repeated(node) and not text(node).startswith((b"static", b"const")):
            yield node, b"static " + text(node)


def _branch(node: Node, dialect: Dialect) -> Edits:
    if node.type in _BRANCHES:
        test = node.child_by_field_name("condition") or node.named_children[1]
        form = b"(%b)" if node.type == "if_statement" and not dialect.is_python else b"%b"
        if b"__name__" not in text(test):
            yield from ((test, form % truth) for truth in (dialect.false, dialect.true))
    elif sign(node) in (b"and", b"or", b"&&", b"||"):
        yield from ((node, part(node, side)) for side in ("left", "right"))
    elif node.type in ("break_statement", "continue_statement"):
        yield node, dialect.nothing


def _division(node: Node, dialect: Dialect) -> Edits:
    sides = part(node, "left"), part(node, "right")
    if sign(node) == b"//":
        yield node, b"int(%b / %b)" % sides
    elif sign(node) == b"//=":
        yield node, b"%b = int(%b / (%b))" % (sides[0], *sides)
    elif sign(node) == b"/" and not dialect.is_python:
        yield node, b"1.0 * %b / %b" % sides


def _call(node: Node, dialect: Dialect) -> Edits:
    name, values = callee(node), arguments(node)
    if name in (b"abs", b"llabs") or (name in (b"min", b"max") and len(values) == 2):
        for value in values:
            is_compound = bool(sign(value))
            yield node, b"(%b)" % text(value) if is_compound else text(value)
    elif name in (b"sort", b"reverse") and (statement := statement_of(node)):
        yield statement, dialect.nothing
    elif name == b"sorted" and values:
        yield node, b"list(%b)" % text(values[0])


def _function_of(node: Node) -> bytes:
    function = enclosing(node, *FUNCTIONS)
    name = (part(function, "name") or part(function, "declarator")) if function else b""
    return name.partition(b"(")[0].strip()


def _is_repeated(node: Node) -> bool:
    return bool(enclosing(node, *LOOPS)) or _function_of(node) not in (b"", b"main", b"__init__")


def _is_first_use(node: Node, name: bytes) -> bool:
    *_, root = ancestors(node)
    before = text(root)[: node.start_byte - root.start_byte]
    return name.isalnum() and not re.search(rb"\b%b\b" % name, before)


OPERATORS: dict[str, Callable[[Node, Dialect], Edits]] = {
    "a dropped modulus": _modulus,
    "a small INF or size": _infinity,
    "a 32-bit type": _narrow_type,
    "a wrong comparison": _comparison,
    "a dropped branch": _branch,
    "off by one": _off_by_one,
    "a missed reset": _reset,
    "float division": _division,
    "a dropped call": _call,
}
