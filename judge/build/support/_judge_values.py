"""Turn JSON into a function solver's arguments, and its result into JSON.

This may run on an old Python, so annotations are strings.
"""

import sys

# With `json`, which brings `re`, a run would take a fifth longer. This is its part in C.
_json = __import__("_json") if sys.implementation.name == "cpython" else None
if _json is None:
    import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_NODES = 3_000_000
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


class Misfit(Exception):
    """The case does not fit the function."""


class ListNode:
    def __init__(self, val: "Any" = 0, next: "Any" = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: "Any" = 0, left: "Any" = None, right: "Any" = None) -> None:
        self.val, self.left, self.right = val, left, right


class _Settings:
    """Those of a JSONDecoder."""

    strict, object_hook, object_pairs_hook = True, None, None
    parse_float = parse_constant = float
    parse_int = int


_scan = _json.make_scanner(_Settings) if _json else json.JSONDecoder().raw_decode


def _dumps(value: object, default: "Any" = None) -> str:
    if _json is None:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=default)
    settings = _json.encode_basestring, None, ":", ",", False, False, True
    return "".join(_json.make_encoder({}, default, *settings)(value, 0))


def loads(text: bytes) -> "list[Any]":
    try:
        values, rest = [], text.decode().lstrip()
        while rest:
            value, end = _scan(rest, 0)
            values.append(value)
            rest = rest[end:].lstrip()
        return values
    except (ValueError, StopIteration, SystemError):  # the last is for want of json's own error
        raise Misfit("it is not one JSON value a line") from None


class Values:
    """Of one case. A type is its base, as model/functions.py names it, and its depth."""

    def __init__(self, solvers_names: "dict[str, Any]", is_record: bool) -> None:
        self._names, self._is_record = solvers_names, is_record
        self._node_of: dict[Any, Any] = {}
        self._names_nodes = False  # an argument was the value of a node

    def read(self, value: "Any", base: str, depth: int) -> "Any":
        if base not in ("TreeNode", "ListNode", "float"):
            return _with_int_keys(value) if self._is_record and type(value) is dict else value
        if base == "float" and not isinstance(value, list):
            return float(value) if type(value) is int and not self._is_record else value
        if base == "TreeNode" and type(value) is int and self._node_of:
            self._names_nodes = True
            return self._node_of.get(value) or self._tree([value])
        if not isinstance(value, list):
            raise Misfit(f"it has {_dumps(value)[:30]} where the function takes a {base}")
        if depth or base == "float":
            return [self.read(item, base, max(0, depth - 1)) for item in value]
        return self._tree(value) if base == "TreeNode" else self._linked_list(value)

    def with_cycle(self, head: "Any", position: int) -> "list[Any]":
        """Join the last node to the one at that position. Returns all the nodes."""
        if (nodes := _nodes_of_list(head)) and type(position) is int and 0 <= position < len(nodes):
            nodes[-1].next = nodes[position]
        return nodes

    def dumps(self, value: "Any", base: str, depth: int) -> bytes:
        if type(value) is int:
            return b"%d" % value
        if base == "ListNode" or (base == "TreeNode" and not self._names_nodes):
            value = _with_empty_nodes(value, depth)
        return _dumps(value, self._plain).encode(errors="backslashreplace")

    def _linked_list(self, values: "list[Any]") -> "Any":
        head, create = None, self._names.get("ListNode", ListNode)
        for value in reversed(values):
            node = create(value)
            node.next, head = head, node
        return head

    def _tree(self, values: "list[Any]") -> "Any":
        nodes: list[Any] = []
        create = self._names.get("TreeNode", TreeNode)
        for at, value in enumerate(values):
            if value is None:
                continue
            if at and (at - 1) // 2 >= len(nodes):
                raise Misfit("a node of its tree has no parent")
            nodes.append(node := create(value))
            self._node_of.setdefault(value if type(value) is int else None, node)
            if at:
                setattr(nodes[(at - 1) // 2], "left" if at % 2 else "right", node)
        return nodes[0] if nodes else None

    def _plain(self, value: "Any") -> object:
        if hasattr(value, "left"):
            return value.val if self._names_nodes else _level_order(value)
        if hasattr(value, "next") and hasattr(value, "val"):
            return [node.val for node in _nodes_of_list(value)]
        if hasattr(value, "tolist"):  # as NumPy's arrays and numbers have
            return value.tolist()
        if hasattr(value, "as_integer_ratio"):
            return int(value) if value == int(value) else float(value)
        # The site takes any collection for a list. The runners of data sets do not.
        if hasattr(value, "__iter__") and not self._is_record:
            return list(value)
        raise TypeError(f"the function returned a {type(value).__name__}, which is no JSON value")


def _with_int_keys(value: "dict[str, Any]") -> "dict[Any, Any]":
    """JSON has made strings of them."""
    try:
        return {int(key): item for key, item in value.items()}
    except ValueError:
        return value


def _with_empty_nodes(value: "Any", depth: int) -> "Any":
    if depth and isinstance(value, (list, tuple)):
        return [_with_empty_nodes(item, depth - 1) for item in value]
    return [] if value is None and not depth else value


def _nodes_of_list(node: "Any") -> "list[Any]":
    nodes: dict[int, Any] = {}
    while node is not None:
        if id(node) in nodes:
            raise ValueError("the returned list has a cycle")
        nodes[id(node)], node = node, node.next
    return list(nodes.values())


def _level_order(root: "Any") -> "list[Any]":
    nodes = [root]
    for node in nodes:
        if len(nodes) > _MAX_NODES:
            raise ValueError("the returned tree has a cycle")
        nodes += () if node is None else (node.left, node.right)
    while nodes[-1] is None:
        nodes.pop()
    return [None if node is None else node.val for node in nodes]
