"""What words say of lists: their order, their repeats, and what they must hold."""

from collections.abc import Iterator
from itertools import combinations

from judge.statements.facts.comparisons import condition_of, distinct_rows, rules_of
from judge.statements.facts.context import UNREADABLE, Claim, Context, claim
from judge.statements.facts.numbers import Predicate
from judge.statements.formulas.tree import Chain, Number, Series, symbols_in
from judge.statements.phrases import Phrase

# Statements often say "increasing" where equal neighbours are allowed.
_ORDERS = {
    "increasing": ("increasing", "sorted"),
    "decreasing": ("decreasing", "non-increasing"),
    "sorted": ("sorted",),
    "non_increasing": ("non-increasing",),
}
_SIGNS = {"increasing": "<", "decreasing": ">", "sorted": "<=", "non-increasing": ">="}


def limit_of(phrase: Phrase, context: Context, default: str = "=") -> str | None:
    """As ">= 2" for "at least two"."""
    sign = ">=" if phrase.has("least") else "<=" if phrase.has("most") else default
    amount = rules_of(Chain(((phrase.value("amount") or Number("1"),),), ()), context)
    return f"{'=' if phrase.has('exact') else sign} {amount[0]}" if amount else None


def _distinct(phrase: Phrase, context: Context) -> Iterator[Claim]:
    names, lists = context.names, context.lists
    unequal = [f"{a} != {b}" for a, b in combinations(names, 2)]
    if context.are_letters:
        yield claim(*(f"distinct({name}) = |{name}|" for name in names))
    elif context.are_together and lists:
        rows: dict[int, list[list[str]]] = {}
        for name in lists:
            rows.setdefault(context.draft.layout.declaration(name).row, []).append([name])
        yield claim(*(rule for row in rows.values() for rule in distinct_rows(row)))
    elif not lists or (context.are_counted and unequal):
        yield claim(*unequal) if names[:8] == names else UNREADABLE
    else:  # the strictest reading first
        each = [f"{name} is distinct" for name in lists]
        apart = [f"{a} not in {b}" for a, b in combinations(names, 2) if b in lists]
        rows = {context.draft.layout.declaration(name).row: [] for name in names}
        yield Claim([[*each, *apart], unequal if unequal and len(rows) == 1 else each])


def _no_two(phrase: Phrase, context: Context) -> Iterator[Claim]:
    """The end of "no two points coincide". Without that start it says the opposite."""
    subjects = (own for own in context.sentence.phrases if own.kind == "noun")
    if any(own.skeleton.lexicon.word("told_distinct").match(own.text) for own in subjects):
        yield from _distinct(phrase, context)
    else:
        yield UNREADABLE


def _order(phrase: Phrase, context: Context) -> Iterator[Claim]:
    orders = _ORDERS[phrase.kind][: 1 if phrase.has("strict") else None]
    if len(context.lists) == 1 and not context.are_letters:
        yield Claim([[f"{context.lists[0]} is {order}"] for order in orders])
    elif context.lists and not context.are_counted and not context.are_together:
        yield Claim([[f"{name} is {order}" for name in context.lists] for order in orders])
    elif context.names[1:] and not context.lists:
        yield Claim([[f" {_SIGNS[order]} ".join(context.names)] for order in orders])
    else:
        yield UNREADABLE


def _permutation(phrase: Phrase, context: Context) -> Iterator[Claim]:
    names, source = context.names, phrase.nodes("of")
    strings = [name for name in names if name in context.strings]
    others = [n for own in source for symbol in symbols_in(own) for n in context.names_of(symbol)]
    if source and isinstance(source[0], Series) and isinstance(source[0].first[0], Number):
        others = []
    others = [
        own
        for own in others
        if own in context.strings or context.draft.layout.declaration(own).depth
    ]
    if others:
        yield claim(*(f"{name} is a permutation of {others[0]}" for name in names))
    elif names[1:] and not context.lists:
        yield claim(*(f"{a} != {b}" for a, b in combinations(names, 2)))
    elif strings:
        fields = [field for field in context.fields if field.alphabet]
        yield claim(*(f"distinct({f.name}) = |{f.name}| = {len(f.alphabet)}" for f in fields))
    else:
        rules = [f"{name} is a permutation" for name in context.lists]
        from_zero = [f"0 <= {name}" for name in context.lists]
        yield Claim([rules, [*from_zero, *rules]]) if rules else UNREADABLE


def _exists(phrase: Phrase, context: Context) -> Iterator[Claim]:
    test = condition_of(phrase.nodes("test"), "and", context)
    is_named = not isinstance(phrase.value("amount"), Number)
    limit = ">= 1" if is_named else limit_of(phrase, context, ">=")
    yield claim(f"count({test}) {limit}") if test and limit else UNREADABLE


def _some_query(phrase: Phrase, context: Context) -> Iterator[Claim]:
    """A query of some kind is there if one of its values is."""
    kinds = next((field.kinds for field in context.draft.spec.fields if field.kinds), [])
    number = phrase.value("kind") or phrase.value("number")
    if not isinstance(number, Number) or not number.text.isdigit():
        yield UNREADABLE
        return
    named = [own for own in kinds if own.items[0] == number.text]
    for kind in named or kinds[int(number.text) - 1 : int(number.text)]:
        for field in kind.fields:
            if (
                len(context.draft.fields(field.name)) == 1
                and field.is_number
                and not field.is_hidden
            ):
                yield claim(f"sum(count({field.name} >= {max(field.low, 0)})) >= 1")
                return
    yield UNREADABLE


def _no_three_collinear(phrase: Phrase, context: Context) -> Iterator[Claim]:
    rows = (
        scope.fields for scope in context.draft.spec.scopes if scope.parent and not scope.is_tests
    )
    pairs = [f"({fields[0].name}, {fields[1].name})" for fields in rows if fields[1:]]
    yield claim(*(f"{pair} has no three on a line" for pair in pairs))


def repeats(phrase: Phrase, context: Context) -> Claim:
    """As in "each number occurs at most four times"."""
    limit = limit_of(phrase, context)
    if limit in ("= 1", "<= 1") and context.are_letters:
        return claim(*(f"distinct({name}) = |{name}|" for name in context.names))
    if not limit or not context.lists or not (limit.startswith("<=") or limit == "= 1"):
        return UNREADABLE
    if limit == "= 1" and any(context.draft.layout.declaration(n).depth > 1 for n in context.lists):
        return UNREADABLE  # it is said of the whole grid
    form = {"= 1": "{} is a permutation", "<= 1": "{} is distinct"}.get(limit)
    return claim(*map((form or f"{{}} repeats at most {limit[3:]} times").format, context.lists))


PREDICATES: dict[str, Predicate] = {
    **dict.fromkeys(_ORDERS, _order),
    "distinct": _distinct,
    "no_two": _no_two,
    "permutation": _permutation,
    "exists": _exists,
    "some_query": _some_query,
    "no_three_collinear": _no_three_collinear,
}
