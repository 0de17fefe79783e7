import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.model.search import Confirmation, Method
from judge.reduce.bisection import bisect_tests
from judge.reduce.passes import remove_tests, shrink_text
from judge.reduce.reducer import Reducer
from tests.support.search import open_search

READ = "a = [int(input()) for _ in range(int(input()))]\n"
ECHO = READ + "print(*a)"
FILES = {"reference.py": ECHO, "problem.toml": "[multitest]\nmax_tests = 100"}
VALIDATE = "def validate(text):\n    n, *a = map(int, text.split())\n    return n == len(a) > 0 and min(a) >= 10"


def file_of(*numbers):
    return "".join(f"{number}\n" for number in (len(numbers), *numbers)).encode()


@pytest.fixture
def reduce(judge, monkeypatch):
    def reduce(fault, text, *passes, files=(), deadline=math.inf):
        def work(runner):
            trial = search.oracle.trial(search.solvers[0], text, runner)
            assert trial.is_failure
            reducer = Reducer(search.solvers[0], trial, search.oracle, search.input_format)
            for reduction in passes:
                reducer.apply(reduction, deadline, runner)
            reducer.confirm(runner)
            return reducer.failing_input()

        solver = f"{READ}{fault}\nprint(*a)"
        with open_search(judge, monkeypatch, FILES | dict(files), solver) as search:
            return search.context.local.call(work)

    return reduce


@given(st.lists(st.booleans(), min_size=1).filter(any))
def test_bisection_finds_each_failing_test_in_order(is_bad):
    tests = [b"x" if bad else b"." for bad in is_bad]
    found = [(index, part) for index, part, _ in bisect_tests(tests, True, lambda p: b"x" in p)]
    assert found == [(index, [b"x"]) for index, bad in enumerate(is_bad) if bad]


def test_one_failing_test_is_isolated(reduce):
    example = reduce("if 40 in a: a = []", file_of(*range(64)), remove_tests)
    assert (example.input, example.method, example.tests) == (file_of(40), Method.TESTS, 1)
    assert example.is_final and example.confirmation is Confirmation.CONFIRMED


def test_tests_that_fail_only_together_are_kept(reduce):
    example = reduce("if 3 in a and 60 in a: a = []", file_of(*range(64)), remove_tests)
    assert (example.input, example.tests) == (file_of(3, 60), 2)


def test_a_smaller_input_with_another_verdict_is_not_taken(reduce):
    example = reduce("assert len(a) > 2\na = []", file_of(*range(8)), remove_tests)
    assert (example.result.verdict, example.tests) == ("WA", 3)


def test_passes_compose_and_keep_the_input_legal(reduce):
    passes = remove_tests, shrink_text
    example = reduce("a = [min(a) - 1]", file_of(70, 80), *passes, files={"inputs.py": VALIDATE})
    assert (example.input, example.method) == (file_of(10), Method.VALIDATOR)


def test_a_candidate_that_breaks_the_reference_is_passed_over(reduce):
    fussy = {"reference.py": READ + "assert len(a) > 1\nprint(*a)"}
    assert reduce("a = []", file_of(*range(8)), remove_tests, files=fussy).tests == 2


def test_at_the_deadline_the_best_so_far_stands(reduce):
    example = reduce("a = []", file_of(*range(8)), remove_tests, deadline=0)
    assert example.input == file_of(*range(8)) and not example.is_final


def test_a_failure_that_does_not_repeat_is_called_nondeterministic(reduce):
    example = reduce("import os\na = [os.urandom(9)]", file_of(1), remove_tests)
    assert example.confirmation is Confirmation.NONDETERMINISTIC
