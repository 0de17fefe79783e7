"""A tree as a list of parents.

- `p is a tree`: the root is the first vertex and has no entry, and parents are earlier vertices.
- `p is a tree rooted at r`: the root has no entry, and the others may be in any order.
- `p is a tree with 0 at the root`: any vertex may be the root, and its entry is that value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from judge.spec.errors import IllegalInput
from judge.spec.expressions.nodes import (
    ONE,
    And,
    Expr,
    Number,
    Or,
    Position,
    at_most,
    equal,
    less,
    minus,
    plus,
)
from judge.spec.expressions.solving import difference
from judge.spec.graphs import DegreeLimit, Edge, GraphRequest, Trait, has_traits
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.rules.base import Removal, Rule
from judge.spec.rules.condition import stated_end
from judge.spec.rules.distinct import Distinct
from judge.spec.rules.phrase import Phrase, require_integer
from judge.spec.sampling.base import ValueSampler

USAGE = "a tree rooted at 1", "a tree with 0 at the root"
TRAITS = Trait.TREE | Trait.DIRECTED | Trait.ACYCLIC

Tree = dict[int, int | None]  # the parent of each vertex that has an entry


def read(phrase: Phrase) -> Iterator[Rule]:
    if phrase.name_count != 1 or not phrase.take("tree"):
        return
    phrase.take("rooted")
    root, marker = phrase.take_value("rooted at"), phrase.take_value("with")
    for field in map(require_integer, phrase.each_list()):
        for own in (own for part in (root, marker) if part for own in part.fields):
            if require_integer(own).order > field.order or own.scope not in field.scope.outer.path:
                raise ValueError(f"{own.name} must be one value that comes before {field.name}")
        yield Parents(phrase.line, (field,), root, marker)


class _Numbering(NamedTuple):
    """Of one tree."""

    first: int
    root: int | None
    markers: list[Any]  # for each entry, what it is if it is the root's


@dataclass(eq=False)
class Parents(Rule):
    root: Expr | None
    marker: Expr | None
    first: Expr = ONE
    most_children: int | None = None

    @property
    def scope(self) -> Scope:
        return self.fields[0].scope

    @property
    def is_ordered(self) -> bool:
        return not self.root and not self.marker

    @property
    def _vertex_count(self) -> Expr:
        return self.scope.count if self.marker else plus(self.scope.count, 1)

    def holds(self, instance: Instance) -> bool:
        if self.is_ordered:
            return True  # its implied bounds see to that
        for tree, numbering in zip(self._trees(instance), self._numberings(instance), strict=True):
            roots = [vertex for vertex, parent in tree.items() if parent is None]
            edges = _edges(tree)
            if self.marker and (len(roots) != 1 or numbering.root not in (None, roots[0])):
                return False
            if not has_traits(edges, len(edges) + 1, Trait.TREE):
                return False
        return True

    def edge_lists(self, instance: Instance) -> Iterator[list[Edge]]:
        return map(_edges, self._trees(instance))

    def _trees(self, instance: Instance) -> Iterator[Tree]:
        pairs = zip(instance.lists(*self.fields), self._numberings(instance), strict=True)
        for values, numbering in pairs:
            entries = zip(
                self._listed(numbering, len(values)), values, numbering.markers, strict=False
            )
            yield {vertex: None if own == marker else own for vertex, own, marker in entries}

    def link(self, rules: Sequence[Rule]) -> None:
        """The vertices are numbered from 1, unless the bounds say that it is from 0."""
        (field,) = self.fields
        low, high = (stated_end(field, rules, is_upper=side) for side in (False, True))
        if not self.marker:
            self.first = low or (Number(0) if self.root == Number(0) else self.first)
        elif high and difference(high, self._vertex_count) == -1:
            self.first = Number(0)
        limits = (own for own in rules if isinstance(own, Distinct) and own.fields == self.fields)
        self.most_children = min((own.most for own in limits), default=None)

    def implied(self) -> Iterator[Expr]:
        parent, end = self.fields[0].expr, plus(self.first, self._vertex_count)
        if self.is_ordered:
            end = plus(self.first, Position(self.scope))
        is_a_vertex = at_most(self.first, parent), less(parent, end)
        if self.marker:
            yield Or((equal(parent, self.marker), And(is_a_vertex)))
            yield at_most(1, self.scope.count)
        else:
            yield from is_a_vertex
        if self.root:
            yield from (at_most(self.first, self.root), at_most(self.root, minus(end, 1)))

    def verify(self) -> None:
        if isinstance(self.marker, Number) and (difference(self.marker, self.first) or 0) >= 0:
            raise ValueError("the root's entry must not be the number of a vertex")

    @property
    def drawn_fields(self) -> tuple[Field, ...]:
        return self.fields

    def draw(self, instance: Instance, sampler: ValueSampler) -> None:
        limits = (DegreeLimit((0,), 0, self.most_children),) if self.most_children else ()
        values: list[int] = []
        for count, numbering in zip(
            instance.counts[self.scope], self._numberings(instance), strict=True
        ):
            first, vertices = numbering.first, count + (not self.marker)
            request = GraphRequest(vertices, vertices - 1, TRAITS, limits, not self.is_ordered)
            parents = {child: parent for parent, child in sampler.edges(self.fields, request)}
            if len(parents) != vertices - 1:
                raise IllegalInput(line=self.line)
            labels = list(range(first, first + vertices))
            if numbering.root is not None:
                drawn, wanted = min(set(range(vertices)) - parents.keys()), numbering.root - first
                labels[drawn], labels[wanted] = labels[wanted], labels[drawn]
            tree = {labels[child]: labels[parent] for child, parent in parents.items()}
            entries = zip(self._listed(numbering, count), numbering.markers, strict=True)
            values += [tree.get(vertex, marker) for vertex, marker in entries]
        instance.columns[self.fields[0]] = values

    def shrinks_with(self, count: Field) -> bool:
        """An ordered tree stays one whichever entries go."""
        return not self.is_ordered and difference(self._vertex_count, count.expr) == 0

    def shrink(self, instance: Instance, removal: Removal) -> None:
        """The children of a vertex that goes get its nearest ancestor that stays."""
        values, is_kept = list[Any](), list[bool]()
        applies, numberings = (
            removal.applies(instance, self.scope.outer),
            self._numberings(instance),
        )
        for tree, numbering, is_own in zip(self._trees(instance), numberings, applies, strict=True):
            start = numbering.first + removal.start
            gone = range(start, start + removal.size * is_own)
            new = _contracted(
                tree, gone, range(numbering.first, numbering.first + len(tree) + (not self.marker))
            )
            for vertex in tree:
                is_kept.append(vertex in new and (new[vertex] is not None or bool(self.marker)))
                place = max(0, _renumbered(vertex, gone) - numbering.first)
                parent = new.get(vertex)
                values.append(
                    numbering.markers[place - (not self.marker)] if parent is None else parent
                )
        instance.columns[self.fields[0]] = values
        instance.keep_rows(self.scope, is_kept)

    def _numberings(self, instance: Instance) -> list[_Numbering]:
        outer = self.scope.outer
        firsts = instance.column(self.first, outer)
        roots = instance.column(self.root, outer) if self.root else [None] * len(firsts)
        rows = instance.rows(self.scope)
        markers = instance.column(self.marker, self.scope) if self.marker else [None] * rows
        spans = instance.spans(self.scope)
        return [
            _Numbering(first, root, markers[start:end])
            for first, root, (start, end) in zip(firsts, roots, spans, strict=True)
        ]

    def _listed(self, numbering: _Numbering, count: int) -> list[int]:
        """The vertex of each entry."""
        if self.marker:
            return list(range(numbering.first, numbering.first + count))
        root = numbering.first if numbering.root is None else numbering.root
        return [v for v in range(numbering.first, numbering.first + count + 1) if v != root][:count]


def _edges(tree: Tree) -> list[Edge]:
    return [(parent, vertex) for vertex, parent in tree.items() if parent is not None]


def _renumbered(vertex: int, gone: range) -> int:
    return vertex - len(gone) * (vertex >= gone.stop)


def _contracted(tree: Tree, gone: range, vertices: range) -> Tree:
    """For each vertex that stays, its parent's new number. If the root goes, the first vertex that
    is left with no ancestor becomes the root."""
    nearest: Tree = {}  # for those that go

    def staying(vertex: int | None) -> int | None:
        path = []
        while vertex is not None and vertex in gone and vertex not in nearest:
            path.append(vertex)
            vertex = tree.get(vertex)
        found = vertex if vertex is None else nearest.get(vertex, vertex)
        nearest.update(dict.fromkeys(path, found))
        return found

    parents = {vertex: staying(tree.get(vertex)) for vertex in vertices if vertex not in gone}
    root = next((vertex for vertex, parent in parents.items() if parent is None), 0)
    return {
        vertex: None if vertex == root else _renumbered(root if parent is None else parent, gone)
        for vertex, parent in parents.items()
    }
