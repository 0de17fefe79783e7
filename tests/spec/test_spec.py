import itertools
import re

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import judge
from judge.reduce.structure import StructureShrinker
from judge.spec.enumeration import every_input, sizes_of
from judge.spec.errors import SpecError
from judge.spec.generation import generate, generate_sized
from judge.spec.loading import load_spec
from judge.spec.model import parse_spec
from judge.spec.reading import read_input, split_tests, why_illegal
from judge.spec.sampling.base import MAX_SIZE
from tests.support.specs import SPECS


def made(name, count=120, sizes=(1, 2, 3, 6, 30), bits=(2, 5, None)):
    spec = parse_spec(SPECS[name])
    plans = zip(range(count), itertools.cycle(sizes), itertools.cycle(bits))
    return [generate(spec, *plan) for plan in plans]


def rows(text):
    return [list(map(int, line.split())) for line in text.splitlines()]


def is_tree(n, edges):
    reached = {1}
    for _ in range(n):
        reached |= {end for edge in edges if reached & set(edge[:2]) for end in edge[:2]}
    return len(edges) == n - 1 and reached == set(range(1, n + 1))


@pytest.mark.parametrize("name", SPECS)
def test_generated_inputs_are_legal_varied_and_fixed_by_their_seed(name):
    spec, texts = parse_spec(SPECS[name]), made(name)
    assert [why_illegal(spec, text) for text in texts] == [""] * len(texts)
    assert len(set(texts)) > len(texts) // 4 and texts == made(name)


def test_they_are_legal_by_checks_that_know_nothing_of_specs():
    for (n, q), values, *queries in map(rows, made("ranges")):
        assert (len(values), len(queries)) == (n, q) and 0 <= min(values) <= max(values) < 2**30
        assert all(1 <= left <= right <= n for left, right in queries)
    for (n,), *edges in map(rows, made("tree")):
        assert is_tree(n, edges)
    for (n, m), *edges in map(rows, made("graph")):
        assert len(set(map(tuple, edges))) == m and all(1 <= u < v <= n for u, v in edges)
    for (n, total), values in map(rows, made("sums")):
        assert (len(values), sum(values)) == (n, total) and min(values) >= 1
    for (hand,) in map(rows, made("suit")):
        assert len(hand) == 13 and max(map(hand.count, hand)) <= 4
    for _, *pairs in map(rows, made("cases")):
        assert any(t for t, _ in pairs) and all(t or x == -1 or x > 10 for t, x in pairs)
    for _, first, second in map(rows, made("disjoint")):
        assert set(first).isdisjoint(second)
    assert all(text.count(b"S") == 1 and text.endswith(b".\n") for text in made("maze"))
    for numbers, word in (text.rsplit(maxsplit=1) for text in made("neighbours")):
        _, first, second = rows(numbers)
        assert first[0] == 1 and all(a != b for a, b in itertools.pairwise(first))
        assert all(a <= b for a, b in zip(first, second, strict=True))
        assert len(set(word)) == len(word)


def test_the_shapes_that_expose_faults_all_come():
    arrays = [rows(text)[1] for text in made("ranges", 200, sizes=[30], bits=[None])]
    assert any(set(values) == {2**30 - 1} for values in arrays)
    assert any(values == sorted(values) and len(set(values)) > 9 for values in arrays)
    degrees = []
    for (n,), *edges in map(rows, made("tree", 60, sizes=[30])):
        ends = [end for edge in edges for end in edge[:2]]
        degrees += [(max(map(ends.count, ends)), n)] * (n > 9)
    assert any(most == 2 for most, _ in degrees) and any(most == n - 1 for most, n in degrees)
    letters = {len(set(text.split()[1])) for text in made("huge", 60, sizes=[200], bits=[2])}
    assert {1, 2} <= letters and max(letters) > 20


def test_the_largest_input_meets_a_limit_on_a_sum():
    (count,), *tests = rows(generate(parse_spec(SPECS["tests"]), 0, MAX_SIZE, None))
    assert len(tests) == 2 * count and 190_000 < sum(n for (n,) in tests[::2]) <= 200_000


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("ranges", "2 1\n5 5\n2 1", "l = 2, r = 1 breaks line 7, 1 <= l <= r <= n"),
        ("ranges", "2 1\n5 5", "ends too soon"),
        ("ranges", "1 1\n5\n1 1\n7", "goes on after its end"),
        ("ranges", "1 1 5\n1 1", "line 1 has 3 values, not 2"),
        ("ranges", "1 1\n05\n1 1", "not a whole number"),
        ("ranges", "999999999999 1\n5", "too short"),
        ("suit", "1 1 1 1 1 2 2 2 3 3 3 4 4", "repeats at most 4"),
        ("grid", "1 2\n.x", "not in its alphabet"),
        ("grid", "1 2\n.", r"\|row\| = w"),
        ("queries", "2 2\n3 1\n2 1", "begins no kind"),
        ("queries", "2 2\nsay maybe\n2 1", "not in its set"),
        ("tests", "1\n2\n1 1", "permutation"),
        ("tree", "4\n1 2 0\n2 1 0\n3 4 0", "is a tree"),
        ("graph", "4 3\n1 2\n2 3\n1 3", "connected"),
        ("dag", "3 3\n0 1\n1 2\n2 0", "acyclic"),
        ("points", "2\n1.5 1\n1.50 1", "distinct"),
        ("points", "1\n1.555 1", "at most 2 decimals"),
        ("sums", "2 5\n1 1", "sum"),
        ("maze", "2 2\nSS\n..", "line 6"),
        ("maze", "2 2\nS.\n.#", "line 7"),
        ("cases", "2\n1 1\n0 5", "line 6"),
        ("cases", "1\n0 -1", "line 7"),
        ("neighbours", "2\n1 3\n1 2\nab", "line 6"),
        ("neighbours", "2\n2 3\n5 5\nab", "line 7"),
        ("neighbours", "2\n1 1\n5 5\nab", "line 8"),
        ("neighbours", "2\n1 2\n5 5\naba", "line 11"),
        ("disjoint", "2 1\n4 5\n5", "b not in a"),
        ("until-eof", "1\n5\n2\n5", "too soon"),
        ("until-eof", "", "t = 0 breaks line 1"),
        ("sentinel", "1 1\n5", "lacks the '0 0'"),
        ("sentinel", "1 0\n0 0\n1 0", "goes on after its end"),
        ("words", "a b\n0\nx, y", "text has ','"),
        ("words", "a b\n1 2\nx", "lacks the '0'"),
        ("any-root", "3 1\n-1 3 2\n1 1", "line 5"),
        ("any-root", "3 1\n-1 -1 2\n1 1", "line 5"),
        ("any-root", "3 2\n2 -1 2\n3 1", "line 6"),
        ("degrees", "5 3\n1 2\n1 3\n1 4\n1 5\n1 2\n3 4\n4 5", "line 8"),
        ("degrees", "4 2\n1 2\n1 3\n1 4\n1 2\n2 3", "line 10"),
        ("brackets", "4\n([)]", "balanced"),
        ("rearranged", "3 1\n1 1 2\n1 2 2\n1\nab ba", "line 8"),
        ("rearranged", "2 2\n1 2\n2 1\n1 1\nab ba", "line 9"),
        ("rearranged", "2 2\n1 2\n2 1\n2 1\nab bb", "line 12"),
        ("numbers", "1 1\n3\n2", "is even"),
        ("numbers", "1 1\n2\n561", "p = 561"),
        ("plane", "3 3\n0 0\n2 1\n6 3\n0 0\n1 0\n0 1", "line 7"),
        ("plane", "1 3\n0 0\n0 0\n0 1\n1 0", "line 8"),
        ("plane", "1 5\n0 0\n0 0\n5 3\n-1 3\n4 0\n2 5", "line 8"),
        ("multiset", "1 2\n5\n2 5\n3 5", "line 6"),
        ("multiset", "1 2\n5\n2 5\nmin", "line 6"),
        ("set", "2 2\n+ 1\n+ 1", "line 5"),
        ("set", "2 2\n+ 1\n- 2", "line 5"),
        ("symmetric", "2\n0 1\n2 0", "line 5"),
    ],
)
def test_an_illegal_input_gets_the_cause(name, text, cause):
    assert re.search(cause, why_illegal(parse_spec(SPECS[name]), text.encode()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n\n1 <= m <= 5", "line 2: 'm' is not in the input"),
        ("n\n1 <= n", "line 1: n needs an upper bound"),
        ("n\n1 <= n <= 5\nn >= 9", "line 3: this cannot hold"),
        ("n\na[n]\n5 <= n <= 9\n1 <= a <= 3\na is distinct", "line 5: this cannot hold"),
        ("n\n1 <= n <= 9\nn % 2 = 0\nn % 4 = 1", "line [34]: no input that meets it"),
        ("a[n]\nn", "line 1: 'n' is not one value that comes before"),
        ("n\nn lines:\n1 <= n <= 5", "line 2: nothing is indented"),
        ("n n", "line 1: 'n' is in the input twice"),
        ("n\n1 <= n <= (5", r"line 2: '\)' is missing"),
        ("n\n1 <= n <= __import__('os').getpid()", "line 2: "),
        ("n\n1 <= n <= 9^9^9^9", "n needs an upper bound"),
        ("n\na[n]\na is lovely", "line 3: 'lovely' is not known"),
        ("s\ns in [ab]\n1 <= s <= 5", r"line 3: s is not a number; its length is \|s\|"),
        ("a[2] b[3]\na <= b", "line 2: .* not on the same lines"),
        ("", "it names nothing"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(text, message):
    with pytest.raises(SpecError, match=message):
        load_spec(text)


_WORDS = [
    "n",
    "a",
    "a[n]",
    "n lines:",
    "<=",
    "<",
    "=",
    "!=",
    "1",
    "0",
    "-",
    "*",
    "/",
    "%",
    "^",
    "2.5",
    "i",
    "j",
    "sum(a)",
    "|",
    "(",
    ")",
    ",",
    "is a tree",
    "is sorted",
    "in [ab]",
    "in {1, 2}",
    "  ",
    "or",
    "and",
    "if",
    "then",
    "count(a > 1)",
    "distinct(a)",
    "a[1]",
    "a[i+1]",
    "[",
    "]",
    '"x"',
    "not in",
    "a = 1",
    "n > 2",
]


@settings(max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(_WORDS), min_size=1, max_size=5).map(" ".join), max_size=2)
)
def test_any_text_is_a_spec_or_a_clear_error(lines):
    try:
        spec = parse_spec("\n".join(["n", "a[n]", "1 <= n, a <= 9", *lines]))
        text = generate(spec, 0, 3, 4, attempts=5)
    except SpecError as error:
        assert error.cause
    else:
        assert why_illegal(spec, text) == ""


def test_a_spec_as_it_is_pasted_means_the_same():
    pasted = parse_spec("n\n1\xa0≤ n ≤ 2\xd710^1")
    assert (pasted.fields[0].low, pasted.fields[0].high) == (1, 20)


@pytest.mark.parametrize("name", ["tests", "until-eof", "sentinel"])
def test_the_tests_of_a_file_join_to_it_again(name):
    spec = parse_spec(SPECS[name])
    assert [spec.join_tests(split_tests(spec, text)) for text in made(name, 20)] == made(name, 20)


@pytest.mark.parametrize("name", sorted(SPECS.keys() - {"huge", "suit"}))
def test_the_largest_input_is_large(name):
    spec = parse_spec(SPECS[name])
    size = min(spec.largest_size, 3000)
    texts = [generate_sized(spec, seed, size) for seed in range(3)]
    assert max(map(len, texts)) >= size and why_illegal(spec, texts[0]) == ""


def test_a_file_of_tests_is_split():
    assert split_tests(parse_spec(SPECS["tests"]), b"2\n1\n1\n2\n2  1") == [b"1\n1\n", b"2\n2 1\n"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("n\na[n]\n1 <= n <= 3\n-1 <= a <= 1", 3 + 9 + 27),
        ("n\np[n]\n1 <= n <= 4\np is a permutation", 1 + 2 + 6 + 24),
        ("n\nn-1 lines: u v\n2 <= n <= 4\n1 <= u < v <= n\nu v is a tree", 1 + 3 * 2 + 16 * 6),
        ("s\ns in [abc]\n|s| <= 3", 3 + 9 + 27),
        ("x\n0 < x <= 3.0", 30),
    ],
)
def test_every_input_comes_once(text, count):
    spec = parse_spec(text)
    texts = [each for sizes in sizes_of(spec) for each in every_input(spec, *sizes, lambda: None)]
    assert len(texts) == len(set(texts)) == count


def shrunk(name, start, fails):
    spec, seen = parse_spec(SPECS[name]), [start]

    def attempt(text):
        assert why_illegal(spec, text) == ""
        seen.extend([text] * (still_fails := bool(fails(text))))
        return still_fails

    StructureShrinker(spec, read_input(spec, start), attempt, lambda: None).shrink()
    return seen[-1]


def has_fork(text):
    ends = [end for edge in rows(text)[1:] for end in edge[:2]]
    return max(map(ends.count, ends), default=0) >= 3


@pytest.mark.parametrize(
    ("name", "fails", "tokens"),
    [
        ("tree", has_fork, 10),
        ("graph", lambda text: rows(text)[0][1] >= rows(text)[0][0], 8),
        ("parents", lambda text: len(set(rows(text)[1])) >= 3, 4),
        ("tests", lambda text: any(row[:2] == [2, 1] for row in rows(text)), 4),
        ("ranges", lambda text: any(right - left == 2 for left, right in rows(text)[2:]), 7),
        ("grid", lambda text: b"#." in text, 3),
        ("sentinel", lambda text: any(row[1:] == [2] for row in rows(text)), 6),
        ("brackets", lambda text: b"([" in text, 2),
        ("set", lambda text: b"-" in text, 6),
        ("any-root", lambda text: rows(text)[1][0] > 1, 5),
        # There must be a second query, and it keeps its type.
        ("queries", lambda text: b"say no" in text, 7),
    ],
)
def test_shrinking_keeps_an_input_legal_and_ends_small(name, fails, tokens):
    starts = [text for text in made(name, 60, sizes=[30]) if fails(text)][:5]
    assert len(starts) > 1
    assert max(len(shrunk(name, start, fails).split()) for start in starts) == tokens


@pytest.mark.parametrize("seed", range(4))
def test_a_long_distinct_list_may_fill_its_whole_range(seed):
    spec = parse_spec("x[30000]\n1 <= x <= 30000\nx is distinct")
    assert sorted(map(int, generate(spec, seed, 10, None).split())) == list(range(1, 30001))


def test_one_number_to_blame_among_many_takes_few_runs():
    values, runs = ["5"] * 100_000, []
    values[61_803] = "777"
    start = f"{len(values)} 1\n{' '.join(values)}\n1 1\n".encode()
    assert (
        shrunk("ranges", start, lambda text: runs.append(len(text)) or b"777" in text)
        == b"1 1\n777\n1 1\n"
    )
    assert sum(runs) < 4 * len(start)


@pytest.mark.parametrize("name", SPECS)
@settings(max_examples=15)
@given(data=st.data())
def test_the_strategy_gives_legal_inputs(name, data):
    text = data.draw(judge.strategy(SPECS[name].replace("10^5000", "10^50")))
    assert why_illegal(parse_spec(SPECS[name]), text.encode()) == ""


def test_the_strategy_shrinks_to_a_legal_input(tmp_path):
    (path := tmp_path / "tree.spec").write_text(SPECS["tree"])
    (n,), *edges = rows(find(judge.strategy(path), lambda text: has_fork(text.encode())))
    assert n == 4 and is_tree(n, edges)
    with pytest.raises(judge.JudgeError, match=r"gone\.spec"):
        judge.strategy(tmp_path / "gone.spec")


@pytest.mark.parametrize(
    ("rule", "decimals"),
    [("x <= 2.5*10^4", 0), ("x <= 1.5*n", 0), ("x <= 2.5e4", 0), ("x <= 2.50", 2)],
)
def test_only_a_bound_that_is_a_decimal_makes_a_value_one(rule, decimals):
    assert parse_spec(f"n x\n1 <= n <= 9\n0 <= x\n{rule}").fields[1].decimals == decimals
