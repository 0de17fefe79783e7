"""Read an input by its spec, and check it."""

import re
from bisect import bisect_right
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from judge.model.errors import BrokenProblem
from judge.spec.errors import IllegalInput
from judge.spec.expressions.evaluation import UNDEFINED, evaluate
from judge.spec.expressions.nodes import Expr, Position
from judge.spec.instance import Instance
from judge.spec.json_notation import Bare, is_quoted, read_json
from judge.spec.layout import NEWLINE, Field, Role, Scope
from judge.spec.model import Spec
from judge.spec.syntax.tree import End
from judge.spec.writing import LONG_DIGITS, shortened, write_tokens

_INTEGER = r"(?:0|-?[1-9][0-9]*+)"
_INTEGERS = re.compile(rf"(?:{_INTEGER} )*+")


def read_input(spec: Spec, text: bytes) -> Instance:
    """The amount of whitespace does not matter, but which line a value is on does."""
    check(spec, instance := typed(read_tokens(spec, text), spec))
    return instance


def read_tokens(spec: Spec, text: bytes) -> Instance:
    """Only the format is checked, and only counts become numbers."""
    decoded = text.decode(errors="replace")
    if spec.root.is_json:
        return _with_counts_checked(read_json(spec.root, decoded), spec)
    instance = _Reader(spec, decoded).read()
    own = _line_lengths(decoded)
    if own[1:] or not spec.is_one_line:
        _require_lines(own, _line_lengths(write_tokens(instance, spec.root)[0].decode()))
    return instance


def _with_counts_checked(instance: Instance, spec: Spec) -> Instance:
    for scope in spec.scopes:
        for field in (field for field in scope.count.fields if not field.is_hidden):
            if column := [own for own in instance.columns[field] if isinstance(own, str)]:
                instance.columns[field] = _values(field, column)
        if (
            not scope.is_kind
            and instance.column(scope.count, scope.outer) != instance.counts[scope]
        ):
            raise IllegalInput(f"a list has another length than in {spec.quote(scope.line)}")
    return instance


def _require_json_type(field: Field, column: list[Any]) -> None:
    wanted = str if is_quoted(field) else Bare
    for token in (token for token in column if type(token) not in (wanted, int)):
        found = f'"{shortened(token)}"' if wanted is Bare else shortened(token)
        raise IllegalInput(
            f"{field.name} is {found}, which must {'not ' * (wanted is Bare)}be a string"
        )


def _require_lines(own: list[int], wanted: list[int]) -> None:
    if own != wanted:
        at = next((at for at, (a, b) in enumerate(zip(own, wanted, strict=False)) if a != b), 0)
        raise IllegalInput(f"its line {at + 1} has {own[at]:,} values, not {wanted[at]:,}")


def typed(tokens: Instance, spec: Spec) -> Instance:
    """`spec` has the format that the tokens were read by, and perhaps other rules."""
    instance = Instance(spec.root)
    for read, item in zip(_read_items(tokens.root), _read_items(spec.root), strict=True):
        if isinstance(item, Scope) and isinstance(read, Scope):
            instance.counts[item] = tokens.counts[read]
        elif isinstance(item, Field) and isinstance(read, Field):
            column = tokens.columns[read]
            if spec.root.is_json:
                _require_json_type(item, column)
            is_typed = column and isinstance(column[0], int) and item.is_number
            instance.columns[item] = column if is_typed else _values(item, list(map(str, column)))
            if item.length:
                instance.columns[item.length] = list(map(len, instance.columns[item]))
    return instance


def check(spec: Spec, instance: Instance) -> None:
    for rule in spec.rules:
        if not rule.holds(instance):
            raise IllegalInput(rule.violation(instance, spec.quote(rule.line)), rule.line)


def why_illegal(spec: Spec, text: bytes) -> str:
    try:
        read_input(spec, text)
    except IllegalInput as error:
        return str(error)
    return ""


def split_tests(spec: Spec, text: bytes) -> list[bytes]:
    assert spec.tests
    try:
        return write_tokens(read_tokens(spec, text), spec.tests)
    except IllegalInput as error:
        raise BrokenProblem(f"an input does not fit the spec: {error}") from None


def _line_lengths(text: str) -> list[int]:
    return list(filter(None, map(len, map(str.split, text.split(NEWLINE)))))


@lru_cache(maxsize=8)
def _read_items(root: Scope) -> list[Field | Scope]:
    """Those that a spec has whatever its rules are."""
    items = (own for own in root.walk() if isinstance(own, Scope) or own.role is not Role.LENGTH)
    return sorted(items, key=lambda item: item.line)  # rules decide which argument is made first


class _RowFormat(NamedTuple):
    items: list[Any]
    is_flat: bool  # each row has one token for each item


@lru_cache(maxsize=256)
def _row_format(scope: Scope) -> _RowFormat:
    """It takes longer to find than a small input takes to read."""
    skipped = [NEWLINE, *(own for own in scope.fields if own.role in (Role.LENGTH, Role.COUNT))]
    has_spaces = any(" " in field.alphabet for field in scope.fields)
    items = [item for item in scope.items if item not in skipped]
    return _RowFormat(items, not scope.children and not has_spaces)


class _Reader:
    def __init__(self, spec: Spec, text: str) -> None:
        self._spec, self._text = spec, text
        self._tokens, self._at = text.split(), 0
        self._instance = Instance(spec.root)
        self._instance.columns = {field: [] for field in spec.fields}
        self._instance.counts |= {scope: [] for scope in spec.scopes}
        self._row: dict[Scope, int] = {}
        self._counts = {field for scope in spec.scopes for field in scope.count.fields}

    def read(self) -> Instance:
        self._read_rows(self._spec.root, 1)
        if self._at < len(self._tokens):
            raise IllegalInput(
                f"it goes on after its end, with '{shortened(self._tokens[self._at])}'"
            )
        return self._instance

    def _read_rows(self, scope: Scope, count: int) -> None:
        items, is_flat = _row_format(scope)
        if count > len(self._tokens) + 1000 * (not is_flat) and scope.line:
            raise IllegalInput(f"it is too short for {self._spec.quote(scope.line)}")
        if not is_flat:
            for row in range(1, count + 1):
                self._read_row(scope, row)
        elif count:  # each row is as wide as the next, so columns are slices
            tokens = self._take(count * len(items), scope)
            for at, item in enumerate(items):
                self._store(item, tokens[at :: len(items)])

    def _read_row(self, scope: Scope, row: int) -> None:
        self._row[scope] = row
        for item in _row_format(scope).items:
            if isinstance(item, Scope) and item.until:
                self._read_until_end(item)
            elif isinstance(item, Scope):
                self._instance.counts[item].append(count := self._count(item))
                self._read_rows(item, count)
            elif isinstance(item, Field) and item.role is Role.KIND:
                self._store_kind(item)
            elif isinstance(item, Field) and " " in item.alphabet:
                self._store(item, [self._rest_of_line(scope)])
            else:
                self._store(item, self._take(1, scope))

    def _read_until_end(self, scope: Scope) -> None:
        end, sentinel, count = len(self._tokens), list(scope.sentinel), 0
        if scope.until is End.LINE and self._at < end:
            end = self._line_ends[bisect_right(self._line_ends, self._at)]
        while (start := self._at) < end:
            if sentinel and self._tokens[start : start + len(sentinel)] == sentinel:
                break
            self._read_row(scope, count := count + 1)
            if self._at == start:
                break
        if sentinel and self._at == end:
            raise IllegalInput(
                f"it lacks the '{' '.join(sentinel)}' of {self._spec.quote(scope.line)}"
            )
        self._instance.counts[scope].append(count)
        self._instance.columns[scope.count.fields[0]].append(count)

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split(NEWLINE)

    @cached_property
    def _line_ends(self) -> list[int]:
        """How many tokens there are up to the end of each line."""
        return list(accumulate(len(line.split()) for line in self._lines))

    def _rest_of_line(self, scope: Scope) -> str:
        self._take(1, scope)
        line = bisect_right(self._line_ends, self._at - 1)
        before = self._at - 1 - (self._line_ends[line - 1] if line else 0)
        self._at = self._line_ends[line]
        return self._lines[line].split(None, before)[-1].strip()

    def _count(self, scope: Scope) -> int:
        def latest(part: Expr) -> Any:
            if isinstance(part, Position):
                return self._row[part.scope]
            return self._instance.columns[part.fields[0]][-1]

        if (count := evaluate(scope.count, latest)) is UNDEFINED or count < 0 or count % 1:
            raise IllegalInput(f"it gives no count for {self._spec.quote(scope.line)}")
        return int(count)

    def _take(self, count: int, scope: Scope) -> list[str]:
        self._at += count
        if self._at > len(self._tokens):
            where = f", in {self._spec.quote(scope.line)}" if scope.line else ""
            raise IllegalInput(f"it ends too soon{where}")
        return self._tokens[self._at - count : self._at]

    def _store_kind(self, kind: Field) -> None:
        starts, word = [option.items[0] for option in kind.kinds], self._take(1, kind.scope)[0]
        self._at -= 1
        if word not in starts:
            raise IllegalInput(
                f"'{shortened(word)}' begins no kind of {self._spec.quote(kind.line)}"
            )
        self._instance.columns[kind].append(starts.index(word))

    def _store(self, item: Field | str, tokens: list[str]) -> None:
        if isinstance(item, str):
            if wrong := set(tokens) - {item}:
                raise IllegalInput(f"it has '{shortened(min(wrong))}' where '{item}' belongs")
            return
        self._instance.columns[item] += _values(item, tokens) if item in self._counts else tokens
        if item.length:
            self._instance.columns[item.length] += map(len, tokens)


def _values(field: Field, tokens: list[str]) -> list[Any]:
    if not field.is_number:
        return tokens
    if field.decimals:
        pattern = rf"-?(0|[1-9][0-9]*)(\.[0-9]{{1,{field.decimals}}})?"
        for token in (token for token in tokens if not re.fullmatch(pattern, token)):
            wanted = f"a number with at most {field.decimals} decimals"
            raise IllegalInput(f"{field.name} is '{shortened(token)}', not {wanted}")
        return [Fraction(Decimal(token)) for token in tokens]
    if tokens and not _INTEGERS.fullmatch(" ".join(tokens) + " "):
        token = next(token for token in tokens if not re.fullmatch(_INTEGER, token))
        raise IllegalInput(f"{field.name} is '{shortened(token)}', not a whole number")
    is_long = max(map(len, tokens), default=0) > LONG_DIGITS
    return list(map(int, map(Decimal, tokens))) if is_long else list(map(int, tokens))
