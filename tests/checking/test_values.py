import pytest

from judge.checking.values import compare_values
from judge.model.checking import Comparison, Mode, Values

OUTER, DEEP = {"mode": Mode.UNORDERED_LINES}, {"mode": Mode.UNORDERED_TOKENS}
CLOSE = {"tolerance": 1e-5}


def reason(answer, output, values=Values.ONE, **how):
    rejection = compare_values(answer.encode(), output.encode(), Comparison(values=values, **how))
    return rejection and rejection.reason


@pytest.mark.parametrize(
    ("answer", "output", "how"),
    [
        ("[0, 1]", "[0,1]\n", {}),
        ("2.00000", "2", {}),
        ('"\\u00e9"', '"é"', {}),
        ('{"a": 1, "b": 2}', '{"b":2,"a":1}', {}),
        ("9" * 5000, "9" * 5000 + "\n", {}),
        ("[[0.33333]]", "[[0.333333333]]", CLOSE),
        ("[[1,2],[3]]", "[[3],[1,2]]", OUTER),
        ("[[1,2],[3]]", "[[3],[2,1]]", DEEP),
        ("[[1.0,5],[1.000001,2]]", "[[1.0,2],[1.000001,5]]", OUTER | CLOSE),
        ("[null,[1,2]]", "[null,[2,1]]", OUTER | {"values": Values.OF_CALLS}),
        ("[5]", "5", {"values": Values.MAYBE_WRAPPED}),
    ],
)
def test_equal_values(answer, output, how):
    assert reason(answer, output, **how) is None


@pytest.mark.parametrize(
    ("answer", "output", "how", "expected"),
    [
        ('"a b"', '"a  b"', {}, 'expected "a b", got "a  b"'),
        ("true", "1", {}, "expected true, got 1"),
        ("[true]", "[1]", OUTER, "true is missing, and 1 is extra"),
        ("[0]", "[false]", CLOSE, "at [0]: expected 0, got false"),
        ("[]", "null", {}, "expected [], got null"),
        ('"1"', "1", {}, 'expected "1", got 1'),
        (str(2**53), str(2**53 + 1), {}, "expected 9007199254740992"),
        ("[[1],[2,3]]", "[[1],[2]]", {}, "at [1]: expected 2 items, got 1"),
        ("[1,2]", "[2,1]", {}, "only order differs"),
        ("[0.5]", "[0.5000001]", {}, "it would pass with --tolerance"),
        ("[0.5]", "[0.51]", CLOSE, "at [0]: expected 0.5, got 0.51"),
        ("[1,1,2]", "[1,2,2]", OUTER, "1 is missing, and 2 is extra"),
        ("[[1,2],[3]]", "[[3],[2,1]]", OUTER, "[1,2] is missing"),
        ("[1,2]", "[2,1]", OUTER | {"values": Values.OF_CALLS}, "at [0]: expected 1, got 2"),
        ("[5]", "5", {}, "expected [5], got 5"),
        ("[1]", "[" * 100_000, {}, "is not one JSON value"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_different_values(answer, output, how, expected):
    assert expected in reason(answer, output, **how)
