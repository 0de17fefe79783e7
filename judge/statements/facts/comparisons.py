"""Turn a comparison of the statement into rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations

from judge.spec.analysis.names import POSITIONS
from judge.statements.facts.context import UNREADABLE, Claim, Context, claim
from judge.statements.format.outline import Unreadable, shifted
from judge.statements.formulas.printer import Untranslatable, written
from judge.statements.formulas.tree import (
    Chain,
    Group,
    Literal,
    Node,
    Number,
    Operation,
    Series,
    Symbol,
    any_item,
    compared,
    is_constant,
    symbols_in,
)

_ORDERS = {"<": "increasing", "<=": "sorted", ">": "decreasing", ">=": "non-increasing"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def comparison_claims(chain: Chain, context: Context) -> list[Claim]:
    claims = []
    for series in (item for term in chain.terms for item in term if isinstance(item, Series)):
        if series.sign in _ORDERS:
            names = [name for own in symbols_in(series) for name in context.names_of(own)]
            claims.append(claim(*(f"{name} is {_ORDERS[series.sign]}" for name in names)))
    if is_of_indexes(chain, context) or not chain.signs:
        return claims
    links = [own for own in chain.links if not is_of_indexes(own, context)]
    special = [_special_claim(link, context) for link in links]
    parts = [own or _plain_claim(link, context) for own, link in zip(special, links, strict=True)]
    if any(special) or len(links) == 1:
        return [*claims, *parts]
    return [*claims, _plain_claim(chain, context)._replace(parts=parts)]


def is_of_indexes(chain: Chain, context: Context) -> bool:
    """As 1 <= i <= n is."""
    symbols, is_an_index = list(symbols_in(chain)), context.is_an_index
    if not any(map(is_an_index, symbols)):
        return False
    first, *others = chain.terms
    if chain.signs[:1] in (("=",), ("∈",)) and not first[1:] and is_an_index(first[0]):
        return True  # as k = 1, 2, ..., a_n
    if others[1:] and is_an_index(others[0][0]) and Symbol("i") not in others[0]:
        return True  # as 1 <= j <= a_i
    fields = (name for symbol in symbols for name in context.names_of(symbol))
    has_lists = any(context.draft.layout.declaration(name).depth for name in fields)
    return not has_lists and not any(own.subscripts for own in symbols)


def rules_of(chain: Chain, context: Context) -> list[str]:
    """One for each field that its symbols stand for, or none if it cannot be written."""
    symbols = list(dict.fromkeys(symbols_in(chain)))
    meanings = {symbol: _meanings(symbol, symbols, context) for symbol in symbols}
    if not all(meanings.values()):
        return []
    rules = []
    longest: list[str] = max(meanings.values(), key=len, default=[""])
    for at, anchor in enumerate(longest):
        names = {symbol: _beside(anchor, at, own, context) for symbol, own in meanings.items()}
        try:
            terms = [
                ", ".join(_item(own, term, chain, names, context) for own in term)
                for term in chain.terms
            ]
        except Untranslatable:
            return []
        pairs = zip(chain.signs, terms[1:], strict=True)
        rules.append(terms[0] + "".join(f" {sign} {term}" for sign, term in pairs))
    return rules


def condition_of(nodes: Iterable[Node], joiner: str, context: Context) -> str | None:
    """Comparisons as one condition. It is empty if they speak only of indexes."""
    chains = [own for own in nodes if isinstance(own, Chain) and not is_of_indexes(own, context)]
    found = [rules_of(chain, context) for chain in chains]
    return (
        f" {joiner} ".join(own[0] for own in found) if all(len(own) == 1 for own in found) else None
    )


def distinct_rows(columns: Sequence[Sequence[str]]) -> list[str]:
    """The rules that no two rows are alike. Each column is a list, or several single values."""
    if all(len(names) == 1 for names in columns):
        names = [names[0] for names in columns]
        return [f"({', '.join(names)}) are distinct" if names[1:] else f"{names[0]} is distinct"]
    pairs = combinations(zip(*columns, strict=False), 2)
    return [" or ".join(f"{x} != {y}" for x, y in zip(*pair, strict=True)) for pair in pairs]


def _plain_claim(chain: Chain, context: Context) -> Claim:
    return claim(*rules_of(chain, context))


def _item(
    node: Node, term: Sequence[Node], chain: Chain, names: dict[Symbol, str], context: Context
) -> str:
    """A number that is compared with a letter is a letter too."""
    others = (names.get(own, "") for each in chain.terms for own in each if isinstance(own, Symbol))
    if isinstance(node, Number) and any(
        name.partition("[")[0] in context.strings for name in others
    ):
        node = Literal(node.text)
    elif isinstance(node, Literal) and node.text.lstrip("-").isdigit() and not context.strings:
        node = Number(node.text)
    return written(node, lambda symbol: names.get(symbol, ""))


def _beside(anchor: str, at: int, options: list[str], context: Context) -> str:
    """Of a name that is declared on several lines, the one on the anchor's line."""
    rows = {own.name: own.row for own in context.draft.layout.declarations}
    same = [name for name in options if rows.get(name, -1) == rows.get(anchor)]
    return same[0] if len(same) == 1 else options[min(at, len(options) - 1)]


def _meanings(symbol: Symbol, beside: Sequence[Symbol], context: Context) -> list[str]:
    layout = context.draft.layout
    if context.is_an_index(symbol):
        return _position(symbol, beside, context)
    if symbol in context.lengths:
        return [context.lengths[symbol]]
    names = context.names_of(symbol)
    twins = [own for own in beside if own.name == symbol.name and own != symbol]
    # In a_i < a_j, the two stand for single items of one list.
    is_paired = len(twins) == 1 and all(own.subscripts for own in (symbol, *twins))
    is_paired = is_paired and context.names_of(twins[0]) in ([], names)
    is_on_diagonal = len(set(symbol.subscripts)) < len(symbol.subscripts)
    are_lists = all(layout.declaration(name).depth for name in names)
    is_one_item = is_on_diagonal or (is_paired and are_lists)
    if names and not is_one_item:
        return [] if any(context.is_a_letter(symbol, name) for name in names) else names
    return _one_item(symbol, context) or [own for own in [layout.product(symbol)] if own]


def _position(index: Symbol, beside: Sequence[Symbol], context: Context) -> list[str]:
    for symbol in beside:
        for declaration in context.draft.layout.lookup(Symbol(symbol.name))[:1]:
            subscripts = symbol.subscripts or (Symbol("i"),) * declaration.depth
            if index in subscripts[:2] and declaration.depth:
                at = subscripts.index(index)
                shift = (declaration.first_index - 1) * (at == len(subscripts) - 1)
                return [f"({POSITIONS[at]}{shift:+})" if shift else POSITIONS[at]]
    return []


def _one_item(symbol: Symbol, context: Context) -> list[str]:
    """As A[1] for A_1, and A[i+1] for A_{k+1}."""
    layout = context.draft.layout
    found = layout.lookup(Symbol(symbol.name))
    if len(found) != 1 or not 0 < len(symbol.subscripts) <= 2:
        return []
    name, places = found[0].name, []
    for at, (position, subscript) in enumerate(zip(POSITIONS, symbol.subscripts, strict=False)):
        indexes = [own for own in symbols_in(subscript) if context.is_an_index(own)]
        if indexes and at >= found[0].depth:
            return []  # a spec cannot speak of each letter of a string
        with suppress(Unreadable, Untranslatable):
            if indexes:
                is_kept = indexes[0].name in POSITIONS and found[0].depth > 1
                renamed = defaultdict(
                    str, dict.fromkeys(indexes, indexes[0].name if is_kept else position)
                )
                places.append(written(subscript, renamed.__getitem__))
            else:
                places.append(layout.count(shifted(subscript, 1 - _first_index(name, context))))
    return [name + "".join(f"[{own}]" for own in places)] * (len(places) == len(symbol.subscripts))


def _first_index(name: str, context: Context) -> int:
    declaration = context.draft.layout.declaration(name)
    return 0 if declaration.symbol.name in context.counted_from_zero else declaration.first_index


def _special_claim(link: Chain, context: Context) -> Claim | None:
    """Of a comparison that a spec says in another way."""
    (left,), (right,) = link.terms
    sign = link.signs[0]
    match left, sign, right:
        case _, "∈", Group("[", (low, high)) | Series((Number() as low,), (high,)):
            return _plain_claim(Chain(((low,), (left,), (high,)), ("<=", "<=")), context)
        case Symbol() | Series(), "∈", Group("{", members):
            return members_claim(
                [n for own in symbols_in(left) for n in context.names_of(own)], members
            )
        case Symbol(), "∈", Symbol() if context.names_of(left) and context.names_of(right):
            return claim(
                *(f"{own} in {context.names_of(right)[0]}" for own in context.names_of(left))
            )
        case _, "≡", Operation("%", (rest, modulus)):
            return _plain_claim(compared(Operation("%", (left, modulus)), "=", rest), context)
        case Group("(", lefts), "!=", Group("(", rights) if len(lefts) == len(rights):
            return unequal_claim(lefts, rights, context)
        case Series((Symbol() as first,)), "!=", Series((Number("1"),)):
            names = context.names_of(any_item(first))
            return claim(*(f"count({name} != i) >= 1" for name in names))
        case Series((first,), (last,), order), "=", _ if order in _ORDERS:
            bound = rules_of(compared(left, order[0] + "=", right), context)
            return claim(*bound, *rules_of(compared(last, "=", right), context))
        case _, "=", Series((first,), _, order) if order in _ORDERS:
            bound = rules_of(compared(left, order[0] + "=", right), context)
            return claim(*bound, *rules_of(compared(first, "=", left), context))
        case Series(), "!=" | "=", _:
            return UNREADABLE
        case Symbol(), _, Symbol() if left.subscripts and right.subscripts:
            return _of_two_items(left, sign, right, context)
    return None


def members_claim(names: Sequence[str], members: Sequence[Node]) -> Claim:
    with suppress(Untranslatable):
        texts = (
            own.text if isinstance(own, Literal) else written(own, lambda _: "") for own in members
        )
        values = ", ".join(dict.fromkeys(texts))
        return claim(*(f"{name} in {{{values}}}" for name in names))
    return UNREADABLE


def unequal_claim(lefts: Sequence[Node], rights: Sequence[Node], context: Context) -> Claim:
    """Two tuples differ somewhere."""

    def columns(side: Sequence[Node]) -> list[list[str]]:
        return [context.names_of(own) if isinstance(own, Symbol) else [] for own in side]

    own, other = columns(lefts), columns(rights)
    if all(own) and own == other and lefts != rights:
        return claim(*distinct_rows(own))
    if all(own) and own == other[::-1] and len(own) == 2:
        return claim(f"{own[0][0]} {own[1][0]} is a simple graph")
    chains = (compared(left, "!=", right) for left, right in zip(lefts, rights, strict=True))
    return claim(*filter(None, [condition_of(chains, "or", context)]))


def _of_two_items(left: Symbol, sign: str, right: Symbol, context: Context) -> Claim | None:
    lefts, rights = (context.names_of(any_item(own)) for own in (left, right))
    depths = {context.draft.layout.declaration(name).depth for name in (*lefts, *rights)}
    if not lefts or not rights or left.subscripts[:-1] != right.subscripts[:-1]:
        return None
    first, second = left.subscripts[-1], right.subscripts[-1]
    are_any = first != second and all(map(context.is_an_index, (first, second)))
    if left.name != right.name:
        if not are_any or 0 in depths:
            return None
        if sign == "!=":
            return claim(f"{lefts[0]} not in {rights[0]}")
        ends = ("max", "min") if sign[0] == "<" else ("min", "max")
        return (
            claim(f"{ends[0]}({lefts[0]}) {sign} {ends[1]}({rights[0]})")
            if sign in _ORDERS
            else UNREADABLE
        )
    if any(context.is_a_letter(left, name) for name in lefts) and not is_constant(first):
        return (
            claim(f"distinct({lefts[0]}) = |{lefts[0]}|")
            if are_any and sign == "!="
            else UNREADABLE
        )
    if are_any and sign == "!=":
        return claim(*distinct_rows([lefts]))
    is_next = are_any or shifted(first, 1) == second
    if sign in _ORDERS and not is_constant(first) and (is_next or shifted(second, 1) == first):
        return claim(
            *(f"{name} is {_ORDERS[sign if is_next else _MIRRORED[sign]]}" for name in lefts)
        )
    return UNREADABLE if are_any else None


def bounded(context: Context, low: Node | None, high: Node | None, sign: str = "<=") -> Claim:
    """The claim that the subjects lie between those."""
    if not (subjects := tuple(context.measures)):
        return UNREADABLE
    if low is not None and low == high:
        return _plain_claim(Chain((subjects, (low,)), ("=",)), context)
    terms = tuple(
        term for term in ((low,) if low else (), subjects, (high,) if high else ()) if term
    )
    chain = Chain(terms, (sign,) * (len(terms) - 1))
    parts = [_plain_claim(link, context) for link in chain.links]
    return _plain_claim(chain, context)._replace(parts=parts if parts[1:] else ())


def as_terms(context: Context) -> list[str]:
    """The subjects in the spec's notation, or none."""
    found = [rules_of(Chain(((node,),), ()), context) for node in context.measures]
    return [term for terms in found for term in terms] if all(found) else []
