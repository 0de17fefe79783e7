"""Make a legal input, one field after the other, each within what the earlier ones allow."""

import math
import operator
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from judge.inputs.spec.expressions import elementwise
from judge.inputs.spec.instance import MAX_VALUES, Instance
from judge.inputs.spec.mending import DrawnColumn
from judge.inputs.spec.model import Condition, Field, Property, Scope, Spec, SpecError
from judge.inputs.spec.properties import ORDERS
from judge.inputs.spec.reading import IllegalInput, check
from judge.inputs.spec.styles import MAX_SIZE, Style

ATTEMPTS = 300


def generate(
    spec: Spec,
    seed: int,
    size: int,
    bits: int | None,
    attempts: int = ATTEMPTS,
    is_exact: bool = False,
    check_time: Callable[[], None] = lambda: None,
) -> bytes:
    """A size or a number of bits that allows no input is given up. Raises SpecError."""
    rng, blamed = random.Random(seed), Counter[int]()
    for attempt in range(attempts):
        try:
            return Maker(spec, Style(rng, size, bits, is_exact, check_time)).make().text()
        except IllegalInput as error:
            blamed[error.line] += 1
        if size > 1000:
            size = size if attempt < 3 else min(size, 10**6) // 2
        elif attempt % 10 == 9:
            size = rng.choice((1, 2, 3, 5, 10, 30))
            bits = None if bits is None or bits > 16 else bits + 2
    line = max(blamed, key=lambda line: (bool(line), blamed[line]))
    raise SpecError(line, f"no input that meets it was found in {attempts} tries; is it possible?")


class Maker:
    def __init__(self, spec: Spec, style: Style) -> None:
        self._spec, self._style = spec, style
        self._instance = Instance(spec)

    def make(self) -> Instance:
        """Raises IllegalInput at a dead end."""
        instance = self._instance
        for item in self._spec.root.walk():
            self._style.check_time()
            try:
                if isinstance(item, Scope):
                    instance.counts[item] = instance.counts_of(item)
                    if instance.rows(item) > self._max_rows(item):
                        raise IllegalInput("", item.line)
                elif item not in instance.columns:
                    self._make_field(item)
            except ArithmeticError:
                raise IllegalInput("", item.line) from None
        check(instance)
        return instance

    def _max_rows(self, scope: Scope) -> int:
        """A grid or 2^n items would otherwise be far larger than the size suggests."""
        is_fixed = all(not inner.count.fields for inner in scope.path)
        return MAX_VALUES if is_fixed else max(50_000, 20 * self._style.size)

    def _make_field(self, field: Field) -> None:
        instance, style = self._instance, self._style
        rules = [rule for rule in self._spec.properties if field in rule.fields]
        if not (rows := instance.rows(field.scope)):
            instance.columns[field] = []
            return
        for rule in (rule for rule in rules if rule.kind == "graph"):
            self._make_graph(rule)
            return
        low, high = instance.limits(field) if field.is_number else (0, 0)
        scale = 10**field.decimals
        if field.decimals:
            low, high = (elementwise(lambda end: int(end * scale), ends) for ends in (low, high))
        if any(instance.spread(elementwise(operator.gt, low, high), field.scope)):
            raise IllegalInput("", self._last_line_about(field))
        if field.length:
            if sum(lengths := instance.columns[field.length]) > max(
                10**6, min(20 * style.size, MAX_VALUES)
            ):
                raise IllegalInput("", field.line)
            values: list[Any] = style.strings(field, lengths)
        elif field.words or not field.name:
            values = style.words(field, field.words or tuple(range(int(field.high) + 1)), rows)
        elif field.is_size:
            values = style.sizes(field, low, high, rows, self._counts_sized_rows(field))
        else:
            spread = any(r.kind in ("distinct", "increasing", "decreasing") for r in rules)
            values = style.numbers(
                field, low, high, rows, 2 * max(instance.counts[field.scope]) if spread else 1
            )
        column = DrawnColumn(instance, field, values, low, high, style)
        for rule in sorted(rules, key=lambda rule: rule.kind in ORDERS):
            column.arrange(rule)
        column.meet([c for c in self._spec.conditions if self._is_last_in(field, c)])

    def _is_last_in(self, field: Field, condition: Condition) -> bool:
        is_known = condition.scope in self._instance.counts
        return is_known and max(condition.test.fields, key=lambda f: f.order, default=None) is field

    def _last_line_about(self, field: Field) -> int:
        return max((c.line for c in self._spec.conditions if field in c.test.fields), default=0)

    def _counts_sized_rows(self, field: Field) -> bool:
        counted = (scope for scope in self._spec.scopes if field in scope.count.fields)
        inner = (item for scope in counted for item in scope.walk() if isinstance(item, Field))
        return any(item.is_size and not item.is_hidden for item in inner)

    def _make_graph(self, rule: Property) -> None:
        instance, style = self._instance, self._style
        assert rule.vertices and rule.scope.parent
        firsts, lasts = (instance.column(end, rule.scope.parent) for end in rule.vertices)
        edges = []
        for first, last, count in zip(firsts, lasts, instance.counts[rule.scope], strict=True):
            first, last = math.ceil(first), math.floor(last)
            if last < first or last - first > MAX_SIZE * 10**12:
                raise IllegalInput("", rule.line)
            own = style.edges(rule, last - first + 1, count)
            if len(own) != count:
                raise IllegalInput("", rule.line)
            edges += [(first + u, first + v) for u, v in own]
        ends = tuple(field.expr for field in rule.fields)
        for test, *_ in self._spec.conditions:
            if test.op in ("<", "<=") and test.args in (ends, ends[::-1]):
                edges = [
                    (min(edge), max(edge))[:: 1 if test.args == ends else -1] for edge in edges
                ]
        for side, field in enumerate(rule.fields):
            instance.columns[field] = [edge[side] for edge in edges]
