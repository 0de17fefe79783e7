"""Every kind of rule."""

import textwrap
from collections.abc import Iterator

from judge.spec.expressions.nodes import Expr
from judge.spec.layout import Scope
from judge.spec.rules import (
    brackets,
    container,
    degree,
    distinct,
    graph,
    order,
    parents,
    permutation,
    points,
    prime,
    spacing,
    subset,
)
from judge.spec.rules.alternatives import Alternatives
from judge.spec.rules.base import Rule
from judge.spec.rules.condition import Condition, Origin, core_of
from judge.spec.rules.count import Count
from judge.spec.rules.extremes import Extremes
from judge.spec.rules.items import ItemRule
from judge.spec.rules.letter import LetterRule
from judge.spec.rules.membership import Membership
from judge.spec.rules.phrase import Phrase
from judge.spec.rules.remainder import Remainder
from judge.spec.rules.sum import Sum

_WIDTH = 78
# Each has `read(phrase)` and `USAGE`. Of two that know a word, the first gets to take it.
_PHRASES = (
    distinct,
    subset,
    permutation,
    order,
    prime,
    brackets,
    spacing,
    parents,
    graph,
    degree,
    points,
    container,
)
# A formula gets the first that fits.
_CONDITIONS = Membership, LetterRule, ItemRule, Alternatives, Remainder, Count, Sum, Extremes


def rules_in(phrase: Phrase) -> Iterator[Rule]:
    """Raises ValueError if any of its words is not known."""
    rules = [rule for module in _PHRASES for rule in module.read(phrase)]
    left = [*phrase.words, *(clause.preposition for clause in phrase.clauses)]
    if left or not rules:
        known = ", ".join(usage for module in _PHRASES for usage in module.USAGE)
        cause = f"'{left[0]}' is not known here" if left else "it says nothing"
        raise ValueError(f"{cause}. These are known:\n{textwrap.fill(known, _WIDTH)}")
    return iter(rules)


def condition_for(test: Expr, scope: Scope, line: int, origin: Origin) -> Condition:
    fields, core = tuple(sorted(set(test.fields), key=lambda field: field.order)), core_of(test)
    kinds = (
        _CONDITIONS if origin is not Origin.CHAIN and fields and fields[-1] in core.fields else ()
    )
    kind = next((own for own in kinds if own.fits(core, fields[-1], scope)), Condition)

    def make_part(part: Expr, own_scope: Scope) -> Condition:
        return condition_for(part, own_scope, line, origin)

    return kind(line, fields, test, scope, origin, make_part)
