"""Solve a condition for one of its parts, which gives bounds on that part."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from judge.spec.expressions.evaluation import UNDEFINED
from judge.spec.expressions.nodes import (
    Aggregate,
    And,
    Apply,
    Arithmetic,
    Comparison,
    Expr,
    Function,
    If,
    Item,
    Member,
    Number,
    Operator,
    Or,
    Position,
    Reducer,
    Sign,
    When,
    all_of,
    at_most,
    equal,
    less,
    minus,
    plus,
    times,
)
from judge.spec.layout import Bound


def solve(test: Expr, target: Expr) -> Iterator[Bound]:
    """Bounds that the target obeys wherever the test holds."""
    match test:
        case And(parts):
            yield from (bound for part in parts for bound in solve(part, target))
        case Or(options):
            yield from _loosest(options, target)
        case If(guard, then) if target not in guard.walk():
            yield from (_when(guard, bound) for bound in solve(then, target))
        case Member(value, items, is_negated=False) if value == target != items:
            for reducer in (Reducer.MIN, Reducer.MAX):
                yield Bound(Aggregate(reducer, items, items.field.scope), reducer is Reducer.MAX)
        case Comparison(sign, left, right) if list(test.walk()).count(target) == 1:
            is_left = target in left.walk()
            own, other = (left, right) if is_left else (right, left)
            sides = {Sign.EQUAL: (True, False), Sign.UNEQUAL: ()}.get(sign, (is_left,))
            for is_upper in sides:
                yield from _isolated(target, own, Bound(other, is_upper, sign is Sign.LESS))


def whole_limit(value: Any, bound: Bound, scale: int) -> Any:
    """The last whole number within the bound, once its value is multiplied by `scale`."""
    if value is UNDEFINED:
        return math.inf if bound.is_upper else -math.inf
    if isinstance(value, float):
        return value
    if bound.is_upper:
        return math.ceil(value * scale) - 1 if bound.is_strict else math.floor(value * scale)
    return math.floor(value * scale) + 1 if bound.is_strict else math.ceil(value * scale)


def linear_terms(expr: Expr) -> dict[Expr | None, Any]:
    """The factor of each term of a sum. The key None has the constant."""
    match expr:
        case Number(value):
            return {None: value}
        case Arithmetic(Operator.ADD | Operator.SUBTRACT as operator, left, right):
            terms: Counter[Expr | None] = Counter(linear_terms(left))
            (terms.update if operator is Operator.ADD else terms.subtract)(linear_terms(right))
            return {term: factor for term, factor in terms.items() if factor}
        case Arithmetic(Operator.MULTIPLY, Number(factor), other):
            return {term: own * factor for term, own in linear_terms(other).items()}
    return {expr: 1}


def difference(left: Expr, right: Expr) -> int | Fraction | None:
    """If it is a constant, as -1 for `n - 1` and `n`."""
    terms = linear_terms(minus(left, right))
    constant: int | Fraction = terms.pop(None, 0)
    return None if terms else constant


def _when(guard: Expr, bound: Bound) -> Bound:
    unbounded = Number(math.inf if bound.is_upper else -math.inf)
    return bound._replace(value=When(guard, bound.value, unbounded))


def _loosest(options: tuple[Expr, ...], target: Expr) -> Iterator[Bound]:
    """On each side on which every option has a bound."""
    ends = [{bound.is_upper: bound for bound in solve(option, target)} for option in options]
    for is_upper, loosest in ((False, Function.MIN), (True, Function.MAX)):
        if all(is_upper in own for own in ends):
            bounds = [own[is_upper] for own in ends]
            value = Apply(loosest, tuple(bound.value for bound in bounds))
            yield Bound(value, is_upper, assumes=sum((bound.assumes for bound in bounds), ()))


def _isolated(target: Expr, own: Expr, bound: Bound) -> Iterator[Bound]:
    """`bound` is on `own`, which holds the target once."""
    if own == target:
        yield bound
        return
    inner = next(operand for operand in own.operands if target in operand.walk())
    for step in _steps(own, inner, bound):
        yield from _isolated(target, inner, step)


def _steps(own: Expr, inner: Expr, bound: Bound) -> Iterator[Bound]:
    """From a bound on `own`, those on its operand `inner`."""
    value, flipped = bound.value, bound._replace(is_upper=not bound.is_upper)
    other = own.operands[-1] if inner is own.operands[0] else own.operands[0]
    if_positive = (*bound.assumes, less(0, other))
    match own:
        case Arithmetic(Operator.ADD):
            yield bound._replace(value=minus(value, other))
        case Arithmetic(Operator.SUBTRACT, left) if left is inner:
            yield bound._replace(value=plus(value, other))
        case Arithmetic(Operator.SUBTRACT):
            yield flipped._replace(value=minus(other, value))
        case Arithmetic(Operator.MULTIPLY):
            quotient = Arithmetic(Operator.DIVIDE, value, other)
            yield bound._replace(value=quotient, assumes=if_positive)
        case Arithmetic(Operator.DIVIDE, left) if left is inner:
            yield bound._replace(value=times(value, other), assumes=if_positive)
        case Apply(Function.ABS) if bound.is_upper:
            yield from (bound, flipped._replace(value=minus(0, value)))
        case Apply(function) if function is (Function.MAX if bound.is_upper else Function.MIN):
            yield bound
        case Aggregate(Reducer.SUM, where=None) if bound.is_upper:
            yield bound._replace(assumes=(*bound.assumes, at_most(0, inner)))
        case Aggregate(reducer, where=None):
            if reducer is (Reducer.MAX if bound.is_upper else Reducer.MIN):
                yield bound
        case Item(items, lists, places) if items is inner:
            is_here = all_of(list(map(equal, map(Position, lists), places)))
            yield _when(is_here, bound)
