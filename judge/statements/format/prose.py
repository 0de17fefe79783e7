"""The outlines that the lines declared in prose may mean. The samples choose among them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from judge.statements.format.lines import Line, Values, symbols_of
from judge.statements.format.outline import (
    Choice,
    Item,
    Outline,
    Repeat,
    Row,
    Unreadable,
    item_of,
)
from judge.statements.formulas.tree import Node, Number, Series, Symbol

_MAX_OUTLINES = 48
_ONE = Number("1")


def prose_outlines(lines: Sequence[Line], choices: Sequence[Choice]) -> Iterator[Outline]:
    """The most literal reading comes first."""
    yield from _outlines(lines, choices)
    if any(line.follows for line in lines):
        yield from _outlines(_continued(lines), choices)


def _continued(lines: Sequence[Line]) -> list[Line]:
    """ "This is followed by ..." may go on with each of the lines before it."""
    result: list[Line] = []
    for line in lines:
        if line.follows:
            result[-1] = replace(result[-1], values=result[-1].values + line.values)
        else:
            result.append(line)
    return result


def _outlines(lines: Sequence[Line], choices: Sequence[Choice]) -> Iterator[Outline]:
    readings = [
        list(dict.fromkeys(_readings(line, _scalars(lines[:at]), choices)))
        for at, line in enumerate(lines)
    ]
    places = product(*(range(len(own)) for own in readings))
    for picked in sorted(islice(places, 5000), key=sum)[:_MAX_OUTLINES]:
        if outline := tuple(p for own, at in zip(readings, picked, strict=True) for p in own[at]):
            yield outline


def _scalars(lines: Sequence[Line]) -> list[Node]:
    """Those that may count something, the latest first."""
    names = (name for line in reversed(lines) if not line.is_repeated for name in line.names)
    return [name for name in names if isinstance(name, Symbol) and not name.subscripts]


def _readings(line: Line, scalars: list[Node], choices: Sequence[Choice]) -> Iterator[Outline]:
    if not line.is_repeated:
        yield from [()] * line.is_vague
        yield from _single_readings(line, scalars)
        return
    counts = [line.count] if line.count else [*scalars[:3], None]
    for count in counts:
        rows = [Row(items, line.sentence) for items in _rows(line.values, scalars, count)]
        bodies: list[Row | Choice] = (
            [*choices, *rows] if line.is_vague else [*rows[:1], *choices, *rows[1:]]
        )
        yield from ((Repeat(count, (body,)),) for body in bodies[:1])
        yield from [()] * line.is_vague  # as "the next 2t lines describe the tests"
        yield from ((Repeat(count, (body,)),) for body in bodies[1:])
        for row in rows[:1]:  # as "two lines with strings s and t"
            if count == Number(str(len(row.items))):
                yield tuple(Row((item,), line.sentence) for item in row.items)
    if not line.count:  # "each line" may be said of just one
        yield from islice(_single_readings(line, scalars), 1)


def _single_readings(line: Line, scalars: list[Node]) -> Iterator[Outline]:
    breaks = [at for at, values in enumerate(line.values) if values.follows]
    for items in _rows(line.values, scalars, None):
        yield (Row(items, line.sentence),)
        last = items[-1]
        if items[1:] and not breaks:
            yield tuple(Row((item,), line.sentence) for item in items)
        if breaks:
            at = sum(len(next(_items(own, scalars, None), ())) for own in line.values[: breaks[0]])
            yield Row(items[:at], line.sentence), Row(items[at:], line.sentence)
        if last.count and not last.is_string:  # one on each line
            column = Row(tuple(Item((symbol,)) for symbol in last.symbols), line.sentence)
            before = (Row(items[:-1], line.sentence),) * bool(items[:-1])
            yield (*before, Repeat(last.count, (column,), last.first_index))


def _rows(
    values: list[Values], scalars: list[Node], lines: Node | None
) -> Iterator[tuple[Item, ...]]:
    for parts in islice(product(*(list(_items(own, scalars, lines)) for own in values)), 6):
        if items := tuple(item for part in parts for item in part):
            yield items


def _items(values: Values, scalars: list[Node], lines: Node | None) -> Iterator[tuple[Item, ...]]:
    """`lines` is the count of the lines, which the values may only repeat."""
    symbols = tuple(symbols_of(values.names))
    singles = tuple(Item((symbol,)) for symbol in symbols)
    lists: list[Item] = []
    if any(isinstance(name, Series) for name in values.names):
        with suppress(Unreadable):
            items = tuple(item_of(n) if isinstance(n, Series) else Item((n,)) for n in values.names)
            if items[1:]:
                yield items
                return
            lists.append(items[0])
    elif values.size == len(symbols) or (values.count is None and values.noun != "list"):
        yield singles
        if values.noun == "character" and symbols[1:]:
            yield (Item(symbols[:1], values.count, is_string=True),)
        if values.size or len(symbols) > 1 + (values.noun == "pair") or values.noun == "string":
            return
    is_counted = values.count and values.count != _ONE
    counts = [values.count] if is_counted else [] if lists else scalars[:3]
    lists += (Item(symbols, count) for count in counts if symbols)
    for item in lists:
        is_a_string = not symbols[1:] and values.noun in ("character", "string", "integer", "")
        joined = [(replace(item, is_string=True),)] * is_a_string
        readings = [(replace(item, is_string=False),)]
        readings = joined + readings if values.noun == "character" else readings + joined
        is_a_column = lines and item.count == lines and (values.count == _ONE or not joined)
        yield from [singles, *readings] if is_a_column else readings + [singles] * bool(lines)
