"""Find the formats that fit some inputs, from the widths of their lines and the counts in them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from judge.statements.format.layout import Declaration, Layout
from judge.statements.formulas.tree import Symbol

_MAX_LINES, _MAX_SCALARS_IN_A_LINE, _MAX_TRIED = 9, 8, 400
_MAX_KINDS = 6
_OPEN_LIST = "@[&] until EOL"
_SCALARS, _LISTS = "nmkqxyzwcdefgh", "abuvcdefghlr"

Text = list[list[str]]  # the tokens of each line


class _Shape(NamedTuple):
    """One line of a format. In `pattern`, `$` is a new value, `@` a new list, {3} an old value.

    `%` is the count of tests that the input does not give, and `&` that of values.
    """

    pattern: str
    cost: float
    lines: list[int]  # how many it takes, in each input
    values: Sequence[list[str]] = ()  # of each new value, in each input


def sample_layouts(samples: Sequence[bytes], names: Sequence[Symbol] = ()) -> list[Layout]:
    """The simplest first. They are still to be checked. They take `names` in their order."""
    texts = [
        [line.split() for line in sample.decode(errors="replace").splitlines() if line.strip()]
        for sample in samples
    ]
    found = [
        (cost, lines)
        for cost, lines, is_whole in islice(_formats(texts, [], 0), _MAX_TRIED)
        if is_whole
    ]
    firsts = [text[0] for text in texts if text]
    if len(firsts) == len(texts) and all(
        len(first) == 1 and first[0].isdigit() for first in firsts
    ):
        bodies = islice(
            _formats([text[1:] for text in texts], [[first[0] for first in firsts]], 0), _MAX_TRIED
        )
        for cost, lines, _ in bodies:
            if 1 < len(lines) <= 5 and not any("{0}" in line for line in lines):
                found.append((cost + 1, ["$", "{0} times:", *(f"    {line}" for line in lines)]))
    found += _until_an_end(texts)
    found.sort(key=lambda pair: pair[0] - 3 * (_slots(pair[1]) == len(names)))
    return [_named(lines, names) for _, lines in found[:60]]


def _until_an_end(texts: list[Text]) -> Iterator[tuple[float, list[str]]]:
    """Tests with no count, up to a line of zeros or to the end of the file."""
    if not all(text[1:] for text in texts):
        return
    last = texts[0][-1]
    is_marked = set(last) in ({"0"}, {"-1"}) and all(text[-1] == last for text in texts)
    bodies = [text[: len(text) - is_marked] for text in texts]
    head = f"% tests until {' '.join(last) if is_marked else 'EOF'}:"
    widths = {len(row) for body in bodies for row in body}
    for cost, lines, _ in islice(_formats(bodies, [], 0), _MAX_TRIED):
        is_one_line = lines and set(lines[0]) <= set("$ ") and not lines[1:]
        if is_one_line and len(widths) == 1:
            yield cost + 1.2 - is_marked, [head, f"    {lines[0]}"]
        elif 1 < len(lines) <= 3 and any("{" in line for line in lines):
            yield cost + 4 - 3 * is_marked, [head, *(f"    {line}" for line in lines)]


def _slots(lines: list[str]) -> int:
    return sum(line.count("$") + line.count("@") for line in lines)


def _formats(
    texts: list[Text], known: list[list[str]], depth: int
) -> Iterator[tuple[float, list[str], bool]]:
    """Also those that fit only the start of the inputs."""
    yield 0, [], not any(texts)
    if depth == _MAX_LINES or not any(texts):
        return
    for shape in sorted(
        _next_lines(texts, known), key=lambda shape: shape.cost - (max(shape.lines) > 1)
    ):
        rest = [text[taken:] for text, taken in zip(texts, shape.lines, strict=True)]
        for cost, lines, is_whole in _formats(rest, [*known, *shape.values], depth + 1):
            yield cost + shape.cost, [shape.pattern, *lines], is_whole


def _counts(known: list[list[str]]) -> Iterator[tuple[str, list[int], float]]:
    for at, tokens in enumerate(known):
        if all(token.isascii() and token.isdigit() and len(token) < 9 for token in tokens):
            values, name = list(map(int, tokens)), f"{{{at}}}"
            yield name, values, 0
            yield f"{name}-1", [value - 1 for value in values], 0.3
            yield f"{name}+1", [value + 1 for value in values], 0.7
            yield f"2*{name}", [2 * value for value in values], 0.7
            if max(values) < 22:
                yield f"2^{name}", [2**value for value in values], 0.9


def _next_lines(texts: list[Text], known: list[list[str]]) -> Iterator[_Shape]:
    counts = list(_counts(known))
    for count, values, cost in counts:
        blocks = [text[:value] for text, value in zip(texts, values, strict=True)]
        if list(map(len, blocks)) == values and max(values) > (cost > 0):
            for row, more in _rows(blocks, counts):
                yield _Shape(
                    f"{count} lines: {row}", 1 + cost + more + (max(values) == 1) / 2, values
                )
    widths = [len(text[0]) if text else 0 for text in texts]
    for count, values, cost in counts:
        if max(values) > 1 and all(
            value in (0, width) for value, width in zip(values, widths, strict=True)
        ):
            yield _Shape(f"@[{count}]", 1 + cost, [int(value > 0) for value in values])
    if all(texts):
        for before in range(1, 3):  # as in "k a_1 ... a_k"
            if len(set(widths)) > 1 and all(
                text[0][before - 1 : before] == [str(len(text[0]) - before)] for text in texts
            ):
                values_before = [[text[0][at] for text in texts] for at in range(before)]
                pattern = "$ " * before + f"@[{{{len(known) + before - 1}}}]"
                yield _Shape(pattern, 2, [1] * len(texts), values_before)
        if len(set(widths)) > 1 or widths[0] > _MAX_SCALARS_IN_A_LINE:
            yield _Shape(_OPEN_LIST, 5, [1] * len(texts))
    if len(set(widths)) == 1 and (width := widths[0]):
        if width <= _MAX_SCALARS_IN_A_LINE:
            columns = [[text[0][at] for text in texts] for at in range(width)]
            yield _Shape(" ".join("$" * width), 1.4 + 0.3 * width, [1] * len(texts), columns)
        else:
            yield _Shape(f"@[{width}]", 2.5, [1] * len(texts))
        if len(heights := {len(text) for text in texts}) == 1 and (height := min(heights)) > 3:
            for row, more in _rows(texts, []):
                yield _Shape(f"{height} lines: {row}", 3 + more, [height] * len(texts))


def _rows(
    blocks: list[Text], counts: list[tuple[str, list[int], float]]
) -> Iterator[tuple[str, float]]:
    rows = [row for block in blocks for row in block]
    widths = {len(row) for row in rows}
    if len(widths) == 1:
        yield (
            (" ".join("@" * width), 0.2)
            if (width := min(widths)) <= _MAX_SCALARS_IN_A_LINE
            else (f"@[{width}]", 1)
        )
    for count, values, cost in counts:
        pairs = list(zip(blocks, values, strict=True))
        if max(widths) > 2 and all(len(row) == value for block, value in pairs for row in block):
            yield f"@[{count}]", cost + 0.1
        if len(widths) > 1 and all(
            len(row) == value - at for block, value in pairs for at, row in enumerate(block, 1)
        ):
            yield f"@[{count}-i]", cost + 0.5
    if len(widths) > 1:
        for before in range(1, 4):
            for at in range(before):
                if all(row[at : at + 1] == [str(len(row) - before)] for row in rows):
                    yield "@ " * before + f"@[<{before - at}>]", 0.5
        yield _OPEN_LIST, 4
        kinds = sorted({(row[0], len(row)) for row in rows})
        if len(kinds) == len(dict(kinds)) <= _MAX_KINDS and not any(
            '"' in start for start, _ in kinds
        ):
            starts = [start if start.isdigit() else f'"{start}"' for start, _ in kinds]
            if all(re.fullmatch(r'\d|"([A-Za-z]{1,12}|[-+?!*])"', start) for start in starts):
                yield (
                    " | ".join(
                        start + " @" * (width - 1)
                        for start, (_, width) in zip(starts, kinds, strict=True)
                    ),
                    1.5,
                )


def _named(patterns: list[str], names: Sequence[Symbol]) -> Layout:
    """A name with a subscript goes to a list, and one without to a single value."""
    layout = Layout(is_guessed=True)
    is_exact = _slots(patterns) == len(names)
    given, stated = list(names), {symbol.name.lower() for symbol in names}
    scalars: list[str] = []
    # Prose may name a column without a subscript.
    columns = sum(line.count("@") for line in patterns)
    spare = [own for own in names if not own.subscripts][_slots(patterns) - columns :]
    if len(spare) + sum(bool(own.subscripts) for own in names) <= columns and not is_exact:
        given = [Symbol(own.name, (Symbol("i"),)) if own in spare else own for own in names]

    def declare(sign: str, depth: int, row: int) -> str:
        fitting = (own for own in given if is_exact or bool(own.subscripts) == (sign == "@"))
        taken = {*layout.names, *stated}
        letters = {"$": _SCALARS, "@": _LISTS, "%": "t", "&": "kwz"}[sign]
        unused = Symbol(next((own for own in letters if own not in taken), "v"))
        if (symbol := next(fitting, unused) if sign in "$@" else unused) in given:
            given.remove(symbol)
        return layout.declare(Declaration("", symbol, depth, row=row))

    for row, pattern in enumerate(patterns):
        line, own = "", list[str]()
        for part in re.findall(r'\{\d+\}|<\d>|"[^"]*"|.', pattern):
            if part in ("$", "@", "%", "&"):
                own.append(declare(part, int(part == "@"), row))
                scalars += own[-1:] * (part == "$")
                layout.tests = own[-1] if part == "%" else layout.tests
                part = own[-1]
            elif part[0] in "{<":
                part = scalars[int(part[1:-1])] if part[0] == "{" else own[-1 - int(part[1:-1])]
            line += part
        layout.lines.append(line)
    return layout
