"""Find the comparisons in a sentence, and write them with the spec's names."""

import re
from collections.abc import Iterator

from judge.inputs.infer.layout import SYMBOL, Layout, plus
from judge.spec.analysis.names import POSITIONS

_LITERAL = r"`(?P<literal>[^`\s]+)`"
_TOKEN = re.compile(
    rf"(?P<gap> *)(?:(?P<number>\d+(?:\.\d+)?(?:e\d+)?)|{SYMBOL}|(?<=[= ]){_LITERAL}"
    r"|(?P<sign><=|>=|!=|=>|`[^`]*`|\S))"
)
_OPERAND = re.compile(rf"\d+e\d+|{_LITERAL}|{SYMBOL}")
_COMPARISON = re.compile(r" ?(?<!`)(<=|>=|!=|<|>|=) ?")
_FUNCTIONS = ("min", "max", "sum", "gcd")
_INDEX = re.compile(r"[ijkq]'?")
_SHIFTED = re.compile(r"([a-z]'?)([-+]\d)?")


def chains(sentence: str, layout: Layout) -> Iterator[str]:
    """Each run of formula that compares something, as it is written."""
    run, was_operand = "", False
    for token in _TOKEN.finditer(sentence + " ;"):
        base, sign = token["base"], token["sign"]
        is_known = base and (
            base in _FUNCTIONS
            or token["sub"]
            or len(base.rstrip("'")) == 1
            or names_of(token, layout)
        )
        is_compared = token["literal"] and run.endswith("=")
        is_operand = bool(token["number"] or is_known or is_compared)
        starts_anew = was_operand and token["gap"] and (is_operand or sign == "(")
        if starts_anew or not (
            is_operand or (sign and re.fullmatch(r"[-+*/^(),|%<>=]|[<>!]=", sign))
        ):
            yield from _split(run)
            run = ""
        if is_operand or (sign and re.fullmatch(r"[-+*/^(),|%<>=]|[<>!]=", sign)):
            run += token[0]
        was_operand = bool(run) and (is_operand or sign == ")") and base not in _FUNCTIONS


def names_of(symbol: re.Match[str], layout: Layout) -> list[str]:
    return layout.lookup(symbol["base"], symbol["sub"] or "") or layout.product(symbol["base"])


def translated(chain: str, layout: Layout, *, as_items: bool = False) -> list[str] | None:
    """A rule for each field that its symbols stand for. A range of an index gives none.

    With `as_items`, a_n is the last item of the list, and not any item.
    """
    symbols = [s for s in _OPERAND.finditer(chain) if s["base"] and s["base"] not in _FUNCTIONS]
    meanings = {
        s[0]: (as_items and _items(s, layout)) or names_of(s, layout) or _items(s, layout)
        for s in symbols
    }
    indexes = {text for text, names in meanings.items() if not names and _INDEX.fullmatch(text)}
    places = {
        index: (at, s)
        for s in symbols
        for at, index in enumerate((s["sub"] or "").split(",")[:2])
        if index in indexes
    }
    if indexes and not places:
        return []
    if any(not names and text not in places for text, names in meanings.items()):
        return None
    for index, (at, symbol) in places.items():
        is_last = at == symbol["sub"].count(",")
        shift = layout.first_index.get(meanings[symbol[0]][0], 1) - 1 if is_last else 0
        meanings[index] = [f"({POSITIONS[at]}{shift:+})" if shift else POSITIONS[at]]
    count = max(map(len, meanings.values()), default=0)
    return [
        _written(chain, {text: names[min(at, len(names) - 1)] for text, names in meanings.items()})
        for at in range(count)
    ]


def condition(text: str, layout: Layout) -> str | None:
    """Comparisons that "and" or "or" join. It is empty if they only speak of indexes."""
    parts = re.split(r",? (and|or) ", text)
    rules = []
    for part in parts[::2]:
        found = [translated(chain, layout) for chain in chains(part, layout)]
        if not found or any(own is None or own[1:] for own in found):
            return None
        rules.append(" and ".join(own[0] for own in found if own))
    joined = "".join(
        f" {word} {rule}" for word, rule in zip(["", *parts[1::2]], rules, strict=True) if rule
    )
    return re.sub(r"^ (and|or)? ", "", joined)


def _items(symbol: re.Match[str], layout: Layout) -> list[str]:
    """As A[1] for A_{1}, and A[i+1] for A_{k+1}."""
    names, subs = layout.lookup(symbol["base"]), re.split(r",(?![^{]*\})", symbol["sub"] or "")
    if len(names) != 1 or not subs[0] or subs[2:]:
        return []
    places = []
    for index, sub in zip(POSITIONS, subs, strict=False):
        if (shifted := _SHIFTED.fullmatch(sub)) and not layout.lookup(shifted[1]):
            places.append(index + (shifted[2] or ""))
        elif place := layout.count(sub):
            places.append(plus(place, 1 - layout.first_index.get(names[0], 1)))
        else:
            return []
    return [names[0] + "".join(f"[{place}]" for place in places)]


def _written(chain: str, names: dict[str, str]) -> str:
    def operand(found: re.Match[str]) -> str:
        literal = found["literal"] and (found["literal"].strip("'") or "'")
        return f'"{literal}"' if literal else names.get(found[0], found[0])

    rule = _OPERAND.sub(operand, _COMPARISON.sub(r" \1 ", chain))
    rule = re.sub(r"(?<=min|max) *\( *", "(", re.sub(r" +\)", ")", rule))
    return re.sub(r"\^\((\w+)\)", r"^\1", rule).replace(" * ", "*")


def links(chain: str) -> list[str]:
    """Each pair of neighbouring terms, for a chain that cannot be taken whole."""
    parts = _COMPARISON.split(chain)
    return [" ".join(parts[at : at + 3]) for at in range(0, len(parts) - 2, 2)]


def _split(run: str) -> Iterator[str]:
    """At commas that end one chain, as in `1 <= n <= 9, 1 <= k <= n`."""
    run = _balanced(run)
    if not _COMPARISON.search(run):
        return
    parts = _COMPARISON.split(run)
    chain, signs = "", 0
    for at in range(0, len(parts), 2):
        items = _between_commas(parts[at])
        is_last, sign = at == len(parts) - 1, "".join(parts[at + 1 : at + 2])
        numeric = [bool(re.match(r"[-\d(]", item)) for item in items]
        if at == 0:
            items = items[-1:] if any(numeric) else items
        elif items[1:] and (any(numeric) or signs > 1 or "!=" in (sign, parts[at - 1])):
            yield chain + items[0]
            chain, signs, items = "", 0, items[-1:] if numeric[-1] else items[1:]
            if is_last:
                return
        chain, signs = f"{chain}{', '.join(items)} {sign} ", signs + 1
    yield chain.strip()


def _between_commas(text: str) -> list[str]:
    items, depth = [""], 0
    for sign in text:
        depth += (sign in "({") - (sign in ")}")
        items[-1:] = [items[-1], ""] if sign == "," and depth <= 0 else [items[-1] + sign]
    return [item.strip() for item in items]


def _balanced(run: str) -> str:
    """Without the brackets and commas of the sentence around it."""
    kept, opened = list(run), []
    for at, sign in enumerate(run):
        if sign == "(":
            opened.append(at)
        elif sign == ")":
            start = opened.pop() if opened else at
            if start == at or _COMPARISON.search(run[start:at]):
                kept[start] = kept[at] = ","
    for at in opened:
        kept[at] = ","
    return (
        re.sub(r"(, *)+", ", ", "".join(kept))
        .strip(" ,")
        .removesuffix("-")
        .strip(" ,-" if run.endswith("-") else " ,")
    )
