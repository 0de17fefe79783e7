"""`count(a > 0) >= 1`, `count(s, "x") = 2` and `distinct(a) <= 3`."""

from collections.abc import Container, Sequence
from itertools import islice
from random import Random
from typing import Any

from judge.spec.expressions.nodes import (
    Aggregate,
    Apply,
    Comparison,
    Expr,
    Function,
    Reducer,
    Sign,
    Text,
)
from judge.spec.layout import Field, Scope
from judge.spec.rules.aggregate import AggregateRule
from judge.spec.rules.base import Rule
from judge.spec.rules.condition import Condition
from judge.spec.sampling.column import Column

_OPPOSITE = {
    Sign.LESS: Sign.AT_MOST,
    Sign.AT_MOST: Sign.LESS,
    Sign.EQUAL: Sign.UNEQUAL,
    Sign.UNEQUAL: Sign.EQUAL,
}


class Count(AggregateRule):
    _counted_letters: Container[str] = ()  # by any rule

    @classmethod
    def is_total(cls, part: Expr, field: Field) -> bool:
        match _without_sums(part):
            case Aggregate(Reducer.COUNT, test, scope):
                return scope is field.scope and field in test.fields
            case Aggregate(Reducer.DISTINCT, operand):
                return operand == field.expr
            case Apply(Function.LETTER_COUNT | Function.DISTINCT_LETTERS, (string, *_)):
                return string == field.expr
        return False

    def scale(self, field: Field) -> int:
        return 1

    def link(self, rules: Sequence[Rule]) -> None:
        parts = (part for own in rules if isinstance(own, Condition) for part in own.test.walk())
        counts = (part for part in parts if isinstance(part, Apply))
        texts = (text for count in counts for text in count.arguments if isinstance(text, Text))
        self._counted_letters = {text.value for text in texts}

    def change(self, column: Column, total: Expr, changes: list[tuple[range, Any, int]]) -> None:
        match _without_sums(total):
            case Aggregate(Reducer.COUNT, test, scope):
                self._turn_tests(column, test, scope, changes)
            case Aggregate():
                for rows, _, gap in changes:
                    _change_variety(column, rows, gap)
            case counted:
                for rows, _, gap in changes:
                    self._change_letters(column, counted, rows, gap)

    def _turn_tests(
        self, column: Column, test: Expr, scope: Scope, changes: list[tuple[range, Any, int]]
    ) -> None:
        """Make the test turn out the other way in just enough rows."""
        truths = column.instance.column(test, scope)
        turned: dict[bool, list[int]] = {True: [], False: []}
        for rows, _, gap in changes:
            others = [row for row in rows if bool(truths[row]) != (gap > 0)]
            turned[gap > 0] += column.rng.sample(others, min(abs(gap), len(others)))
        self.make_part(test, scope).repair_rows(column, turned[True])
        if isinstance(test, Comparison):
            opposite = Comparison(_OPPOSITE[test.sign], test.right, test.left)
            self.make_part(opposite, scope).repair_rows(column, turned[False])
        else:
            for row in turned[False]:
                column.redraw(row)

    def _change_letters(self, column: Column, counted: Expr, rows: range, gap: int) -> None:
        values, alphabet = column.values, column.field.alphabet
        letters = list("".join(values[rows.start : rows.stop]))
        if isinstance(letter := counted.operands[-1], Text):
            _set_count(letters, letter.value, gap, alphabet, self._counted_letters, column.rng)
        else:
            letters = _with_variety(letters, gap, alphabet, column.rng)
        rest = iter(letters)
        for row in rows:
            values[row] = "".join(islice(rest, len(values[row])))


def _without_sums(expr: Expr) -> Expr:
    """The count in `sum(count(s, "x"))`."""
    is_sum = isinstance(expr, Aggregate) and expr.reducer is Reducer.SUM
    return _without_sums(expr.operands[0]) if is_sum else expr


def _change_variety(column: Column, rows: range, gap: int) -> None:
    field, own = column.field, slice(rows.start, rows.stop)
    choices: Sequence[Any] = field.words
    if field.alphabet and gap > 0:
        for row in column.rng.sample(rows, min(len(rows), gap)):
            column.redraw(row)
        return
    if field.is_number and not field.words:
        low, high = column.lows[rows[0]], column.highs[rows[0]]
        choices = range(low, min(high, low + 2 * len(rows)) + 1)
    column.values[own] = _with_variety(column.values[own], gap, choices, column.rng)


def _set_count(
    letters: list[str], letter: str, gap: int, alphabet: str, counted: Container[str], rng: Random
) -> None:
    """Have `gap` more of the letter. Letters that other rules count are left alone if possible."""
    others = [other for other in alphabet if other != letter]
    if letter not in list(alphabet) or not others:
        return
    places = [at for at, own in enumerate(letters) if (own == letter) != (gap > 0)]
    places.sort(key=lambda at: (letters[at] in counted, rng.random()))
    spare = [other for other in others if other not in counted] or others
    in_use = sorted(set(spare) & set(letters)) or spare
    for at in places[: abs(gap)]:
        letters[at] = letter if gap > 0 else rng.choice(in_use)


def _with_variety(values: list[Any], gap: int, choices: Sequence[Any], rng: Random) -> list[Any]:
    """With `gap` more different values."""
    places = rng.sample(range(len(values)), len(values))
    one_of_each = {values[at]: at for at in places}
    if gap < 0:
        kept = dict.fromkeys(list(one_of_each)[: max(1, len(one_of_each) + gap)])
        options = list(kept)
        return [value if value in kept else rng.choice(options) for value in values]
    unused = [value for value in choices if value not in one_of_each]
    repeats = [at for at in places if one_of_each[values[at]] != at]
    for at, value in zip(repeats, rng.sample(unused, min(gap, len(unused))), strict=False):
        values[at] = value
    return values
