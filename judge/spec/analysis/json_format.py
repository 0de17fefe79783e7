"""What the format lines must be like below `arguments:` or `calls:`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.spec.errors import SpecError
from judge.spec.expressions.nodes import Chain, Expr, Name, Sign
from judge.spec.syntax.tree import (
    Array,
    Constraint,
    Header,
    Line,
    Literal,
    Notation,
    Part,
    Repetition,
    Row,
    Value,
)

_CALLS = """calls: has two lines, such as '"Counter" start' and 'q times: "add" x | "get"'"""


def notation_of(lines: Sequence[Line]) -> Notation:
    """Raises SpecError."""
    first, *others = [line for line in lines if line.statement] or [Line(0, 0, None)]
    for line in (line for line in others if isinstance(line.statement, Header)):
        raise SpecError(line.number, f"'{line.text}' must be the first line")
    return first.statement.notation if isinstance(first.statement, Header) else Notation.TEXT


def in_order_of_making(lines: Sequence[Line], notation: Notation) -> list[Line]:
    """The format lines, with the arguments that count or bound a list first. Raises SpecError."""
    own = [
        replace(line, indent=0) for line in lines if isinstance(line.statement, Row | Repetition)
    ]
    for line in own:
        match line.statement, notation:
            case Repetition(row=None), _:
                raise SpecError(line.number, "put what is repeated after the colon")
            case Repetition(unit="test" | "tests"), _:
                raise SpecError(line.number, "a function is called once, so there are no tests")
            case Row(kinds), Notation.ARGUMENTS if kinds[1:] or kinds[0][1:]:
                raise SpecError(line.number, "each argument has a line of its own")
            case Row(((Literal(),),)), Notation.ARGUMENTS:
                raise SpecError(line.number, "an argument needs a name")
    if notation is Notation.CALLS:
        _require_calls(own)
        return own
    counts = (count for line in own for count in _counts_of(line))
    counters = {part.name for count in counts for part in count.walk() if isinstance(part, Name)}
    counting = [Row(((Value(name),),)) for name in counters | set(_limits_of_items(lines))]
    return sorted(own, key=lambda line: line.statement not in counting)


def _limits_of_items(lines: Sequence[Line]) -> Iterator[str]:
    """As n is, in `0 <= u < n`."""
    rows = [line.statement for line in lines if isinstance(line.statement, Row | Repetition)]
    items = {name for row in rows for name in _items_of(row)}
    for line in lines:
        match line.statement:
            case Constraint(Chain(terms, (Sign.LESS | Sign.AT_MOST, *_))):
                names = [
                    {own.name for each in term for own in each.walk() if isinstance(own, Name)}
                    for term in terms
                ]
                yield from names[-1] if any(own & items for own in names[:-1]) else ()


def _items_of(row: Row | Repetition | Part, is_listed: bool = False) -> Iterator[str]:
    match row:
        case Value(name) if is_listed:
            yield name
        case Repetition(row=Row(kinds)) | Row(kinds):
            parts = (part for own in kinds for part in own)
            yield from (
                name for part in parts for name in _items_of(part, isinstance(row, Repetition))
            )
        case Array(inner):
            yield from (name for part in inner for name in _items_of(part, True))


def counts_in(part: Part) -> Iterator[Expr]:
    if isinstance(part, Array):
        yield part.count
        yield from (count for inner in part.parts for count in counts_in(inner))


def _counts_of(line: Line) -> Iterator[Expr]:
    row = line.statement
    if isinstance(row, Repetition):
        yield row.count
        row = row.row
    for parts in row.kinds if isinstance(row, Row) else ():
        yield from (count for part in parts for count in counts_in(part))


def _require_calls(lines: Sequence[Line]) -> None:
    match [line.statement for line in lines]:
        case [Row((constructor,)), Repetition(row=Row(kinds))]:
            if all(isinstance(parts[0], Literal) for parts in (constructor, *kinds)):
                return
    raise SpecError(lines[0].number if lines else 0, _CALLS)
