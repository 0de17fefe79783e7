"""A spec means what a person means by it, or it is an error that names the line."""

import itertools
import math

import pytest

from judge.spec.enumeration import every_input, sizes_of
from judge.spec.errors import SpecError
from judge.spec.generation import generate, generate_sized
from judge.spec.loading import load_spec
from judge.spec.reading import why_illegal
from judge.spec.sampling.base import MAX_SIZE


def spec_of(text):
    return load_spec(text.replace(" / ", "\n"))


def every(text):
    """Each input on one line, with commas for its line breaks."""
    spec = spec_of(text)
    texts = (own for sizes in sizes_of(spec) for own in every_input(spec, *sizes, lambda: None))
    return sorted(own.decode().strip().replace("\n", ",") for own in texts)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("n m / 1 <= n <= 3, 1 <= m <= 2", "n m / 1 <= n <= 3 / 1 <= m <= 2"),
        ("n m / 1<=n<=3,1<=m<=2", "n m / 1 <= n <= 3 / 1 <= m <= 2"),
        ("n m / 1 <= n <= 3; 1 <= m <= n", "n m / 1 <= m <= n <= 3"),
        ("n m / 1 <= n, m / n <= 3, m <= 2", "n m / 1 <= n <= 3 / 1 <= m <= 2"),
        ("n l r / n = 3, 1 <= l <= n, l <= r <= n", "n l r / n = 3 / 1 <= l <= r <= n"),
        ("n u v / n = 3 / 1 <= u, v <= n, u != v", "n u v / n = 3 / 1 <= u, v <= n / u != v"),
        ("l r a b / l = 1 / r = 2 / l <= a, b <= r", "l r a b / l = 1 / r = 2 / 1 <= a, b <= 2"),
        ("a / 999,999,998 <= a <= 1,000,000,000", "a / 10^9 - 2 <= a <= 10^9"),
        ("n / n in {1..9}", "n / 1 <= n <= 9"),
        ("n k / n = 4 / k in {1, 2, ..., n}", "n k / n = 4 / 1 <= k <= 4"),
        ("s / s in {'a', 'b'}", "s / s in {a, b}"),
        ("s / s in {“a”, “b”}", "s / s in {a, b}"),
        ("s / s in [a b] / |s| = 2", "s / s in [ab] / |s| = 2"),
        (
            "n m / 0 <= n, m <= 3 / if n != 0 then m % n = 0",
            "n m / 0 <= n, m <= 3 / n = 0 or m % max(n, 1) = 0",
        ),
        (
            "n m / 1 <= n, m <= 6 / n is even / gcd(n/2, m) = 1",
            "n m / 1 <= n, m <= 6 / n % 2 = 0 / gcd(n // 2, m) = 1",
        ),
        ("n / p[n-1] / 1 <= n <= 4 / 1 <= p <= i", "n / p[n-1] / 1 <= n <= 4 / p is a tree"),
        (
            "n / n-1 lines: u v / 2 <= n <= 3 / 1 <= u, v <= 9 / u v is a tree",
            "n / n-1 lines: u v / 2 <= n <= 3 / u v is a tree",
        ),
        ("n / a[n] / 1 <= a <= n <= 2", "n / a[n] / 1 <= n <= 2 / 1 <= a <= n"),
        ("a[3] / 0 <= a <= 1 / count(a[i] = a[i+1]) = 0", "a[3] / 0 <= a <= 1 / a[i] != a[i+1]"),
        (
            "n / n-1 lines: u v / 2 <= n <= 3 / 1 <= v < u <= n / u v is a tree",
            "n / n-1 lines: u v / 2 <= n <= 3 / 1 <= u, v <= n / v < u / u v is a tree",
        ),
    ],
)
def test_it_means_the_same_as_the_plain_way(written, plain):
    assert every(written) == every(plain) and len(every(plain)) > 1


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("n m / m lines: u v / 1 <= n <= 2 / 0 <= m <= 1 / 1 <= u < v <= n", "1 0;2 0;2 1,1 2"),
        ("n m / m lines: u v / 0 <= m <= 1 / 1 <= u < v <= n <= 2", "1 0;2 0;2 1,1 2"),
        ("n / a[n-1] / 1 <= n <= 2 / 1 <= a < n", "1;2,1"),
        ("2 lines: a[2] / 0 <= a <= 1 / a[i][j] = a[j][i] / a[i][i] = 0", "0 0,0 0;0 1,1 0"),
        ("s / s in [ab ] / |s| = 3 / count(s, 'b') = 0", "a a;aaa"),
        ("m lines until 0: x / m <= 2 / 0 <= x <= 1", "1,0;1,1,0"),
        ("p[2] / p is a tree with 0 at the root", "0 1;2 0"),
        ("p[2] / -1 <= p < 2 / p is a tree with -1 at the root", "-1 0;1 -1"),
        ("p[2] / p is a tree with i at the root", "1 1;2 2"),
        ("p[2] / p is a tree rooted at 2", "2 1;2 2;3 2"),
        ("s / s in [()] / |s| <= 5 / s is balanced", "(());();()()"),
        ("p / p <= 12 / p is a prime number", "11;2;3;5;7"),
        ("2 lines: 1 x | 2 / x = 7 / x is a stack, removed by 2", "1 7,1 7;1 7,2"),
    ],
)
def test_it_has_just_these_inputs_and_each_is_generated(text, inputs):
    assert every(text) == inputs.split(";")
    spec = spec_of(text)
    made = {generate(spec, seed, 1 + seed % 5, None) for seed in range(300)}
    assert {own.decode().strip().replace("\n", ",") for own in made} == set(inputs.split(";"))
    assert [why_illegal(spec, own) for own in made] == [""] * len(made)


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("s in [a, b, c]", "leave out the commas"),
        ("s in [a,b]", "leave out the commas"),
        ("s in [1, 9]", "1 <= x <= 9"),
        ("s in [a..z]", "a-z"),
        ("s in [a-zA-Z .,]", "put the space last"),
        ("s in {1..9, 20}", "not one value"),
        ("s in {10^9, 5}", "not one value"),
        ("s in {a-z}", "not one value"),
        ("s in {1, 3, ..., 9}", "steps of 1"),
        ("s in {1, n}", "cannot name n"),
        ("a[0] = 1", "count from 1"),
        ("a[-1] = 1", "count from 1"),
        ("a[n+1] = 1", "past the end"),
        ("gcd(n/2, s) = 1", "whole numbers"),
        ("1 <= a < i", "first item"),
        ("n < s, k < m", "two values or two rules"),
        ("0 <= s <= 0,5", "not one number"),
        ("1<=s<=10,100<=k<=999", "one number or two"),
        ("s = 1 or 1 <= s <= 5, 1 <= k <= 5", "in place of the comma"),
        ("a is a subset", "of which list"),
        ("a is sorted, roughly", "'roughly' is not known"),
        ("a has degree at most 3", "ends of edges"),
        ("tests until EOF: x", "name their number"),
        ("n lines until 0: x", "a new name"),
    ],
)
def test_what_may_be_misread_is_an_error_on_its_line(rule, advice):
    with pytest.raises(SpecError, match=f"^line 3: .*{advice}"):
        spec_of(
            f"n s k m / a[n] / {rule} / 1 <= n, a, k, m <= 9"
            + " / 0 <= s <= 9" * (" in " not in rule)
        )


def test_rows_that_are_indented_below_a_full_line_are_an_error():
    with pytest.raises(SpecError, match=r"^line 3: "):
        load_spec("t\nt tests: n\n  a[n]\n1 <= t, n, a <= 9")


@pytest.mark.parametrize(
    ("rules", "is_legal"),
    [
        ("1 <= a <= 10^9 / a % 1000 = 7", lambda a: {value % 1000 for value in a} == {7}),
        (
            "a in {1, 2} / a[i] != a[i+1]",
            lambda a: all(x + y == 3 for x, y in itertools.pairwise(a)),
        ),
        (
            "1 <= a <= 10^9 / a[i] + 2 <= a[i+1]",
            lambda a: all(x + 2 <= y for x, y in itertools.pairwise(a)),
        ),
        (
            "1 <= a <= 10^9 / |a[i] - a[i+1]| <= 1",
            lambda a: all(abs(x - y) <= 1 for x, y in itertools.pairwise(a)),
        ),
        ("1 <= a <= 10^9 / max(a) - min(a) = 5", lambda a: max(a) - min(a) == 5),
        ("1 <= a <= 10^9 / sum(a) % 1000 = 1", lambda a: sum(a) % 1000 == 1),
        (
            "1 <= a <= 10^6 / a is prime",
            lambda a: all(v % d for v in set(a) for d in range(2, math.isqrt(v) + 1)),
        ),
        (
            "a is a permutation / a != i",
            lambda a: all(value != at for at, value in enumerate(a, 1)),
        ),
    ],
)
def test_the_largest_size_is_reached(rules, is_legal):
    n, *values = map(
        int, generate_sized(spec_of(f"n / a[n] / 2 <= n <= 20000 / {rules}"), 1, MAX_SIZE).split()
    )
    assert n == len(values) == 20000 and is_legal(values)


def test_two_graphs_may_share_an_end():
    spec = spec_of("n / n-1 lines: u v w / 2 <= n <= 4 / u v is a tree / u w is a tree")
    assert {why_illegal(spec, generate(spec, seed, 4, None)) for seed in range(30)} == {""}


def test_a_total_may_come_before_its_list():
    spec = spec_of("n s / a[n] / 1 <= n <= 200000 / 1 <= a <= 2 / s = sum(a)")
    n, total, *values = map(int, generate_sized(spec, 0, 2000).split())
    assert (n, total) == (2000, sum(values))


def test_a_size_that_a_rule_keeps_far_out_of_reach_is_an_error():
    spec = spec_of("n / a[n] / 1 <= n <= 200 / 1 <= a <= 9 / a[i] < a[i+1]")
    with pytest.raises(SpecError, match=r"^line [45]: no input of this size"):
        generate_sized(spec, 0, MAX_SIZE)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("n / a[n] / n = 100000 / 1 <= a <= 9", 100_001),
        ("h w / h lines: a[w] / h, w = 300 / 0 <= a <= 1", 90_002),
        ("h / h lines: s / h = 1500 / s in [.#] / |s| = h", 1501),
    ],
)
def test_an_input_that_is_always_large_is_made(text, tokens):
    assert len(generate(spec_of(text), 0, 1, 1).split()) == tokens


def test_an_input_past_the_limit_is_refused():
    with pytest.raises(SpecError, match=r"^line 2: .*at most 20,000,000 values"):
        spec_of("n / a[n] / n = 10^8 / 1 <= a <= 9")
