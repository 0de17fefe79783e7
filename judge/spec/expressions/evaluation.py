"""Compute a formula, for one row or for all the rows of a scope at once."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import repeat
from typing import Any, NoReturn

from judge.spec.expressions.nodes import (
    And,
    Apply,
    Arithmetic,
    Comparison,
    Expr,
    Function,
    If,
    Letter,
    Number,
    Operator,
    Or,
    Reducer,
    Sign,
    Text,
    When,
)

MAX_BITS = 4_000_000

Lookup = Callable[[Expr], Any]  # gives the value of a node that reads the input


class _Undefined:
    """The value of `1 / 0`. It is false, so `n = 0 or m % n = 0` holds if n is 0."""

    def __bool__(self) -> bool:
        return False

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError


UNDEFINED = _Undefined()


def _divide(top: Any, bottom: Any) -> Any:
    return top // bottom if top % bottom == 0 else Fraction(top, bottom)


def _power(base: Any, exponent: Any) -> Any:
    if exponent != int(exponent) or abs(exponent) * math.log2(max(2, int(abs(base)))) > MAX_BITS:
        raise OverflowError
    return (base if exponent >= 0 else Fraction(base)) ** int(exponent)


def _letter(text: str, place: Any) -> str:
    return text[int(place) - 1] if 1 <= place <= len(text) else ""


OPERATIONS: dict[Operator | Sign | Function, Callable[..., Any]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.DIVIDE: _divide,
    Operator.FLOOR_DIVIDE: operator.floordiv,
    Operator.REMAINDER: operator.mod,
    Operator.POWER: _power,
    Sign.LESS: operator.lt,
    Sign.AT_MOST: operator.le,
    Sign.EQUAL: operator.eq,
    Sign.UNEQUAL: operator.ne,
    Function.ABS: abs,
    Function.MIN: min,
    Function.MAX: max,
    Function.GCD: lambda *values: math.gcd(*(v.numerator if v % 1 == 0 else v for v in values)),
    Function.LETTER_COUNT: str.count,
    Function.DISTINCT_LETTERS: lambda text: len(set(text)),
}
REDUCERS: dict[Reducer, Callable[[list[Any]], Any]] = {
    Reducer.SUM: sum,
    Reducer.COUNT: lambda truths: sum(map(bool, truths)),
    Reducer.MIN: lambda values: min(values, default=0),
    Reducer.MAX: lambda values: max(values, default=0),
    Reducer.DISTINCT: lambda values: len(set(values)),
}


def operation_of(expr: Expr) -> Callable[..., Any] | None:
    """What gives its value from those of its operands. A node that reads the input has none."""
    match expr:
        case Comparison(key) | Arithmetic(key) | Apply(key):
            return OPERATIONS[key]
        case And():
            return lambda *truths: all(truths)
        case Or():
            return lambda *truths: any(truths)
        case If():
            return lambda guard, truth: truth or not guard
        case When():
            return lambda guard, value, otherwise: value if guard else otherwise
        case Letter():
            return _letter
    return None


def defined(function: Callable[..., Any], *values: Any) -> Any:
    """The function's result, or UNDEFINED."""
    try:
        return function(*values)
    except (ArithmeticError, TypeError):
        return UNDEFINED


def elementwise(function: Callable[..., Any], *values: Any) -> Any:
    """A list has a value for each row, and anything else is the same in all rows."""
    if list not in map(type, values):
        return defined(function, *values)
    columns = [value if isinstance(value, list) else repeat(value) for value in values]
    try:
        return list(map(function, *columns))
    except (ArithmeticError, TypeError):
        return list(map(defined, repeat(function), *columns))


def evaluate(expr: Expr, lookup: Lookup) -> Any:
    if isinstance(expr, Number | Text):
        return expr.value
    if (operation := operation_of(expr)) is None:
        return lookup(expr)
    return elementwise(operation, *[evaluate(operand, lookup) for operand in expr.operands])


def row_function(
    expr: Expr, reader: Callable[[Expr], Callable[[int], Any]]
) -> Callable[[int], Any]:
    """The formula as a function of a row, for use while values change from row to row."""
    if isinstance(expr, Number | Text):
        return lambda row: expr.value
    if (operation := operation_of(expr)) is None:
        return reader(expr)
    operands = [row_function(operand, reader) for operand in expr.operands]
    return lambda row: defined(operation, *[operand(row) for operand in operands])


def folded(expr: Expr) -> Expr:
    """A number in place of arithmetic on numbers."""
    if isinstance(expr, Arithmetic | Apply) and all(isinstance(o, Number) for o in expr.operands):
        value = evaluate(expr, lambda part: UNDEFINED)
        return expr if value is UNDEFINED else Number(value if value % 1 else int(value))
    return expr
