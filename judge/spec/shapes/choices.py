"""The shapes of a string, of a list of words, or of the kinds of some queries.

They draw and recognise each choice by its place among the choices, from 0.
"""

from dataclasses import replace
from functools import cache

from judge.spec.layout import Field, Role
from judge.spec.shapes.base import PERIODIC, RANDOM, REVERSED, SORTED, Shape, Span, by_name

_FEW = 5


def _palindrome(span: Span) -> list[int]:
    half = span.drawn((span.rows + 1) // 2)
    return half + half[: span.rows // 2][::-1]


def _fibonacci(span: Span) -> list[int]:
    word, before = [0, min(1, span.high)], [0]
    while len(word) < span.rows:
        word, before = word + before, word
    return word[: span.rows]


def _odd_one_last(span: Span) -> list[int]:
    return [*[0] * (span.rows - 1), min(1, span.high)][: span.rows]


def _only(choice: int, name: str, *, is_audited: bool) -> Shape:
    return Shape(f"only {name}", lambda span: [choice] * span.rows, is_audited=is_audited)


def _mostly(choice: int, name: str) -> Shape:
    return Shape(
        f"mostly {name}",
        lambda span: [choice if span.rng.random() < 0.9 else other for other in span.drawn()],
        lambda values, span: 2 * values.count(choice) > len(values),
    )


_ONE_LETTER = Shape("of one letter", lambda span: span.few(1), lambda own, span: len(set(own)) == 1)
COMMON_SHAPES = by_name(
    replace(RANDOM, weight=81),
    replace(SORTED, is_audited=False),
    replace(REVERSED, weight=0, is_audited=False),
    Shape("alternating", lambda span: span.repeated(range(min(2, span.high + 1)))),
    Shape("ending in an odd one", _odd_one_last),
    Shape("beginning with an odd one", lambda span: _odd_one_last(span)[::-1]),
    Shape(
        "of two kinds",
        lambda span: span._replace(high=min(1, span.high)).drawn(),
        lambda values, span: len(set(values)) == 2,
    ),
    Shape("cycling through all", lambda span: span.repeated(range(span.high + 1))),
    replace(PERIODIC, weight=8),
    Shape(
        "a palindrome",
        _palindrome,
        lambda values, span: values == values[::-1] and len(set(values)) > 1,
        weight=6,
        is_audited=True,
    ),
    Shape("a Fibonacci word", _fibonacci),
)


def choice_shapes(field: Field) -> dict[str, Shape]:
    if field.role is Role.KIND:
        return _shapes(tuple(f"of kind {scope.items[0]}" for scope in field.kinds), is_string=False)
    names = tuple(f"'{choice}'" for choice in field.alphabet or field.words)
    return _shapes(names, is_string=bool(field.alphabet))


@cache
def _shapes(names: tuple[str, ...], *, is_string: bool) -> dict[str, Shape]:
    """Of many choices, only the first and the last get shapes of their own."""
    own = range(len(names)) if len(names) <= _FEW else (0, len(names) - 1)
    is_binary = len(names) == 2
    return by_name(
        COMMON_SHAPES[RANDOM.name],
        *(_only(at, names[at], is_audited=is_binary) for at in own),
        *[replace(_ONE_LETTER, is_audited=True)] * (is_string and not is_binary),
        *COMMON_SHAPES.values(),
        *(_mostly(at, names[at]) for at in own),
    )
