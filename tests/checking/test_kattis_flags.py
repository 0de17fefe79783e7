import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.checking.compare import compare
from judge.checking.kattis_flags import parse_flags
from judge.model.checking import Comparison, Mode


def accepts(answer, output, flags):
    return compare(answer, output, Comparison(Mode.KATTIS), tuple(flags.split())) is None


@pytest.mark.parametrize(
    ("answer", "output", "flags", "expected"),
    [
        ("Yes 1\n", " yES\v\f1", "", True),
        ("Yes\n", "yes\n", "case_sensitive", False),
        ("É\n", "é\n", "", False),
        ("a b\n", "a\u00a0b\n", "", False),
        ("1.0\n", "1\n", "", False),
        ("a b\n", "A B\n", "space_change_sensitive", True),
        ("a b\n", "a\tb\n", "space_change_sensitive", False),
        ("a\n", "a\n\n", "space_change_sensitive", False),
        ("a\n", "a", "space_change_sensitive", False),
        ("1 2\n", "1.00 2.0\n", "space_change_sensitive float_tolerance 0", True),
        ("1000000\n", "1000001\n", "float_relative_tolerance 1e-4", True),
        ("1000000\n", "1000001\n", "float_absolute_tolerance 1e-4", False),
        ("0\n", "1e-9\n", "float_relative_tolerance 1e-4", False),
        ("0\n", "1E-9\n", "float_tolerance 1e-4", True),
        ("2\n", "3\n", "float_relative_tolerance 0.5", True),
        ("2\n", "4\n", "float_relative_tolerance 0.5", False),
        ("8 0\n", "10 1\n", "float_relative_tolerance 0.25 float_absolute_tolerance 1", True),
        (".5 5.\n", "+0.5 5\n", "float_tolerance 0", True),
        ("1\n", "0x1\n", "float_tolerance 1", False),
        ("1\n", "nan\n", "float_tolerance 1", False),
        ("nan inf\n", "NaN INF\n", "float_tolerance 1", True),
        ("inf\n", "1e999\n", "float_tolerance 1", False),
    ],
)
def test_the_default_validators_rules(answer, output, flags, expected):
    assert accepts(answer.encode(), output.encode(), flags) is expected


texts = st.lists(st.sampled_from([b"a", b"A", b"b", b" ", b"\n", b"\t"]), max_size=5).map(b"".join)


@given(texts, texts, st.booleans(), st.booleans())
def test_the_switches_agree_with_a_naive_twin(answer, output, by_case, by_space):
    def plain(text):
        text = text if by_case else text.lower()
        return text if by_space else text.split()

    flags = "case_sensitive " * by_case + "space_change_sensitive" * by_space
    assert accepts(answer, output, flags) == (plain(answer) == plain(output))


@pytest.mark.parametrize(
    "flags", ["float_tolerance", "float_tolerance x", "float_tolerance -1", "fast"]
)
def test_bad_flags_are_refused(flags):
    with pytest.raises(ValueError, match=flags.split()[0]):
        parse_flags(tuple(flags.split()))
