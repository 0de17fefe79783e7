"""Read a format that is drawn as a table of symbols, as on AtCoder."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, product

from judge.statements.format.outline import (
    Choice,
    Item,
    Outline,
    Part,
    Repeat,
    Row,
    Unreadable,
    extent,
    shifted,
)
from judge.statements.format.queries import Drawn, drawn_row, query_kinds, row_of
from judge.statements.formulas.tree import (
    Dots,
    Node,
    Number,
    Operation,
    Reference,
    Series,
    Symbol,
    symbols_in,
)
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

_TEST = re.compile(r"(?i)(test)?(case|test)s?|dataset")
_QUERY = re.compile(r"(?i)query|operation|op|event|command|q|line")
_MAX_PERIOD, _MAX_ROWS = 4, 80
_GAP: Drawn = (Dots(),)
# A drawing does not always show which lists are strings, or how its rows grow or shrink.
_JOININGS, _SLOPES = ("as drawn", "in rows", "all", "none"), (0, -1, 1)


def table_outlines(sentences: Sequence[Sentence]) -> Iterator[Outline]:
    """More than one, where only the samples can tell which is meant."""
    own = [sentence for sentence in sentences if sentence.role is Role.INPUT]
    runs = groupby(own, key=lambda sentence: sentence.is_drawn)
    blocks = [[drawn_row(each.tokens) for each in run] for is_drawn, run in runs if is_drawn]
    if not blocks or sum(map(len, blocks)) > _MAX_ROWS:
        return
    for choice in [*query_kinds(sentences), None]:
        for slope, joining in product(_SLOPES, _JOININGS):
            with suppress(Unreadable):
                reader = _Reader(blocks[1:], choice, slope, joining)
                yield (outline := reader.read(blocks[0], 0))
                if reader.later:  # the tests, or the rest, may be drawn apart
                    yield (*outline, *reader.read(reader.later.pop(0), 0))


def _bases(row: Drawn) -> list[str]:
    return list(dict.fromkeys(symbol.name for node in row for symbol in symbols_in(node)))


def _first_symbol(row: Drawn) -> Symbol:
    for node in row:
        own = node.first[0] if isinstance(node, Series) else node
        own = own.operands[0] if isinstance(own, Operation) else own
        if isinstance(own, Symbol):
            return own
    raise Unreadable


def _varying(row: Drawn, other: Drawn) -> int | None:
    """Which subscript differs."""
    pairs = zip(_first_symbol(row).subscripts, _first_symbol(other).subscripts, strict=False)
    return next((at for at, (a, b) in enumerate(pairs) if a != b), None)


def _with_gaps(rows: list[Drawn]) -> list[Drawn]:
    """Rows S_1 to S_8 that are all drawn are a list too. Several gaps are one."""
    result: list[Drawn] = []
    if cube := [at for at, row in enumerate(rows) if _is_of_a_cube(row)]:
        rows = [*rows[: cube[0] + 1], _GAP, *rows[cube[-1] :]]
    for bases, group in groupby(rows, key=_bases):
        run = list(group)
        numbers = [_first_symbol(row).subscripts[:1] for row in run if bases]
        is_list = len(run) > 4 and numbers == [(Number(str(at + 1)),) for at in range(len(run))]
        is_a_gap = all(set(row) <= {Dots()} for row in run)
        result += [run[0], _GAP, run[-1]] if is_list else [_GAP] if is_a_gap else run
    return result


def _is_of_a_cube(row: Drawn) -> bool:
    """As V_{1,1,1} ... V_{1,1,N}. Only the first and the last such row matter."""
    return len(_bases(row)) > 0 and _has_series(row) and len(_first_symbol(row).subscripts) == 3


def _around_gap(before: list[Drawn], after: list[Drawn]) -> tuple[int, int, int]:
    """Where the repetition starts, its lines in each turn, and where it ends after the gap."""

    def are_alike(rows: list[Drawn], others: list[Drawn]) -> bool:
        return bool(rows) and list(map(_bases, rows)) == list(map(_bases, others))

    for period in range(1, _MAX_PERIOD + 1):
        if len(turn := after[:period]) < period or not are_alike(before[-period:], turn):
            continue
        start, end = len(before) - period, period
        while start >= period and are_alike(before[start - period : start], turn):
            at = _varying(before[start], turn[0])
            if at is None or _varying(before[start - period], before[start]) != at:
                break
            start -= period
        while are_alike(after[end : end + period], turn):
            is_first = _first_symbol(after[end]).subscripts[-1:] == (Number("1"),)
            is_before_a_gap = after[end + period :][:1] == [_GAP]
            if is_first and (_varying(before[start], turn[0]) != 0 or is_before_a_gap):
                break  # another list begins
            end += period
        return start, period, end
    raise Unreadable


class _Reader:
    def __init__(
        self, later: list[list[Drawn]], choice: Choice | None, slope: int, joining: str
    ) -> None:
        self.later = list(later)  # the drawings that follow the first
        self._choice, self._slope, self._joining = choice, slope, joining

    def read(self, rows: list[Drawn], depth: int) -> Outline:
        parts, done, rows = list[Part](), 0, _with_gaps(rows)
        for gap in (at for at, row in enumerate(rows) if row == _GAP):
            before, after = rows[done:gap], rows[gap + 1 :]
            start, period, end = _around_gap(before, after)
            parts += (self._row(row, depth) for row in before[:start])
            parts.append(self._repeat(before[start : start + period], after[end - period : end]))
            done = gap + 1 + end
        return (*parts, *(self._row(row, depth) for row in rows[done:]))

    def _repeat(self, first: list[Drawn], last: list[Drawn]) -> Repeat:
        symbol = _first_symbol(first[0])
        start, count = extent(symbol, _first_symbol(last[0]))
        if first == [(symbol,)] and _TEST.fullmatch(symbol.name) and self.later:
            return Repeat(count, self.read(self.later.pop(0), 0), start, is_tests=True)
        if first == [(symbol,)] and _QUERY.fullmatch(symbol.name):
            if self._choice:
                self.later.clear()
                return Repeat(count, (self._choice,), start)
            if self.later:
                return Repeat(count, self.read(self.later.pop(0), 1), start)
            if symbol.name[1:]:
                raise Unreadable
        rows = (max(pair, key=_has_series) for pair in zip(first, last, strict=True))
        is_growing = _has_series(last[0]) and not _has_series(first[0])
        body: Outline = tuple(self._row(row, 1, is_growing) for row in rows)
        if _is_of_a_cube(first[0]):
            ends = (Symbol("", _first_symbol(own[0]).subscripts[1:]) for own in (first, last))
            inner_start, inner_count = extent(*ends)
            body = (Repeat(inner_count, body, inner_start),)
        return Repeat(count, body, start)

    def _row(self, drawn: Drawn, depth: int, is_growing: bool = False) -> Row:
        items = row_of(drawn).items
        lists = (isinstance(own, Item) and own.count is not None for own in items)
        varied = (
            self._varied(own, depth, is_growing) if is_list and isinstance(own, Item) else own
            for own, is_list in zip(items, lists, strict=True)
        )
        return Row(tuple(varied))

    def _varied(self, item: Item, depth: int, is_growing: bool) -> Item:
        count: Node | None = item.count
        if depth and self._slope and count:
            sloped = Operation("+-"[self._slope < 0], (count, Reference("i")))
            is_a_triangle = is_growing and self._slope > 0
            count = Reference("i") if is_a_triangle else shifted(sloped, -self._slope)
        joinings = {"as drawn": item.is_string, "in rows": bool(depth), "all": True}
        is_string = joinings.get(self._joining, False) and not item.symbols[1:]
        return replace(item, count=count, is_string=is_string)


def _has_series(row: Drawn) -> bool:
    return any(isinstance(node, Series) for node in row)
