"""Make the edges of trees and graphs, in shapes that differ from one to the next."""

import random
from collections.abc import Callable
from itertools import combinations, islice, permutations

Pick = Callable[[int, int], int]  # a whole number between two, both included


# The parent of a vertex, given half the number of vertices.
TREES: dict[str, Callable[[int, int, Pick], int]] = {
    "random": lambda vertex, half, pick: pick(0, vertex - 1),
    "a path": lambda vertex, half, pick: vertex - 1,
    "a star": lambda vertex, half, pick: 0,
    "a binary tree": lambda vertex, half, pick: (vertex - 1) // 2,
    "a caterpillar": lambda vertex, half, pick: vertex - 1 if vertex < half else pick(0, half - 1),
    "a broom": lambda vertex, half, pick: min(vertex, half) - 1,
    "a deep tree": lambda vertex, half, pick: pick(max(0, vertex - 3), vertex - 1),
}
_TREE_WEIGHTS = 5, 2, 2, 1, 1, 1, 1

Edges = list[tuple[int, int]]


def tree_parents(count: int, tree: str, pick: Pick) -> list[int]:
    """The parent of each vertex from 1 on, among the vertices 0 to `count` - 1."""
    parent, half = TREES[tree], max(1, count // 2)
    return [parent(vertex, half, pick) for vertex in range(1, count)]


def make_edges(
    vertices: int,
    count: int,
    traits: frozenset[str],
    rng: random.Random,
    pick: Pick,
    is_plain: bool,
) -> Edges:
    """On the vertices from 0. If the traits allow no such graph, there are too few or too many."""
    is_dense = _is_dense(vertices, count, traits)
    # A sparse graph on very many vertices would have no path of two edges.
    used = vertices if is_dense or "connected" in traits else min(vertices, 2 * count + 2)
    if (
        not is_plain
        and not is_dense
        and used > 3
        and "connected" not in traits
        and rng.random() < 0.3
    ):
        used = (
            min(used, count + 1)
            if "forest" in traits
            else min(used, int((2 * count) ** 0.5) * 2 + 2)
        )
    edges: Edges = []
    if traits & {"connected", "forest"} or (not is_plain and rng.random() < 0.3):
        tree = "random" if is_plain else rng.choices(list(TREES), _TREE_WEIGHTS)[0]
        edges = [(up, at) for at, up in enumerate(tree_parents(used, tree, pick), 1)]
        edges = edges if len(edges) <= count else rng.sample(edges, count)
    edges = _filled(edges, used, count, traits, rng, is_dense=is_dense)
    is_kept = is_plain or rng.random() < 0.25
    return edges if is_kept else relabelled(edges, used, vertices, traits, rng)


def shaped_edges(
    vertices: int, count: int, traits: frozenset[str], tree: str, rng: random.Random
) -> Edges:
    """That tree, and then other edges. Those of a path are short, so that it stays long."""
    used = min(vertices, count + 1)
    edges = [(up, at) for at, up in enumerate(tree_parents(used, tree, rng.randint), 1)]
    if tree == "a path" and "forest" not in traits:
        short = ((at, at + step) for step in range(2, used) for at in range(used - step))
        edges += islice(short, count - len(edges))
    return _filled(edges, used, count, traits, rng, is_dense=_is_dense(used, count, traits))


def _is_dense(vertices: int, count: int, traits: frozenset[str]) -> bool:
    return "simple" in traits and vertices * (vertices - 1) <= 8 * count


def _filled(
    edges: Edges,
    used: int,
    count: int,
    traits: frozenset[str],
    rng: random.Random,
    *,
    is_dense: bool,
) -> Edges:
    """With random edges among the first `used` vertices, up to the count."""
    is_simple = "simple" in traits
    is_ordered = "directed" in traits and "acyclic" not in traits
    if is_dense and len(edges) < count:
        pairs = set((permutations if is_ordered else combinations)(range(used), 2)) - set(edges)
        edges += rng.sample(sorted(pairs), min(len(pairs), count - len(edges)))
    taken = set(edges)
    for _ in range(0 if is_dense or "forest" in traits else 20 * (count - len(edges))):
        u, v = rng.randrange(used), rng.randrange(used)
        edge = (u, v) if is_ordered else (min(u, v), max(u, v))
        is_refused = (u == v and traits & {"simple", "acyclic"}) or (is_simple and edge in taken)
        if len(edges) == count:
            break
        if not is_refused:
            edges.append(edge)
            taken.add(edge)
    return edges


def relabelled(
    edges: Edges, used: int, vertices: int, traits: frozenset[str], rng: random.Random
) -> Edges:
    labels = rng.sample(range(min(vertices, 2**62)), used)
    rng.shuffle(edges)
    may_flip = "directed" not in traits
    flips = (may_flip and rng.random() < 0.5 for _ in edges)
    return [
        (labels[v], labels[u]) if flip else (labels[u], labels[v])
        for (u, v), flip in zip(edges, flips, strict=True)
    ]
