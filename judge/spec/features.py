"""Which of a spec's bounds and shapes an input has. `audit` reports those that no case has."""

import operator
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from judge.spec.errors import IllegalInput
from judge.spec.expressions.intervals import interval
from judge.spec.expressions.nodes import Comparison, Expr, Number, Sign
from judge.spec.graphs import Edge
from judge.spec.instance import Instance
from judge.spec.layout import Field, needed_by
from judge.spec.model import Spec
from judge.spec.reading import read_input
from judge.spec.rules.condition import Condition, Origin
from judge.spec.rules.graph import Graph
from judge.spec.rules.parents import Parents
from judge.spec.shapes.base import Shape, Span
from judge.spec.shapes.choices import choice_shapes
from judge.spec.shapes.graphs import GRAPH_SHAPES, GraphFacts
from judge.spec.shapes.numbers import LIST_SHAPES
from judge.spec.syntax.printer import print_expr

_SHORTEST_LIST, _FEW_CHOICES = 3, 6
_NO_CHANCE = Random(0)  # recognising a shape draws nothing at random


class Feature(NamedTuple):
    words: str
    is_bound: bool = False


class Features:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.bounds = {
            rule: Feature(_in_words(test), is_bound=True)
            for rule in spec.rules
            if isinstance(rule, Condition) and (test := _stated_bound(rule, spec))
        }

    def of(self, text: bytes) -> frozenset[Feature]:
        with suppress(IllegalInput):
            instance = read_input(self._spec, text)
            met = (feature for rule, feature in self.bounds.items() if _is_tight(rule, instance))
            return frozenset([*met, *map(Feature, _shapes(self._spec, instance))])
        return frozenset()


def _stated_bound(condition: Condition, spec: Spec) -> Comparison | None:
    """Not one that was guessed, that follows from others, or that others put out of reach."""
    test = condition.test
    if not isinstance(test, Comparison) or test.sign not in (Sign.LESS, Sign.AT_MOST):
        return None
    if (
        condition.origin is not Origin.STATED
        or spec.lines[condition.line - 1].comment == "# guessed"
    ):
        return None
    is_reachable = interval(test.left).high + (test.sign is Sign.LESS) >= interval(test.right).low
    is_of_integers = all(field.is_number and not field.decimals for field in condition.fields)
    return test if is_reachable and is_of_integers else None


def _is_tight(condition: Condition, instance: Instance) -> bool:
    test = condition.test
    lows, highs = (instance.column(side, condition.scope) for side in test.operands)
    least = min(map(operator.sub, highs, lows), default=2)
    return bool(
        least <= 1 if isinstance(test, Comparison) and test.sign is Sign.LESS else least < 1
    )


def _in_words(test: Comparison) -> str:
    def is_constant(side: Expr) -> bool:
        return not any(needed_by(side))

    step = int(test.sign is Sign.LESS)
    if is_constant(test.left):
        return f"{print_expr(test.right)} = {_number(interval(test.left).low + step)}"
    if is_constant(test.right):
        return f"{print_expr(test.left)} = {_number(interval(test.right).low - step)}"
    return f"{print_expr(test.left)} = {print_expr(test.right)}" + " - 1" * step


def _number(value: Any) -> str:
    if abs(value) < 10**30:
        return print_expr(Number(value))
    return "its largest" if value > 0 else "its smallest"


def _shapes(spec: Spec, instance: Instance) -> Iterator[str]:
    graphs = [rule for rule in spec.rules if isinstance(rule, Graph | Parents)]
    for rule in graphs:
        name = " ".join(field.name for field in rule.fields)
        for edges in rule.edge_lists(instance):
            yield from (f"{name}: {shape}" for shape in _graph_shapes(edges))
    for field in spec.fields:
        if not field.is_hidden and not any(field in rule.fields for rule in graphs):
            yield from (f"{field.name} {words}" for words in _field_features(field, instance))
    for scope in spec.scopes:
        if scope.is_kind and instance.rows(scope):
            yield f"a query of kind {scope.items[0]}"


def _field_features(field: Field, instance: Instance) -> Iterator[str]:
    values = instance.columns[field]
    if field.words:
        yield from (f"= {word}" for word in _few(field.words) & set(values))
    elif field.alphabet:
        yield from (f"with '{letter}'" for letter in _few(field.alphabet) & set("".join(values)))
        places = [list(map(field.alphabet.index, text)) for text in values]
        yield from _list_shapes(choice_shapes(field), places, 0, len(field.alphabet) - 1)
    elif field.low < 0 < field.high and 0 in values:
        yield "= 0"
    if field.is_number and not (field.is_size or field.scope.is_tests or field.scope.is_kind):
        yield from _list_shapes(LIST_SHAPES, list(instance.lists(field)), field.low, field.high)


def _few(choices: Sequence[Any]) -> set[Any]:
    return set(choices) if len(choices) <= _FEW_CHOICES else {choices[0], choices[-1]}


def _list_shapes(
    shapes: dict[str, Shape], lists: list[list[Any]], low: Any, high: Any
) -> Iterator[str]:
    long = [own for own in lists if len(own) >= _SHORTEST_LIST]
    for shape in (shape for shape in shapes.values() if shape.is_audited):
        if any(shape.matches(own, Span(low, high, len(own), _NO_CHANCE)) for own in long):
            yield shape.label(is_list=True)


def _graph_shapes(edges: list[Edge]) -> Iterator[str]:
    if len(edges) >= _SHORTEST_LIST:
        facts = GraphFacts(edges)
        yield from (
            n for n, shape in GRAPH_SHAPES.items() if shape.is_audited and shape.matches(facts)
        )
