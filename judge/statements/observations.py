"""Rules that hold in all the samples, and are unlikely to hold there by chance."""

import math
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

from judge.spec.expressions.intervals import interval
from judge.spec.expressions.nodes import When
from judge.spec.layout import Field
from judge.statements.draft import Draft

_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
_NUMBER = re.compile(r"(0|-?[1-9][0-9]*|-0(?=\.))(\.[0-9]+)?")
_LEAST_EVIDENCE = math.log(50)  # against chance


def is_text(tokens: Sequence[str]) -> bool:
    return not all(map(_NUMBER.fullmatch, tokens))


def alphabet_rule(name: str, letters: Iterable[str]) -> str:
    rest, spans = set(letters), ""
    for span, members in _CLASSES.items():
        if rest >= set(members):
            rest, spans = rest - set(members), spans + span
    # A bracket may end the alphabet, a dash may make a range, and a comma may seem to separate.
    signs = sorted(rest, key=lambda sign: (sign == " ", sign in ",-]", sign))
    return f"{name} in [{spans}{''.join(signs)}]"


def observed_domain(name: str, tokens: Sequence[str], *, is_string: bool = False) -> list[str]:
    if not is_string and not is_text(tokens):
        decimals = max((len(token.partition(".")[2]) for token in tokens), default=0)
        return [f"{name} has {decimals} decimals"] * bool(decimals)
    words = sorted(set(tokens))
    is_a_set = (
        1 < len(words) <= 6 and len(tokens) > 2 * len(words) and len(set(map(len, words))) > 1
    )
    if is_a_set and all(word.isalpha() for word in words):
        return [f"{name} in {{{', '.join(words)}}}"]
    letters = set("".join(tokens))
    for members in map(set, _CLASSES.values()):
        # Few letters that keep coming back are a small alphabet; otherwise it is the whole class.
        own, uses = letters & members, sum(sign in members for token in tokens for sign in token)
        if len(own) > 6 or (len(own) > 2 and uses < 3 * len(own)):
            letters |= members
    return [alphabet_rule(name, letters or string.ascii_lowercase)]


def add_domains(draft: Draft) -> None:
    """For a draft with no statement."""
    rules = []
    for name in draft.names_without_domain():
        tokens = draft.seen(name)
        is_binary = len(max(tokens, key=len, default="")) > 3 and set("".join(tokens)) == {"0", "1"}
        is_size = any(field.is_size for field in draft.fields(name))
        are_powers = all(re.fullmatch("10*1?|[01]{1,3}", token) for token in tokens)
        is_string = is_binary and not is_size and not are_powers
        is_string = name in draft.layout.strings if draft.spec.root.is_json else is_string
        rules += observed_domain(name, tokens, is_string=is_string)
    draft.guess(*rules)


def add_relations(draft: Draft) -> None:
    """For the fields of which the statement does not say how large they get."""
    every = [field for field in draft.spec.fields if not field.is_hidden][:16]
    fields = [field for field in every if (field.length or field).high == math.inf]
    fields = [field for field in fields if not field.words]
    counts = [field for field in every if field.is_number and not field.decimals]
    numbers = [field for field in counts if field in fields]
    for field in (field for field in fields if field.alphabet):
        _add_length(draft, field)
    for field in numbers:
        if field.scope.parent and _evidence_of_order(draft, field) > math.log(5):
            draft.guess(f"{field.name} is a permutation")
        # A value that never passes a count is most often a position.
        outer = [own for own in counts[: counts.index(field)] if own.scope in field.scope.path[:-1]]
        for count in outer if len(draft.seen(field.name)) > 2 else ():
            is_likely = count.name != draft.layout.tests and _comes_near(draft, field, count)
            if is_likely and draft.guess(f"{field.name} <= {count.name}"):
                break
    for first, second in combinations(numbers, 2):
        if first.scope is second.scope and len(first.scope.fields) <= 5:
            _add_order(draft, first, second)
    for scope in draft.spec.scopes:
        ends = [field.name for field in scope.fields if field.is_number and field.bounds][:2]
        if (
            ends[1:]
            and set(ends) <= {field.name for field in numbers}
            and len(draft.seen(ends[0])) > 3
        ):
            for kind in ("tree", "simple connected graph", "simple graph"):
                if draft.guess(f"{' '.join(ends)} is a {kind}"):
                    break
    for field in (field for field in fields if field.scope.parent):
        _add_list_rules(draft, field)


def add_missing_bounds(draft: Draft) -> None:
    """Near the values that were seen."""
    for name in dict.fromkeys(field.name for field in draft.spec.fields if field.name):
        if name.startswith("|") and draft.fields(name)[0].high == math.inf:
            _add_length(draft, draft.fields(name.strip("|"))[0])
        _add_least_count(draft, name)
        _add_unplaced_bounds(draft, name)
        fields = draft.fields(name)
        if not fields[0].is_number or all(
            math.inf not in (-field.low, field.high) for field in fields
        ):
            continue
        values = [*_values(draft, name), *_conditional_ends(fields)] or [1, 10]
        least, most = math.floor(min(values)), math.ceil(max(values))
        if least < 0:
            least, most = min(least, -most), max(most, -least)
        elif fields[0].is_size and least > 2:
            least = 2
        elif least > 2 and (least < 10 or 4 * least < most):
            least = 1 + (not fields[0].scope.parent)
        if not fields[0].scope.parent and 0 <= most < 10:
            most = min(max(2 * most, 5), 10)
        has_low = all(field.low > -math.inf for field in fields) and (
            not fields[0].is_size
            or fields[0].low >= (1 if _is_stated(draft, name) else min(least, 2))
        )
        low = "" if has_low or name.startswith("|") else f"{least} <= "
        high = (
            ""
            if all(field.high < math.inf for field in fields)
            else f" <= {_written(max(most, 1))}"
        )
        draft.guess(f"{low}{name}{high}")


def mixes_numbers_and_words(draft: Draft) -> bool:
    """A sign that two kinds of line were taken for one."""
    columns = map(draft.seen, draft.layout.names)
    return any(any(map(str.isdigit, seen)) and any(map(str.isalpha, seen)) for seen in columns)


def add_single_letters(draft: Draft) -> None:
    """A letter that each sample has just once is a start or a goal."""
    for field in [field for field in draft.spec.fields if 1 < len(field.alphabet) <= 8]:
        each = f'count({field.name}, "{{}}")'
        total = f"sum({each})" if field.scope.parent and not field.scope.is_tests else each
        texts = draft.seen(field.name) if total == each else map("".join, _lists(draft, field))
        lengths = list(map(len, texts))
        is_evident = sum(length / len(field.alphabet) - 1 for length in lengths) > _LEAST_EVIDENCE
        for letter in field.alphabet if is_evident and lengths[1:] else ():
            if not any(each.format(letter) in rule for rule in draft.rules):
                draft.guess(f"{total.format(letter)} = 1")


def _conditional_ends(fields: list[Field]) -> list[Any]:
    """Of rules such as `if t = 1 then x <= n`."""
    bounds = ((bound.value, bound.is_upper) for field in fields for bound in field.bounds)
    ends = (interval(own.value).end(is_upper=side) for own, side in bounds if isinstance(own, When))
    return [end for end in ends if abs(end) < math.inf]


def _add_unplaced_bounds(draft: Draft, name: str) -> None:
    """As in "all the prices are at most 100", when nothing tells which values are the prices."""
    field = draft.fields(name)[0]
    if field.is_number and field.scope.parent and not field.is_hidden and field.high == math.inf:
        any(draft.guess(form.format(name)) for form in draft.unplaced_bounds)


def _add_least_count(draft: Draft, name: str) -> None:
    """A format allows an empty list, but few problems do."""
    field = draft.fields(name)[0]
    if field.is_number and field.is_size and not field.is_hidden and not _is_stated(draft, name):
        least = min([1 + (not field.scope.parent), *_values(draft, name)])
        if least > field.low and field.high < math.inf:
            draft.guess(f"{least} <= {name}")


def _is_stated(draft: Draft, name: str) -> bool:
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return any(word.search(rule) for rule, source in draft.rules.items() if source is not None)


def _written(value: int) -> str:
    if value.bit_length() > 1000:
        return f"10^{math.ceil(value.bit_length() * math.log10(2))}"
    return f"10^{len(str(value)) - 1}" if re.fullmatch("10000+", str(value)) else str(value)


def _values(draft: Draft, name: str) -> list[Any]:
    return [
        value
        for each in draft.instances()
        for field in draft.fields(name)
        for value in each.columns[field]
    ]


def _lists(draft: Draft, field: Field) -> Iterator[list[Any]]:
    own = draft.fields(field.name)[0]
    for instance in draft.instances():
        yield from (instance.columns[own][start:end] for start, end in instance.spans(own.scope))


def _evidence_of_order(draft: Draft, field: Field) -> float:
    return sum(math.lgamma(len(set(values)) + 1) for values in _lists(draft, field))


def _comes_near(draft: Draft, field: Field, count: Field) -> bool:
    return bool(3 * max(_values(draft, field.name)) >= max(_values(draft, count.name)))


def _add_length(draft: Draft, field: Field) -> None:
    lengths = {len(token) for token in draft.seen(field.name)}
    own = draft.fields(field.name)[0]
    before, own_scope = draft.spec.fields[: draft.spec.fields.index(own) - 1], own.scope
    options = [
        other.name
        for other in before
        if other.is_number and other.name and other.scope in own_scope.path
    ]
    # Rows that n counts are most often m wide.
    options.sort(key=lambda option: any(other.is_size for other in draft.fields(option)))
    options = [option for option in options if len(lengths) > 1 or not option.startswith("|")]
    options = [own for own in options if lengths <= set(_values(draft, own))]
    if lengths == {1} or (len(lengths) == 1 and len(draft.seen(field.name)) > 1):
        options.append(str(*lengths))
    for option in options:
        if draft.guess(f"|{field.name}| = {option}"):
            return


def _add_order(draft: Draft, first: Field, second: Field) -> None:
    pairs = list(zip(_values(draft, first.name), _values(draft, second.name), strict=False))
    unequal = sum(a != b for a, b in pairs)
    is_in_rows = first.scope.parent is not None
    mosts = sorted(max(map(abs, side)) for side in zip(*pairs, strict=True))
    are_alike = bool(pairs) and mosts[1] <= 20 * mosts[0]
    if unequal >= (5 if is_in_rows else 2) and are_alike and not (first.is_size and second.is_size):
        signs = ("<", "<=") if is_in_rows and unequal > 7 else ("<=",)
        for rule in (
            f"{a.name} {sign} {b.name}"
            for sign in signs
            for a, b in ((first, second), (second, first))
        ):
            if draft.guess(rule):
                return
    spread = len({value for pair in pairs for value in pair})
    if is_in_rows and len(pairs) / max(spread, 1) > 2:
        draft.guess(f"{first.name} != {second.name}")


def _add_list_rules(draft: Draft, field: Field) -> None:
    if f"{field.name} is a permutation" in draft.rules:
        return
    if field.is_number and _evidence_of_order(draft, field) > 2 * _LEAST_EVIDENCE:
        for order in ("increasing", "sorted", "decreasing", "non-increasing"):
            if draft.guess(f"{field.name} is {order}"):
                return
    collisions = 0.0  # how many there would be by chance
    for values in (values for values in _lists(draft, field) if values[1:] and field.is_number):
        collisions += (
            len(values) * (len(values) - 1) / 2 / float(min(max(values) - min(values) + 1, 10**18))
        )
    if collisions > _LEAST_EVIDENCE:
        draft.guess(f"{field.name} is distinct")
    for before, after in pairwise(draft.fields(field.name)[0].scope.fields):
        if before.name == field.name and field.bounds and after.bounds:
            draft.guess(f"({before.name}, {after.name}) are distinct")
