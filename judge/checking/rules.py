"""Judge an output by all of a comparison's rules, also where a part of the answer is free."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from judge.checking.answers import Answer, Line, Splitter, has_free_part, lines_of, test_count
from judge.checking.compare import Rejection, compare, quoted
from judge.checking.values import compare_values
from judge.model.checking import Comparison, FixedPart, Mode
from judge.model.problem import Blob, Case

_NOTHING = Answer((), ())


def compare_answers(case: Case, answer: Blob, output: Blob, how: Comparison) -> Rejection | None:
    if how.values and how.mode is not Mode.EXACT:
        return compare_values(answer, output, how)
    flags, part = case.settings.check_flags, how.fixed_part
    if part is None:
        return compare(answer, output, how, flags)
    in_order = how._replace(mode=Mode.TOKENS) if how.mode.is_unordered else how
    if (difference := compare(answer, output, in_order, flags)) is None:
        return None
    if not has_free_part(case.input, answer, how):
        return difference
    splitter, count = Splitter(part, how.ignores_case), test_count(case.input, part)
    expected, actual = lines_of(answer), lines_of(output)
    # Of the ways to divide the outputs into tests, the one that is kindest to the solver counts.
    findings = [
        _first_difference(*pair, how, part)
        for pair in _divided(expected, actual, splitter, count, part)
    ]
    if not findings:
        findings = [_undivided_difference(expected, actual, splitter, how, part)]
        if how.mode.is_unordered:
            findings = [findings[0] or compare(answer, output, how) or _free(difference)]
    found = min(findings, key=lambda own: 0 if own is None else 2 - own.is_free)
    found = found or (_free(difference) if how.allows_several else None)
    return None if found and found.is_free and how.ignores_free_part else found


def _free(difference: Rejection) -> Rejection:
    return difference._replace(is_free=True)


def _divided(
    expected: Sequence[Line],
    actual: Sequence[Line],
    splitter: Splitter,
    count: int | None,
    part: FixedPart,
) -> Iterator[tuple[list[Answer], list[Answer]]]:
    if count == 1:
        yield [splitter.whole(expected)], [splitter.whole(actual)]
    elif count is not None:
        for extent in part.extents:
            wanted, got = (splitter.split(lines, extent, count) for lines in (expected, actual))
            if wanted and got:
                yield wanted, got


def _first_difference(
    expected: Sequence[Answer], actual: Sequence[Answer], how: Comparison, part: FixedPart
) -> Rejection | None:
    free = None
    for number, (wanted, got) in enumerate(zip(expected, actual, strict=True), start=1):
        found = _fixed_difference(wanted, got, how, part)
        if not found and how.mode.is_unordered:
            found = _order_difference(wanted.free(part), got.free(part), how)
        if found:
            found = found._replace(reason=f"test {number}: " * (len(expected) > 1) + found.reason)
            if not found.is_free:
                return found
            free = free or found
    return free


def _undivided_difference(
    expected: Sequence[Line],
    actual: Sequence[Line],
    splitter: Splitter,
    how: Comparison,
    part: FixedPart,
) -> Rejection | None:
    """Where the tests cannot be told apart, the first and the keywords can still be compared."""
    firsts = (splitter.whole(lines[:1]) for lines in (expected, actual))
    marked = zip_longest(splitter.marked(expected), splitter.marked(actual), fillvalue=_NOTHING)
    only_keywords = part._replace(number="")
    differences = (_fixed_difference(*pair, how, only_keywords) for pair in marked)
    wanted, got = (own._replace(keyword=()) if own.keyword == (b"0",) else own for own in firsts)
    is_number_there = wanted.number is not None  # and not on the line after the keyword
    first = _fixed_difference(wanted, got, how, part if is_number_there else only_keywords)
    return first or next(filter(None, differences), None)


def _fixed_difference(
    wanted: Answer, got: Answer, how: Comparison, part: FixedPart
) -> Rejection | None:
    texts = b" ".join(wanted.fixed(part)), b" ".join(got.fixed(part))
    if not compare(*texts, how._replace(mode=Mode.TOKENS)):
        return None
    expected = quoted(tuple(wanted.fixed(part))) if texts[0] else "an answer"
    printed = got.fixed(part) or [token for line in got.lines[:1] for token in line.tokens]
    actual = quoted(tuple(printed)) if printed else "the end of the output"
    reason = f"expected {expected}, got {actual}" if wanted.lines else f"{actual} is not expected"
    return Rejection(reason, wanted.offset, got.offset)


def _order_difference(
    wanted: list[list[bytes]], got: list[list[bytes]], how: Comparison
) -> Rejection | None:
    texts = [b"\n".join(map(b" ".join, lines)) for lines in (wanted, got)]
    if found := compare(texts[0], texts[1], how):
        return found
    is_a_table = len(wanted) > 1 and any(line[1:] for line in wanted)
    if how.mode is Mode.UNORDERED_LINES or not is_a_table:
        return None
    # Each line may be a list of its own, and then a token must stay on it.
    pairs = zip_longest(*(text.split(b"\n") for text in texts), fillvalue=b"")
    moved = any(compare(expected, actual, how) for expected, actual in pairs)
    return Rejection("the same tokens stand on other lines", is_free=True) if moved else None
