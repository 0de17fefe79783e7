"""Which of a description's bounds and shapes an input has."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from judge.inputs.spec.expressions import interval
from judge.inputs.spec.instance import Instance
from judge.inputs.spec.model import Condition, Expr, Field, Property, Spec
from judge.inputs.spec.parser import IMPLIED
from judge.inputs.spec.properties import holds
from judge.inputs.spec.reading import IllegalInput, read_tokens, typed

_SHORTEST_LIST, _FEW_CHOICES = 3, 6
_CALLS = {"least": "min", "most": "max", "variety": "distinct", "letters": "distinct"}
_LISTS: dict[str, Callable[[list[Any], Field], bool]] = {
    "all equal": lambda values, field: len(set(values)) == 1,
    "all at the maximum": lambda values, field: min(values) == field.high,
    "all at the minimum": lambda values, field: max(values) == field.low,
    "sorted": lambda values, field: values[0] < values[-1] and values == sorted(values),
    "reversed": lambda values, field: values[0] > values[-1] and values[::-1] == sorted(values),
    "distinct": lambda values, field: len(set(values)) == len(values),
    "with repeats": lambda values, field: len(set(values)) < len(values),
}


class Feature(NamedTuple):
    words: str
    is_bound: bool = False


class Features:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.bounds = {
            condition: Feature(_bound_in_words(condition.test), is_bound=True)
            for condition in spec.conditions
            if _is_stated_bound(condition, spec)
        }

    def of(self, text: bytes) -> frozenset[Feature]:
        with suppress(IllegalInput, ArithmeticError):
            instance = typed(read_tokens(self._spec, text), self._spec)
            met = (feature for rule, feature in self.bounds.items() if _is_tight(rule, instance))
            return frozenset([*met, *map(Feature, _shapes(instance))])
        return frozenset()


def _is_stated_bound(condition: Condition, spec: Spec) -> bool:
    """Not one that was guessed, that follows from others, or that others put out of reach."""
    test, _, line = condition
    if test.op not in ("<", "<=") or test.leaf == IMPLIED or not line:
        return False
    is_derived = any(rule.line == line for rule in spec.properties)
    if is_derived or spec.text.split("\n")[line - 1].endswith("# guessed"):
        return False
    if any(field.decimals or not field.is_number for field in test.fields):
        return False
    return bool(interval(test.args[0])[1] + (test.op == "<") >= interval(test.args[1])[0])


def _is_tight(condition: Condition, instance: Instance) -> bool:
    test, scope, _ = condition
    lows, highs = (instance.column(side, scope) for side in test.args)
    least = min(map(operator.sub, highs, lows), default=2)
    return bool(least <= 1 if test.op == "<" else least < 1)


def _bound_in_words(test: Expr) -> str:
    (low, high), step = test.args, int(test.op == "<")
    if not low.fields and low.op != "index":
        return f"{_in_words(high)} = {_number(interval(low)[0] + step)}"
    if not high.fields and high.op != "index":
        return f"{_in_words(low)} = {_number(interval(high)[0] - step)}"
    return f"{_in_words(low)} = {_in_words(high)}" + " - 1" * step


def _number(value: Any) -> str:
    if abs(value) < 10**30:
        return f"{int(value):,}" if value == int(value) else f"{float(value):g}"
    return "its largest" if value > 0 else "its smallest"


def _in_words(expr: Expr, is_operand: bool = False) -> str:
    if expr.op in ("field", "index"):
        return str(expr.leaf.name) if expr.op == "field" else "i"
    if expr.op in ("number", "text"):
        return _number(expr.leaf) if expr.op == "number" else f'"{expr.leaf}"'
    if expr.op == "item":
        return f"{_in_words(expr.args[0])}[{_in_words(expr.args[1])}]"
    if expr.op.isalpha():
        return f"{_CALLS.get(expr.op, expr.op)}({', '.join(map(_in_words, expr.args))})"
    words = expr.op.join(_in_words(side, is_operand=True) for side in expr.args)
    return f"({words})" if is_operand else words


def _shapes(instance: Instance) -> Iterator[str]:
    spec = instance.spec
    graphs = [rule for rule in spec.properties if rule.kind in ("graph", "parents")]
    for rule in graphs:
        name = " ".join(field.name for field in rule.fields)
        yield from (f"{name}: {shape}" for shape in _graph_shapes(rule, instance))
    for field in spec.fields:
        if not (field.is_hidden or any(field in rule.fields for rule in graphs)):
            yield from (f"{field.name} {shape}" for shape in _field_shapes(field, instance))
    for scope in spec.scopes:
        if scope.is_kind and instance.rows(scope):
            yield f"a query of kind {scope.items[0]}"


def _field_shapes(field: Field, instance: Instance) -> Iterator[str]:
    values = instance.columns[field]
    if field.words:
        few = (
            field.words
            if len(field.words) <= _FEW_CHOICES
            else field.words[:: len(field.words) - 1]
        )
        yield from (f"= {word}" for word in set(few) & set(values))
    elif alphabet := field.alphabet:
        letters = alphabet if len(alphabet) <= _FEW_CHOICES else alphabet[0] + alphabet[-1]
        yield from (f"with '{letter}'" for letter in set(letters) & set("".join(values)))
        for text in (text for text in values if len(text) >= _SHORTEST_LIST):
            if len(set(text)) == 1:
                yield f"of only '{text[0]}'" if len(alphabet) == 2 else "of one letter"
            elif text == text[::-1]:
                yield "a palindrome"
    elif field.low < 0 < field.high and 0 in values:
        yield "= 0"
    if field.is_number and not (field.is_size or field.scope.is_tests or field.scope.is_kind):
        lists = [values[a:b] for a, b in instance.spans(field.scope) if b - a >= _SHORTEST_LIST]
        yield from (name for name, has in _LISTS.items() if any(has(own, field) for own in lists))


def _graph_shapes(rule: Property, instance: Instance) -> Iterator[str]:
    for start, end in instance.spans(rule.scope):
        columns = [instance.columns[field][start:end] for field in rule.fields]
        if rule.kind == "parents" and end - start >= _SHORTEST_LIST:
            yield from {1: ["a star"], end - start: ["a path"]}.get(len(set(columns[0])), [])
        elif end - start >= _SHORTEST_LIST:
            degrees = Counter(columns[0] + columns[1])
            simple, forest = (
                holds(rule._replace(traits=frozenset([trait])), columns, min(degrees), max(degrees))
                for trait in ("simple", "forest")
            )
            is_tree = forest and len(degrees) == end - start + 1
            shapes = {
                "a path": is_tree and max(degrees.values()) == 2,
                "a star": is_tree and max(degrees.values()) == end - start,
                "several components": forest and not is_tree,
                "a cycle": simple and not forest,
                "a loop or a repeated edge": not simple,
            }
            yield from (name for name, has in shapes.items() if has)
