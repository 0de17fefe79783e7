"""`root is a binary tree`.

The list has the nodes from left to right, so a search tree is an increasing list. A hidden field
has each node's depth. Any numbers there stand for a tree, whose root is where the least one is.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from judge.spec.errors import IllegalInput
from judge.spec.expressions.nodes import Expr, at_most, less
from judge.spec.instance import Instance
from judge.spec.layout import Field, Role
from judge.spec.rules.base import Rule
from judge.spec.sampling.column import Column

_Children = list[list[int | None]]  # for each node, its left and its right one


class Depths(Rule):
    """Each tree has just one list of true depths, so that it is not enumerated twice."""

    def holds(self, instance: Instance) -> bool:
        return all(depths == _true_depths(depths) for depths in instance.lists(*self.fields))

    def implied(self) -> Iterator[Expr]:
        (depth,) = self.fields
        yield from (at_most(0, depth.expr), less(depth.expr, depth.scope.count))

    def repair(self, column: Column) -> None:
        for start, end in column.spans():
            column.values[start:end] = _true_depths(column.values[start:end])


def set_binary_tree(field: Field, line: int) -> Rule:
    scope = field.scope
    if not scope.is_json:
        raise ValueError("a binary tree is for the arguments of a function")
    if scope.items != [field] or scope.parent is None:
        raise ValueError(f"a binary tree is a list of its own, such as {field.name}[n]")
    scope.items.insert(0, depth := Field("", scope, field.line, Role.DEPTH))
    return Depths(line, (depth,))


def level_order(values: Sequence[str], depths: Sequence[int]) -> list[str]:
    root, children = _shape(depths)
    nodes = [root]
    for node in nodes:
        nodes += () if node is None else children[node]
    while nodes and nodes[-1] is None:
        nodes.pop()
    return ["null" if node is None else values[node] for node in nodes]


def in_order(listed: Sequence[Any]) -> tuple[list[Any], list[int]]:
    """The values and their depths, from level order. Raises IllegalInput."""
    places = [at for at, value in enumerate(listed) if value is not None]
    if any(at and (at - 1) // 2 >= node for node, at in enumerate(places)):
        raise IllegalInput("a node of its tree has no parent")
    node_at = {at: node for node, at in enumerate(places)}
    values, depths, stack = [], [], [(node_at.get(0), 0, False)]
    while stack:
        node, depth, is_due = stack.pop()
        if node is not None and is_due:
            values.append(listed[places[node]])
            depths.append(depth)
        elif node is not None:
            left, right = node_at.get(2 * node + 1), node_at.get(2 * node + 2)
            stack += (right, depth + 1, False), (node, depth, True), (left, depth + 1, False)
    return values, depths


def _shape(depths: Sequence[int]) -> tuple[int | None, _Children]:
    """Nodes of equal depth make a balanced tree."""
    keys = [(depth, -((at + 1) & -(at + 1))) for at, depth in enumerate(depths)]
    children: _Children = [[None, None] for _ in depths]
    spine: list[int] = []  # from the root to the last node
    for node, key in enumerate(keys):
        while spine and keys[spine[-1]] > key:
            children[node][0] = spine.pop()
        if spine:
            children[spine[-1]][1] = node
        spine.append(node)
    return next(iter(spine), None), children


def _true_depths(depths: Sequence[int]) -> list[int]:
    root, children = _shape(depths)
    true, nodes = [0] * len(depths), [] if root is None else [root]
    for node in nodes:
        for child in (child for child in children[node] if child is not None):
            true[child] = true[node] + 1
            nodes.append(child)
    return true
