"""Change the values that were drawn for a field until its rules hold."""

from collections import Counter
from fractions import Fraction
from typing import Any

from judge.inputs.spec.instance import Instance
from judge.inputs.spec.model import Condition, Field, Property
from judge.inputs.spec.properties import ORDERS
from judge.inputs.spec.reading import IllegalInput
from judge.inputs.spec.styles import Style

_REDRAWS = 40


class DrawnColumn:
    """A field's values as they were drawn, to be mended until its rules hold."""

    def __init__(
        self, instance: Instance, field: Field, values: list[Any], low: Any, high: Any, style: Style
    ) -> None:
        self._instance, self._field, self._style = instance, field, style
        self._values = values
        self._lows, self._highs = (instance.spread(end, field.scope) for end in (low, high))

    def arrange(self, rule: Property) -> None:
        values, rng = self._values, self._style.rng
        for start, end in self._instance.spans(rule.scope):
            if rule.kind == "permutation" and end > start:
                # Ranks keep the order that was drawn, such as sorted or reversed.
                places = sorted(range(start, end), key=lambda at: (values[at], rng.random()))
                for rank, at in enumerate(places):
                    values[at] = self._lows[start] + rank
            if (
                rule.kind in ("distinct", "increasing", "decreasing")
                and rule.fields[-1] is self._field
            ):
                self._separate(rule, start, end)
            if rule.kind in ORDERS:
                values[start:end] = sorted(values[start:end], reverse=ORDERS[rule.kind](1, 0))

    def meet(self, conditions: list[Condition]) -> None:
        instance, scope = self._instance, self._field.scope
        for redraw in range(_REDRAWS):
            self._publish()
            broken = [(c, instance.column(c.test, c.scope)) for c in conditions]
            if not (broken := [(c, results) for c, results in broken if not all(results)]):
                return
            condition, results = broken[0]
            if condition.scope is scope:
                for row in (row for row, result in enumerate(results) if not result):
                    self._redraw(row, redraw)
            elif scope.parent and condition.scope in scope.path and self._field.is_number:
                self._fit_sums(condition, results)
            else:
                break
        raise IllegalInput("", broken[0][0].line)

    def _publish(self) -> None:
        scale, values = 10**self._field.decimals, self._values
        self._instance.columns[self._field] = (
            [Fraction(v, scale) for v in values] if scale > 1 else values
        )

    def _redraw(self, row: int, tries: int) -> None:
        """Near what was drawn at first, and further off with each try."""
        field, style = self._field, self._style
        if field.words:
            self._values[row] = style.rng.choice(field.words)
        elif field.length:
            length = self._instance.columns[field.length][row]
            self._values[row] = "".join(style.rng.choices(field.alphabet[: 2 + tries], k=length))
        else:
            value, reach = self._values[row], 1 + (tries if field.is_size else 2 ** (tries // 2))
            ends = max(self._lows[row], value - reach), min(self._highs[row], value + reach)
            self._values[row] = style.pick(*ends)

    def _separate(self, rule: Property, start: int, end: int) -> None:
        others = [self._instance.columns[field] for field in rule.fields[:-1]]
        uses: Counter[Any] = Counter()
        least_free: dict[Any, int] = {}  # so that no value is passed over twice
        for row in range(start, end):
            key = tuple(column[row] for column in others)
            # Once drawing has failed, the range is crowded.
            for tries in range(2 if least_free else 3 * _REDRAWS):
                if uses[key, self._values[row]] < rule.amount:
                    break
                self._redraw(row, min(tries, _REDRAWS + 20))
            else:
                if not self._field.is_number:
                    raise IllegalInput("", rule.line)
                low = self._lows[row]
                free = range(least_free.get((key, low), low), self._highs[row] + 1)
                if (value := next((v for v in free if uses[key, v] < rule.amount), None)) is None:
                    raise IllegalInput("", rule.line)
                self._values[row] = least_free[key, low] = value
            uses[key, self._values[row]] += 1

    def _fit_sums(self, condition: Condition, results: list[bool]) -> None:
        """Move the values of each list that breaks a rule on its sum, by as much as it is off."""
        instance, scope, values = self._instance, self._field.scope, self._values
        left, right = (instance.column(side, condition.scope) for side in condition.test.args)
        is_left = self._field in condition.test.args[0].fields
        owners = instance.lift(list(range(len(results))), condition.scope, scope)
        members: dict[int, list[int]] = {}
        for row, owner in enumerate(instance.spread(owners, scope)):
            members.setdefault(owner, []).append(row)
        for owner, rows in members.items():
            if results[owner]:
                continue
            own, other = (left[owner], right[owner]) if is_left else (right[owner], left[owner])
            is_over = own > other or (own == other and is_left)
            gap = int(abs(own - other) * 10**self._field.decimals) + (
                condition.test.op in ("<", "!=")
            )
            slack = [
                values[r] - self._lows[r] if is_over else self._highs[r] - values[r] for r in rows
            ]
            if is_over and own > sum(values[row] for row in rows) > 0:  # as in sum(n * m)
                gap = max(1, int(sum(values[row] for row in rows) * gap / own))
            total, left_over = max(1, sum(slack)), gap
            shares = [min(room, room * gap // total) for room in slack]
            left_over -= sum(shares)
            for row, room, share in zip(rows, slack, shares, strict=True):
                extra = min(room - share, max(0, left_over), 1)
                left_over -= extra
                values[row] += (share + extra) * (-1 if is_over else 1)
