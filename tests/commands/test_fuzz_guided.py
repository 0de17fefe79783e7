"""Faults that blind inputs do not reach."""

import pytest

from judge.inputs.dictionary import dictionary_of
from judge.inputs.generators import Recipe, Sample
from judge.statements.statement import read_statement
from judge.workflows.fuzzing.seen import SeenInputs
from judge.workflows.fuzzing.strategies.corpus import Corpus
from tests.support.driver import linux_only, needs

SUDOKU = """
g = [input().split() for _ in range(9)]
boxes = [[g[r + i][c + j] for i in range(3) for j in range(3)] for r in (0, 3, 6) for c in (0, 3, 6)]
print("Yes" if all(len(set(part)) == 9 for part in [*g, *zip(*g), *boxes]) else "No")
"""
SOLVED = "".join(
    " ".join(str((3 * row + row // 3 + column) % 9 + 1) for column in range(9)) + "\n"
    for row in range(9)
)
ARRAY = "n\na[n]\n1 <= n <= %s\n1 <= a <= %s\n"
# No constant in it is a part of the input that it fails on.
STEPS = "a, b, c = map(int, input().split())\nprint(1 if a * 7 == 8638 and b - a == 76543 and c == b // 3 else 0)"
STEPS_C = '#include <stdio.h>\nint main() { long a, b, c; scanf("%ld %ld %ld", &a, &b, &c); puts(a * 7 == 8638 && b - a == 76543 && c == b / 3 ? "1" : "0"); }'


def fuzz(judge, api, solver, reference, spec, name="a.py", **options):
    judge.write({name: solver, "ref.py": reference, "input.spec": spec})
    options = {"time": 90, "seed": 1, "jobs": 1, "spec": "input.spec", "no_save": True} | options
    return api("fuzz", name, against="ref.py", **options)


def found(outcome):
    assert outcome.solver["verdict"] == "WA"
    return outcome.solver["counterexample"]["input"]


def test_mutants_of_a_sample_reach_a_rare_answer(judge, api):
    judge.write({"t/1.in": SOLVED, "t/1.ans": "Yes\n"})
    spec = "9 lines: a[9]\n1 <= a <= 9\n"
    outcome = fuzz(judge, api, SUDOKU.replace(", *boxes", ""), SUDOKU, spec, cases="t")
    assert all(len(set(line.split())) == 9 for line in found(outcome).splitlines())


def test_words_of_the_sources_are_tried(judge, api):
    source = "input()\nprint(any(word in %s for word in input().split()))"
    words = '"and", "not", "that", "the", "you"'
    solver, reference = source % f"[{words.replace('that', 'than')}]", source % f"[{words}]"
    spec = "n\nw[n]\n1 <= n <= 100\nw in [a-z]\n1 <= |w| <= 50\n"
    assert found(fuzz(judge, api, solver, reference, spec)) in ("1\nthat\n", "1\nthan\n")


@pytest.mark.parametrize(
    ("name", "solver", "start"),
    [
        ("a.py", STEPS, "1234 77777 "),
        pytest.param(
            "a.c",
            STEPS_C,
            "1234 77777 ",
            marks=[needs("gcc"), linux_only],
        ),
    ],
    ids=["Python", "C"],
)
def test_coverage_leads_through_one_comparison_after_another(judge, api, name, solver, start):
    spec = "a b c\n1 <= a, b, c <= 10^6\n"
    assert found(fuzz(judge, api, solver, "print(0)", spec, name)).startswith(start)


def test_a_generators_choices_are_mutated_and_a_seed_repeats_the_failure(judge, api):
    judge.write({"gen.py": "import random\nprint(*(random.randint(1, 10**9) for _ in 'ab'))"})
    solver = "a, b = map(int, input().split())\nprint(int(a == 123456789 and b % 1000 == 77))"
    judge.write({"a.py": solver, "ref.py": "print(0)", "valid.py": ""})
    options = {"against": "ref.py", "gen": "gen.py", "validator": "valid.py", "no_save": True}
    first, again = (api("fuzz", "a.py", seed=5, time=90, jobs=jobs, **options) for jobs in (1, 2))
    assert found(first) == found(again) and found(first).startswith("123456789 ")


def test_the_extremes_of_size_and_value_are_tried(judge, api):
    total = "input()\nprint(sum(map(int, input().split()))%s)"
    solver = total % " % (19_999 * 10**9)"
    outcome = fuzz(judge, api, solver, total % "", ARRAY % ("20000", "10^9"), time=8)
    assert int(found(outcome).split()[0]) >= 19_999


def test_a_slow_reference_gets_the_inputs_that_it_can_answer(judge, api):
    total = "input()\na = list(map(int, input().split()))\n"
    reference = (
        total
        + "print(sum(1 for x in a for _ in range(x)) + 0 * len([0 for _ in range(2 ** min(len(a), 26))]))"
    )
    solver = total + "print(sum(a) + (len(a) == 4 and sum(a) == 90 and a[0] == a[3]))"
    outcome = fuzz(judge, api, solver, reference, ARRAY % ("10^5", "10^9"), memory_limit=1024)
    assert sum(map(int, found(outcome).split())) == 4 + 90


def test_the_dictionary_has_what_sources_and_statement_name():
    source = 'MOD = 10**9 + 7; big = 1 << 20; x = 0xff; y2 = 2e5; puts("WUB"); scanf("%lld")'
    page = "<p>Print <code>ab c</code> or NONE if it is over 998244353.</p>"
    dictionary = dictionary_of([source], read_statement(page), [b"1 Alice\n"])
    assert {10**9 + 7, 2**20, 255, 200_000, 998244353} <= set(dictionary.numbers)
    assert set(dictionary.words) == {"WUB", "ab c", "ab", "c", "NONE", "Alice"}


def test_what_a_search_remembers_is_bounded():
    corpus, seen = Corpus(()), SeenInputs()
    for number in range(2100):
        corpus.offer(Sample(b"%d" % number, Recipe(0)), {(0, 64 * number): 0}, b"1", 0)
    digests = [number * 0x9E3779B97F4A7C15 % 2**64 for number in range(1, 5000)]
    assert len(corpus) == 2000
    assert all(map(seen.add, digests)) and not any(map(seen.add, digests))
