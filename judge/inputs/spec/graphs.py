"""Make the edges of trees and graphs, in shapes that differ from one to the next."""

import random
from collections.abc import Callable
from itertools import combinations, permutations

Pick = Callable[[int, int], int]  # a whole number between two, both included


def tree_parents(count: int, rng: random.Random, pick: Pick, is_plain: bool) -> list[int]:
    """The parent of each vertex from 1 on, among the vertices 0 to `count` - 1."""
    half = max(1, count // 2)
    shapes: list[Callable[[int], int]] = [
        lambda vertex: pick(0, vertex - 1),
        lambda vertex: vertex - 1,  # a path
        lambda vertex: 0,  # a star
        lambda vertex: (vertex - 1) // 2,  # a binary tree
        lambda vertex: vertex - 1 if vertex < half else pick(0, half - 1),  # a caterpillar
        lambda vertex: min(vertex, half) - 1,  # a broom
        lambda vertex: pick(max(0, vertex - 3), vertex - 1),  # deep
    ]
    shape = shapes[0] if is_plain else rng.choices(shapes, (5, 2, 2, 1, 1, 1, 1))[0]
    return list(map(shape, range(1, count)))


def make_edges(
    vertices: int,
    count: int,
    traits: frozenset[str],
    rng: random.Random,
    pick: Pick,
    is_plain: bool,
) -> list[tuple[int, int]]:
    """On the vertices from 0. If the traits allow no such graph, there are too few or too many."""
    is_simple = "simple" in traits
    is_ordered = "directed" in traits and "acyclic" not in traits
    is_dense = is_simple and vertices * (vertices - 1) <= 8 * count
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
    edges: list[tuple[int, int]] = []
    if traits & {"connected", "forest"} or (not is_plain and rng.random() < 0.3):
        edges = [(up, at) for at, up in enumerate(tree_parents(used, rng, pick, is_plain), 1)]
        edges = edges if len(edges) <= count else rng.sample(edges, count)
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
    if is_plain or rng.random() < 0.25:
        return edges
    labels = rng.sample(range(min(vertices, 2**62)), used)
    rng.shuffle(edges)
    may_flip = "directed" not in traits
    flips = (may_flip and rng.random() < 0.5 for _ in edges)
    return [
        (labels[v], labels[u]) if flip else (labels[u], labels[v])
        for (u, v), flip in zip(edges, flips, strict=True)
    ]
