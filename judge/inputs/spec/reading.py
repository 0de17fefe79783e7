"""Read an input by its description, and check it."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from judge.inputs.spec.expressions import evaluate
from judge.inputs.spec.instance import LONG_DIGITS, Instance, tidy
from judge.inputs.spec.model import NEWLINE, Expr, Field, Scope, Spec
from judge.inputs.spec.properties import holds
from judge.model.errors import BrokenProblem

_INTEGER = r"(?:0|-?[1-9][0-9]*+)"
_INTEGERS = re.compile(rf"(?:{_INTEGER} )*+")


class IllegalInput(Exception):
    """`line` is that of the rule that it breaks, if it breaks one."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line


def read_input(spec: Spec, text: bytes) -> Instance:
    """The amount of whitespace does not matter, but which line a value is on does."""
    check(instance := typed(read_tokens(spec, text), spec))
    return instance


def read_tokens(spec: Spec, text: bytes) -> Instance:
    """Only the format is checked, and only counts become numbers."""
    instance = _Reader(spec, decoded := text.decode(errors="replace")).read()
    rendered = instance.row_texts(spec.root, as_they_are=True)[0]
    own, wanted = _line_lengths(decoded), _line_lengths(rendered)
    if own != wanted:
        at = next(at for at, (a, b) in enumerate(zip(own, wanted, strict=False)) if a != b)
        raise IllegalInput(f"its line {at + 1} has {own[at]:,} values, not {wanted[at]:,}")
    return instance


def typed(tokens: Instance, spec: Spec) -> Instance:
    """`spec` has the format that the tokens were read by, and perhaps other rules."""
    instance = Instance(spec)
    read, wanted = _layout(tokens.spec), _layout(spec)
    for own, scope in zip(read.scopes, wanted.scopes, strict=True):
        instance.counts[scope] = tokens.counts[own]
    columns = map(tokens.columns.__getitem__, read.named)
    for field, column in zip(wanted.named, columns, strict=True):
        is_read = column and isinstance(column[0], int) and field.is_number and not field.words
        instance.columns[field] = column if is_read else _values(field, list(map(str, column)))
        if field.length:
            instance.columns[field.length] = list(map(len, instance.columns[field]))
    return instance


def split_tests(spec: Spec, text: bytes) -> list[bytes]:
    assert spec.tests
    try:
        return list(map(tidy, read_tokens(spec, text).row_texts(spec.tests, as_they_are=True)))
    except IllegalInput as error:
        raise BrokenProblem(f"an input does not fit the description: {error}") from None


def why_illegal(spec: Spec, text: bytes) -> str:
    try:
        read_input(spec, text)
    except IllegalInput as error:
        return str(error)
    return ""


def check(instance: Instance) -> None:
    spec = instance.spec
    for test, scope, line in spec.conditions:
        try:
            results = instance.value(test, scope)
        except ArithmeticError:
            raise IllegalInput(f"{spec.quote(line)} cannot be computed", line) from None
        if instance.rows(scope) and not (all(results) if isinstance(results, list) else results):
            row = results.index(False) if isinstance(results, list) else 0
            plain = [f for f in dict.fromkeys(test.fields) if f.scope in scope.path]
            values = [f"{f.name} = {_short(instance.column(f.expr, scope)[row])}" for f in plain]
            raise IllegalInput(f"{', '.join(values) or 'it'} breaks {spec.quote(line)}", line)
    for rule in spec.properties:
        parent, columns = rule.scope.path[-2], [instance.columns[f] for f in rule.fields]
        ends = [instance.column(end, parent) for end in rule.vertices or ()]
        for at, (start, end) in enumerate(instance.spans(rule.scope)):
            first, last = (ends[0][at], ends[1][at]) if ends else (0, 0)
            if not holds(rule, [column[start:end] for column in columns], first, last):
                raise IllegalInput(f"it breaks {spec.quote(rule.line)}", rule.line)


def _line_lengths(text: str) -> list[int]:
    return list(filter(None, map(len, map(str.split, text.split(NEWLINE)))))


def _short(value: Any) -> str:
    text = str(Decimal(value)) if isinstance(value, int) else str(value)
    text = f"{float(value):.15g}" if isinstance(value, Fraction) else text
    return text if len(text) < 40 else f"{text[:36]}..."


class _Layout:
    """What a reader needs of a description. It takes longer to find than a small input to read."""

    def __init__(self, spec: Spec) -> None:
        self.fields, self.scopes = spec.fields, spec.scopes
        self.named = [field for field in self.fields if not field.name.startswith("|")]
        self.counts = {field for scope in self.scopes for field in scope.count.fields}
        self.parts = {scope: self._parts_of(scope) for scope in (spec.root, *self.scopes)}

    @staticmethod
    def _parts_of(scope: Scope) -> tuple[list[Any], list[Any], bool]:
        """Its items, those of them that are in the text, and whether it has no lists in it."""
        items = [item for item in scope.items if item != NEWLINE]
        written = [item for item in items if not (isinstance(item, Field) and item.is_hidden)]
        return items, written, not scope.children


_layout = lru_cache(maxsize=8)(_Layout)


class _Reader:
    def __init__(self, spec: Spec, text: str) -> None:
        self._spec, layout = spec, _layout(spec)
        self._tokens, self._at = text.split(), 0
        self._instance = Instance(spec)
        self._instance.columns = {field: [] for field in layout.fields}
        self._instance.counts |= {scope: [] for scope in layout.scopes}
        self._row: dict[Scope, int] = {}
        self._counts, self._parts = layout.counts, layout.parts

    def read(self) -> Instance:
        self._read_rows(self._spec.root, 1)
        if self._at < len(self._tokens):
            raise IllegalInput(f"it goes on after its end, with '{_short(self._tokens[self._at])}'")
        return self._instance

    def _read_rows(self, scope: Scope, count: int) -> None:
        items, written, is_flat = self._parts[scope]
        if not count:
            return
        if count > len(self._tokens) + 1000 * (not is_flat):
            raise IllegalInput(f"it is too short for {self._spec.quote(scope.line)}")
        if is_flat:  # each row is as wide as the next, so columns are slices
            tokens = self._take(count * len(written), scope)
            for at, item in enumerate(written):
                self._store(item, tokens[at :: len(written)])
            return
        for row in range(1, count + 1):
            self._row[scope] = row
            for at, item in enumerate(items):
                if isinstance(item, Scope):
                    self._instance.counts[item].append(inner := self._count(item))
                    self._read_rows(item, inner)
                elif item in written:
                    self._store(item, self._take(1, scope))
                elif isinstance(item, Field) and not item.name:
                    self._store_kind(item, items[at + 1 : at + 2 + int(item.high)])

    def _count(self, scope: Scope) -> int:
        def latest(part: Expr) -> Any:
            is_index = part.op == "index"
            return self._row[part.leaf] if is_index else self._instance.columns[part.leaf][-1]

        try:
            if (count := evaluate(scope.count, latest)) >= 0 and not count % 1:
                return int(count)
        except ArithmeticError:
            pass
        raise IllegalInput(f"it gives no count for {self._spec.quote(scope.line)}")

    def _take(self, count: int, scope: Scope) -> list[str]:
        self._at += count
        if self._at > len(self._tokens):
            where = f", in {self._spec.quote(scope.line)}" if scope.line else ""
            raise IllegalInput(f"it ends too soon{where}")
        return self._tokens[self._at - count : self._at]

    def _store_kind(self, kind: Field, options: list[Any]) -> None:
        starts, word = [option.items[0] for option in options], self._take(1, kind.scope)[0]
        self._at -= 1
        if word not in starts:
            raise IllegalInput(f"'{_short(word)}' begins no kind of {self._spec.quote(kind.line)}")
        self._instance.columns[kind].append(starts.index(word))

    def _store(self, item: Field | str, tokens: list[str]) -> None:
        if isinstance(item, str):
            if wrong := set(tokens) - {item}:
                raise IllegalInput(f"it has '{_short(min(wrong))}' where '{item}' belongs")
            return
        self._instance.columns[item] += _values(item, tokens) if item in self._counts else tokens
        if item.length:
            self._instance.columns[item.length] += map(len, tokens)


def _values(field: Field, tokens: list[str]) -> list[Any]:
    values: list[Any] = tokens
    if field.alphabet:
        if wrong := set("".join(tokens)) - set(field.alphabet):
            raise IllegalInput(f"{field.name} has '{min(wrong)}', which is not in its alphabet")
    elif field.decimals:
        pattern = rf"-?(0|[1-9][0-9]*)(\.[0-9]{{1,{field.decimals}}})?"
        for token in (token for token in tokens if not re.fullmatch(pattern, token)):
            wanted = f"a number with at most {field.decimals} decimals"
            raise IllegalInput(f"{field.name} is '{_short(token)}', not {wanted}")
        values = [Fraction(Decimal(token)) for token in tokens]
    elif field.is_number:
        if tokens and not _INTEGERS.fullmatch(" ".join(tokens) + " "):
            token = next(token for token in tokens if not re.fullmatch(_INTEGER, token))
            raise IllegalInput(f"{field.name} is '{_short(token)}', not a whole number")
        is_long = max(map(len, tokens), default=0) > LONG_DIGITS
        values = list(map(int, map(Decimal, tokens))) if is_long else list(map(int, tokens))
    if field.words and (others := set(values) - set(field.words)):
        raise IllegalInput(f"{field.name} is '{_short(min(others))}', which is not in its set")
    return values
