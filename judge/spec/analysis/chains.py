"""Take a line of comparisons apart: `1 <= a, b <= n` is four, and `n <= 5, m <= 9` is two."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from judge.spec.analysis.names import Names
from judge.spec.expressions.nodes import (
    And,
    Arithmetic,
    Call,
    Chain,
    Comparison,
    Expr,
    If,
    In,
    Name,
    Number,
    Operator,
    Or,
    Sign,
    all_of,
    plus,
)
from judge.spec.syntax.printer import print_expr

_FLIPPED = {Sign.GREATER: Sign.LESS, Sign.AT_LEAST: Sign.AT_MOST}
_STRONGEST_FIRST = Sign.LESS, Sign.GREATER, Sign.AT_MOST, Sign.AT_LEAST, Sign.UNEQUAL, Sign.EQUAL
_TWO_LINES = "write each rule on a line of its own"


class Test(NamedTuple):
    expr: Expr
    via: tuple[Expr, ...] = ()  # in `l <= r <= n`, l <= n follows by way of r


def tests_in(written: Expr, names: Names) -> Iterator[Test]:
    """The parts of a line, each of which must hold. Raises ValueError."""
    match written:
        case If(guard, then):
            whole_guard = _nested(guard, names)
            for test in tests_in(then, names):
                yield test._replace(expr=If(whole_guard, test.expr))
        case And(parts):
            yield from (test for part in parts for test in tests_in(part, names))
        case Or(options):
            for chain in (part for part in written.walk() if isinstance(part, Chain)):
                if len(_split(chain, names)) > 1:
                    raise ValueError("beside 'or', write 'and' in place of the comma between rules")
            yield Test(Or(tuple(_nested(option, names) for option in options)))
        case In(values, lists, is_negated):
            yield from (Test(In((a,), (b,), is_negated)) for a, b in product(values, lists))
        case Chain():
            for chain in _split(written, names):
                _check(chain)
                yield from _comparisons(chain.map_operands(lambda own: _inner(own, names)), names)


def _nested(test: Expr, names: Names) -> Expr:
    return all_of([part.expr for part in tests_in(test, names)] or [test])


def _inner(value: Expr, names: Names) -> Expr:
    """With the comparisons within it taken apart too, as in count(1 < a < 5)."""
    is_test = Chain | In | And | Or
    return value.replace(lambda part: _nested(part, names) if isinstance(part, is_test) else None)


def _is_constant(expr: Expr) -> bool:
    return not any(isinstance(part, Name) for part in expr.walk())


def _split(chain: Chain, names: Names) -> list[Chain]:
    """At each comma that separates two rules, and not two values. The surest signs come first."""
    terms, signs = chain.terms, chain.signs
    lists = [at for at in range(1, len(terms) - 1) if len(terms[at]) > 1]
    for ends_a_rule in (_has_constant_end, _changes_sign, _repeats_earlier, _repeats_later):
        for at in (at for at in lists if ends_a_rule(chain, at)):
            term = terms[at]
            cut = len(term) - 1 if _is_constant(term[-1]) and not _is_constant(term[0]) else 1
            if term[2:] and at == 1 and ends_a_rule is not _has_constant_end:
                raise ValueError(f"it is not clear at which comma a rule ends; {_TWO_LINES}")
            head = Chain((*terms[:at], term[:cut]), signs[:at])
            tail = Chain((term[cut:], *terms[at + 1 :]), signs[at:])
            return _split(head, names) + _split(tail, names)
    # As in `a < b, c < d`. In `l <= a, b <= r`, the limits come before what they limit.
    may_be_pairs = lists and len(terms) == 3 and not _is_constant(terms[0][0])
    if may_be_pairs and _last_order(terms[2], names) > _last_order(terms[1][-1:], names):
        raise ValueError(f"its comma may join two values or two rules; {_TWO_LINES}")
    return [chain]


def _has_constant_end(chain: Chain, at: int) -> bool:
    """`n <= 5, m <= 9`."""
    return _is_constant(chain.terms[at][0]) or _is_constant(chain.terms[at][-1])


def _changes_sign(chain: Chain, at: int) -> bool:
    """`u <= n, u != v`."""
    return set(map(_direction, chain.signs[at - 1 : at + 1])) not in ({1}, {-1})


def _repeats_earlier(chain: Chain, at: int) -> bool:
    """`l <= n, l <= r`."""
    term = chain.terms[at]
    return any(value in sum(chain.terms[:at], term[:place]) for place, value in enumerate(term))


def _repeats_later(chain: Chain, at: int) -> bool:
    """`l <= n, r <= n`."""
    return bool(set(sum(chain.terms[: at + 1], ())) & set(sum(chain.terms[at + 1 :], ())))


def _last_order(values: tuple[Expr, ...], names: Names) -> int:
    return max((names[name][0].order for own in values for name in names.named_in(own)), default=0)


def _direction(sign: Sign) -> int:
    return (sign in _FLIPPED.values()) - (sign in _FLIPPED)


def _check(chain: Chain) -> None:
    if {1, -1} <= set(map(_direction, chain.signs)):
        raise ValueError("its comparisons must all point the same way")
    for term in chain.terms:
        constants = [print_expr(value) for value in term if _is_constant(value)]
        if constants[1:] and set(chain.signs) != {Sign.UNEQUAL}:
            raise ValueError(
                f"'{', '.join(constants[:2])}' is not one number; write 1000000 or 10^6, "
                "and a choice of values as x in {1, 2}"
            )
    # Between two signs or among arguments, 5,100 may as well be two numbers.
    calls = (part for part in chain.walk() if isinstance(part, Call))
    inner = [value for term in chain.terms[1:-1] for value in term]
    for number in (*inner, *(argument for call in calls for argument in call.arguments)):
        if isinstance(number, Number) and "," in number.text and ",0" not in number.text:
            raise ValueError(
                f"{number.text} may be one number or two; add a space, or drop the comma"
            )


def _comparisons(chain: Chain, names: Names) -> Iterator[Test]:
    """Also of terms that are not neighbours: l <= r <= n bounds l, which is made before r."""
    terms, signs = chain.terms, chain.signs
    for first, last in ((a, b) for b in range(len(terms)) for a in range(b)):
        between, via = signs[first:last], tuple(term[0] for term in terms[first + 1 : last])
        if via and Sign.UNEQUAL in between:
            continue
        sign = next(own for own in _STRONGEST_FIRST if own in between)
        for pair in product(terms[first], terms[last]):
            left, right = pair[::-1] if sign in _FLIPPED else pair
            if via and not any(map(names.named_in, pair)):
                continue
            steps = between.count(sign) if sign in (Sign.LESS, Sign.GREATER) else 0
            if steps > 1 and all(_is_whole(value, names) for value in (*pair, *via)):
                left = plus(left, steps - 1)
            yield Test(Comparison(_FLIPPED.get(sign, sign), left, right), via)


def _is_whole(value: Expr, names: Names) -> bool:
    for part in value.walk():
        is_quotient = isinstance(part, Arithmetic) and part.operator is Operator.DIVIDE
        if is_quotient or (isinstance(part, Number) and part.value % 1):
            return False
    return not any(field.decimals for name in names.named_in(value) for field in names[name])
