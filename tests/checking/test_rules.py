"""Unordered comparisons, kinds of tolerance, and answers with a free part."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.checking.answers import EXTENTS
from judge.checking.rules import compare_answers
from judge.model.checking import Comparison, ErrorKind, Extent, FixedPart, Mode
from judge.model.problem import Case

TOKENS, LINES = Comparison(Mode.UNORDERED_TOKENS), Comparison(Mode.UNORDERED_LINES)
YES_NO, REFUSAL = FixedPart(("NO", "YES")), FixedPart(("-1",))
OPTIMUM = FixedPart(("-1",), "the optimum")


def verdict(how, answer, output, first_line="1"):
    how = Comparison(fixed_part=how) if isinstance(how, FixedPart) else how
    case = Case("", f"{first_line}\n".encode())
    found = compare_answers(case, answer.encode(), output.encode(), how)
    return "AC" if found is None else "DIFF" if found.is_free else "WA"


def of_tests(part, *extents):
    return part._replace(has_tests=True, is_count_first=True, extents=extents or EXTENTS)


@pytest.mark.parametrize(
    ("how", "answer", "output", "expected"),
    [
        (TOKENS, "1 2 2", "2\n1 2 \r\n", "AC"),
        (TOKENS, "1 2 2", "1 1 2", "WA"),
        (TOKENS, "1 2", "1 2 2", "WA"),
        (TOKENS, "1 2", "", "WA"),
        (LINES, "1 2\n3 4", "3  4\n\n1 2\n", "AC"),
        (LINES, "1 2\n3 4", "4 3\n1 2", "WA"),
        (LINES, "1 2\n3 4", "1 2 3 4", "WA"),
        (LINES._replace(sorts_each_line=True), "1 2\n3 4", "4 3\n1 2", "AC"),
        (TOKENS._replace(ignores_case=True), "Ab É", "é aB", "AC"),
        (TOKENS._replace(tolerance=1e-3), "9.9999 2.0", "2.0001 10.0", "AC"),
        (TOKENS._replace(tolerance=1e-3), "9.9 2.0", "2.0 10.0", "WA"),
        (LINES._replace(tolerance=1e-3), "1.0 5\n1.0001 3", "1.0 3\n1.0001 5", "AC"),
        (Comparison(tolerance=1e-3, error_kind=ErrorKind.ABSOLUTE), "1000.0", "1000.1", "WA"),
        (Comparison(tolerance=1e-3, error_kind=ErrorKind.ABSOLUTE), "1000.0", "1000.001", "AC"),
        (Comparison(tolerance=1e-3, error_kind=ErrorKind.RELATIVE), "0.001", "0.0011", "WA"),
        (Comparison(tolerance=1e-3, error_kind=ErrorKind.RELATIVE), "0", "1e-9", "AC"),
    ],
)
def test_order_and_kinds_of_error(how, answer, output, expected):
    assert verdict(how, answer, output) == expected


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=3), max_size=4), st.data())
def test_unordered_lines_agree_with_sorting(answer, data):
    rows = st.lists(st.integers(0, 3), min_size=1, max_size=3)
    output = data.draw(st.permutations(answer) | st.lists(rows, max_size=4))
    texts = ("\n".join(" ".join(map(str, row)) for row in own) for own in (answer, output))
    assert (verdict(LINES, *texts) == "AC") == (sorted(answer) == sorted(output))


@pytest.mark.parametrize(
    ("part", "answer", "output", "expected"),
    [
        (YES_NO, "YES\n1 2", "YES 1 2", "AC"),
        (YES_NO, "YES\n1 2", "YES\n2 1", "DIFF"),
        (YES_NO, "YES\n1 2", "NO", "WA"),
        (YES_NO, "YES\n1 2", "Yes\n2 1", "WA"),
        (YES_NO, "YES\n1 2", "", "WA"),
        (YES_NO, "NO", "NO\n1 2", "WA"),
        (FixedPart(("NO",)), "no", "on", "DIFF"),
        (REFUSAL, "1 -1", "-1 1", "DIFF"),
        (REFUSAL, "1\n-1", "-1\n1", "DIFF"),
        (REFUSAL, "1 2", "-1", "WA"),
        (REFUSAL, "-1", "1 2", "WA"),
        (OPTIMUM, "2\n1 2", "2 2 1", "DIFF"),
        (OPTIMUM, "2\n1 2", "3\n1 2 3", "WA"),
        (FixedPart(), "1 2", "3", "DIFF"),
    ],
)
def test_only_the_fixed_part_gives_wa(part, answer, output, expected):
    assert verdict(part, answer, output) == expected


@pytest.mark.parametrize(
    ("part", "answer", "output", "expected"),
    [
        (of_tests(YES_NO), "YES\n1\n2\nNO\nYES\n3", "YES\n2 1\nNO\nYES\n4", "DIFF"),
        (of_tests(YES_NO), "YES\n1\nNO\nYES\n3", "YES\n1\nYES\n3\nNO", "WA"),
        (of_tests(YES_NO), "YES\n1\nNO\nYES\n3", "YES\n1\nNO", "WA"),
        (of_tests(REFUSAL), "1 2\n-1\n3 4", "2 1\n-1\n4 3", "DIFF"),
        (of_tests(REFUSAL), "1 2\n-1\n3 4", "1 2\n3 4\n-1", "WA"),
        (of_tests(REFUSAL), "1 2\n-1\n3 4", "2\n1\n-1\n4\n3", "DIFF"),
        (of_tests(REFUSAL), "1 2\n-1\n3 4", "2\n1\n5\n6\n4\n3", "WA"),
        (
            of_tests(REFUSAL),
            "Case #1: 1\nCase #2: 2\nCase #3: -1",
            "Case #1: 1\nCase #2: -1\nCase #3: 2",
            "WA",
        ),
        (of_tests(OPTIMUM, Extent(2)), "1\n5\n-1\n2\n1 2", "1\n6\n-1\n2\n3 4", "DIFF"),
        (of_tests(OPTIMUM, Extent(2)), "1\n5\n-1\n2\n1 2", "1\n5\n-1\n3\n1 2 3", "WA"),
        (of_tests(OPTIMUM), "0\n2\n1 2\n3 4\n1\n5 6", "0\n2\n4 3\n2 1\n1\n7 8", "DIFF"),
        (of_tests(OPTIMUM), "0\n2\n1 2\n3 4\n1\n5 6", "0\n2\n1 2\n3 4\n2\n5 6\n7 8", "WA"),
    ],
)
def test_each_of_three_tests_has_its_fixed_part(part, answer, output, expected):
    assert verdict(part, answer, output, first_line="3") == expected


def test_a_stated_order_is_free_only_within_a_test_and_after_the_count():
    each = TOKENS._replace(fixed_part=of_tests(FixedPart(), Extent(1)))
    assert verdict(each, "1 2\n3 4", "2 1\n4 3", first_line="2") == "AC"
    assert verdict(each, "1 2\n3 4", "3 4\n1 2", first_line="2") == "WA"
    counted = TOKENS._replace(fixed_part=FixedPart(number="the count"))
    assert verdict(counted, "2\n1 3", "2\n3\n1") == "AC"
    assert verdict(counted, "2\n1 3", "1\n2 3") == "WA"
