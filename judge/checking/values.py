"""Compare two answers as JSON values."""

import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from judge.checking.compare import USUAL_TOLERANCES, Rejection, quoted
from judge.checking.numbers import are_close
from judge.model.checking import Comparison, Mode, Values
from judge.model.problem import Blob
from judge.storage.blobs import read_all

_NUMBERS = int, float, Decimal  # a bool is none, since types are compared exactly
_LONG_DIGITS = 4000  # beyond this, int() refuses
_MAX_MATCHED_IN_PAIRS = 500
_DECODER = json.JSONDecoder(
    parse_int=lambda digits: int(digits) if len(digits) < _LONG_DIGITS else Decimal(digits)
)


class _Difference(NamedTuple):
    reason: str
    path: tuple[int | str, ...] = ()


def value_of(content: Blob) -> Any:
    """Raises ValueError."""
    try:
        return _DECODER.decode(read_all(content).decode())
    except RecursionError:
        raise ValueError from None


def is_value(content: Blob) -> bool:
    try:
        value_of(content)
    except ValueError:
        return False
    return True


def compare_values(answer: Blob, output: Blob, how: Comparison) -> Rejection | None:
    if (wanted := read_all(answer)) == (got := read_all(output)):
        return None
    try:
        expected, actual = value_of(wanted), value_of(got)
        return _rejection(expected, actual, wanted, got, how)
    except (ValueError, RecursionError):
        side, text = ("output", got) if is_value(wanted) else ("answer", wanted)
        return Rejection(f"the {side} {quoted((text.strip(),))} is not one JSON value")


def _rejection(
    expected: Any, actual: Any, wanted: bytes, got: bytes, how: Comparison
) -> Rejection | None:
    if (found := _difference(expected, actual, how)) is None:
        return None
    outer: tuple[int, ...] = ()
    if how.values is Values.MAYBE_WRAPPED and type(expected) is list and len(expected) == 1:
        expected, outer = expected[0], (0,)
        if (found := _difference(expected, actual, how)) is None:
            return None
    is_free = _is_free(expected, actual, how)
    if is_free and how.ignores_free_part:
        return None
    place = "".join(f"[{json.dumps(step)}]" for step in found.path)
    reason = f"at {place}: " * bool(place) + found.reason
    reason += "" if is_free else _hint(expected, actual, how)
    return Rejection(reason, _offset(wanted, outer + found.path), _offset(got, found.path), is_free)


def _is_free(expected: Any, actual: Any, how: Comparison) -> bool:
    """Whether the statement allows more than the comparison does."""
    if how.fixed_part is None or type(expected) is bool or _kind(expected) != _kind(actual):
        return False
    if not how.mode.is_unordered:
        return True
    if type(expected) is str:
        return sorted(expected) == sorted(actual)
    return not _difference(expected, actual, how._replace(sorts_each_line=True))


def _difference(expected: Any, actual: Any, how: Comparison) -> _Difference | None:
    """The results of a design problem's calls are always in order."""
    return next(_differences(expected, actual, how, -(how.values is Values.OF_CALLS)), None)


def _is_unordered(how: Comparison, depth: int) -> bool:
    is_deep = how.mode is Mode.UNORDERED_TOKENS or how.sorts_each_line
    return how.mode.is_unordered and (depth == 0 or (depth > 0 and is_deep))


def _differences(expected: Any, actual: Any, how: Comparison, depth: int) -> Iterator[_Difference]:
    if type(expected) is list and type(actual) is list and _is_unordered(how, depth):
        yield from _unordered_differences(expected, actual, how, depth)
    elif type(expected) is list and type(actual) is list:
        yield from _inner(enumerate(zip(expected, actual, strict=False)), how, depth)
        if len(expected) != len(actual):
            items = f"{len(expected):,} item" + "s" * (len(expected) != 1)
            yield _Difference(f"expected {items}, got {len(actual):,}")
    elif type(expected) is dict and type(actual) is dict and expected.keys() == actual.keys():
        yield from _inner(((key, (expected[key], actual[key])) for key in expected), how, depth)
    elif not _are_alike(expected, actual, how):
        yield _Difference(f"expected {_shown(expected)}, got {_shown(actual)}")


def _inner(pairs: Iterator[tuple[Any, Any]], how: Comparison, depth: int) -> Iterator[_Difference]:
    for step, (expected, actual) in pairs:
        if type(expected) is not int or type(actual) is not int or expected != actual:
            for found in _differences(expected, actual, how, depth + 1):
                yield found._replace(path=(step, *found.path))


def _unordered_differences(
    expected: list[Any], actual: list[Any], how: Comparison, depth: int
) -> Iterator[_Difference]:
    def key(value: Any) -> Any:
        return _key(value, how, depth + 1)

    def differ(wanted: Any, got: Any) -> bool:
        return any(_differences(wanted, got, how, depth + 1))

    if how.tolerance is None:
        wanted, got = Counter(map(key, expected)), Counter(map(key, actual))
        missing = [each for each in expected if wanted[own := key(each)] > got[own]]
        extra = [each for each in actual if got[own := key(each)] > wanted[own]]
    else:  # rounding errors can sort two items either way
        missing, extra = sorted(expected, key=key), sorted(actual, key=key)
        if len(missing) == len(extra) and not any(map(differ, missing, extra)):
            return
        for item in missing.copy():
            nearby = enumerate(extra[:_MAX_MATCHED_IN_PAIRS])
            if (
                at := next((at for at, each in nearby if not differ(item, each)), None)
            ) is not None:
                del extra[at]
                missing.remove(item)
    parts = [f"{_shown(each)} is missing" for each in missing[:1]]
    if parts := parts + [f"{_shown(each)} is extra" for each in extra[:1]]:
        yield _Difference("in any order, " + ", and ".join(parts))


def _key(value: Any, how: Comparison, depth: int) -> tuple[str, Any]:
    """Equal for values that are the same, and fit for sorting."""
    if type(value) is list:
        keys = [_key(item, how, depth + 1) for item in value]
        return "list", tuple(sorted(keys) if _is_unordered(how, depth) else keys)
    if type(value) is dict:
        return "dict", tuple((name, _key(value[name], how, depth + 1)) for name in sorted(value))
    return _kind(value), value.casefold() if how.ignores_case and type(value) is str else value or 0


def _kind(value: Any) -> str:
    return "number" if type(value) in _NUMBERS else type(value).__name__


def _are_alike(expected: Any, actual: Any, how: Comparison) -> bool:
    if _kind(expected) != _kind(actual) or type(expected) is dict:
        return False
    if type(expected) is str and how.ignores_case:
        return bool(expected.casefold() == actual.casefold())
    if expected == actual or (expected != expected and actual != actual):  # both are NaN
        return True
    if _kind(expected) != "number" or how.tolerance is None:
        return False
    return are_close(str(expected).encode(), str(actual).encode(), how.tolerance, how.error_kind)


def _shown(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=str)
    return quoted((text.encode(errors="backslashreplace"),))[1:-1]


def _hint(expected: Any, actual: Any, how: Comparison) -> str:
    def would_pass(**changes: Any) -> bool:
        return not _difference(expected, actual, how._replace(**changes))

    if not how.mode.is_unordered and would_pass(mode=Mode.UNORDERED_LINES):
        return " (only order differs); see --compare unordered-lines"
    if passing := next((own for own in USUAL_TOLERANCES if would_pass(tolerance=float(own))), ""):
        return f" (the numbers are close); it would pass with --tolerance {passing}"
    return ""


def _offset(content: bytes, path: tuple[int | str, ...]) -> int:
    """Of the item at that path, as far as it goes through lists."""
    text, at = content.decode(), 0

    def after(at: int, signs: str) -> int:
        while text[at : at + 1] and text[at] in signs:
            at += 1
        return at

    for step in path:
        if isinstance(step, str):
            break
        at = after(at, " \t\r\n") + 1
        for _ in range(step):
            at = after(_DECODER.raw_decode(text, after(at, " \t\r\n"))[1], " \t\r\n,")
    return len(text[: after(at, " \t\r\n")].encode())
