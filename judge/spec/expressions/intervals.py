"""Bound the value that a formula can have in any input."""

import math
from itertools import product
from typing import Any, NamedTuple

from judge.spec.expressions.evaluation import OPERATIONS
from judge.spec.expressions.nodes import (
    Aggregate,
    Apply,
    Arithmetic,
    Comparison,
    Expr,
    FieldValue,
    Function,
    Item,
    Number,
    Operator,
    Position,
    Reducer,
    Sign,
    When,
)


class Interval(NamedTuple):
    low: Any
    high: Any

    def end(self, *, is_upper: bool) -> Any:
        return self.high if is_upper else self.low


_EVERYTHING = Interval(-math.inf, math.inf)


def interval(expr: Expr) -> Interval:
    match expr:
        case Number(value):
            return Interval(value, value)
        case FieldValue(field) | Item(FieldValue(field)):
            return Interval(field.low, field.high)
        case Position(scope):
            return Interval(1, interval(scope.count).high)
        case Arithmetic(operator, left, right):
            return _of_arithmetic(operator, interval(left), interval(right))
        case When(_, value, otherwise):
            return _hull([*interval(value), otherwise.value])
        case Apply(Function.ABS, (operand,)):
            low, high = interval(operand)
            return Interval(max(0, low, -high), max(abs(low), abs(high)))
        case Apply(Function.MIN | Function.MAX as function, arguments):
            return Interval(*map(OPERATIONS[function], *map(interval, arguments)))
        case Apply() | Aggregate(Reducer.DISTINCT):
            return Interval(0, math.inf)
        case Aggregate(Reducer.COUNT, _, scope):
            return Interval(0, interval(scope.count).high)
        case Aggregate(Reducer.SUM, operand, scope):
            rows = Interval(0, interval(scope.count).high)
            return _of_arithmetic(Operator.MULTIPLY, interval(operand), rows)
        case Aggregate(_, operand):
            return _hull([0, *interval(operand)])  # an empty list gives 0
        case Comparison():
            return Interval(0, 1)
    return _EVERYTHING


def always_holds(test: Comparison) -> bool:
    """Of < or <=."""
    return bool(OPERATIONS[test.sign](interval(test.left).high, interval(test.right).low))


def never_holds(test: Comparison) -> bool:
    left, right = interval(test.left), interval(test.right)
    if test.sign is Sign.EQUAL:
        return bool(left.low > right.high or left.high < right.low)
    return test.sign is not Sign.UNEQUAL and bool(left.low > right.high)


def is_whole(expr: Expr) -> bool:
    """Whether it is a whole number in any input."""
    match expr:
        case Number(value):
            return not value % 1
        case FieldValue(field):
            return not field.decimals
        case Arithmetic(Operator.DIVIDE):
            return False
        case Arithmetic(Operator.FLOOR_DIVIDE):
            return True
    return all(map(is_whole, expr.operands))


def _hull(values: list[Any]) -> Interval:
    return Interval(min(values), max(values))


def _of_arithmetic(operator: Operator, left: Interval, right: Interval) -> Interval:
    if operator is Operator.REMAINDER:
        return Interval(0, right.high) if right.low > 0 else _EVERYTHING
    if operator in (Operator.DIVIDE, Operator.FLOOR_DIVIDE) and right.low <= 0 <= right.high:
        return _EVERYTHING
    if operator is Operator.POWER and left.low < 0:
        is_even = right.low == right.high and right.low > 0 and right.low % 2 == 0
        if not is_even:
            return _EVERYTHING
        left = Interval(max(0, -left.high), max(-left.low, left.high))
    corners = [_at_corner(operator, *ends) for ends in product(left, right)]
    return _EVERYTHING if any(end != end for end in corners) else _hull(corners)


def _at_corner(operator: Operator, left: Any, right: Any) -> Any:
    """With infinities. The result is NaN where nothing can be said."""
    if not isinstance(left, float) and not isinstance(right, float):
        try:
            return OPERATIONS[operator](left, right)
        except ArithmeticError:
            return math.inf if operator is Operator.POWER else math.nan
    # Beside an infinity only the sign matters, and a huge integer would not fit a float.
    left, right = (e if isinstance(e, float) else float((e > 0) - (e < 0)) for e in (left, right))
    match operator:
        case Operator.POWER:
            return math.inf if right > 0 else math.nan
        case Operator.MULTIPLY if 0 in (left, right):
            return 0
        case Operator.DIVIDE:
            return left / right or 0
        case Operator.FLOOR_DIVIDE:
            return left / right or -int(left * right < 0)
    return OPERATIONS[operator](left, right)
