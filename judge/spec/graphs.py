"""Kinds of graph: check that some edges form one, and build one."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations
from random import Random
from typing import NamedTuple

Edge = tuple[int, int]
Pick = Callable[[int, int], int]  # a whole number between two, both included

_TRIES_PER_EDGE = 20


class Trait(Flag):
    NONE = 0
    DIRECTED = auto()
    NO_LOOPS = auto()
    NO_REPEATS = auto()
    CONNECTED = auto()
    ACYCLIC = auto()  # along the edges' directions
    FOREST = auto()
    SIMPLE = NO_LOOPS | NO_REPEATS
    TREE = SIMPLE | CONNECTED | FOREST


class DegreeLimit(NamedTuple):
    ends: tuple[int, ...]  # of an edge, that count: 0, 1 or both
    least: int
    most: float

    def degrees(self, edges: Iterable[Edge]) -> Counter[int]:
        return Counter(edge[end] for edge in edges for end in self.ends)


def has_traits(edges: Sequence[Edge], vertices: int, traits: Trait) -> bool:
    if Trait.NO_LOOPS in traits and any(u == v for u, v in edges):
        return False
    if Trait.NO_REPEATS in traits and Trait.FOREST not in traits:
        is_directed = Trait.DIRECTED in traits
        pairs = set(edges) if is_directed else {(u, v) if u < v else (v, u) for u, v in edges}
        if len(pairs) < len(edges):
            return False
    if Trait.ACYCLIC in traits and not _is_acyclic(edges):
        return False
    joins = _joins(edges) if traits & (Trait.CONNECTED | Trait.FOREST) else 0
    if Trait.CONNECTED in traits and joins != vertices - 1:
        return False
    return Trait.FOREST not in traits or joins == len(edges)


def _is_acyclic(edges: Sequence[Edge]) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for u, v in edges:
        sorter.add(v, u)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


def _joins(edges: Sequence[Edge]) -> int:
    """How many edges join two components, by union-find."""
    parent: dict[int, int] = {}

    def root(vertex: int) -> int:
        while (above := parent.get(vertex, vertex)) != vertex:
            parent[vertex] = vertex = parent.get(above, above)
        return vertex

    count = 0
    for u, v in edges:
        if (a := root(u)) != (b := root(v)):
            parent[b] = a
            count += 1
    return count


@dataclass(frozen=True)
class GraphRequest:
    """The graph that is wanted, on the vertices from 0."""

    vertices: int
    edges: int
    traits: Trait
    limits: tuple[DegreeLimit, ...] = ()
    may_renumber: bool = True

    @property
    def uses_every_vertex(self) -> bool:
        return Trait.CONNECTED in self.traits or any(limit.least for limit in self.limits)

    def is_dense_on(self, vertices: int) -> bool:
        return Trait.NO_REPEATS in self.traits and vertices * (vertices - 1) <= 8 * self.edges


class GraphBuilder:
    """Adds edges among the first `used` vertices. If the request allows no graph there, it ends
    with too few."""

    def __init__(self, request: GraphRequest, used: int, rng: Random) -> None:
        self._request, self._rng, traits = request, rng, request.traits
        self.used = request.vertices if request.uses_every_vertex else min(used, request.vertices)
        self.edges: list[Edge] = []
        self._taken: set[Edge] = set()
        self._degrees = [(limit, Counter[int]()) for limit in request.limits]
        self._has_sides = any(len(limit.ends) == 1 for limit in request.limits)
        # In an acyclic graph, each edge goes from the smaller number to the larger.
        self._is_acyclic = Trait.ACYCLIC in traits
        self._is_ordered = Trait.DIRECTED in traits and not self._is_acyclic
        self._refuses_loops = self._is_acyclic or Trait.NO_LOOPS in traits
        self._refuses_repeats = Trait.NO_REPEATS in traits

    @property
    def missing(self) -> int:
        return self._request.edges - len(self.edges)

    def add_tree(self, parents: Iterable[int | None], *, drops_at_random: bool = False) -> None:
        """`parents` has an earlier vertex for each from 1 on, or None to start another tree."""
        edges = [(up, child) for child, up in enumerate(parents, 1) if up is not None]
        if len(edges) > self.missing:
            is_sampled = drops_at_random and not self._degrees
            edges = self._rng.sample(edges, self.missing) if is_sampled else edges[: self.missing]
        if not self._degrees:
            self.edges += edges
            self._taken.update(edges if self.missing else ())
            return
        spare = [0]  # the vertices that may still have room for a child
        for up, child in edges:
            while not self._join(up, child) and spare:
                if up == spare[-1]:
                    spare.pop()
                up = spare[-1] if spare else up
            spare.append(child)

    def add_all(self, edges: Iterable[Edge]) -> None:
        """Those that the graph allows, until it has enough."""
        for u, v in edges if Trait.FOREST not in self._request.traits else ():
            if not self.missing:
                return
            self._add(u, v)

    def fill(self) -> None:
        """With random edges."""
        if not self.missing or Trait.FOREST in self._request.traits:
            return
        self._raise_degrees()
        if self._request.is_dense_on(self.used):
            is_ordered = self._is_ordered or self._has_sides
            pairs = list((permutations if is_ordered else combinations)(range(self.used), 2))
            self._rng.shuffle(pairs)
            self.add_all(pairs)
            return
        for _ in range(_TRIES_PER_EDGE):
            starts, ends = (
                self._rng.choices(self._with_room(end), k=self.missing) for end in (0, 1)
            )
            self.add_all(zip(starts, ends, strict=True))
            if not self.missing:
                return

    def renumbered(self) -> list[Edge]:
        """With the vertices, the edges and their ends in a random order."""
        if not self._request.may_renumber:
            return self.edges
        rng, edges = self._rng, list(self.edges)
        labels = rng.sample(range(min(self._request.vertices, 2**62)), self.used)
        rng.shuffle(edges)
        flips = 0 if Trait.DIRECTED in self._request.traits or self._has_sides else 0.5
        return [
            (labels[v], labels[u]) if rng.random() < flips else (labels[u], labels[v])
            for u, v in edges
        ]

    def _with_room(self, end: int) -> Sequence[int]:
        vertices: Sequence[int] = range(self.used)
        for limit, degrees in self._degrees:
            if end in limit.ends:
                vertices = [vertex for vertex in vertices if degrees[vertex] < limit.most]
        return vertices or range(self.used)

    def _raise_degrees(self) -> None:
        """Join the vertices that have too few edges, to each other where that is possible."""
        for _ in range(_TRIES_PER_EDGE if self._degrees else 0):
            lacking: dict[tuple[int, ...], list[int]] = {(0,): [], (1,): [], (0, 1): []}
            for limit, degrees in self._degrees:
                for vertex in range(self.used):
                    lacking[limit.ends] += [vertex] * (limit.least - degrees[vertex])
            self._rng.shuffle(either := lacking[0, 1])
            sides = [lacking[(end,)] + either[end::2] for end in (0, 1)]
            if not (count := max(map(len, sides))):
                return
            for end, side in enumerate(sides):
                side += self._rng.choices(self._with_room(end), k=count - len(side))
                self._rng.shuffle(side)
            self.add_all(zip(sides[0], sides[1], strict=True))

    def _join(self, up: int, child: int) -> bool:
        may_turn = self._has_sides and not self._is_acyclic
        return self._add(up, child) or (may_turn and self._add(child, up))

    def _add(self, u: int, v: int) -> bool:
        key = (u, v) if u < v or self._is_ordered else (v, u)
        edge = (u, v) if self._has_sides and not self._is_acyclic else key
        if (u == v and self._refuses_loops) or (self._refuses_repeats and key in self._taken):
            return False
        for limit, degrees in self._degrees:
            ends = [edge[end] for end in limit.ends]
            if any(degrees[vertex] + ends.count(vertex) > limit.most for vertex in ends):
                return False
        for limit, degrees in self._degrees:
            degrees.update(edge[end] for end in limit.ends)
        self.edges.append(edge)
        self._taken.add(key)
        return True
