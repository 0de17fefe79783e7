"""Lay out the fields and scopes that a spec's format lines name."""

from collections.abc import Iterator, Sequence

from judge.spec.analysis.json_format import counts_in, in_order_of_making, notation_of
from judge.spec.analysis.names import POSITIONS, Names
from judge.spec.errors import SpecError, on_line
from judge.spec.expressions.nodes import Chain, Expr, Name, Number, Or, Sign, Text, equal
from judge.spec.layout import NEWLINE, Field, Role, Scope
from judge.spec.rules.domain import is_integer
from judge.spec.syntax.tree import Array, End, Line, Literal, Part, Repetition, Row, Until, Value

_MAX_DEPTH = 8


def lay_out(lines: Sequence[Line], names: Names) -> Scope:
    """Returns the root. Its counts still have names in place of fields."""
    root, builder = Scope(notation=notation_of(lines)), _Builder(names)
    lines = in_order_of_making(lines, root.notation) if root.is_json else lines
    blocks = [(-1, root)]  # each with the indentation of the line that opened it
    before: Line | None = None
    for line in lines:
        if not isinstance(statement := line.statement, Row | Repetition):
            continue
        while line.indent <= blocks[-1][0]:
            blocks.pop()
        with on_line(line.number):
            has_own_row = (
                before and isinstance(before.statement, Repetition) and before.statement.row
            )
            if before and has_own_row and line.indent > before.indent:
                raise ValueError(
                    "to repeat it, put what follows the colon above on its own line too"
                )
            if inner := builder.add_line(statement, blocks[-1][1], line.number):
                blocks.append((line.indent, inner))
        before = line
    if not root.items:
        raise SpecError(0, "it names nothing that the input holds, such as a line 'n m'")
    for scope in (item for item in root.walk() if isinstance(item, Scope)):
        if not scope.items:
            raise SpecError(scope.line, "nothing is indented below it")
        if scope.until is End.FILE and (scope.outer is not root or scope is not root.items[-1]):
            raise SpecError(scope.line, "only the last part of the input can run until EOF")
        items = scope.outer.items
        if scope.until is End.LINE and items[items.index(scope) + 1 :][:1] not in ([], [NEWLINE]):
            raise SpecError(scope.line, "only the last part of a line can run until EOL")
    return root


def not_sentinel(scope: Scope) -> Expr | None:
    """A test that a row does not begin with the words that end its list. None if it never can."""
    tests: list[Expr] = []
    for word, start in zip(scope.sentinel, _first_values(scope), strict=False):
        if isinstance(start, frozenset):
            if word not in start:
                return None
            continue
        value, is_number = start
        if is_number and not is_integer(word):
            return None
        other = Number(int(word)) if is_number else Text(word)
        tests.append(Chain(((value,), (other,)), (Sign.UNEQUAL,)))
    if not tests:
        raise ValueError("a row would begin with the words that end the rows")
    return Or(tuple(tests))


def _first_values(scope: Scope) -> Iterator[frozenset[str] | tuple[Name, bool]]:
    """What a row begins with, as far as that is certain: one of some words, or a value with
    whether it is a number."""
    for item in scope.items:
        if isinstance(item, str):
            yield from [frozenset([item])] * (item != NEWLINE)
        elif isinstance(item, Field) and not item.is_hidden:
            yield Name(item.name), item.is_number
        elif isinstance(item, Scope):
            if item.is_kind:
                yield frozenset(str(own.items[0]) for own in scope.children if own.is_kind)
            elif field := next((own for own in item.fields if not own.is_hidden), None):
                outer = [own for own in scope.lists if not own.is_tests]
                places = (*(Name(name) for name in POSITIONS[: len(outer)]), Number(1))
                yield Name(field.name, places), field.is_number
            return


class _Builder:
    """Its methods raise ValueError with the cause."""

    def __init__(self, names: Names) -> None:
        self._names, self._line = names, 0

    def add_line(self, statement: Row | Repetition, scope: Scope, line: int) -> Scope | None:
        """Returns the scope that the indented lines below it go into, if it opens one."""
        self._line = line
        if isinstance(statement, Row):
            self._add_row(statement, scope)
            return None
        if statement.until is End.LINE:
            raise ValueError("only a list on one line can run until EOL, as in 'a[k] until EOL'")
        if statement.unit.startswith("list") and not scope.is_json:
            raise ValueError("'lists' is for the arguments of a function; for text, write 'lines'")
        self._declare_count(statement.count, scope)
        inner = self._add_scope(scope, statement.count, statement.until)
        inner.is_tests = statement.unit.startswith("test")
        scope.items += [NEWLINE] * bool(inner.sentinel)
        if statement.row:
            self._add_row(statement.row, inner)
        return None if statement.row else inner

    def _add_row(self, row: Row, scope: Scope) -> None:
        if len(row.kinds) == 1:
            self._add_parts(row.kinds[0], scope)
        else:
            if len({parts[0] for parts in row.kinds if isinstance(parts[0], Literal)}) < len(
                row.kinds
            ):
                raise ValueError('each kind must begin with a number or a "word" of its own')
            kind = Field("", scope, self._line, Role.KIND, low=0, high=len(row.kinds) - 1)
            scope.items.append(kind)
            for at, parts in enumerate(row.kinds):
                option = Scope(scope, equal(kind.expr, at), self._line, is_kind=True)
                scope.items.append(option)
                self._add_parts(parts, option)
        scope.items.append(NEWLINE)

    def _add_parts(self, parts: Sequence[Part], scope: Scope, row: Scope | None = None) -> None:
        """`row` is the scope of their line, if they lie in a list within it."""
        for part in parts:
            match part:
                case Value(name):
                    scope.items.append(self._names.declare(Field(name, scope, self._line)))
                case Literal(text):
                    scope.items.append(text)
                case Array(until=End.FILE):
                    raise ValueError(
                        "a list on one line runs until EOL; for lines, see 'm lines until EOF:'"
                    )
                case Array(is_grid=True) if not scope.is_json:
                    raise ValueError("write a grid as 'h lines: a[w]'")
                case Array(inner, count, until):
                    for each in () if row else counts_in(part):
                        self._declare_count(each, scope)
                    self._add_parts(inner, self._add_scope(scope, count, until), row or scope)

    def _declare_count(self, count: Expr, scope: Scope) -> None:
        """JSON has no counts, so a new name there stands for the length of its list."""
        if scope.is_json and isinstance(count, Name) and not count.places:
            is_known = count.name in self._names
            if not (is_known and any(own.scope in scope.path for own in self._names[count.name])):
                field = Field(count.name, scope, self._line, Role.COUNT, low=0)
                scope.items.append(self._names.declare(field))

    def _add_scope(self, parent: Scope, count: Expr, until: Until | None) -> Scope:
        if len(parent.path) > _MAX_DEPTH:
            raise ValueError(f"it is nested more than {_MAX_DEPTH} deep")
        if until is not None and parent.is_json:
            raise ValueError("a list in JSON needs no 'until'")
        if until is not None:
            if not isinstance(count, Name) or count.places or count.name in self._names:
                raise ValueError(
                    "with 'until', the count is not in the input, so give it a new name"
                )
            field = Field(count.name, parent, self._line, Role.COUNT, low=int(until is End.LINE))
            parent.items.append(self._names.declare(field))
        scope = Scope(parent, count, self._line, until=until)
        parent.items += [scope, *scope.sentinel]
        return scope
