"""What may hold of a list or a graph, and how to check it."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from judge.inputs.spec.model import Property

ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "sorted": operator.le,
    "non-decreasing": operator.le,
    "increasing": operator.lt,
    "non-increasing": operator.ge,
    "decreasing": operator.gt,
}
GRAPH_WORDS = {
    "graph": "",
    "undirected": "",
    "directed": "directed",
    "simple": "simple",
    "connected": "connected",
    "acyclic": "directed acyclic",
    "dag": "directed acyclic",
    "forest": "simple forest",
    "tree": "simple connected forest",
}

Edges = Sequence[tuple[int, int]]


def holds(rule: Property, columns: Sequence[list[Any]], first: int, last: int) -> bool:
    """Of one list. `first` and `last` are a graph's vertices."""
    values = columns[0]
    if rule.kind == "graph":
        return _is_graph(list(zip(*columns, strict=True)), first, last, rule.traits)
    if rule.kind in ORDERS:
        return all(map(ORDERS[rule.kind], values, values[1:]))
    if rule.kind == "parents":
        return True  # its bounds see to that
    rows = list(zip(*columns, strict=True)) if columns[1:] else values
    if rule.amount == 1:
        return len(set(rows)) == len(rows)  # a permutation also has bounds
    return max(Counter(rows).values(), default=0) <= rule.amount


def _is_graph(edges: Edges, first: int, last: int, traits: frozenset[str]) -> bool:
    if "simple" in traits:
        pairs = set(edges) if "directed" in traits else {(min(e), max(e)) for e in edges}
        if len(pairs) < len(edges) or any(u == v for u, v in edges):
            return False
    if "acyclic" in traits:
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for u, v in edges:
            sorter.add(v, u)
        try:
            sorter.prepare()
        except CycleError:
            return False
    joins = _joins(edges) if traits & {"connected", "forest"} else 0
    is_connected, is_forest = joins == last - first, joins == len(edges)
    return (is_connected or "connected" not in traits) and (is_forest or "forest" not in traits)


def _joins(edges: Edges) -> int:
    """How many edges join two components, by union-find."""
    parent: dict[int, int] = {}

    def root(vertex: int) -> int:
        while (above := parent.get(vertex, vertex)) != vertex:
            parent[vertex] = vertex = parent.get(above, above)
        return vertex

    count = 0
    for u, v in edges:
        if (a := root(u)) != (b := root(v)):
            parent[a] = b
            count += 1
    return count
