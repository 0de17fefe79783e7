"""`u v has degree at most 3`. With one name, only that end of each edge counts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge.spec.expressions.nodes import Expr, Number, at_most, times
from judge.spec.graphs import DegreeLimit
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.rules.base import Rule
from judge.spec.rules.graph import Graph
from judge.spec.rules.phrase import Phrase

USAGE = ("has degree at most 3",)


def read(phrase: Phrase) -> Iterator[Rule]:
    if not phrase.take("degree", "degrees"):
        return
    exact = phrase.take_value("exactly")
    least, most = phrase.take_value("at least") or exact, phrase.take_value("at most") or exact
    if not least and not most:
        raise ValueError("give a limit, as in 'u v has degree at most 3'")
    for fields in phrase.rows():
        if any(f.order > min(own.order for own in fields) for f in _fields_of(least, most)):
            raise ValueError("a limit on degrees must come before the edges")
        yield Degree(phrase.line, fields, least or Number(0), most or Number(math.inf))


def _fields_of(*limits: Expr | None) -> list[Field]:
    return [field for limit in limits if limit for field in limit.fields]


@dataclass(eq=False)
class Degree(Rule):
    least: Expr
    most: Expr

    @property
    def needs(self) -> Sequence[Field | Scope]:
        return self._graph.fields

    def link(self, rules: Sequence[Rule]) -> None:
        graphs = (own for own in rules if isinstance(own, Graph))
        if not (graph := next((g for g in graphs if set(self.fields) <= set(g.fields)), None)):
            raise ValueError("say that these are the ends of edges, as in 'u v is a graph'")
        if any(f.scope not in graph.scope.outer.path for f in _fields_of(self.least, self.most)):
            raise ValueError("a limit on degrees must be the same for all vertices")
        self._graph = graph
        graph.degree_limits.append(self.limits)

    def limits(self, instance: Instance) -> list[DegreeLimit]:
        """For each graph."""
        ends = tuple(sorted({self._graph.fields.index(field) for field in self.fields}))
        outer = self._graph.scope.outer
        pairs = zip(*(instance.column(own, outer) for own in (self.least, self.most)), strict=True)
        return [DegreeLimit(ends, math.ceil(least), most) for least, most in pairs]

    def holds(self, instance: Instance) -> bool:
        graphs = zip(
            instance.lists(*self._graph.fields), self._graph.vertices(instance), strict=True
        )
        for (edges, vertices), limit in zip(graphs, self.limits(instance), strict=True):
            degrees = list(limit.degrees(edges).values())
            degrees += [0] * (len(degrees) < vertices.stop - vertices.start)
            if degrees and not (limit.least <= min(degrees) and max(degrees) <= limit.most):
                return False
        return True

    def implied(self) -> Iterator[Expr]:
        ends, vertices = times(len(self.fields), self._graph.scope.count), self._graph.vertex_count
        if self.least != Number(0):
            yield at_most(times(self.least, vertices), ends)
        if self.most != Number(math.inf):
            yield at_most(ends, times(self.most, vertices))
