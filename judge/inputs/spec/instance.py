"""One input as columns: all the values of each field in one list, however deep it is nested.

A rule is then computed for all its rows at once, which is what makes large inputs quick.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, compress, pairwise, repeat
from typing import Any

from judge.inputs.spec.bounds import rounded
from judge.inputs.spec.expressions import AGGREGATES, elementwise, evaluate
from judge.inputs.spec.model import Expr, Field, Scope, Spec

MAX_VALUES = 20_000_000
LONG_DIGITS = 4000  # beyond this, str() and int() refuse, but Decimal does not
_LONG = 10**LONG_DIGITS


class Instance:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.columns: dict[Field, list[Any]] = {}
        self.counts: dict[Scope, list[int]] = {spec.root: [1]}  # for each row of the parent

    def copy(self) -> "Instance":
        """The two share their lists, which are replaced and never changed."""
        other = Instance(self.spec)
        other.columns, other.counts = dict(self.columns), dict(self.counts)
        return other

    def rows(self, scope: Scope) -> int:
        return sum(self.counts[scope])

    def spans(self, scope: Scope) -> Iterator[tuple[int, int]]:
        """Where each of its lists starts and ends."""
        return pairwise(accumulate(self.counts[scope], initial=0))

    def lift(self, values: list[Any], home: Scope, scope: Scope) -> Any:
        """A column of an outer scope, for the rows of an inner one."""
        if len(values) == 1:
            return values[0]
        for inner in scope.path[len(home.path) :]:
            values = list(chain.from_iterable(map(repeat, values, self.counts[inner])))
        return values

    def value(self, expr: Expr, scope: Scope) -> Any:
        """A list with a value for each row, or one value for all."""

        def lookup(part: Expr) -> Any:
            if part.op == "field":
                return self.lift(self.columns[part.leaf], part.leaf.scope, scope)
            inner: Scope = part.leaf
            if part.op == "index":
                ranges = (range(1, count + 1) for count in self.counts[inner])
                return self.lift(list(chain.from_iterable(ranges)), inner, scope)
            assert inner.parent
            items = self.column(part.args[part.op == "not in"], inner)
            lists = (items[start:end] for start, end in self.spans(inner))
            if part.op in AGGREGATES:
                return self.lift(list(map(AGGREGATES[part.op], lists)), inner.parent, scope)
            whole, read = (tuple, _item_at) if part.op == "item" else (frozenset, _is_absent)
            wholes = self.lift(list(map(whole, lists)), inner.parent, scope)
            return elementwise(read, wholes, self.value(part.args[part.op == "item"], scope))

        return evaluate(expr, lookup)

    def column(self, expr: Expr, scope: Scope) -> list[Any]:
        return self.spread(self.value(expr, scope), scope)

    def spread(self, value: Any, scope: Scope) -> list[Any]:
        return value if isinstance(value, list) else [value] * self.rows(scope)

    def limits(self, field: Field, *, with_guesses: bool = True) -> tuple[Any, Any]:
        """The least and the most that it may be, given the fields before it."""
        ends: list[Any] = [field.low, field.high]
        for bound in field.bounds:
            if with_guesses or not bound.is_guess:
                value = self.value(bound.value, field.scope)
                is_whole = not (field.decimals or bound.is_strict) and bound.value.op == "field"
                if not is_whole or bound.value.leaf.decimals:
                    value = elementwise(partial(rounded, bound=bound, field=field), value)
                tighter = min if bound.is_upper else max
                ends[bound.is_upper] = elementwise(tighter, ends[bound.is_upper], value)
        return ends[0], ends[1]

    def counts_of(self, scope: Scope) -> list[int]:
        """As its count says they should be. Raises ArithmeticError if one makes no sense."""
        assert scope.parent
        counts = self.column(scope.count, scope.parent)
        if min(counts, default=0) < 0 or sum(counts) > MAX_VALUES or any(n % 1 for n in counts):
            raise OverflowError
        return list(map(int, counts))

    def keep_rows(self, scope: Scope, is_kept: list[bool]) -> None:
        self.counts[scope] = [sum(is_kept[start:end]) for start, end in self.spans(scope)]
        self._keep_content(scope, is_kept)

    def text(self) -> bytes:
        return tidy(self.row_texts(self.spec.root)[0])

    def row_texts(self, scope: Scope, *, as_they_are: bool = False) -> list[str]:
        """With spaces around newlines, which `tidy` removes."""
        parts: list[Any] = []
        for item in scope.items:
            if isinstance(item, str):
                parts.append([item] * self.rows(scope))
            elif isinstance(item, Scope):
                texts = self.row_texts(item, as_they_are=as_they_are)
                parts.append([" ".join(texts[start:end]) for start, end in self.spans(item)])
            elif not item.is_hidden:
                values = self.columns[item]
                parts.append(list(map(str, values)) if as_they_are else _as_texts(values, item))
        return list(map(" ".join, zip(*parts, strict=True))) if parts[1:] else list(parts[0])

    def _keep_content(self, scope: Scope, is_kept: list[bool]) -> None:
        for field in scope.fields:
            self.columns[field] = list(compress(self.columns[field], is_kept))
        for child in scope.children:
            inner = list(chain.from_iterable(map(repeat, is_kept, self.counts[child])))
            self.counts[child] = list(compress(self.counts[child], is_kept))
            self._keep_content(child, inner)


def _item_at(items: Any, place: Any) -> Any:
    """Where there is none the rule is not applied, so any value will do."""
    return items[min(max(int(place), 1), len(items)) - 1] if items else 0


def _is_absent(items: Any, value: Any) -> bool:
    return value not in items


def tidy(text: str) -> bytes:
    text = re.sub("  +", " ", text) if "  " in text else text
    return text.replace(" \n", "\n").replace("\n ", "\n").lstrip(" ").encode()


def _as_texts(values: list[Any], field: Field) -> list[str]:
    if field.decimals:
        texts = [_as_decimal(value, field.decimals) for value in values]
        return texts if field.is_padded else [text.rstrip("0").rstrip(".") for text in texts]
    is_long = field.is_number and max(-field.low, field.high) >= _LONG
    return [str(Decimal(value)) for value in values] if is_long else list(map(str, values))


def _as_decimal(value: Fraction, decimals: int) -> str:
    whole, part = divmod(int(abs(value) * 10**decimals), 10**decimals)
    return f"{'-' * (value < 0)}{whole}.{part:0{decimals}}"
