"""`u v is a tree`, or `u v is a simple connected graph`."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from judge.spec.errors import IllegalInput
from judge.spec.expressions.nodes import (
    ONE,
    Apply,
    Arithmetic,
    Comparison,
    Expr,
    FieldValue,
    Function,
    Number,
    Operator,
    Sign,
    at_most,
    minus,
    plus,
    times,
)
from judge.spec.expressions.solving import difference
from judge.spec.graphs import DegreeLimit, Edge, GraphRequest, Trait, has_traits
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.rules.base import Removal, Rule
from judge.spec.rules.condition import Condition, stated_end
from judge.spec.rules.phrase import Phrase, require_integer
from judge.spec.sampling.base import ValueSampler

USAGE = "a tree", "a forest", "a graph", "simple", "connected", "directed", "acyclic"
_TRAITS = {
    "graph": Trait.NONE,
    "undirected": Trait.NONE,
    "directed": Trait.DIRECTED,
    "simple": Trait.SIMPLE,
    "connected": Trait.CONNECTED,
    "acyclic": Trait.DIRECTED | Trait.ACYCLIC,
    "dag": Trait.DIRECTED | Trait.ACYCLIC,
    "forest": Trait.SIMPLE | Trait.FOREST,
    "tree": Trait.TREE,
}
_MAX_VERTICES = 10**21


def read(phrase: Phrase) -> Iterator[Rule]:
    if not (words := phrase.take(*_TRAITS)):
        return
    if phrase.name_count != 2:
        raise ValueError("name the two ends of its edges, as in 'u v is a tree'")
    traits = reduce(or_, map(_TRAITS.__getitem__, words))
    if "undirected" in words and Trait.ACYCLIC in traits:
        traits = traits & ~_TRAITS["acyclic"] | _TRAITS["forest"]
    for fields in phrase.rows():
        yield Graph(phrase.line, tuple(map(require_integer, fields)), traits)


@dataclass(eq=False)
class Graph(Rule):
    traits: Trait
    first: Expr = ONE  # vertex
    last: Expr = ONE
    smaller_end: int | None = None  # if a rule says that it is the same end of each edge
    degree_limits: list[Callable[[Instance], list[DegreeLimit]]] = field(default_factory=list)

    @property
    def scope(self) -> Scope:
        return self.fields[0].scope

    @property
    def vertex_count(self) -> Expr:
        return plus(minus(self.last, self.first), 1)

    def vertices(self, instance: Instance) -> list[range]:
        """Of each graph."""
        firsts, lasts = (instance.column(end, self.scope.outer) for end in (self.first, self.last))
        return [range(math.ceil(a), math.floor(b) + 1) for a, b in zip(firsts, lasts, strict=True)]

    def edge_lists(self, instance: Instance) -> Iterator[list[Edge]]:
        return instance.lists(*self.fields)

    def holds(self, instance: Instance) -> bool:
        graphs = zip(instance.lists(*self.fields), self.vertices(instance), strict=True)
        return all(has_traits(edges, own.stop - own.start, self.traits) for edges, own in graphs)

    def link(self, rules: Sequence[Rule]) -> None:
        self.first = self._loosest_end(rules, is_upper=False) or self.first
        last = self._loosest_end(rules, is_upper=True)
        if last is None and Trait.CONNECTED | Trait.FOREST not in self.traits:
            raise ValueError(f"its vertices need bounds, as in 1 <= {self.fields[0].name} <= n")
        if last and Trait.TREE in self.traits and self.scope.count.fields and not last.fields:
            last = None  # as in u, v <= 10^5, which does not say how many vertices there are
        self.last = last or plus(self.first, self.scope.count)
        for test in (own.test for own in rules if isinstance(own, Condition)):
            if isinstance(test, Comparison) and set(test.operands) == {f.expr for f in self.fields}:
                if test.sign in (Sign.LESS, Sign.AT_MOST):
                    self.smaller_end = self.fields.index(test.fields[0])
                if test.sign in (Sign.LESS, Sign.UNEQUAL):
                    self.traits |= Trait.NO_LOOPS

    def _loosest_end(self, rules: Sequence[Rule], *, is_upper: bool) -> Expr | None:
        ends = [end for own in self.fields if (end := stated_end(own, rules, is_upper=is_upper))]
        ends = [end for end in ends if end.fields] or ends
        if len(ends) < 2:
            return ends[0] if ends else None
        if (gap := difference(ends[0], ends[1])) is not None:
            return ends[(gap < 0) == is_upper]
        return Apply(Function.MAX if is_upper else Function.MIN, tuple(ends))

    def implied(self) -> Iterator[Expr]:
        for end in self.fields:
            yield from (at_most(self.first, end.expr), at_most(end.expr, self.last))
        count, tree_edges = self.scope.count, minus(self.last, self.first)
        if Trait.CONNECTED in self.traits:
            yield at_most(tree_edges, count)
        if Trait.FOREST in self.traits:
            yield at_most(count, tree_edges)
        if Trait.SIMPLE in self.traits:
            pairs = times(tree_edges, self.vertex_count)
            both_ways = Trait.DIRECTED in self.traits and Trait.ACYCLIC not in self.traits
            yield at_most(
                count, pairs if both_ways else Arithmetic(Operator.DIVIDE, pairs, Number(2))
            )

    @property
    def drawn_fields(self) -> tuple[Field, ...]:
        return self.fields

    def draw(self, instance: Instance, sampler: ValueSampler) -> None:
        traits = self.traits
        if self.smaller_end is not None and not self.degree_limits:
            traits &= ~Trait.DIRECTED  # the order of the ends is chosen below
        all_limits = [limits(instance) for limits in self.degree_limits]
        edges: list[Edge] = []
        for at, vertices in enumerate(self.vertices(instance)):
            first, count = vertices.start, instance.counts[self.scope][at]
            if not count:
                continue
            if not 0 < vertices.stop - first < _MAX_VERTICES:
                raise IllegalInput(line=self.line)
            limits = tuple(own[at] for own in all_limits)
            request = GraphRequest(vertices.stop - first, count, traits, limits)
            if len(own := sampler.edges(self.fields, request)) != count:
                raise IllegalInput(line=self.line)
            edges += [(first + u, first + v) for u, v in own]
        self._store(instance, edges)

    def shrinks_with(self, count: Field) -> bool:
        return count in self.last.fields

    def shrink(self, instance: Instance, removal: Removal) -> None:
        edges, is_kept = list[Edge](), list[bool]()
        applies, firsts = removal.applies(instance, self.scope.outer), self.vertices(instance)
        for at, own in enumerate(instance.lists(*self.fields)):
            start = firsts[at].start + removal.start
            new = self._without(own, range(start, start + removal.size)) if applies[at] else own
            edges += [edge or old for edge, old in zip(new, own, strict=True)]
            is_kept += [edge is not None for edge in new]
        self._store(instance, edges)
        instance.keep_rows(self.scope, is_kept)
        count = self.scope.count
        is_free = isinstance(count, FieldValue) and not self.shrinks_with(count.field)
        if is_free and count.fields[0].scope is self.scope.outer:
            instance.columns[count.fields[0]] = list(instance.counts[self.scope])

    def _without(self, edges: list[Edge], gone: range) -> list[Edge | None]:
        """In a connected graph, each vertex that goes is merged into a neighbour that stays."""
        neighbours: dict[int, list[int]] = defaultdict(list)
        for u, v in edges:
            neighbours[u].append(v)
            neighbours[v].append(u)
        labels = {v: v - len(gone) * (v >= gone.stop) for v in neighbours if v not in gone}
        for vertex in (queue := list(labels) if Trait.CONNECTED in self.traits else []):
            for other in (other for other in neighbours[vertex] if other not in labels):
                labels[other] = labels[vertex]
                queue.append(other)
        seen = {
            frozenset(map(labels.get, edge)) for edge in edges if not any(v in gone for v in edge)
        }
        result: list[Edge | None] = []
        for u, v in edges:
            ends = frozenset(map(labels.get, (u, v)))
            is_merged = u in gone or v in gone
            is_lost = None in ends or (is_merged and (len(ends) == 1 or ends in seen))
            result.append(None if is_lost else (labels[u], labels[v]))
            seen.add(ends)
        return result

    def _store(self, instance: Instance, edges: list[Edge]) -> None:
        if self.smaller_end is not None:
            edges = [(u, v) if (u > v) == self.smaller_end else (v, u) for u, v in edges]
        for end, own in enumerate(self.fields):
            instance.columns[own] = [edge[end] for edge in edges]
