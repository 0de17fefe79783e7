"""Read a format that is told in sentences, as on Codeforces and Kattis."""

import re
from collections.abc import Iterator

from judge.inputs.infer.layout import SYMBOL, Layout
from judge.inputs.infer.markup import Statement
from judge.inputs.infer.wording import NUMBER_WORDS

_SUB = r"(?:_\{[^{}]*\})"
_NAME = rf"(?<![\w`'-])(?:[A-Za-z]{{1,3}}{_SUB}|[A-Za-z][\dij]?'?(?![\w`-]))"
_COUNT = rf"(?:\d+ ?\*? ?)?(?:[A-Za-z]{_SUB}?|\d+|{'|'.join(NUMBER_WORDS)})(?: ?[-+*] ?\w\b)?"
_THINGS = (
    r"(?:(?:space|single|comma)[- ]separated |[a-z-]{4,} ){0,3}?"
    r"(?:integers?|numbers?|strings?|words?|values?|reals?|characters?|letters?|digits?)\b"
)
_REPEATED = re.compile(
    rf"(?:next|following|subsequent|[Tt]hen|follows?|followed by|there are|of the|last)"
    rf" (?P<a>{_COUNT}) (?:more )?(?:lines|rows)"
    rf"|(?<!\w)(?P<b>{_COUNT}) (?:more )?(?:lines|rows) follow"
)
_ONE_LINE = re.compile(
    r"(?i)\b(?:first|second|third|fourth|fifth|next|last|final|only|following|single|one|a) line\b"
    r"|\b(?:input|case) (?:consists|contains|starts|begins|is)\b|\bthen follows?\b"
)
_ARRAY = re.compile(rf"(?<![\w-])(?P<count>{_COUNT}) (?P<things>{_THINGS})")
_CLAUSES = re.compile(
    r"(?<=[^.]\.)\s+(?=[A-Z]|\w\b)|\n|, (?=followed by|and the \w+ line|the second)"
)


def sentences(text: str) -> list[str]:
    return [
        part.strip() for part in re.split(r"(?<=[^.]\.)\s+(?=[A-Z(]|\w\b)|\n", text) if part.strip()
    ]


def prose_layouts(statement: Statement) -> Iterator[Layout]:
    layout, indent, pending = Layout(), "", ""
    for clause in filter(None, map(_without_bounds, _CLAUSES.split(statement.input))):
        repeated = _REPEATED.search(clause)
        start = repeated or _ONE_LINE.search(clause)
        count = repeated and layout.count(_digits(repeated["a"] or repeated["b"]))
        if not start and not (pending and re.search(r"\b(lines?|them)\b", clause)):
            continue
        is_explanation = re.search(r"(?i)^(each|the i-?th)\b(?!.*\bcase).*\bline", clause)
        if is_explanation and not (repeated or pending):
            continue
        count = count or pending
        parts = _parts(clause[start.end() if start else 0 :], layout, is_repeated=bool(count))
        pending = "" if parts else count
        if not parts:
            continue
        layout.lines.append(indent + f"{count} lines: " * bool(count) + parts)
        if (
            len(layout.lines) == 1
            and " " not in parts
            and re.search(r"number of (test|case)", clause)
        ):
            layout.lines.append(f"{parts} tests:")
            indent = "    "
    if layout.lines:
        yield layout


def names_in_order(statement: Statement) -> list[tuple[str, str]]:
    """The symbols of the Input section as they first come, each with its subscript."""
    text = re.sub(rf"({_NAME})(?:, {_NAME})* ?,? ?\.\.\. ?,? ?{_NAME}", r"\1", statement.input)
    found: dict[tuple[str, str], None] = {}
    for name in re.finditer(_NAME, text):
        symbol = re.fullmatch(SYMBOL, name[0])
        if symbol and not _is_a_word(name, text):
            sub = symbol["sub"] or ""
            is_index = sub in ("i", "j") or (sub.isdigit() and f"{symbol['base']}_{{i}}" in text)
            found[symbol["base"], "" if is_index else sub] = None
    return [symbol for symbol in found if symbol[0] not in ("i", "j")]


def _digits(count: str) -> str:
    return NUMBER_WORDS.get(count.lower(), count)


def _is_a_word(name: re.Match[str], text: str) -> bool:
    follows = text[name.end() :]
    is_article = name[0] in ("a", "A", "I") and re.match(r" (?!and\b|or\b|is\b)(\w\w|`)", follows)
    return (
        bool(is_article)
        or follows.startswith((".e", ".g"))
        or text[: name.start()].endswith(("i.", "e."))
    )


def _without_bounds(clause: str) -> str:
    """`integer 1 <= n <= 9` and `integer n (1 <= n <= 9)` both become `integer n`."""
    clause = re.sub(r" ?\((?:[^()]|\([^()]*\))*\)", _subject_if_unnamed, clause)
    bound = r"-?\d[\d.^()* ]*"
    clause = re.sub(rf"{bound}<=? (?=[A-Za-z|])| (?:<=?|>=?|!=) {bound}(?<! )", "", clause)
    return re.sub(r"\s+", " ", clause).strip()


def _subject_if_unnamed(found: re.Match[str]) -> str:
    if found.string[: found.start()].endswith("^"):
        return found[0]
    is_named = re.search(rf"{_NAME}$", found.string[: found.start()])
    subject = re.match(r" ?\([^<]*<=? ([A-Za-z]) <", found[0])
    return f" {subject[1]}" if subject and not is_named else ""


def _parts(text: str, layout: Layout, *, is_repeated: bool) -> str:
    """What one line holds, by the words that follow its mention."""
    parts: list[str] = []
    end = re.search(
        r" --|[—\u2013]|, (?:where|denoting|meaning|which)\b| (?:denoting|meaning)\b", text
    )
    told = text[: end.start()] if end and re.search(_NAME, text[: end.start()]) else text
    position = 0
    for phrase in re.finditer(rf"(?:(?<![\w-])(?P<count>{_COUNT}) )?(?P<things>{_THINGS})", told):
        is_description = phrase[0].endswith("number") and told[phrase.end() :].startswith(" of")
        is_joined = re.search(
            r"\b(and|by|then|with)( an?| the)?( list of)? $", told[: phrase.start()]
        )
        if phrase.start() < position or is_description or (parts and not is_joined):
            continue
        count = _digits(phrase["count"] or "1") if phrase["count"] not in ("a", "A") else "1"
        listed = re.match(
            rf"[:,]? ((?:{_NAME}|\.\.\.)(?:(?:,? and | ?, ?| )(?:{_NAME}|\.\.\.))*)",
            told[phrase.end() :],
        )
        position = phrase.end() + (listed.end() if listed else 0)
        found = re.finditer(_NAME, told[:position]) if listed else ()
        names = [
            name[0] for name in found if name.start() >= phrase.end() and not _is_a_word(name, told)
        ]
        names = list(dict.fromkeys(names))
        is_text = re.search("character|letter|digit", phrase["things"])
        if (
            count.isdigit()
            and int(count) <= 10
            and not (listed and "..." in listed[0])
            and not (is_text and count != "1")
        ):
            names = names[: int(count)] if phrase["count"] else names
            unnamed = "s" if re.search("string|word", phrase["things"]) else "x"
            parts += [_add(name, layout, is_repeated) for name in names or [unnamed] * int(count)]
        elif length := layout.count(count):
            name = layout.add_list(
                re.split(r"_|(?<=\w)[\dij]", names[0])[0] if names else "s" if is_text else "a"
            )
            layout.strings |= {name: length} if is_text else {}
            parts.append(name if is_text else f"{name}[{length}]")
    if not parts:
        names = [name[0] for name in re.finditer(_NAME, told) if not _is_a_word(name, told)]
        known = {base for base, _ in layout.scalars} | {"i", "j"}
        parts = [
            _add(name, layout, is_repeated) for name in dict.fromkeys(names) if name not in known
        ]
    return " ".join(parts)


def _add(name: str, layout: Layout, is_repeated: bool) -> str:
    base, _, sub = name.rstrip("}").partition("_{")
    if is_repeated and sub in ("", "i", "j"):
        return layout.add_list(base[:-1] if base[1:] in ("i", "j") else base)
    return layout.add_scalar(base, sub)
