"""Say in words what is true of one input. `explain` looks for what the failing ones share."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from judge.spec.errors import IllegalInput
from judge.spec.model import Spec
from judge.spec.reading import read_input

_MAX_COMPARED, _FEW_LETTERS = 6, 10


class Properties(NamedTuple):
    facts: set[str]
    measures: dict[str, Any]  # numbers, by their names


def properties_of(spec: Spec, text: bytes) -> Properties:
    facts, measures, scalars = set[str](), dict[str, Any](), {}
    with suppress(IllegalInput):
        instance = read_input(spec, text)
        for field in (field for field in spec.fields if not field.is_hidden):
            name, values = field.name, instance.columns[field]
            is_single = len(values) == 1 and all(each.is_tests for each in field.scope.path[1:])
            if not values:
                continue
            if not field.is_number:
                facts.update(_of_text(name, values, field.alphabet, is_single=is_single))
                measures |= {f"the length of {name}": len(values[0])} if is_single else {}
            elif is_single:
                measures[name] = scalars[name] = values[0]
            else:
                facts.update(_of_list(name, values))
                for words, measure in (("largest", max), ("smallest", min), ("sum", sum)):
                    measures[f"the {words} of {name}"] = measure(values)
        facts.update(_of_scalars(scalars))
    return Properties(facts, measures)


def _of_scalars(values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        yield f"{name} is {'odd' if value % 2 == 1 else 'even' if value % 2 == 0 else 'not whole'}"
        yield from [f"{name} is negative"] * (value < 0)
    for (a, x), (b, y) in combinations(list(values.items())[:_MAX_COMPARED], 2):
        yield f"{a} {'<' if x < y else '>' if x > y else '='} {b}"
        yield from [f"{a} is a multiple of {b}"] * bool(y and x % y == 0)
        yield from [f"{b} is a multiple of {a}"] * bool(x and y % x == 0)


def _of_list(name: str, values: list[Any]) -> Iterator[str]:
    kinds = len(set(values))
    claims = {
        f"all of {name} are negative": max(values) < 0,
        f"all of {name} are positive": min(values) > 0,
        f"all of {name} are even": all(value % 2 == 0 for value in values),
        f"all of {name} are odd": all(value % 2 == 1 for value in values),
        f"all of {name} are equal": kinds == 1,
        f"{name} has a negative value": min(values) < 0,
        f"{name} has a 0": 0 in values,
        f"{name} has a value twice": kinds < len(values),
        f"{name} has no value twice": kinds == len(values),
        f"{name} is sorted": values == sorted(values),
        f"{name} is not sorted": values != sorted(values),
        f"{name} starts with its largest value": values[0] == max(values),
        f"{name} ends with its largest value": values[-1] == max(values),
        f"{name} starts with its smallest value": values[0] == min(values),
        f"{name} ends with its smallest value": values[-1] == min(values),
    }
    yield from (claim for claim, holds in claims.items() if holds)
    most = max(map(values.count, set(values))) if len(values) <= 200 else 0
    yield from (f"{name} has a value {times} times" for times in range(3, min(most, 5) + 1))


def _of_text(name: str, texts: list[str], alphabet: str, *, is_single: bool) -> Iterator[str]:
    if not alphabet:
        yield from (f"{name} {'is' if is_single else 'has'} {word}" for word in set(texts))
        return
    letters = set("".join(texts))
    yield from (f"{name} has '{letter}'" for letter in letters)
    if len(alphabet) <= _FEW_LETTERS:
        yield from (f"{name} has no '{letter}'" for letter in set(alphabet) - letters)
    if is_single and (text := texts[0]):
        yield f"{name} starts with '{text[0]}'"
        yield f"{name} ends with '{text[-1]}'"
        yield from [f"{name} is a palindrome"] * (text == text[::-1])
        yield from [f"{name} has a letter twice"] * (len(letters) < len(text))
