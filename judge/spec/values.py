"""An input as plain Python values, by the names that its spec gives them."""

from collections.abc import Collection
from typing import Any

from judge.model.errors import BrokenProblem
from judge.spec.errors import IllegalInput
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.model import Spec
from judge.spec.reading import read_tokens, typed

TESTS = "tests"


def names_in(spec: Spec) -> list[str]:
    """The values of each test are under one name."""
    inner = names_in_a_test(spec)
    names = (own.name for own in spec.fields if not own.is_hidden and own.name not in inner)
    return list(dict.fromkeys([*names, *[TESTS] * bool(inner)]))


def names_in_a_test(spec: Spec) -> list[str]:
    return [field.name for field in _fields_of_a_test(spec)]


def values_of(spec: Spec, names: Collection[str], text: bytes) -> dict[str, Any]:
    """Only the format is checked. Raises BrokenProblem."""
    try:
        instance = typed(read_tokens(spec, text), spec)
    except IllegalInput as error:
        raise BrokenProblem(f"the input does not fit the spec: {error}") from None
    fields = (field for field in spec.fields if field.name in names and not field.is_hidden)
    values = {field.name: _nested(instance, field, spec.root)[0] for field in fields}
    if TESTS in names and (inner := _fields_of_a_test(spec)):
        columns = (_nested(instance, field, field.scope.path[1]) for field in inner)
        keys = [field.name for field in inner]
        values[TESTS] = [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]
    return values


def _fields_of_a_test(spec: Spec) -> list[Field]:
    tests = next((scope for scope in spec.root.children if scope.is_tests), None)
    return [field for field in spec.fields if tests in field.scope.path and not field.is_hidden]


def _nested(instance: Instance, field: Field, outer: Scope) -> list[Any]:
    """For each row of the outer scope. A query of another kind has None."""
    column = instance.columns[field]
    column = list(map(float, column)) if field.decimals else column
    for scope in reversed(field.scope.path[len(outer.path) :]):
        lists = [column[start:end] for start, end in instance.spans(scope)]
        column = [next(iter(own), None) for own in lists] if scope.is_kind else lists
    return column
