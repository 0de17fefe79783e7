"""The shapes of a tree or a graph."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from judge.spec.graphs import Edge, GraphBuilder, Pick, Trait, has_traits


class GraphFacts:
    """What shapes are recognised by. A vertex with no edge is left out."""

    def __init__(self, edges: Sequence[Edge]) -> None:
        self.edges = edges
        self.degrees = Counter(end for edge in edges for end in edge)
        self.max_degree = max(self.degrees.values())

    @cached_property
    def is_simple(self) -> bool:
        return has_traits(self.edges, len(self.degrees), Trait.SIMPLE)

    @cached_property
    def is_forest(self) -> bool:
        return has_traits(self.edges, len(self.degrees), Trait.FOREST)

    @property
    def is_tree(self) -> bool:
        return self.is_forest and len(self.degrees) == len(self.edges) + 1

    @property
    def is_caterpillar(self) -> bool:
        """Without its leaves, it is a path."""
        inner = [edge for edge in self.edges if all(self.degrees[end] > 1 for end in edge)]
        return self.is_tree and (not inner or GraphFacts(inner).max_degree <= 2)

    @property
    def forks(self) -> int:
        return sum(degree > 2 for degree in self.degrees.values())


@dataclass(frozen=True)
class GraphShape:
    """A tree, and perhaps more edges. A graph that needs yet more gets random ones."""

    name: str
    parent: Callable[[int, int, Pick], int | None]  # of a vertex, given half the number of them
    test: Callable[[GraphFacts], bool]
    weight: float = 0  # how often `fuzz` draws it
    is_audited: bool = False
    extra_edges: Callable[[int], Iterable[Edge]] = lambda vertices: ()
    spare_vertices: int = 1  # how many more vertices than edges it has
    impossible_if: Trait = Trait.NONE

    def suits(self, traits: Trait) -> bool:
        return not traits & self.impossible_if

    def draw(self, builder: GraphBuilder, pick: Pick, *, drops_at_random: bool = False) -> None:
        half = max(1, builder.used // 2)
        parents = (self.parent(vertex, half, pick) for vertex in range(1, builder.used))
        builder.add_tree(parents, drops_at_random=drops_at_random)
        builder.add_all(self.extra_edges(builder.used))

    def matches(self, facts: GraphFacts) -> bool:
        return self.test(facts)


def _any_earlier(vertex: int, half: int, pick: Pick) -> int:
    return pick(0, vertex - 1)


def _previous(vertex: int, half: int, pick: Pick) -> int:
    return vertex - 1


def _in_own_half(vertex: int, half: int, pick: Pick) -> int | None:
    return None if vertex == half else pick(half * (vertex > half), vertex - 1)


def _short_edges(vertices: int) -> Iterable[Edge]:
    """With these, a path stays long."""
    return ((at, at + step) for step in range(2, vertices) for at in range(vertices - step))


RANDOM_GRAPH = GraphShape("random", _any_earlier, lambda facts: True, weight=5)
_SHAPES = (
    RANDOM_GRAPH,
    GraphShape(
        "a path",
        _previous,
        lambda facts: facts.is_tree and facts.max_degree == 2,
        weight=2,
        is_audited=True,
        extra_edges=_short_edges,
    ),
    GraphShape(
        "a star",
        lambda vertex, half, pick: 0,
        lambda facts: facts.is_tree and facts.max_degree == len(facts.edges),
        weight=2,
        is_audited=True,
    ),
    GraphShape(
        "a binary tree",
        lambda vertex, half, pick: (vertex - 1) // 2,
        lambda facts: facts.is_tree and facts.max_degree == 3,
        weight=1,
    ),
    GraphShape(
        "a caterpillar",
        lambda vertex, half, pick: vertex - 1 if vertex < half else pick(0, half - 1),
        lambda facts: facts.is_caterpillar,
        weight=1,
    ),
    GraphShape(
        "a broom",
        lambda vertex, half, pick: min(vertex, half) - 1,
        lambda facts: facts.is_caterpillar and facts.forks == 1,
        weight=1,
    ),
    GraphShape(
        "a deep tree",
        lambda vertex, half, pick: pick(max(0, vertex - 3), vertex - 1),
        lambda facts: facts.is_tree and facts.max_degree <= 4,
        weight=1,
    ),
    GraphShape(
        "several components",
        _in_own_half,
        lambda facts: facts.is_forest and not facts.is_tree,
        is_audited=True,
        spare_vertices=2,
        impossible_if=Trait.CONNECTED,
    ),
    GraphShape(
        "a cycle",
        _previous,
        lambda facts: facts.is_simple and not facts.is_forest,
        weight=0.5,
        is_audited=True,
        extra_edges=lambda vertices: [(vertices - 1, 0)],
        spare_vertices=0,
        impossible_if=Trait.FOREST,
    ),
    GraphShape(
        "a loop or a repeated edge",
        _any_earlier,
        lambda facts: not facts.is_simple,
        is_audited=True,
        extra_edges=lambda vertices: [(0, 0), (0, min(1, vertices - 1))],
        spare_vertices=-1,
        impossible_if=Trait.NO_REPEATS,
    ),
)
GRAPH_SHAPES = {shape.name: shape for shape in _SHAPES}
