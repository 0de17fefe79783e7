"""What words say of numbers: their bounds, their parity and their factors."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations

from judge.statements.facts.comparisons import as_terms, bounded, members_claim, rules_of
from judge.statements.facts.context import UNREADABLE, Claim, Context, claim
from judge.statements.format.outline import shifted
from judge.statements.formulas.tree import (
    Chain,
    Group,
    Literal,
    Node,
    Number,
    Operation,
    Reference,
    Symbol,
    Unparsed,
    compared,
    is_constant,
)
from judge.statements.phrases import Phrase

Predicate = Callable[[Phrase, Context], Iterator[Claim]]
_TEN = Number("10")


def _limits(phrase: Phrase, context: Context) -> Iterator[Claim]:
    low, high, bound = map(phrase.value, ("low", "high", "bound"))
    if isinstance(interval := phrase.value("interval"), Group):
        low, high = interval.items[0], interval.items[-1]
    low = bound if phrase.kind in ("at_least", "greater_than", "equals", "has_length") else low
    high = bound if phrase.kind in ("at_most", "less_than", "equals", "has_length") else high
    are_numbers = bool(context.names) and not set(context.names) & context.strings
    if context.are_letters and not phrase.has("unit") and phrase.kind == "between":
        return  # it gave their alphabet
    if isinstance(bound, Symbol) and context.lengths.get(bound) in as_terms(context):
        return  # it only named the length
    if phrase.kind == "has_length" and are_numbers and not phrase.has("unit"):
        return  # the format has the list's length
    if high and not context.names and not phrase.has("unit"):
        _keep_unplaced(Operation("-", (high,)) if phrase.has("absolute") else low, high, context)
    if phrase.has("unit") and are_numbers:  # so many digits
        least = Operation("^", (_TEN, shifted(low, -1))) if low and low != Number("1") else None
        yield bounded(context, least, shifted(Operation("^", (_TEN, high)), -1) if high else None)
    elif phrase.has("absolute") and high:
        yield bounded(context, Operation("-", (high,)), high, _sign(phrase))
    else:
        yield bounded(context, low, high, _sign(phrase))


def _keep_unplaced(low: Node | None, high: Node, context: Context) -> None:
    is_unknown = all(isinstance(node, Unparsed) for node in context.subjects)
    if is_unknown and is_constant(high) and not context.sentence.has_word("aggregate"):
        terms = tuple((own,) for own in (low, Reference("{}"), high) if own)
        context.draft.unplaced_bounds += rules_of(Chain(terms, ("<=",) * len(terms[1:])), context)


def _sign(phrase: Phrase) -> str:
    return "<" if phrase.kind in ("less_than", "greater_than") else "<="


def _each(form: str) -> Predicate:
    def predicate(phrase: Phrase, context: Context) -> Iterator[Claim]:
        yield claim(*map(form.format, as_terms(context)))

    return predicate


def _least(value: int) -> Predicate:
    """As a word such as "positive" gives. It may come before the bounds that make it needless."""

    def predicate(phrase: Phrase, context: Context) -> Iterator[Claim]:
        for field in context.fields:
            if field.alphabet:
                continue  # a number with many digits
            if field.low < value and not (field.decimals and field.low > 0):
                yield claim(
                    f"0 < {field.name}" if field.decimals and value else f"{value} <= {field.name}"
                )
        if not context.fields and context.subjects:
            yield bounded(context, Number(str(value)), None)

    return predicate


def _not_equal(phrase: Phrase, context: Context) -> Iterator[Claim]:
    if (other := phrase.value("bound")) and context.subjects and not context.are_letters:
        yield claim(*rules_of(Chain((tuple(context.subjects), (other,)), ("!=",)), context))
    elif isinstance(other, Literal | Number) and context.are_letters:
        yield claim(*(f'count({name}, "{other.text}") = 0' for name in context.names))
    else:
        yield UNREADABLE


def _multiple(phrase: Phrase, context: Context) -> Iterator[Claim]:
    factor = phrase.value("factor") or Literal("")
    remainders = tuple(Operation("%", (own, factor)) for own in context.measures)
    found = [rules_of(compared(own, "=", Number("0")), context) for own in remainders]
    yield claim(*(rule for rules in found for rule in rules)) if all(found) else UNREADABLE


def _coprime(phrase: Phrase, context: Context) -> Iterator[Claim]:
    yield claim(*(f"gcd({a}, {b}) = 1" for a, b in combinations(as_terms(context), 2)))


def _power(phrase: Phrase, context: Context) -> Iterator[Claim]:
    bases = [own for own in map(phrase.value, ("base", "other_base")) if own]
    digits = [own.text for own in bases if isinstance(own, Number) and own.text.isdigit()]
    for field in context.fields:
        if len(digits) == len(bases) and field.high < 2**64:
            powers = {int(base) ** exponent for base in digits for exponent in range(64)}
            allowed = sorted(own for own in powers if field.low <= own <= field.high)
            yield members_claim([field.name], [Number(str(own)) for own in allowed])
        else:
            yield UNREADABLE
    yield from [UNREADABLE] * (not context.fields)


def _test_limit(phrase: Phrase, context: Context) -> Iterator[Claim]:
    tests, most = context.draft.layout.tests, phrase.value("bound")
    yield (
        claim(*rules_of(compared(Reference(tests), "<=", most), context))
        if tests and most
        else UNREADABLE
    )


def for_some(phrase: Phrase, context: Context) -> Claim:
    """As in "n or m is even", and "at least one of the values is positive"."""
    rules = []
    for subject in context.subjects:
        own = replace(context, subjects=[subject])
        match list(PREDICATES[phrase.kind](phrase, own)):
            case [Claim([[rule]])]:
                rules.append(f"count({rule}) >= 1" if own.lists and not own.are_counted else rule)
            case _:
                return UNREADABLE
    return claim(" or ".join(rules)) if rules else UNREADABLE


def number_choices(nodes: list[Node], context: Context) -> Claim:
    """As in "t is 1 or 2"."""
    values = [
        Number(own.text) if isinstance(own, Literal) and own.text.lstrip("-").isdigit() else own
        for own in nodes
    ]
    if len(values) == 1 or not context.names or context.are_lengths:
        found = [
            rules_of(Chain((tuple(context.subjects), (own,)), ("=",)), context) for own in values
        ]
        is_written = context.subjects and all(len(own) == 1 for own in found)
        return claim(" or ".join(own[0] for own in found)) if is_written else UNREADABLE
    return members_claim(context.names, values)


PREDICATES: dict[str, Predicate] = {
    **dict.fromkeys(("between", "at_most", "at_least", "less_than", "greater_than"), _limits),
    **dict.fromkeys(("equals", "has_length"), _limits),
    "positive": _least(1),
    "non_negative": _least(0),
    "non_zero": _each("{} != 0"),
    "even": _each("{} is even"),
    "odd": _each("{} is odd"),
    "prime": _each("{} is prime"),
    "not_equal": _not_equal,
    "multiple": _multiple,
    "coprime": _coprime,
    "power": _power,
    "test_limit": _test_limit,
}
