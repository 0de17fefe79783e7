"""The statement's rules for the output, in each command."""

import shlex

import pytest

from tests.support.factors import CHECK, FILES, GREATEST, LEAST, PAGE
from tests.support.statements import prose

SEARCH = "--statement=page.md", "--against=least.py", "--time=3"
THIRD = prose("The only line contains an integer $n$ ($1 \\le n \\le 50$).").replace(
    "Print the answer.", "Print YES and $n/3$ in any case. The absolute error may be $10^{-3}$."
)


def stored_inputs(judge):
    return {path.read_text() for path in judge.folder.rglob("*.in")}


@pytest.mark.parametrize(
    ("settings", "options", "verdict"),
    [
        ("", [], "AC"),
        ("", ["--tolerance=1e-9"], "WA"),
        ("", ["--compare=tokens"], "WA"),
        ("", ["--compare=unordered-tokens"], "AC"),
        ("tolerance = 0", [], "WA"),
        ("ignore_case = false", [], "WA"),
    ],
)
def test_a_readmes_rules_hold_unless_overridden(judge, settings, options, verdict):
    files = {"t/README.md": THIRD, "t/problem.toml": settings, "t/input.spec": "n\n1 <= n <= 9\n"}
    judge.write(files)
    outcome = judge.one("print('yes 0.3333')", *options, stdin="1\n", answer="YES 0.333333333\n")
    assert outcome.solver["verdict"] == verdict
    is_quoted = 'absolute tolerance 0.001 ("The absolute error may be 10^{-3}.")' in outcome.text
    assert is_quoted == (verdict == "AC" or "ignore_case" in settings)


def test_run_gives_diff_for_the_free_part_and_wa_for_the_rest(judge):
    cases = {"t/1.in": "12", "t/1.ans": "2 6", "t/2.in": "7", "t/2.ans": "-1"}
    judge.write(FILES | cases | {"both.py": GREATEST.replace("else [-1]", "else [1, n]")})
    outcome = judge.run("least.py", "greatest.py", "both.py", "--statement=page.md", "--cases=t")
    assert outcome.verdicts == {"least.py": "AC", "greatest.py": "DIFF", "both.py": "WA"}
    assert outcome.status == 1 and "WA both.py on 2" in outcome.text
    assert "all that is compared is whether the answer is '-1'" in outcome.text
    assert judge.repeat(outcome).solver["verdict"] == "DIFF"


@pytest.mark.parametrize("command", ["fuzz", "exhaust"])
def test_a_search_looks_past_the_free_part_and_saves_no_case_with_one(judge, command):
    judge.write(FILES | {"crash.py": GREATEST + "assert n != 30"})
    outcome = judge(command, "greatest.py", "squares.py", "primes.py", "crash.py", *SEARCH)
    assert list(outcome.verdicts.values()) == ["AC", "WA", "WA", "RE"]
    assert outcome.solvers["squares.py"]["counterexample"]["input"] == "4\n"
    assert "whether the answer is '-1'" in outcome.report["problems"][0]["output_rules"][0]
    assert stored_inputs(judge) == {"2\n"}


@pytest.mark.parametrize("command", ["fuzz", "exhaust"])
def test_with_nothing_to_compare_a_difference_is_diff_and_a_crash_outranks_it(judge, command):
    page = PAGE.replace(", or -1 if there are none", "")
    judge.write(FILES | {"page.md": page, "crash.py": GREATEST + "assert n != 59"})
    outcome = judge(command, "greatest.py", "crash.py", *SEARCH)
    assert outcome.verdicts == {"greatest.py": "DIFF", "crash.py": "RE"}
    assert "only a checker can tell" in outcome.text and not stored_inputs(judge)


def test_a_reference_may_pick_another_answer_than_the_sample(judge):
    judge.write(FILES)
    outcome = judge("fuzz", "least.py", *SEARCH, "--against=greatest.py", "--time=2")
    assert outcome.status == 0 and outcome.solver["verdict"] == "AC"


def test_audit_adds_only_cases_that_every_right_solver_passes(judge):
    cases = {"cases/p/README.md": PAGE, "cases/p/sample/1.in": "12", "cases/p/sample/1.ans": "2 6"}
    judge.write(cases | {"solutions/p/least.py": LEAST, "solutions/p/greatest.py": GREATEST})
    outcome = judge("audit", "--add", "--time=6", "--seed=1")
    answers = {path.read_text() for path in judge.folder.rglob("*.ans")}
    assert answers == {"2 6", "-1\n"} and "there is no checker" in outcome.text
    for gap in outcome.report["problems"][0]["audit"]["gaps"]:
        assert gap["kind"] != "accepted_solver" and "another answer" not in gap["detail"]


def test_the_report_gives_a_command_that_writes_a_skeleton(judge):
    judge.write(FILES)
    outcome = judge.run("greatest.py", "--statement=page.md")
    command = outcome.stdout.partition("to fill in:\n")[2].splitlines()[0]
    assert "--checker check.py" in judge.plain(*shlex.split(command)[1:]).stdout
    words = "greatest.py", "--statement=page.md", "--checker=check.py"
    unfinished = judge.run(*words)
    assert unfinished.solver["verdict"] == "JE" and "NotImplementedError" in unfinished.text
    skeleton = (judge.folder / "check.py").read_text()
    filled = skeleton.partition("raise ")[0] + "assert int(tokens[0]) * int(tokens[1]) == n\n"
    judge.write({"check.py": filled})
    assert judge.run(*words).solver["verdict"] == "AC"
    again = judge.plain(*shlex.split(command)[1:])
    assert again.status == 2 and (judge.folder / "check.py").read_text() == filled


def test_with_a_checker_fuzz_needs_no_reference(judge):
    judge.write(FILES | {"check.py": CHECK})
    words = "--statement=page.md", "--checker=check.py", "--time=3"
    outcome = judge("fuzz", "greatest.py", "product.py", *words)
    assert outcome.verdicts == {"greatest.py": "AC", "product.py": "WA"}
    assert outcome.solvers["product.py"]["counterexample"]["input"] == "21\n"
    assert judge.repeat(outcome).solver["verdict"] == "WA"
    assert "check.py is not used" in judge.run("least.py", "--statement=page.md").text


def test_each_test_of_a_file_has_its_own_optimum(judge):
    told = "The first line contains the number of test cases $t$ ($1 \\le t \\le 100$). "
    told += "Each test case is one line with an integer $n$ ($1 \\le n \\le 40$)."
    asked = "For each test case, print the minimum number of coins. In the next line print them. "
    page = prose(told).replace(
        "Print the answer.", f"{asked}If there are several answers, print any."
    )
    solver = "for _ in range(int(input())):\n    n = int(input())\n    c = [5] * (n // 5) + [1] * (n % 5)\n    print(len(c))\n    print(*c)"
    wrong = solver.replace("c = ", "c = [1] * n if n == 35 else ")
    judge.write(
        {
            "page.md": page,
            "least.py": solver,
            "up.py": solver.replace("*c", "*c[::-1]"),
            "wrong.py": wrong,
        }
    )
    judge.write({"t/1.in": "3\n6\n35\n2", "t/1.ans": "2\n5 1\n7\n5 5 5 5 5 5 5\n2\n1 1"})
    ran = judge.run("up.py", "wrong.py", "--statement=page.md", "--cases=t")
    assert ran.verdicts == {"up.py": "DIFF", "wrong.py": "WA"}
    assert ran.solvers["wrong.py"]["cases"][0]["detail"] == "test 2: expected '7', got '35'"
    fuzzed = judge("fuzz", "up.py", "wrong.py", *SEARCH, "--cases=t")
    assert fuzzed.verdicts == {"up.py": "AC", "wrong.py": "WA"}
    assert fuzzed.solvers["wrong.py"]["counterexample"]["input"] == "1\n35\n"
