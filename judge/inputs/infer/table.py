"""Read a format that is drawn as a table of symbols, as on AtCoder."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from judge.inputs.infer.layout import SYMBOL, Layout, plus
from judge.inputs.infer.markup import Statement

_TOKEN = re.compile(rf"(?P<gap>[ ,]*)(?:{SYMBOL}|(?P<other>\.{{2,}}|:|\d+|`[^`\s]+`|[-+?!]))")
_PLACEHOLDER = re.compile(r"(?i)(test)?_?(case|test)s?|query|operation|op|event|command|q")
_MAX_PERIOD = 4
# A drawing does not always show whether a row's items have spaces between them.
_VARIANTS = (
    ("", "as shown"),
    ("", "in rows"),
    ("", "all"),
    ("", "none"),
    ("-i+1", "as shown"),
    ("+i-1", "as shown"),
)


class _Token(NamedTuple):
    base: str  # or the text of an ellipsis or a literal
    subs: tuple[str, ...] = ()
    is_symbol: bool = False
    is_joined: bool = False  # no space comes before it


Row = list[_Token]


class _Unreadable(Exception):
    pass


def table_layouts(statement: Statement) -> Iterator[Layout]:
    """More than one, where only the samples can tell which is meant."""
    blocks: list[list[Row]] = [[]]
    for line in filter(None, statement.input.split("\n")):
        if row := _row(line):
            blocks[-1].append(row)
        elif blocks[-1]:
            blocks.append([])
    is_one_value = list(map(len, blocks[0])) == [1]
    if is_one_value and any(blocks[1:]) and re.search(r"(?i)\bcases\b", statement.input):
        # The tests are told, and not drawn.
        blocks[0] += map(_row, ("case_{1}", ":", f"case_{{{blocks[0][0][0].base}}}"))
    quoted = [_row(text) for text in re.findall(r"`([^`\n]+)`", statement.legend)]
    lines = [_row(line) for line in statement.legend.split("\n")]
    for kinds in ([row for block in blocks[1:] for row in block], quoted + lines):
        for slope, joining in _VARIANTS if blocks[0] else ():
            with suppress(_Unreadable):
                reader = _Reader(blocks[1:], kinds, slope, joining)
                reader.read(blocks[0], "")
                yield reader.layout


def _row(line: str) -> Row:
    """Empty unless the line is nothing but symbols."""
    row, position = Row(), 0
    line = line.strip("`") if line.count("`") == 2 and " " in line else line
    while position < len(line):
        if not (found := _TOKEN.match(line, position)):
            return []
        position, base = found.end(), found["base"]
        subs = tuple(re.split(r",(?![^{]*\})", found["sub"])) if found["sub"] else ()
        if base and not subs and (pasted := re.match(r"(\d+)", line[position:])):  # as A1
            subs, position = (pasted[1],), position + pasted.end()
        text = base or re.sub(r"\.{2,}", "...", found["other"])
        row.append(_Token(text, subs, bool(base), bool(row) and not found["gap"]))
    words = [token for token in row if token.is_symbol and len(token.base) > 2 and not token.subs]
    is_prose = len(words) > 1 and any(token.base.islower() for token in words)
    return [] if is_prose or (len(row) > 1 and row[-1].base == ":" and words) else row


def _is_gap(row: Row) -> bool:
    return all(token.base in (":", "...") for token in row)


def _bases(row: Row) -> list[str]:
    return list(dict.fromkeys(token.base for token in row if token.is_symbol))


def _varying(first: _Token, last: _Token) -> int | None:
    """Which subscript differs."""
    pairs = enumerate(zip(first.subs, last.subs, strict=False))
    return next((at for at, (own, other) in pairs if own != other), None)


def _with_gaps(rows: list[Row]) -> list[Row]:
    """Rows S_1 to S_8 that are all drawn are a list too."""
    result: list[Row] = []
    for _, group in groupby(rows, key=_bases):
        run = list(group)
        numbers = [row[0].subs[:1] for row in run]
        is_list = len(run) > 4 and numbers == [(str(at + 1),) for at in range(len(run))]
        result += [run[0], _row(":"), run[-1]] if is_list else run
    return result


class _Reader:
    def __init__(self, later: list[list[Row]], kinds: list[Row], slope: str, joining: str) -> None:
        self._joining = joining  # which lists are strings
        self.layout = Layout()
        self._later, self._kinds = [block for block in later if block], kinds
        self._slope = slope  # how a row's length changes from one to the next

    def read(self, rows: list[Row], indent: str) -> None:
        done, rows = 0, _with_gaps(rows)
        for gap in (at for at, row in enumerate(rows) if _is_gap(row)):
            if gap < done or (gap + 1 < len(rows) and _is_gap(rows[gap + 1])):
                continue
            before = [row for row in rows[done:gap] if not _is_gap(row)]
            start, period, end = self._repeated(before, rows[gap + 1 :])
            for row in before[:start]:
                self.layout.lines.append(indent + self._parts(row, None))
            self._repeat(
                before[start : start + period], rows[gap + 1 + end - period : gap + 1 + end], indent
            )
            done = gap + 1 + end
        for row in rows[done:]:
            self.layout.lines.append(indent + self._parts(row, None))

    def _repeated(self, before: list[Row], after: list[Row]) -> tuple[int, int, int]:
        """Around a gap: where the repetition starts, its lines in each turn, and where it ends."""

        def is_alike(rows: list[Row], others: list[Row]) -> bool:
            return bool(rows) and list(map(_bases, rows)) == list(map(_bases, others))

        for period in range(1, _MAX_PERIOD + 1):
            if len(turn := after[:period]) < period or not is_alike(before[-period:], turn):
                continue
            start, end = len(before) - period, period
            while start >= period and is_alike(before[start - period : start], turn):
                at = _varying(before[start][0], turn[0][0])
                if at is None or _varying(before[start - period][0], before[start][0]) != at:
                    break
                start -= period
            while is_alike(after[end : end + period], turn) and after[end][0].subs[-1:] != ("1",):
                end += period
            return start, period, end
        raise _Unreadable

    def _repeat(self, first: list[Row], last: list[Row], indent: str) -> None:
        start, count = self._span(first[0][0], last[0][0])
        lines = self.layout.lines
        is_placeholder = len(first) == len(first[0]) == 1 and _PLACEHOLDER.fullmatch(
            first[0][0].base
        )
        if is_placeholder and re.search("(?i)case|test", first[0][0].base) and self._later:
            lines.append(f"{indent}{count} tests:")
            self.read(self._later.pop(0), indent + "    ")
        elif is_placeholder and (kinds := self._query_kinds()):
            lines.append(f"{indent}{count} lines: {kinds}")
        else:
            rows = [max(pair, key=len) for pair in zip(first, last, strict=True)]
            is_growing = len(first[0]) < len(last[0])
            parts = [self._parts(row, start, is_growing) for row in rows]
            if parts[1:]:
                lines += [f"{indent}{count} times:", *(f"{indent}    {part}" for part in parts)]
            else:
                lines.append(f"{indent}{count} lines: {parts[0]}")

    def _span(self, first: _Token, last: _Token) -> tuple[int, str]:
        """The first index, and the count."""
        at = _varying(first, last)
        if at is None and not last.subs and last.base[:-1] == first.base:  # pasted, as A1 ... AN
            at, last = 0, last._replace(subs=(last.base[-1],))
        if (
            at is None
            or not first.subs[at].isdigit()
            or not (end := self.layout.count(last.subs[at]))
        ):
            raise _Unreadable
        return int(first.subs[at]), plus(end, 1 - int(first.subs[at]))

    def _query_kinds(self) -> str:
        kinds: dict[str, Row] = {}
        for row in self._kinds:
            has_names = all(token.is_symbol or token.base == "..." for token in row[1:])
            if row and not row[0].is_symbol and row[0].base not in (":", "...") and has_names:
                kinds[row[0].base] = max(kinds.get(row[0].base, []), row, key=len)
        if not any(row[1:] for row in kinds.values()):
            return self._parts(self._later.pop(0)[0], 1) if self._later else ""
        shared: dict[str, str] = {}
        numbers = [row for start, row in kinds.items() if not start.isdigit() or int(start) < 10]
        return " | ".join(self._parts(row, 1, shared=shared) for row in numbers)

    def _parts(
        self,
        row: Row,
        start: int | None,
        is_growing: bool = False,
        shared: dict[str, str] | None = None,
    ) -> str:
        """`start` is the index of the first row, if the row repeats."""
        parts, at, layout = [], 0, self.layout

        def name_of(token: _Token, is_list: bool) -> str:
            if shared is not None and token.base in shared:
                return shared[token.base]
            twins = [other for other in row if other.base == token.base]
            if not is_list:
                return layout.add_scalar(token.base, ",".join(token.subs))
            name = layout.add_list(token.base)
            if twins[1:] and token.subs:
                layout.columns[token.base, token.subs[-1]] = name
            if shared is not None and len(twins) == 1:
                shared[token.base] = name
            return name

        while at < len(row):
            token = row[at]
            if not token.is_symbol:
                if token.base in ("...", ":"):
                    raise _Unreadable
                parts.append(token.base.replace("`", '"'))
                at += 1
                continue
            end, bases = self._run(row, at)
            if end == at + 1:
                parts.append(name := name_of(token, start is not None))
                layout.first_index[name] = start or int(start is None)
            elif all(each.is_symbol for each in row[at:end]):  # as C_{1}C_{2}C_{3}
                parts.append(name := name_of(token, True))
                layout.strings[name] = str(end - at)
            else:
                parts.append(self._array(row[at:end], bases, start is not None, is_growing))
            at = end
        return " ".join(parts)

    def _run(self, row: Row, at: int) -> tuple[int, list[str]]:
        """Where the list that starts here ends, and the names of each of its items."""
        dots = next((index for index in range(at, len(row)) if row[index].base == "..."), None)
        if dots is not None and row[dots + 1 :]:
            after = [token.base for token in row[dots + 1 :]]
            bases = _bases(row[at:dots])
            if len(bases) == 1 and after[0][:-1] == bases[0]:
                return dots + 2, bases
            if row[at].subs and after[: len(bases)] == bases:
                end = dots + 1
                while [token.base for token in row[end : end + len(bases)]] == bases:
                    end += len(bases)
                return end, bases
        end = at + 1
        while end < len(row) and row[end].is_joined and row[end].base == row[at].base:
            end += 1
        return end, [row[at].base]

    def _array(self, tokens: Row, bases: list[str], is_in_rows: bool, is_growing: bool) -> str:
        layout = self.layout
        start, count = self._span(tokens[0], tokens[-len(bases)])
        if is_in_rows and self._slope:
            count = "i" if is_growing and self._slope[0] == "+" else count + self._slope
        names = list(map(layout.add_list, bases))
        layout.first_index |= dict.fromkeys(names, start)
        is_shown = tokens[1].is_joined and tokens[1].is_symbol
        is_string = {"as shown": is_shown, "in rows": is_in_rows, "all": True}.get(self._joining)
        if is_string and len(names) == 1:
            layout.strings[names[0]] = count
            return names[0]
        return f"({' '.join(names)})[{count}]" if names[1:] else f"{names[0]}[{count}]"
