"""Read and write the input of a function solver: one JSON value a line.

A list in the spec is a JSON list, and so is a row of several values. No count is written.
"""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from judge.spec.errors import IllegalInput
from judge.spec.expressions.nodes import FieldValue
from judge.spec.instance import Instance
from judge.spec.layout import NEWLINE, Field, Role, Scope
from judge.spec.rules.binary_tree import in_order, level_order
from judge.spec.syntax.tree import Notation

Formatter = Callable[[list[Any], Field], list[str]]
_Item = Field | Scope | str


class Bare(str):
    """The text of a number, true or false. Any other str was in quotes."""


DECODER = json.JSONDecoder(parse_int=Bare, parse_float=Bare, parse_constant=Bare)


def is_quoted(field: Field) -> bool:
    return not field.is_number and not (field.words and {*field.words} <= {"true", "false"})


def values_in(text: str) -> list[Any]:
    """Raises IllegalInput."""
    try:
        return [DECODER.decode(line) for line in text.split(NEWLINE) if line.strip()]
    except (ValueError, RecursionError):
        raise IllegalInput("it is not one JSON value a line") from None


@lru_cache(maxsize=256)
def _written_items(scope: Scope) -> list[_Item]:
    items = [
        item
        for item in scope.items
        if item != NEWLINE and not (isinstance(item, Field) and item.is_hidden)
    ]
    # An argument that counts a list is made before that, wherever it stands.
    is_sorted = scope.notation is Notation.ARGUMENTS
    return sorted(items, key=lambda item: getattr(item, "line", 0)) if is_sorted else items


def _is_one_value(scope: Scope) -> bool:
    """Whether a row is its only item, and no list of its items."""
    first, *others = _written_items(scope)
    is_a_row = NEWLINE in scope.items or scope.is_kind
    return not others and (not is_a_row or (isinstance(first, Scope) and not first.is_kind))


def _with_role(scope: Scope, role: Role) -> Field | None:
    return next((field for field in scope.fields if field.role is role), None)


def write_json(instance: Instance, formatter: Formatter) -> bytes:
    root, writer = instance.root, _Writer(instance, formatter)
    if root.notation is Notation.ARGUMENTS:
        lines = list(writer.rows(root)[0])
    else:
        *constructor, scope = _written_items(root)
        assert isinstance(scope, Scope)
        calls = [[writer.column(item, root)[0] for item in constructor], *writer.rows(scope)]
        lines = [_list([call[0] for call in calls]), _list([_list(call[1:]) for call in calls])]
    return "".join(line + NEWLINE for line in lines).encode()


def _list(texts: Any) -> str:
    return f"[{','.join(texts)}]"


class _Writer:
    def __init__(self, instance: Instance, formatter: Formatter) -> None:
        self._instance, self._formatter = instance, formatter

    def rows(self, scope: Scope) -> list[Any]:
        """For each row, the texts of its items."""
        if kind := _with_role(scope, Role.KIND):
            rows = [iter(self.rows(each)) for each in kind.kinds]
            return [next(rows[at]) for at in self._instance.columns[kind]]
        columns = (self.column(item, scope) for item in _written_items(scope))
        return list(zip(*columns, strict=True))

    def column(self, item: _Item, scope: Scope) -> list[str]:
        instance = self._instance
        if isinstance(item, str):
            is_number = item.lstrip("-").isdigit()
            return [item if is_number else json.dumps(item)] * instance.rows(scope)
        if isinstance(item, Field):
            texts = self._formatter(instance.columns[item], item)
            return list(map(json.dumps, texts)) if is_quoted(item) else texts
        if _is_one_value(item):
            texts = self.column(_written_items(item)[0], item)
        else:
            texts = list(map(_list, self.rows(item)))
        if depth := _with_role(item, Role.DEPTH):
            depths, spans = instance.columns[depth], instance.spans(item)
            return [_list(level_order(texts[start:end], depths[start:end])) for start, end in spans]
        return [_list(texts[start:end]) for start, end in instance.spans(item)]


def read_json(root: Scope, text: str) -> Instance:
    """Its columns hold texts, but for those of hidden fields. Raises IllegalInput."""
    reader, values = _Reader(root), values_in(text)
    if root.notation is Notation.CALLS:
        values = _as_calls(values)
    elif len(values) != (count := len(_written_items(root))):
        raise IllegalInput(f"it has {len(values)} arguments, not {count}")
    reader.read_rows(root, [values])
    reader.set_counts()
    return reader.instance


def _as_calls(lines: list[Any]) -> list[Any]:
    """The name and the arguments of the constructor, and then a list of the other calls."""
    match lines:
        case [[_, *_] as names, [*arguments]] if len(names) == len(arguments):
            if all(isinstance(each, list) for each in arguments):
                first, *others = ([name, *own] for name, own in zip(names, arguments, strict=True))
                return [*first, others]
    raise IllegalInput("it is not a list of calls and a list of their arguments")


class _Reader:
    def __init__(self, root: Scope) -> None:
        self.instance, self._items = Instance(root), list(root.walk())

    def read_rows(self, scope: Scope, rows: list[Any]) -> None:
        if kind := _with_role(scope, Role.KIND):
            self._read_kinds(kind, rows)
            return
        items = _written_items(scope)
        for row in (row for row in rows if not isinstance(row, list) or len(row) != len(items)):
            raise IllegalInput(f"it has {_shown(row)} where a list of {len(items)} values belongs")
        for at, item in enumerate(items):
            self._read_column(item, [row[at] for row in rows])

    def set_counts(self) -> None:
        """A count that is no argument is the length of the first list that it counts."""
        instance = self.instance
        for item in self._items:
            count = item.count if isinstance(item, Scope) else None
            if isinstance(item, Scope) and isinstance(count, FieldValue) and count.field.is_hidden:
                owners = instance.owners(count.field.scope, item.outer)
                lengths = dict(zip(owners[::-1], instance.counts[item][::-1], strict=True))
                rows, unknown = range(instance.rows(count.field.scope)), max(0, count.field.low)
                instance.columns.setdefault(count.field, [lengths.get(r, unknown) for r in rows])

    def _read_kinds(self, kind: Field, rows: list[Any]) -> None:
        starts = [each.items[0] for each in kind.kinds]
        for row in (
            row for row in rows if not (isinstance(row, list) and row and row[0] in starts)
        ):
            raise IllegalInput(f"it has {_shown(row)}, which is of no known kind")
        column = self.instance.columns[kind] = [starts.index(row[0]) for row in rows]
        for at, scope in enumerate(kind.kinds):
            self.instance.counts[scope] = [int(own == at) for own in column]
            self.read_rows(scope, [row for row in rows if row[0] == starts[at]])

    def _read_column(self, item: _Item, values: list[Any]) -> None:
        if isinstance(item, Scope):
            self._read_lists(item, values)
        elif isinstance(item, Field):
            self.instance.columns[item] = list(_tokens(values, item))
        elif wrong := [value for value in values if value != item]:
            raise IllegalInput(f"it has {_shown(wrong[0])} where '{item}' belongs")

    def _read_lists(self, scope: Scope, lists: list[Any]) -> None:
        for value in (value for value in lists if not isinstance(value, list)):
            raise IllegalInput(f"it has {_shown(value)} where a list belongs")
        if depth := _with_role(scope, Role.DEPTH):
            trees = list(map(in_order, lists))
            lists = [values for values, _ in trees]
            self.instance.columns[depth] = [each for _, depths in trees for each in depths]
        self.instance.counts[scope] = list(map(len, lists))
        rows = [row for own in lists for row in own]
        if _is_one_value(scope):
            self._read_column(_written_items(scope)[0], rows)
        else:
            self.read_rows(scope, rows)


def _tokens(values: list[Any], field: Field) -> Iterator[str]:
    for value in values:
        if not isinstance(value, str | bool):
            raise IllegalInput(f"it has {_shown(value)} where {field.name} belongs")
        yield Bare(str(value).lower()) if isinstance(value, bool) else value


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value):,}"
    return value[:30] if isinstance(value, Bare) else json.dumps(value)[:30]
