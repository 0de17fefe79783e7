"""Solve a condition for each of its fields, which gives bounds on them."""

import math
from collections.abc import Iterator

from judge.inputs.spec.expressions import interval
from judge.inputs.spec.model import Bound, Expr, Field, apply, number


def solutions(test: Expr) -> Iterator[tuple[Field, Bound]]:
    if test.op == "and":
        yield from (solution for part in test.args for solution in solutions(part))
    elif test.op == "or":
        yield from _loosest(test.args)
    elif test.op == "if":
        guard, rule = test.args
        yield from (
            (f, _when(guard, bound)) for f, bound in solutions(rule) if f not in guard.fields
        )
    elif test.op in ("<", "<=", "="):
        for field in (f for f in test.fields if test.fields.count(f) == 1 and f.is_number):
            for left, right in [test.args, test.args[::-1]][: 1 + (test.op == "=")]:
                is_upper = field in left.fields
                own, other = (left, right) if is_upper else (right, left)
                for bound in _isolated(field, own, Bound(other, is_upper, test.op == "<")):
                    yield field, bound


def is_sound(bound: Bound) -> bool:
    """Solving took a factor for positive, or the items of a sum for not negative."""
    parts = [part for part in bound.value.walk() if part.leaf is not None]
    are_positive = all(interval(part.args[1])[0] > 0 for part in parts if part.op == "/")
    return are_positive and all(interval(part.leaf)[0] >= 0 for part in parts if part.op == "max")


def _when(guard: Expr, bound: Bound) -> Bound:
    unbounded = number(math.inf if bound.is_upper else -math.inf)
    return bound._replace(value=apply("when", guard, bound.value, unbounded))


def _loosest(options: tuple[Expr, ...]) -> Iterator[tuple[Field, Bound]]:
    """Of a field that each of the options bounds on the same side."""
    ends = [{(f, b.is_upper): b.value for f, b in solutions(option)} for option in options]
    for field, is_upper in (key for key in ends[0] if all(key in own for own in ends)):
        values = (own[field, is_upper] for own in ends)
        yield field, Bound(apply("max" if is_upper else "min", *values), is_upper)


def _isolated(field: Field, own: Expr, bound: Bound) -> Iterator[Bound]:
    """`bound` is on `own`, which holds the field once."""
    if own.op == "field":
        yield bound
        return
    flipped, value = bound._replace(is_upper=not bound.is_upper), bound.value
    inner = next(arg for arg in own.args if field in arg.fields)
    other = own.args[-1] if inner is own.args[0] else own.args[0]
    steps = []
    if own.op == "+":
        steps = [bound._replace(value=apply("-", value, other))]
    elif own.op == "-" and inner is own.args[0]:
        steps = [bound._replace(value=apply("+", value, other))]
    elif own.op == "-":
        steps = [flipped._replace(value=apply("-", other, value))]
    elif own.op == "*" and (other.fields or interval(other)[0] > 0):
        steps = [bound._replace(value=Expr("/", (value, other), leaf="if positive"))]
    elif own.op == "abs" and bound.is_upper:
        steps = [bound, flipped._replace(value=apply("-", 0, value))]
    elif own.op == "sum" and bound.is_upper:
        steps = [bound._replace(value=Expr("max", (value, value), leaf=inner))]
    elif own.op == ("max" if bound.is_upper else "min"):
        steps = [bound]
    elif own.op == "item" and inner is own.args[0]:
        steps = [_when(apply("=", Expr("index", leaf=own.leaf), other), bound)]
    for step in steps:
        yield from _isolated(field, inner, step)
