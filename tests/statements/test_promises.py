"""Each promise is read as it is meant, or quoted. The statements were written for these tests."""

import pytest

from judge.spec.reading import why_illegal
from tests.support.statements import lines_of, prose, spec_of, table

LIST = r"""The first line contains an integer $n$ ($1 \le n \le 9$).
The second line contains $n$ integers $a_1, a_2, \ldots, a_n$ ($1 \le a_i \le 50$). """
LISTED = ["n", "a[n]", "1 <= n <= 9", "1 <= a <= 50"]
TWO_STRINGS = r"""The first line contains a string $s$, and the second line contains a string $t$
($2 \le |s|, |t| \le 9$). Both strings consist of the characters 0 and 1. """
TESTS = r"""The first line contains an integer $t$ ($1 \le t \le 9$) — the number of test cases.
The only line of each test case contains two integers $n$ and $q$ ($1 \le n, q \le 2 \cdot 10^5$).
"""


def assert_means(page, legal, illegal):
    spec = spec_of(page, legal[0])
    assert "# " not in spec.text, spec.text
    assert [text for text in legal if why_illegal(spec, text.encode())] == [], spec.text
    assert [text for text in illegal if not why_illegal(spec, text.encode())] == [], spec.text


@pytest.mark.parametrize(
    "sentence",
    [
        "The numbers are not necessarily distinct.",
        "The sequence is not necessarily increasing.",
        "It is not guaranteed that the values are sorted.",
        "Note that the values may not be distinct.",
        "Some of the numbers can be equal.",
    ],
)
def test_what_is_not_promised_gives_no_rule(sentence):
    assert lines_of(prose(LIST + sentence), "3\n1 4 9") == LISTED


def test_a_formula_in_markdown_may_have_entities():
    assert "a < 6*n" in lines_of(prose(LIST + r"Also $a_i &lt; 6n$."), "3\n1 4 9")


@pytest.mark.parametrize(
    ("sentence", "rule"),
    [
        ("The numbers are in strictly ascending order.", "a is increasing"),
        ("The numbers are in non-decreasing order.", "a is sorted"),
        ("All $a_i$ are distinct.", "a is distinct"),
        ("No two numbers are equal.", "a is distinct"),
        ("Each number occurs at most twice.", "a repeats at most 2 times"),
        ("Every $a_i$ is a power of two.", "a in {1, 2, 4, 8, 16, 32}"),
        ("Every $a_i$ is a power of two or five.", "a in {1, 2, 4, 5, 8, 16, 25, 32}"),
    ],
)
def test_a_promise_about_a_list(sentence, rule):
    assert lines_of(prose(LIST + sentence), "3\n1 4 8") == [*LISTED, rule]


@pytest.mark.parametrize(
    "sentence",
    [
        "It is guaranteed that the answer exists.",
        "It is guaranteed that it is possible to pair the cards up.",
        "It is guaranteed that each value denotes a free seat.",
        "The numbers are not sorted.",
        "The numbers are not all distinct.",
        "The numbers are distinct unless they are 1.",
        "At most one number is even.",
        "No number is even and greater than 20.",
        "Every $a_i$ is a Fibonacci number.",
        "Neighbours differ by at most 5.",
    ],
)
def test_a_promise_that_no_rule_says_is_quoted(sentence):
    spec = spec_of(prose(LIST + sentence), "3\n1 3 5")
    assert f"# not understood: {sentence.replace('$', '')}" in spec.text


def test_a_promise_of_one_value_does_not_bind_them_all():
    assert_means(prose(LIST + "At least one number is odd."), ["2\n3 5", "2\n4 7"], ["2\n4 6"])
    page = prose("The only line has integers n and m (1 ≤ n, m ≤ 9, n or m is even).")
    assert_means(page, ["2 4", "3 4", "4 3"], ["3 5"])


def test_a_bound_of_values_that_have_no_name_is_a_guess():
    text = "The first line has an integer n (1 ≤ n ≤ 9). Each of the next n lines has two integers."
    lines = lines_of(prose(text + " All prices are between 0 and 700."), "2\n60 50\n40 90")
    assert {"0 <= a <= 700  # guessed", "0 <= b <= 700  # guessed"} <= set(lines)


@pytest.mark.parametrize("words", ["n is lucky", "where n is a perfect square"])
def test_an_unknown_word_among_the_bounds_is_quoted(words):
    page = prose(f"The only line contains an integer n (1 ≤ n ≤ 9, {words}).")
    assert words in lines_of(page, "4")[-1]


@pytest.mark.parametrize(
    ("letters", "alphabet"),
    [('"L" and "R"', "LR"), ("L and R", "LR"), ('("L", "R")', "LR"), ('"A", "B", ..., "Z"', "A-Z")],
)
def test_a_list_narrows_the_class_of_letters_before_it(letters, alphabet):
    page = prose(f"The only line contains a string s consisting of uppercase letters {letters}.")
    assert f"s in [{alphabet}]" in lines_of(page, "LRR")


def test_values_may_come_before_their_line():
    text = "An integer k (1 ≤ k ≤ 9) is given in the first line. "
    text += "Two integers x and y are given in the second line (0 ≤ x, y ≤ 5)."
    assert lines_of(prose(text), "3\n1 2") == ["k", "x y", "1 <= k <= 9", "0 <= x, y <= 5"]


def test_a_total_over_the_tests_may_be_named_by_its_noun():
    text = "The first line contains the number of test cases t (1 ≤ t ≤ 9). The first line of each "
    text += "test case contains an integer n (1 ≤ n ≤ 50) — the number of cats. The second line "
    text += "contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 9). "
    page = prose(text + "The total number of cats in all test cases does not exceed 60.")
    assert lines_of(page, "2\n1\n5\n2\n3 4")[-1] == "sum(n) <= 60"


def test_a_rule_of_the_game_is_no_promise():
    story = "You may assume that when Ann takes a card, she does so instantly."
    assert lines_of(prose(LIST, story), "3\n1 4 9") == LISTED


def test_a_promise_in_the_story_counts():
    story = "There are some cards. It is guaranteed that all $a_i$ are odd."
    assert "a is odd" in lines_of(prose(LIST, story), "2\n1 5")
    story = "There are some cards. It is guaranteed that Ann can win."
    assert "Ann can win" in lines_of(prose(LIST, story), "2\n1 5")[-1]


@pytest.mark.parametrize(
    ("bound", "value"),
    [
        ("10<sup>5</sup>", 10**5),
        ("100&nbsp;000", 10**5),
        ("100'000", 10**5),
        ("100,000", 10**5),
        ("100,&thinsp;000", 10**5),
        ("262 144", 2**18),
        ("2·10⁵", 2 * 10**5),
        ("1e5", 10**5),
    ],
)
def test_ways_to_write_a_number(bound, value):
    page = prose(f"The only line contains an integer n (1 ≤ n ≤ {bound}).")
    assert_means(page, ["7", str(value)], ["0", str(value + 1)])


@pytest.mark.parametrize(
    ("page", "legal", "illegal"),
    [
        (
            prose(TWO_STRINGS + "Both strings begin with 0 and end with 1."),
            ["001\n011", "01\n0101"],
            ["101\n011", "001\n111", "000\n011", "001\n010"],
        ),
        (
            prose(TESTS + r"The sums of $n$ and of $q$ are each at most $2 \cdot 10^5$."),
            ["1\n3 4", "2\n100000 100000\n100000 100000"],
            ["2\n200000 1\n1 1", "2\n1 200000\n1 1"],
        ),
        (
            table(["S is a string with one `K`, one `Q`, and two each of `R`, `B` and `N`."], "S"),
            ["RNBQKBNR", "KQRRBBNN"],
            ["RNBQKBNN", "RBBQKBNR", "RNBKKBNR", "RNBQKBNRN", "RNQKNR"],
        ),
        (
            table(
                ["S is a string of length 3 consisting of lowercase letters.", "S_1 != S_2"], "S"
            ),
            ["abc", "abb", "aba"],
            ["aab", "ab"],
        ),
        (
            prose(
                "The first line contains an integer n (1 ≤ n ≤ 50). "
                "The second line is a line of n characters, each 0 or 1."
            ),
            ["4\n1100", "3\n001"],
            ["4\n1102", "4\n110"],
        ),
        (
            prose('The only line contains a string of 6 characters, each "L" or "R".'),
            ["LLRRLR", "RRRRRR"],
            ["LLRRL", "LLRRLX"],
        ),
        (
            table(["1 ≤ N ≤ 9", "0 ≤ T[i] ≤ 5", "T[0] = 0", "T[N] = 0"], "N\nT[0] T[1] ... T[N]"),
            ["2\n0 4 0", "1\n0 0"],
            ["2\n1 4 0", "2\n0 0 1"],
        ),
        (
            table(
                ["$1 ≤ N ≤ 3$", "$1 ≤ V_{i,j,k} ≤ 9$"],
                r"""$N$
$V_{1,1,1}$ $V_{1,1,2}$ $\ldots$ $V_{1,1,N}$
$\vdots$
$V_{1,N,1}$ $V_{1,N,2}$ $\ldots$ $V_{1,N,N}$
$V_{2,1,1}$ $V_{2,1,2}$ $\ldots$ $V_{2,1,N}$
$\vdots$
$V_{N,N,1}$ $V_{N,N,2}$ $\ldots$ $V_{N,N,N}$""",
            ),
            ["2\n1 2\n3 4\n5 6\n7 8", "1\n9"],
            ["2\n1 2\n3 4", "1\n10"],
        ),
        (
            table(
                ["$1 ≤ N ≤ 3$", "$1 ≤ A_i, B_i ≤ 9$"],
                "$N$\n$A_1$ $B_1$\n$\\hspace*{14pt}\\vdots$\n$A_N$ $B_N$",
            ),
            ["2\n1 2\n3 4", "1\n9 9"],
            ["1\n9 10", "2\n1 2"],
        ),
    ],
    ids=["ends", "sums", "counts", "letters", "bits", "quoted", "from 0", "cube", "spacing"],
)
def test_a_statement_means_these_inputs(page, legal, illegal):
    assert_means(page, legal, illegal)


def test_square_samples_do_not_hide_a_width():
    lines = lines_of("", "2 2\n#.\n.#", "3 3\n#..\n...\n.##")
    assert "n lines: a" in lines and "|a| = m  # guessed" in lines


def test_samples_may_go_on_to_the_end_of_the_file():
    assert lines_of("", "1 5\n10 20\n")[1:3] == ["t tests until EOF:", "    n m"]


def test_bounds_are_kept_when_the_format_is_not_understood():
    page = table([r"$1 \le N \le 77$", r"$3 \le A_i \le 10^9$"], "See the picture.")
    assert {"N", "A[N]", "1 <= N <= 77", "3 <= A <= 10^9"} <= set(
        lines_of(page, "3\n5 6 7", "1\n8")
    )
