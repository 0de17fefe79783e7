"""Faults that need no reference."""

import pytest

from judge.grading.self_checks.order import joined
from tests.support.driver import ADD, needs

PAIR = "a b\n1 <= a, b <= 10^9\n"
TESTS = "t\nt tests:\n    n\n    a[n]\n1 <= t <= 100\n1 <= n <= 50\n1 <= a <= 50\n"
EACH = "seen = set()\nfor t in range(int(input())):\n    input()\n    a = input().split()\n    %s\n"
C = '#include <stdio.h>\nint main() {\n    int a, b, c[3] = {1, 2, 3}, d;\n    scanf("%%d %%d", &a, &b);\n    %s;\n}\n'
VECTOR = """#include <cstdio>
#include <vector>
int last(std::vector<int> &v, int at) {
    return v[at];
}
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    std::vector<int> v(4);
    v.reserve(9);
    printf("%d\\n", a + b + 0 * last(v, a == b ? 4 : 0));
}
"""
SEVERAL = "<p>Print any divisor of a. If there are multiple answers, print any of them.</p>"


@pytest.fixture
def fuzz(judge, api):
    def fuzz(solver, spec=PAIR, name="a.py", **options):
        judge.write({name: solver, "input.spec": spec, "ref.py": ADD})
        return api("fuzz", name, **{"spec": "input.spec", "time": 60, "seed": 1} | options)

    return fuzz


@needs("gcc")
def test_an_overflow_is_diff_with_its_line_and_the_saved_input_repeats_it(judge):
    judge.write({"a.c": C % 'printf("%d\\n", a * b)', "input.spec": PAIR})
    outcome = judge("fuzz", "a.c", "--spec=input.spec", "--time=7", "--html=r.html")
    example = outcome.solver["counterexample"]
    assert (outcome.status, outcome.solver["verdict"]) == (1, "DIFF")
    assert (example["self_check"], example["fault_file"], example["fault_line"]) == (
        "sanitizer",
        "a.c",
        5,
    )
    assert (
        "signed integer overflow" in outcome.text
        and 'at a.c:5: printf("%d\\n", a * b);' in outcome.text
    )
    assert "libc" not in outcome.text and "Answers were not checked" in outcome.text
    assert "at a.c:5" in (judge.folder / "r.html").read_text()
    assert example["case_file"].startswith(".unconfirmed/")
    assert "signed integer overflow" in judge.repeat(outcome).case["detail"]


@needs("gcc")
def test_a_wrong_answer_replaces_it_and_gets_the_line_too(fuzz):
    source = C % 'printf("%d\\n", a * 3 / 3 + b + (a == 987654321) * (a * 3))'
    outcome = fuzz(source, name="a.c", against="ref.py")
    example = outcome.solver["counterexample"]
    assert (outcome.solver["verdict"], example["self_check"], example["fault_line"]) == (
        "WA",
        None,
        5,
    )


@needs("g++")
def test_a_failed_assertion_of_the_library_names_the_users_lines(fuzz):
    outcome = fuzz(
        VECTOR.replace("a + b + 0 * last", "a + b + last"), name="a.cpp", against="ref.py", time=15
    )
    assert outcome.solver["verdict"] == "DIFF"
    assert outcome.solver["detail"].splitlines() == [
        "undefined behaviour: a std::vector is misused: it needs n < this->size()",
        "  at a.cpp:4: return v[at];",
        '  from a.cpp:11: printf("%d\\n", a + b + last(v, a == b ? 4 : 0));',
    ]


@needs("gcc")
def test_an_output_that_changes_with_the_build_is_diff(fuzz):
    outcome = fuzz(C % 'if (a > 1) d = 0; printf("%d\\n", d)', name="a.c", time=7)
    example = outcome.solver["counterexample"]
    assert (outcome.solver["verdict"], example["self_check"]) == ("DIFF", "unoptimized")
    assert example["input"] == "1 1\n" and "at -O0" in outcome.text


@needs("gcc")
def test_without_sanitizers_it_says_so_and_goes_on(judge, fuzz):
    judge.write({"judge.toml": '[languages.c]\nsanitize = ["-lno-such-sanitizer"]'})
    outcome = fuzz(C % 'printf("%d\\n", a + b)', name="a.c", time=6)
    (problem,) = outcome.report["problems"]
    assert outcome.status == 0 and "sanitizers are missing" in problem["warnings"][0]
    assert [check["kind"] for check in problem["self_checks"]] == ["rerun", "unoptimized"]


@pytest.mark.parametrize(
    ("solver", "cause"),
    [
        ("import random\nprint(random.random() < 0.5)", "from one run to the next"),
        ("print(*set(input().split()))", "with PYTHONHASHSEED="),
    ],
)
def test_an_output_that_changes_between_runs_is_wrong(fuzz, solver, cause):
    outcome = fuzz(solver)
    assert outcome.solver["verdict"] == "WA"
    assert cause in outcome.solver["detail"] or "random" in solver
    assert (
        outcome.solver["counterexample"]["self_check"] == "rerun" and "another run" in outcome.text
    )


def test_another_choice_among_several_answers_is_diff(judge, fuzz):
    judge.write({"page.html": f"<h3>Output</h3>{SEVERAL}"})
    solver = "import random\nprint(random.choice([1, input().split()[0]]))"
    outcome = fuzz(solver, statement="page.html", time=3)
    assert outcome.solver["verdict"] == "DIFF" and "another answer may be right" in outcome.text


def test_state_that_leaks_between_tests_is_found_and_repeats(judge):
    judge.write({"a.py": EACH % "seen.update(a); print(len(seen))", "input.spec": TESTS})
    outcome = judge("fuzz", "a.py", "--spec=input.spec", "--time=60")
    example = outcome.solver["counterexample"]
    assert (outcome.solver["verdict"], example["self_check"]) == ("WA", "test_order")
    assert (example["expected"], example["actual"]) == ("1\n1\n", "1\n2\n")
    assert "each test alone" in outcome.text and judge.repeat(outcome).status == 1


def test_a_sample_is_tried_alone_and_among_other_tests(judge, fuzz):
    judge.write({"t/1.in": "1\n3\n41 17 29\n", "t/1.ans": "3\n"})
    outcome = fuzz(
        EACH
        % "print(len(a) + (t > 0 and sum(map(hash, map(int, a))) * len(a) == 261 and a[1][1:] == chr(55)))",
        TESTS,
        cases="t",
    )
    assert outcome.solver["counterexample"]["self_check"] == "test_order"
    outcome = fuzz(EACH % "print(2)", TESTS, cases="t")
    example = outcome.solver["counterexample"]
    assert (outcome.solver["verdict"], example["self_check"]) == ("WA", "sample")
    assert (example["expected"], example["case_file"]) == ("3\n", "t/1.in")


def test_numbered_answers_of_a_right_solver_are_no_fault(fuzz):
    outcome = fuzz(EACH % "print(f'Case #{t + 1}:', len(set(a)))", TESTS, time=3)
    (problem,) = outcome.report["problems"]
    assert (outcome.status, outcome.solver["verdict"]) == (0, "SKIP")
    assert "test_order" in [check["kind"] for check in problem["self_checks"]]
    assert "answers were not checked" in outcome.text


def test_a_line_between_the_answers_may_be_meant(fuzz):
    outcome = fuzz(EACH % "print('---\\n' * (t > 0) + a[0])", TESTS, time=3)
    assert outcome.solver["verdict"] == "DIFF" and "unless lines are meant" in outcome.text
    assert "the tests may be meant to depend" in outcome.text


def test_a_crash_on_an_input_that_is_too_large_for_the_reference(judge, fuzz):
    judge.write({"slow.py": "n = int(input())\nprint(sum(1 for _ in range(n**4)) and 0)"})
    solver = "def f(n): return n and f(n - 1)\nprint(f(int(input())))"
    outcome = fuzz(solver, "n\n1 <= n <= 10^5\n", against="slow.py")
    example = outcome.solver["counterexample"]
    assert (outcome.solver["verdict"], example["self_check"]) == ("RE", "crash")
    assert example["case_file"].startswith(".unconfirmed/")


@pytest.mark.parametrize(
    ("parts", "output", "is_consistent"),
    [
        (["Case 1: 1", "Case 1: 5"], "Case 1: 1\n\nCase 2: 5", True),
        (["Case 1: 1", "Case 1: 1"], "Case 1: 1\nCase 2: 2", False),
        (["1 7", "1 8"], "1 7\n2 8", True),
        (["5 in case 1", "7 in case 1"], "5 in case 1\n7 in case 2", True),
        (["Y", "N"], "YN", True),
        (["1", "1"], "1\n2", False),
        (["TITLE\n4\nEND", "TITLE\n5\nEND"], "TITLE\n4\n5\nEND", True),
        (["YES\n4", "YES\n5"], "YES\n4\nNO", False),
    ],
)
def test_answers_are_joined_as_the_solver_numbers_them(parts, output, is_consistent):
    expected = joined([part.encode() for part in parts], output.encode())
    assert (expected.split() == output.encode().split()) == is_consistent
