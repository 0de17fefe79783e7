"""Change the values that were drawn for a field until its rules hold."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from judge.inputs.spec.expressions import COMPARISONS, TESTS
from judge.inputs.spec.instance import Instance
from judge.inputs.spec.model import Condition, Expr, Field, Property, Scope
from judge.inputs.spec.properties import ORDERS
from judge.inputs.spec.reading import IllegalInput
from judge.inputs.spec.styles import Style
from judge.inputs.spec.tallies import set_count, set_variety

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
            self._style.check_time()
            self._publish()
            broken = [(c, instance.column(c.test, c.scope)) for c in conditions]
            if not (broken := [(c, results) for c, results in broken if not all(results)]):
                return
            condition, results = broken[0]
            if self._mend_tally(condition, results, redraw):
                continue
            if condition.scope is scope:
                for row in (row for row, result in enumerate(results) if not result):
                    self._redraw(row, redraw)
            elif condition.test.op in COMPARISONS and self._field.is_number:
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
        if row % 1024 == 0:
            style.check_time()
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
        # A value that has no choice comes first.
        for row in sorted(range(start, end), key=lambda row: self._lows[row] < self._highs[row]):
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

    def _broken(
        self, condition: Condition, results: list[bool]
    ) -> Iterator[tuple[list[int], Any, Any]]:
        """Where a comparison fails: the field's rows there, the field's side, and the other."""
        instance, scope = self._instance, self._field.scope
        sides = condition.test.args[:: 1 if self._field in condition.test.args[0].fields else -1]
        own, other = (instance.column(side, condition.scope) for side in sides)
        owners = instance.lift(list(range(len(results))), condition.scope, scope)
        members: dict[int, list[int]] = {}
        for row, owner in enumerate(instance.spread(owners, scope)):
            members.setdefault(owner, []).append(row)
        return ((rows, own[at], other[at]) for at, rows in members.items() if not results[at])

    def _mend_tally(self, condition: Condition, results: list[bool], tries: int) -> bool:
        """Returns whether it is a rule on how many there are of something, or on one letter."""
        test, field = condition.test, self._field
        if test.op == "if" and test.args[1].op in ("=", "!="):
            return self._mend_letter(test.args[1], condition.scope, results)
        if test.op not in COMPARISONS or condition.scope not in field.scope.path:
            return False
        is_left = field in test.args[0].fields
        tally = test.args[not is_left]
        while tally.op == "sum" and tally.args[0].op not in TESTS:
            tally = tally.args[0]
        is_of_values = tally.op in ("count", "letters", "variety") and tally.args[0] == field.expr
        if not is_of_values and not (tally.op == "sum" and tally.leaf is field.scope):
            return self._mend_letter(test, condition.scope, results)
        inner = self._instance.column(tally.args[0], field.scope)
        for rows, own, other in self._broken(condition, results):
            steps = {"<": -1 if is_left else 1, "!=": self._style.rng.choice((-1, 1))}
            gap = int(other - own) + steps.get(test.op, 0)
            if is_of_values:
                self._recount(rows, tally, gap)
            else:
                wrong = [row for row in rows if inner[row] != (gap > 0)]
                chosen = self._style.rng.sample(wrong, min(abs(gap), len(wrong)))
                self._turn(chosen, tally.args[0], gap, tries)
        return True

    def _recount(self, rows: list[int], tally: Expr, gap: int) -> None:
        field, values, rng = self._field, self._values, self._style.rng
        if tally.op == "variety":
            low, high = self._lows[rows[0]], self._highs[rows[0]]
            choices = field.words or range(low, min(high, low + 2 * len(rows)) + 1)
            own = slice(rows[0], rows[-1] + 1)
            values[own] = (
                values[own] if field.length else set_variety(values[own], gap, choices, rng)
            )
        elif field.length:
            cells = list("".join(values[row] for row in rows))
            if tally.op == "letters":
                cells = set_variety(cells, gap, field.alphabet, rng)
            else:
                parts = (
                    part for rule in self._instance.spec.conditions for part in rule.test.walk()
                )
                counted = {part.args[1].leaf for part in parts if part.op == "count"}
                cells = set_count(cells, tally.args[1].leaf, gap, field.alphabet, counted, rng)
            letters = iter(cells)
            for row in rows:
                values[row] = "".join(islice(letters, len(values[row])))

    def _mend_letter(self, test: Expr, scope: Scope, results: list[bool]) -> bool:
        """As in s[1] = "a"."""
        (letter, other), field, values = test.args, self._field, self._values
        if letter.op != "letter" or letter.args[0].fields[0] is not field or other.op != "text":
            return False
        numbered = self._instance.copy()
        numbered.columns[field] = list(range(len(values)))
        rows, places = (
            numbered.column(letter.args[0], scope),
            self._instance.column(letter.args[1], scope),
        )
        choices = [sign for sign in field.alphabet if (sign == other.leaf) == (test.op == "=")]
        for row, at, holds in zip(rows, map(int, places), results, strict=True):
            if choices and not holds and 1 <= at <= len(text := values[row]):
                values[row] = text[: at - 1] + self._style.rng.choice(choices) + text[at:]
        return True

    def _turn(self, rows: list[int], test: Expr, gap: int, tries: int) -> None:
        """Change these values, so that the test may turn out the other way."""
        others = [side for side in test.args if side != self._field.expr]
        if test.op == "=" and gap > 0 and len(others) == 1 and not self._field.length:
            wanted = self._instance.column(others[0], self._field.scope)
            for row in rows:
                is_word = self._field.words
                value = wanted[row] if is_word else int(wanted[row] * 10**self._field.decimals)
                self._values[row] = value if not is_word or value in is_word else self._values[row]
        else:
            for row in rows:
                self._redraw(row, tries)

    def _fit_sums(self, condition: Condition, results: list[bool]) -> None:
        """Move the values of each list that breaks a rule on its sum, by as much as it is off."""
        if condition.scope not in self._field.scope.path:
            raise IllegalInput("", condition.line)
        values, is_left = self._values, self._field in condition.test.args[0].fields
        for rows, own, other in self._broken(condition, results):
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
