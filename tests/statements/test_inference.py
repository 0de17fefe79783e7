"""The statements here were written for these tests."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.spec.generation import generate
from judge.spec.model import parse_spec
from judge.spec.reading import why_illegal
from judge.statements.inference import NotInferred, infer_spec
from judge.statements.statement import NO_STATEMENT, read_statement
from tests.support.specs import SPECS
from tests.support.statements import lines_of, spec_of, table

RANGE_SAMPLES = ["3 2\n5 1 4\n1 3\n2 2\n", "1 1\n9\n1 1\n"]
RANGE_RULES = ["1 <= n, q <= 2*10^5", "0 <= a <= 10^9", "1 <= l <= r <= n"]
RANGES = {
    "table": r"""
## Constraints
- $1 \leq n, q \leq 2 \times 10^5$
- $0 \le a_i \le 10^{9}\ (1 \le i \le n)$
- $1 \leq l _ j \leq r _ j \leq n$
- All values are integers.
## Input
The input has this form:

> $n$ $q$
> $a_1$ $a_2$ $\ldots$ $a_n$
> $l_1$ $r_1$
> $\vdots$
> $l_q$ $r_q$
## Output
""",
    "html": """<h3>Constraints</h3><ul><li><var>1 &le; n, q &le; 2 &times; 10<sup>5</sup></var></li>
<li><var>0 \\leq a_i \\leq 10^9</var></li><li>1 &le; l<sub>i</sub> &le; r<sub>i</sub> &le; n</li></ul>
<h3>Input</h3><p>It comes as follows:</p><pre>n q
a_1 ... a_n
l_1 r_1
:
l_q r_q</pre><h3>Output</h3><p>Print them.</p>""",
    "latex": r"""\section*{Input}
The first line contains two integers $n$ and $q$ ($1 \le n, q \le 2 \cdot 10^5$), the number of
shelves and of questions. % a comment
The second line contains $n$ integers $a_1, a_2, \ldots, a_n$ ($0 \le a_i \le 10^9$).
Each of the next $q$ lines contains two integers $l$ and $r$ ($1 \le l \le r \le n$).
\section*{Output}""",
    "pasted": """Input
The first line contains two integers n and q (1≤n,q≤2⋅105) — the sizes.
The second line contains n integers a1,a2,…,an (0≤ai≤109).
The i-th of the next q lines contains two integers li and ri (1≤li≤ri≤n).
Output
""",
}


@pytest.mark.parametrize("style", RANGES)
@pytest.mark.parametrize("samples", [RANGE_SAMPLES, []], ids=["samples", "alone"])
def test_each_style_of_statement_gives_the_same_spec(style, samples):
    assert lines_of(RANGES[style], *samples) == ["n q", "a[n]", "q lines: l r", *RANGE_RULES]


@pytest.mark.parametrize(
    ("constraints", "drawing", "sample", "wanted"),
    [
        (
            ["1 ≤ H, W ≤ 50", "C_{i,j} is `#` or `.`."],
            "H W\nC_{1,1}C_{1,2}...C_{1,W}\n:\nC_{H,1}C_{H,2}...C_{H,W}",
            "2 3\n#..\n..#",
            ["H lines: C", "C in [#.]", "|C| = W"],
        ),
        (
            [
                "1 ≤ T ≤ 99",
                "1 ≤ N ≤ 500",
                "P is a permutation.",
                "The sum of N over all tests is at most 500.",
            ],
            "T\ncase_1\n:\ncase_T\nEach case is given like this:\nN\nP_1 ... P_N",
            "2\n1\n1\n2\n2 1",
            ["T tests:", "    P[N]", "P is a permutation", "sum(N) <= 500"],
        ),
        (
            ["1 ≤ Q, x, y ≤ 9"],
            "Q\nquery_1\n:\nquery_Q\nEach query has one of these forms:\n1 x y\n2 x",
            "2\n2 5\n1 3 4",
            ["Q lines: 1 x y | 2 x"],
        ),
        (
            ["2 ≤ N ≤ 99", "1 ≤ U_i < V_i ≤ N", "The graph is a tree."],
            "N\nU_1 V_1\n:\nU_{N-1} V_{N-1}",
            "3\n1 2\n1 3",
            ["N-1 lines: U V", "U V is a tree"],
        ),
        (
            ["2 ≤ N ≤ 99", "1 ≤ P_i < i"],
            "N\nP_2 P_3 ... P_N",
            "3\n1 2",
            ["P[N-1]", "1 <= P < (i+1)"],
        ),
        (
            ["1 ≤ N, K_i ≤ 9", "1 ≤ A_{i,1} < A_{i,2} < ... < A_{i,K_i} ≤ 50"],
            "N\nK_1 A_{1,1} ... A_{1,K_1}\n:\nK_N A_{N,1} ... A_{N,K_N}",
            "2\n2 4 7\n1 3",
            ["N lines: K A[K]", "A is increasing", "1 <= A <= 50"],
        ),
        (
            ["1 ≤ N ≤ 9", "|X_i|, |Y_i| ≤ 5", "(X_i, Y_i) ≠ (X_j, Y_j) if i ≠ j"],
            "N\nX_1 Y_1\n:\nX_N Y_N",
            "2\n0 -1\n0 2",
            ["|X|, |Y| <= 5", "(X, Y) are distinct"],
        ),
        (
            ["S is a string of length between 2 and 100 consisting of digits."],
            "S",
            "1203",
            ["S in [0-9]", "2 <= |S| <= 100"],
        ),
    ],
    ids=["grid", "tests", "queries", "tree", "parents", "ragged", "points", "digits"],
)
def test_kinds_of_input_in_a_table(constraints, drawing, sample, wanted):
    lines = lines_of(table(constraints, drawing), sample)
    assert set(wanted) <= set(lines) and "# " not in "".join(lines), lines


LIST, PAIRS, GRID = "N\nA_1 ... A_N", "N\nA_1 B_1\n:\nA_N B_N", "N\nS_1\n:\nS_N"
TWO_LISTS = "N\nA_1 ... A_N\nB_1 ... B_N"
BOUNDS = {
    LIST: ["1 ≤ N ≤ 9", "-1 ≤ A_i ≤ 20"],
    PAIRS: ["1 ≤ N ≤ 9", "0 ≤ A_i, B_i ≤ 20"],
    TWO_LISTS: ["1 ≤ N ≤ 9", "0 ≤ A_i, B_i ≤ 20"],
    GRID: ["2 ≤ N ≤ 9", "S_i is a string of length N consisting of `.`, `#` and `G`."],
    "S": ["S is a string of length at most 9 consisting of `o`, `x` and `-`."],
}


@pytest.mark.parametrize(
    ("sentence", "drawing", "legal", "illegal"),
    [
        ("A, B, C are a permutation of `x`, `y`, `z`.", "A B C", "y x z", "y x y"),
        ("X has 3 digits.", "X", "120", "12"),
        ("S contains at least one `x`.", "S", "oxx", "oo"),
        ("S contains exactly two `-`.", "S", "-o-", "---"),
        ("S begins with `o`.", "S", "ox", "xo"),
        ("The last character of S is `x`.", "S", "ox", "xo"),
        ("The characters of S are distinct.", "S", "ox", "oxo"),
        ("`G` occurs exactly once among S_1, ..., S_N.", GRID, "2\n.G\n#.", "2\n.G\nG."),
        ("A_i = -1 or 5 ≤ A_i", LIST, "2\n-1 7", "2\n0 7"),
        ("A_1 = 0", LIST, "2\n0 7", "2\n7 0"),
        ("A_i ≠ A_{i+1}", LIST, "3\n1 7 1", "3\n1 7 7"),
        ("A_1 + ... + A_N ≤ 30", LIST, "2\n20 7", "2\n20 11"),
        ("There exists an i such that A_i > 9.", LIST, "2\n1 10", "2\n1 9"),
        ("A_i ∈ {0, 4, 9}", LIST, "2\n0 9", "2\n0 8"),
        ("If A_i = 0, then B_i = 0.", PAIRS, "2\n0 0\n1 5", "2\n0 1\n1 5"),
        ("(A_i, B_i) ≠ (0, 0)", PAIRS, "2\n0 1\n1 0", "2\n0 0\n1 0"),
        ("A_i < B_i", TWO_LISTS, "2\n1 5\n2 6", "2\n1 5\n6 2"),
        ("A_i ≠ B_j", TWO_LISTS, "2\n1 5\n2 6", "2\n1 5\n5 6"),
    ],
)
def test_kinds_of_constraint(sentence, drawing, legal, illegal):
    spec = spec_of(table([*BOUNDS.get(drawing, []), sentence], drawing), legal)
    assert "not understood" not in spec.text and why_illegal(spec, illegal.encode()), spec.text
    without = spec_of(table(BOUNDS[drawing], drawing)) if drawing in BOUNDS else None
    assert not without or not why_illegal(without, illegal.encode())


def test_tests_and_strings_in_prose():
    statement = """Input
The first line contains a single integer t (1 ≤ t ≤ 100) — the number of test cases.
The first line of each test case contains an integer n (1 ≤ n ≤ 10^5).
The second line of each test case contains a string s of length n, consisting of lowercase letters.
It is guaranteed that the sum of n over all test cases does not exceed 10^5.
Output"""
    wanted = {"t tests:", "    n", "    s", "s in [a-z]", "|s| = n", "sum(n) <= 10^5"}
    assert wanted <= set(lines_of(statement, "2\n2\nab\n1\nz"))


def test_what_is_guessed_or_not_understood_is_marked():
    statement = table(["1 ≤ N ≤ 9", "5 ≤ A_i", "The cards can be paired up."], "N\nA_1 ... A_N")
    assert lines_of(statement, "2\n7 30")[2:] == [
        "1 <= N <= 9",
        "5 <= A",
        "A <= 30  # guessed",
        "# not understood: The cards can be paired up.",
    ]


def test_a_rule_that_a_sample_breaks_is_quoted_and_not_used():
    lines = lines_of(table(["1 ≤ N ≤ 9"], "N"), "12")
    assert "# not understood: 1 <= N <= 9" in lines and "1 <= N <= 9" not in lines


@pytest.mark.parametrize(
    ("samples", "wanted"),
    [
        (["3\n5 1 90", "2\n7 7"], ["n", "a[n]", "1 <= a <= 90"]),
        (["4\n2 4 1 3", "3\n3 1 2"], ["a is a permutation"]),
        (["4\n1 2\n3 2\n4 2", "3\n2 1\n1 3"], ["n-1 lines: a b", "a b is a tree"]),
        (["2 3\n#..\n..#", "1 1\n#"], ["n lines: a", "a in [#.]", "|a| = m"]),
        (["3\n2 5 6\n1 7\n3 1 1 9"], ["n lines: a b[a]"]),
        (["4\n1 8 9\n2 7\n2 6\n1 9 9"], ["n lines: 1 a b | 2 u"]),
        (["3\n2\n8 9\n1\n7\n3\n9 8 7"], ["n times:", "    a[m]"]),
    ],
)
def test_from_the_samples_alone(samples, wanted):
    lines = {line.removesuffix("  # guessed") for line in lines_of("", *samples)}
    assert set(wanted) <= lines, lines


@pytest.mark.parametrize("name", ["ranges", "grid", "tree", "graph", "queries", "ragged", "tests"])
def test_many_outputs_of_a_generator_give_a_spec_of_them_all(name):
    original = parse_spec(SPECS[name])
    samples = [generate(original, seed, 2 + seed % 12, 4) for seed in range(60)]
    inferred = infer_spec(NO_STATEMENT, samples)
    assert not any(why_illegal(inferred, sample) for sample in samples)
    others = [generate(inferred, seed, 6, 3) for seed in range(30)]
    assert sum(not why_illegal(original, text) for text in others) >= 20, inferred.text


@settings(max_examples=80)
@given(
    st.lists(
        st.lists(st.text("12-.a#],", min_size=1, max_size=4), min_size=3, max_size=3),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(["{} {} {}\n", "{}\n{} {}", "{} {}\n\n{}\n"]),
    st.lists(st.sampled_from("".join(RANGES.values()).split("\n")), max_size=12),
)
def test_samples_of_one_format_always_get_a_spec_that_accepts_them(samples, layout, lines):
    texts = [layout.format(*words).encode() for words in samples]
    spec = infer_spec(read_statement("\n".join(lines)), texts)
    assert [why_illegal(spec, text) for text in texts] == [""] * len(texts)


def test_samples_that_share_no_format_get_none():
    with pytest.raises(NotInferred, match="fits all the samples"):
        infer_spec(NO_STATEMENT, [b"a\n", b"a b\nc\nd e f\n", b""])


@pytest.mark.parametrize(
    ("sample", "unlike"),
    [
        (b"3\n2\nAB\n3\nAAB\n4\nAAAA\n", b"2\n0\n0\n0\n0\n"),
        (b"R G B\n", b"RR G B\n"),
        (b"6 3\n1 1 2 2 5\n2 1 2\n1 6\n3 2 3 4\n", b"6 2\n1 1 2 2 5\n0\n1 6\n"),
    ],
    ids=["numbers among words", "single letters", "an empty row"],
)
def test_a_guess_stays_near_the_samples(sample, unlike):
    spec = infer_spec(NO_STATEMENT, [sample])
    assert why_illegal(spec, unlike), spec.text
