"""Find the comparisons in a sentence, and write them with the description's names."""

import re
from collections.abc import Iterator

from judge.inputs.infer.layout import SYMBOL, Layout

_ITEM = r"(?P<bar>\|?)(?P<name>[A-Za-z]+)(?:_\{[^{}]*(?:\{[^{}]*\})?\}|[\dA-Za-z]\b)\|?"
_SAME = r"\|?(?P=name)(?:_\{[^{}]*(?:\{[^{}]*\})?\}|[\dA-Za-z]\b)\|?"
_SERIES = re.compile(
    rf"{_ITEM} ?(?P<sign><=|>=|[<>+,]) ?(?:{_SAME} ?(?P=sign) ?)*\.\.\. ?(?:(?P=sign) ?{_SAME} ?)+"
)
_ORDER_OF = {"<": "increasing", "<=": "sorted", ">": "decreasing", ">=": "non-increasing"}
_NEIGHBOURS = re.compile(r"\b([A-Za-z]+)_\{([\w,]*[ij])(?:-1)?\} (<=|>=|<|>) \1_\{\2(?:\+1)?\}")
_SIDE = r"(?:\([^()]*\)|[A-Za-z]+_\{[^{}]*\})"
_UNEQUAL = re.compile(rf"({_SIDE}) != ({_SIDE})")
_TOKEN = re.compile(
    rf"(?P<gap> *)(?:(?P<number>\d+(?:\.\d+)?(?:e\d+)?)|{SYMBOL}|(?P<sign><=|>=|!=|=>|\S))"
)
_COMPARISON = re.compile(r" ?(<=|>=|!=|<|>|=) ?")
_FUNCTIONS = ("min", "max", "sum", "gcd")
_INDEXES = ("i", "j", "k")


def take_list_rules(sentence: str, layout: Layout) -> tuple[str, list[str]]:
    """Rules on whole lists, as `a_1 < ... < a_n`, and the sentence with just `a` in their place."""
    rules: list[str] = []

    def order(base: str, sign: str) -> None:
        rules.extend(
            f"{name} is {_ORDER_OF[sign]}" for name in layout.lookup(base) if sign in _ORDER_OF
        )

    def series(found: re.Match[str]) -> str:
        order(found["name"], found["sign"])
        item = f"{found['bar']}{found['name']}_{{i}}{found['bar']}"
        return f"sum({item}) " if found["sign"] == "+" else f"{item} "

    def neighbours(found: re.Match[str]) -> str:
        order(found[1], found[3])
        return f"{found[1]}_{{i}}"

    def unequal(found: re.Match[str]) -> str:
        sides = [
            [(s["base"], s["sub"] or "") for s in re.finditer(SYMBOL, side)]
            for side in found.groups()
        ]
        names = [layout.lookup(*symbol) for symbol in sides[0]]
        is_same = [base for base, _ in sides[0]] == [base for base, _ in sides[1]]
        if (
            is_same
            and sides[0] != sides[1]
            and all(names)
            and names == [layout.lookup(*s) for s in sides[1]]
        ):
            rules.extend(distinct(names))
            return ""
        terms = [side.strip("()").split(",") for side in found.groups()]
        if len(terms[0]) == len(terms[1]) > 1:
            return " + ".join(f"|{a} - ({b})|" for a, b in zip(*terms, strict=True)) + " >= 1"
        return found[0]

    sentence = _NEIGHBOURS.sub(neighbours, _SERIES.sub(series, sentence))
    sentence = re.sub("\u03a3 +(\\|?[A-Za-z]+(?:_\\{[^{}]*\\})?\\|?)", r"sum(\1)", sentence)
    return _UNEQUAL.sub(unequal, sentence), rules


def distinct(columns: list[list[str]]) -> list[str]:
    """The rules that no two rows are alike. Each column is a list, or several single values."""
    if all(len(names) == 1 for names in columns):
        names = [names[0] for names in columns]
        return [f"({', '.join(names)}) are distinct" if names[1:] else f"{names[0]} is distinct"]
    rows = list(zip(*columns, strict=False))
    pairs = ((rows[a], rows[b]) for b in range(len(rows)) for a in range(b))
    return [
        " + ".join(f"|{x} - {y}|" for x, y in zip(*pair, strict=True)) + " >= 1"
        if columns[1:]
        else f"{pair[0][0]} != {pair[1][0]}"
        for pair in pairs
    ]


def chains(sentence: str, layout: Layout) -> Iterator[str]:
    """Each run of formula that compares something, as it is written."""
    run, was_operand = "", False
    for token in _TOKEN.finditer(sentence + " ;"):
        base, sign = token["base"], token["sign"]
        is_known = base and (
            base in (*_FUNCTIONS, *_INDEXES)
            or token["sub"]
            or len(base) == 1
            or names_of(token, layout)
        )
        is_operand = bool(token["number"] or is_known)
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


def translated(chain: str, layout: Layout) -> list[str] | None:
    """A rule for each field that its symbols stand for. A range of an index gives none."""
    symbols = [
        s
        for s in re.finditer(SYMBOL, chain)
        if s["base"] not in _FUNCTIONS and not re.search(r"\de$", chain[: s.end()])
    ]
    meanings = {symbol[0]: names_of(symbol, layout) for symbol in symbols}
    indexes = {text for text, names in meanings.items() if not names and text in _INDEXES}
    is_of_a_list = any(s["sub"] and s["sub"][-1] in indexes for s in symbols)
    if indexes and not is_of_a_list:
        return []
    if any(not names and text not in indexes for text, names in meanings.items()) or indexes - {
        "i"
    }:
        return None
    rules = []
    for at in range(max(map(len, meanings.values()), default=0)):
        chosen = {text: names[min(at, len(names) - 1)] for text, names in meanings.items() if names}
        shift = max((layout.first_index.get(name, 1) for name in chosen.values()), default=1) - 1
        chosen.setdefault("i", f"(i{shift:+})" if shift else "i")
        rule = re.sub(SYMBOL, lambda symbol: chosen.get(symbol[0], symbol[0]), chain)  # noqa: B023
        rules.append(
            re.sub(r"\^\((\w+)\)", r"^\1", _COMPARISON.sub(r" \1 ", rule)).replace(" * ", "*")
        )
    return rules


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
        items = [item.strip() for item in re.split(r",(?![^({]*[)}])", parts[at])]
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
