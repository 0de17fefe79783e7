"""Take the bounds that the constraints lack from the subtasks and the story: the widest of each."""

import math
from collections.abc import Iterator, Sequence

from judge.spec.errors import SpecError
from judge.spec.model import parse_spec
from judge.statements.facts.comparisons import is_of_indexes, rules_of
from judge.statements.facts.context import Context
from judge.statements.formulas.tree import Chain, Node, Operation, compared, is_constant
from judge.statements.sentences import Sentence

_MIRRORED = {">": "<", ">=": "<="}


def add_fallback_bounds(chains: Sequence[tuple[Sentence, Chain, bool]], context: Context) -> None:
    """Each chain comes with whether it is a subtask's."""
    draft = context.draft
    widest: dict[tuple[str, bool], tuple[float, str, str]] = {}
    for sentence, chain, is_partial in reversed(chains):
        context.sentence = sentence
        has_constant = any(is_constant(term[0]) for term in chain.terms)
        if is_of_indexes(chain, context) or not has_constant:
            continue
        for small, sign, large in _ascending(chain, is_partial):
            is_upper = not is_constant(small)
            inner, end = (small, large) if is_upper else (large, small)
            rules = rules_of(compared(small, sign, large), context)
            for term, rule in zip(_terms(inner, context), rules, strict=False):
                if is_constant(end):
                    width = _value(end, context) * (1 if is_upper else -1)
                    key = term, is_upper
                    widest[key] = max(
                        widest.get(key, (-math.inf, "", "")), (width, rule, sentence.text)
                    )
                elif (is_partial and len(chain.signs) > 1) or _lacks(term, True, context):
                    draft.add(rule, source=sentence.text)
    for (term, is_upper), (_, rule, source) in reversed(widest.items()):
        if _lacks(term, is_upper, context):
            draft.add(rule, source=source)


def _ascending(chain: Chain, is_partial: bool) -> Iterator[tuple[Node, str, Node]]:
    for link in chain.links:
        (left,), (right,), sign = *link.terms, link.signs[0]
        if sign in _MIRRORED:
            yield right, _MIRRORED[sign], left
        elif sign in ("<", "<=") and not (is_constant(left) and is_constant(right)):
            yield left, sign, right
        elif sign == "=" and is_partial and is_constant(right):
            yield left, "<=", right


def _terms(node: Node, context: Context) -> list[str]:
    return rules_of(Chain(((node,),), ()), context)


def _value(constant: Node, context: Context) -> float:
    try:
        text = _terms(Operation("+", (constant,)), context)[0]
        return float(min(parse_spec(f"x\nx <= {text}", needs_bounds=False).fields[0].high, 10**300))
    except (SpecError, IndexError):
        return 0


def _lacks(term: str, is_upper: bool, context: Context) -> bool:
    draft = context.draft
    if not (fields := draft.fields(term)):
        is_a_size = term.strip("|") in draft.layout.names or term.startswith("sum(")
        return is_a_size and is_upper and not any(term in rule for rule in draft.rules)
    if is_upper:
        return fields[0].high == math.inf
    return fields[0].low == -math.inf or (
        fields[0].is_size and fields[0].low <= 0 and not draft.has_lower_bound(term)
    )
