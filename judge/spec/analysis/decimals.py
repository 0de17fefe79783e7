"""Find which values are decimals: x has two in `x <= 1.00`, and none in `x <= 2.5*10^4`."""

from decimal import Decimal

from judge.spec.analysis.chains import tests_in
from judge.spec.analysis.names import Names
from judge.spec.expressions.intervals import interval
from judge.spec.expressions.nodes import Arithmetic, Comparison, Expr, Name, Number, Operator


def take_decimals(written: Expr, names: Names) -> None:
    if not any(map(_decimals_in, written.walk())):
        return
    parts = (part for test in tests_in(written, names) for part in test.expr.walk())
    for comparison in (part for part in parts if isinstance(part, Comparison)):
        for own, other in (comparison.operands, comparison.operands[::-1]):
            if isinstance(own, Name) and own.name in names and not own.places:
                for field in (field for field in names[own.name] if not field.is_hidden):
                    field.decimals = max(field.decimals, _decimals_of_bound(other, names))


def _decimals_of_bound(bound: Expr, names: Names) -> int:
    parts = list(bound.walk())
    if any(isinstance(part, Name) for part in parts):
        return 0
    is_product = any(isinstance(p, Arithmetic) and p.operator is Operator.MULTIPLY for p in parts)
    if is_product and all(interval(value).low % 1 == 0 for value in names.readings(bound)):
        return 0
    return max(map(_decimals_in, parts))


def _decimals_in(part: Expr) -> int:
    if not isinstance(part, Number) or not part.text:
        return 0
    if "e" in part.text.lower() and not part.value % 1:
        return 0
    return max(0, -int(Decimal(part.text.replace("_", "").replace(",", "")).as_tuple().exponent))
