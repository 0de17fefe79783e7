import re
import tracemalloc
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.checking.compare import compare
from judge.checking.excerpt import excerpt
from judge.checking.numbers import are_close
from judge.checking.tokens import position_of
from judge.model.checking import Comparison, Mode
from judge.storage import blobs

TOKENS, LINES, EXACT = map(Comparison, (Mode.TOKENS, Mode.LINES, Mode.EXACT))
CLOSE = Comparison(tolerance=1e-4)
ANY = [TOKENS, LINES, EXACT, CLOSE]


@pytest.mark.parametrize(
    ("answer", "outputs", "comparisons", "reason"),
    [
        ("1 2\n", ["1 2 \r\n\n", "1 2", " 1\t2"], [TOKENS, LINES], None),
        ("1 2\n", ["1 2 \n", "1 2"], [EXACT], "only whitespace differs"),
        ("1 2\n", ["1\n2\n"], [TOKENS], None),
        ("1 2\n", ["1\n2\n", "\n1 2\n"], [LINES], "only whitespace differs"),
        ("a b", ["ab"], ANY, "line 1, token 1: expected"),
        ("YES", ["yes"], ANY, "only letter case differs"),
        ("4 5", ["4 4 5"], ANY, "line 1, token 2: expected '5', got '4'"),
        ("4 5", ["4", ""], ANY, "got the end of the output"),
        ("4\n", ["4\n\n5"], [TOKENS, LINES], "line 3, token 1: expected the end of the output"),
        ("1.5", ["nan", "inf", "1_5", "0x1.8p0", "1,5", "1.5x", "1e999", "1.5003"], [CLOSE], "got"),
        ("1.5", ["1.50", "+15e-1", "1.50015", "1.49985"], [CLOSE], None),
        ("inf", ["inf"], [CLOSE], None),
        ("inf", ["-inf", "0", "1e999"], [CLOSE], "expected 'inf'"),
        ("1e999", ["1.00001e999"], [CLOSE], None),
        ("1e999", ["2e999", "1e999999999", "1e99999999999999999999"], [CLOSE], "got"),
        ("0.0", ["-0.0", "0", "1e-999999999", "0.0001"], [CLOSE], None),
        ("1000000 0.5", ["1000001 0.5"], [CLOSE], "expected '1000000'"),
        ("1000000 0.5", ["1000000.000 0.50001"], [CLOSE], None),
        (str(10**30), [str(10**30 + 1)], [CLOSE], "expected"),
    ],
)
def test_examples(answer, outputs, comparisons, reason):
    for output in outputs:
        for comparison in comparisons:
            rejection = compare(answer.encode(), output.encode(), comparison)
            assert rejection is None if reason is None else reason in rejection.reason, output


def naive(text, mode):
    if mode is Mode.UNORDERED_TOKENS:
        return sorted(text.split())
    if mode is Mode.UNORDERED_LINES:
        return sorted(filter(None, map(bytes.split, text.split(b"\n"))))
    if mode is Mode.LINES:
        return [line.split() for line in text.rstrip().split(b"\n")]
    return text if mode is Mode.EXACT else text.split()


pieces = st.sampled_from(
    [b"a", b"b", b"aaaaaaa", b"\xff", b"\x1c", b" ", b"  ", b"\n", b"\r\n", b"\t"]
)
texts = st.lists(pieces, max_size=14).map(b"".join)


@given(texts, texts, texts, texts, st.sampled_from(Mode), st.integers(1, 9))
def test_agrees_with_a_naive_comparison_wherever_chunks_end(start, one, other, end, mode, size):
    for middle in (other, re.sub(rb" ", b" \t", one), re.sub(rb"\n", b" ", one)):
        answer, output = start + one + end, start + middle + end
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(blobs, "CHUNK_BYTES", size)
            rejection = compare(answer, output, Comparison(mode))
        assert (rejection is None) == (naive(answer, mode) == naive(output, mode))
        if mode.is_unordered:  # a difference has no place
            continue
        assert rejection == compare(answer, output, Comparison(mode))
        if rejection:
            before = answer[: rejection.answer_offset], output[: rejection.output_offset]
            assert naive(before[0], mode) == naive(before[1], mode)


@given(texts, st.integers(1, 9))
def test_every_token_is_found_at_its_line_and_place(text, size):
    for token in re.finditer(rb"\S+", text):
        *earlier, own = text[: token.start()].split(b"\n")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(blobs, "CHUNK_BYTES", size)
            for offset in range(*token.span()):
                assert position_of(text, offset) == (len(earlier) + 1, len(own.split()) + 1)
        (line,) = (line for line in excerpt(text, token.start()).lines if line.mark)
        assert (line.number, line.text[slice(*line.mark)]) == (len(earlier) + 1, token[0])


@given(
    st.decimals(-(10**6), 10**6, places=3),
    st.decimals(0, 2, places=1),
    st.sampled_from(["0", "1e-18", "1e-9", "0.0001", "0.5"]),
    st.sampled_from(["0", "1e-19", "-1e-19"]),
)
def test_tolerance_agrees_with_exact_arithmetic(wanted, share, tolerance, nudge):
    allowed = Fraction(tolerance) * max(1, abs(Fraction(wanted)))
    error = allowed * Fraction(share) + Fraction(nudge)
    output = f"{(Fraction(wanted) + error) * 10**30}e-30".encode()
    answer = f"{wanted:.3f}".encode()
    assert are_close(answer, output, float(tolerance)) == (abs(error) <= allowed)
    rejection = compare(b"x " + answer, b"x " + output, Comparison(tolerance=float(tolerance)))
    assert (rejection is None) == (abs(error) <= allowed)


@pytest.mark.parametrize("unit", [b"x", b"7" * 99 + b" ", b"\n"], ids=["word", "words", "lines"])
@pytest.mark.parametrize("comparison", ANY)
def test_memory_is_bounded(tmp_path, unit, comparison):
    size = 1_000_000 if unit == b"\n" else 12_000_000
    answer, output = tmp_path / "answer", tmp_path / "output"
    answer.write_bytes(unit * (size // len(unit)) + b"a")
    output.write_bytes(unit * (size // len(unit)) + b"b")
    tracemalloc.start()
    try:
        assert excerpt(output, compare(answer, output, comparison).output_offset).lines
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3_000_000
