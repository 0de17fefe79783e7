"""The text of a check.py, with what is known of the problem filled in."""

import keyword
from collections.abc import Iterator

from judge.checking.function import TEXTS
from judge.model.checking import Comparison, FixedPart
from judge.spec.model import Spec
from judge.spec.values import names_in, names_in_a_test

_UNFINISHED = 'raise NotImplementedError("assert here that the output is right")'


def skeleton(spec: Spec | None, comparison: Comparison) -> str:
    """It raises until it is filled in, so that it cannot accept a wrong output."""
    names = names_in(spec) if spec else []
    is_usable = not any(keyword.iskeyword(name) or name in TEXTS for name in names)
    parameters = [*(names if names and is_usable else ["input"]), "output", "answer"]
    inner = names_in_a_test(spec) if spec and is_usable else []
    part = comparison.fixed_part or FixedPart()
    case = ".lower()" * comparison.ignores_case
    body = [
        '"""Reject by a failed assert. `answer` is the jury\'s, or else empty."""',
        *(_for_tests(inner, part, case) if inner else _for_one_test(part, case)),
    ]
    return f"def check({', '.join(parameters)}):\n" + "".join(f"    {line}\n" for line in body)


def _for_one_test(part: FixedPart, case: str) -> Iterator[str]:
    yield f"tokens = output{case}.split()"
    yield from _hints(part)
    yield _UNFINISHED


def _for_tests(names: list[str], part: FixedPart, case: str) -> Iterator[str]:
    yield f"tokens = iter(output{case}.split())  # read each with next(tokens)"
    yield "for test in tests:"
    yield f"    {', '.join(names)} = {', '.join(f'test.{name}' for name in names)}"
    yield from (f"    {line}" for line in (*_hints(part), _UNFINISHED))
    yield 'assert next(tokens, None) is None, "too much output"'


def _hints(part: FixedPart) -> Iterator[str]:
    if part.keywords:
        yield f"# An answer may be {' or '.join(map(repr, part.keywords))}, as the jury's says."
    if part.number:
        yield f"# Compare {part.number} with the jury's."
