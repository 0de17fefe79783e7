"""What reading the signatures of Python, C++ and Java has in common."""

import re
from collections.abc import Container, Iterable, Iterator
from importlib import import_module

from tree_sitter import Language, Node, Parser

from judge.model.functions import Base, Type

_PROSE = {"comment", "line_comment", "block_comment", "string", "string_literal"}
# Of several words in one type, the first in this table counts.
_BASES = {
    Base.TREE: "TreeNode",
    Base.LINKED_LIST: "ListNode",
    Base.STRING: "string String str string_view",
    Base.CHAR: "char Character",
    Base.FLOAT: "double Double float Float",
    Base.BOOL: "bool boolean Boolean",
    Base.LONG: "long Long int64_t uint64_t uint32_t unsigned size_t",
    Base.INT: "int Integer short Short int32_t",
    Base.VOID: "void None",
}
_LIST = re.compile(r"\b(vector|(Array|Linked)?List|list|Sequence)\s*[<\[]|\[\s*\]")
_FILLERS = "const final signed std java util typing Optional Union"
_LISTS = "vector List ArrayList LinkedList list Sequence"


def parse(source: bytes, grammar: str) -> Node:
    return (
        Parser(Language(import_module(f"tree_sitter_{grammar}").language())).parse(source).root_node
    )


def text(node: Node | None) -> str:
    return ((node and node.text) or b"").decode(errors="replace")


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def descendants(root: Node, without: Container[str] = ()) -> Iterator[Node]:
    """In the order of the text. It does not go into nodes of the types in `without`."""
    stack = root.children[::-1]
    while stack:
        yield (node := stack.pop())
        stack += () if node.type in without else reversed(node.children)


def code_of(nodes: Iterable[Node | None]) -> str:
    """Their tokens, without comments and strings."""
    inner = (each for node in nodes if node for each in descendants(node, _PROSE))
    tokens = (text(each) for each in inner if not each.children and each.type not in _PROSE)
    return re.sub(r" ?(\.|::) ?", r"\1", " ".join(tokens))


def first_line(body: Node | None) -> int:
    statements = [each for each in body.named_children if each.type not in _PROSE] if body else []
    return statements[0].start_point[0] + 1 if statements else 0


def type_of(written: str, aliases: Container[str] = ()) -> Type:
    """`aliases` are other names that may stand for a supported type."""
    words = re.findall(r"[^\W\d]\w*", written)
    known = " ".join([*_BASES.values(), _FILLERS, _LISTS]).split()
    unknown = [word for word in words if word not in known]
    base = next((base for base, names in _BASES.items() if set(names.split()) & {*words}), Base.ANY)
    if unsupported := next((word for word in unknown if word not in aliases), ""):
        return Type(unsupported=unsupported)
    return Type() if unknown else Type(base, len(_LIST.findall(written)))
