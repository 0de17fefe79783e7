"""Read the formulas that speak of a whole list or set, such as `a_1 < ... < a_n`."""

import re

from judge.inputs.infer.layout import SYMBOL, Layout

_SUBSCRIPTED = r"[A-Za-z]+_\{[^{}]*\}"
_VARIABLE = r"\b[A-Za-z]+(?:_\{[^{}]*\})?"
_ITEM = r"(?P<bar>\|?)(?P<name>[A-Za-z]+)(?:_\{[^{}]*(?:\{[^{}]*\})?\}|[\dA-Za-z]\b)\|?"
_SAME = r"\|?(?P=name)(?:_\{[^{}]*(?:\{[^{}]*\})?\}|[\dA-Za-z]\b)\|?"
_SERIES = re.compile(
    rf"{_ITEM} ?(?P<sign><=|>=|[<>+,]) ?(?:{_SAME} ?(?P=sign) ?)*\.\.\. ?"
    rf"(?:(?P=sign) ?(?:and )?{_SAME} ?)+"
)
_ORDER_OF = {"<": "increasing", "<=": "sorted", ">": "decreasing", ">=": "non-increasing"}
_NEIGHBOURS = re.compile(r"\b([A-Za-z]+)_\{([\w,]*[ij])(?:-1)?\} (<=|>=|<|>) \1_\{\2(?:\+1)?\}")
_SIDE = rf"(?:\([^()]*\)|{_SUBSCRIPTED})"
_UNEQUAL = re.compile(rf"({_SIDE}) != ({_SIDE})")
_NUMBERS = r"-?\d+(?: ?, ?-?\d+)+"
_SET = re.compile(
    rf"((?:{_VARIABLE}, ?)*{_VARIABLE}) ?"
    rf"(?:in \{{ ?({_NUMBERS}) ?\}}|= ?({_NUMBERS})(?!\d|\.\d| ?[<*^]|, ?[.\d]))"
)
# Other ways to write what the patterns above, or a plain comparison, can read.
_PARAPHRASES = [
    (rf"(\w+) ?= ?({_SUBSCRIPTED})(?= <=? .*\.\.\.)", r"\2 = \1; \1 <= \2"),
    (rf"(\.\.\. <=? )({_SUBSCRIPTED}) ?= ?(\w+)", r"\1\2 <= \3; \2 = \3"),
    (
        rf"({_SUBSCRIPTED}) != ({_SUBSCRIPTED}) or ({_SUBSCRIPTED}) != ({_SUBSCRIPTED})",
        r"(\1,\3) != (\2,\4)",
    ),
    (r"\b(([A-Za-z]+)_\{i\}) != (?!\2_)([A-Za-z]+_\{j\})", r"\1 not in {\3}"),
    (rf"({_VARIABLE}) ?= ?(`[^`]+`) or \1 ?= ?(`[^`]+`)", r"\1 is \2 or \3"),
    (rf"({_VARIABLE}) in \{{ ?(-?\d+) ?,[^{{}}]*\.\.\. ?,? ?([^{{}},]+?) ?\}}", r"\2 <= \1 <= \3"),
    (
        rf"({_VARIABLE}) is between (\S+) and (\S+?),?(?: \(?inclusive\)?)?,? or (-?\d+)",
        r"\2 <= \1 <= \3 or \1 = \4",
    ),
    (r"(\([^()]*\)|\S+) equiv (\w+) \(? ?mod (\w+) ?\)?", r"\1 % \3 = \2"),
    (r"\u03a3 +\{? ?(\|?[A-Za-z]+(?:_\{[^{}]*\})?\|?)(?: ?\})?", r"sum(\1)"),
    (r"\b([A-Za-z]+_\{(?:[^{}]|\{[^{}]*\})*\}) is not (`[^`]+`)", r"\1 != \2"),
]


def take_list_rules(sentence: str, layout: Layout) -> tuple[str, list[str]]:
    """Returns the sentence with just `a_i` in the place of each, and their rules."""
    rules: list[str] = []

    def order(base: str, sign: str) -> None:
        names = layout.lookup(base) if sign in _ORDER_OF else []
        rules.extend(f"{name} is {_ORDER_OF[sign]}" for name in names)

    def series(found: re.Match[str]) -> str:
        order(found["name"], found["sign"])
        item = f"{found['bar']}{found['name']}_{{i}}{found['bar']}"
        return f"sum({item}) " if found["sign"] == "+" else f"{item} "

    def neighbours(found: re.Match[str]) -> str:
        order(found[1], found[3])
        return f"{found[1]}_{{i}}"

    def unequal(found: re.Match[str]) -> str:
        sides = list(map(_symbols, found.groups()))
        names = [[layout.lookup(*symbol) for symbol in side] for side in sides]
        if sides[0] != sides[1] and names[0] == names[1] and names[0] and all(names[0]):
            rules.extend(distinct(names[0]))
            return ""
        if re.fullmatch(r"\(1, ?(2, ?)?\.\.\. ?, ?\w\)", found[2]) and names[0] and names[0][0]:
            rules.append(f"count({names[0][0][0]} != i) >= 1")
            return ""
        terms = [side.strip("()").split(",") for side in found.groups()]
        if len(terms[0]) == len(terms[1]) > 1 and found[0].startswith("("):
            return " + ".join(f"|{a} - ({b})|" for a, b in zip(*terms, strict=True)) + " >= 1"
        return found[0]

    def members(found: re.Match[str]) -> str:
        names = [name for symbol in _symbols(found[1]) for name in layout.lookup(*symbol)]
        values = ", ".join(re.findall(r"-?\d+", found[2] or found[3]))
        rules.extend(f"{name} in {{{values}}}" for name in names)
        return ""

    def absent(found: re.Match[str]) -> str:
        own, others = (layout.lookup(*_symbols(side)[0]) for side in found.groups())
        rules.extend(f"{name} not in {other}" for name in own for other in others)
        return "" if own and others else found[0]

    for pattern, plain in _PARAPHRASES:
        sentence = re.sub(pattern, plain, sentence)
    sentence = _SET.sub(members, _NEIGHBOURS.sub(neighbours, _SERIES.sub(series, sentence)))
    sentence = re.sub(rf"({_VARIABLE}) not in \{{ ?({_SUBSCRIPTED}) ?\}}", absent, sentence)
    return _UNEQUAL.sub(unequal, sentence), rules


def distinct(columns: list[list[str]]) -> list[str]:
    """The rules that no two rows are alike. Each column is a list, or several single values."""
    if all(len(names) == 1 for names in columns):
        names = [names[0] for names in columns]
        return [f"({', '.join(names)}) are distinct" if names[1:] else f"{names[0]} is distinct"]
    rows = list(zip(*columns, strict=False))
    pairs = ((rows[a], rows[b]) for b in range(len(rows)) for a in range(b))
    return [" or ".join(f"{x} != {y}" for x, y in zip(*pair, strict=True)) for pair in pairs]


def _symbols(text: str) -> list[tuple[str, str]]:
    return [(symbol["base"], symbol["sub"] or "") for symbol in re.finditer(SYMBOL, text)]
