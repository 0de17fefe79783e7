import json
import os

import pytest

from tests.support.driver import ADD

HASH = "0123456789abcdef" * 2


def pair(folder, name="1", given="1 2", answer="3"):
    return {f"{folder}/{name}.in": given, f"{folder}/{name}.out": answer}


def prob(*tests, **fields):
    listed = [
        {"id": at, "input": given, "output": wanted} for at, (given, wanted) in enumerate(tests)
    ]
    return json.dumps({"name": "A. Sum", "tests": listed, "timeLimit": 1500, **fields})


@pytest.mark.parametrize("name", ["test", "tests", "samples", "Tests"])
def test_the_folder_beside_the_solver_is_taken_and_named(judge, name):
    judge.write({"A/a.py": ADD, **pair(f"A/{name}")})
    outcome = judge.run("A/a.py")
    assert (outcome.status, outcome.stdout.split()[0]) == (0, "A")
    assert f"Took the cases in A/{name}" in outcome.text


def test_a_second_folder_gets_a_warning_and_one_with_no_cases_is_passed_over(judge):
    judge.write({"a.py": ADD, "test/test_a.py": "", **pair("tests"), **pair("samples", answer="4")})
    outcome = judge.run("a.py")
    assert outcome.status == 0 and "samples is not used" in outcome.text


def test_each_problem_of_a_contest_gets_its_own_cases(judge):
    judge.write({"A/main.py": ADD, "B/main.py": "print(7)", "c.py": "print(8)", "d.py": ""})
    judge.write(pair("A/test") | pair("B/test", answer="7") | pair("tests/c", answer="8"))
    outcome = judge.run("A", "B/main.py", "c.py")
    assert outcome.status == 0
    assert [problem["name"] for problem in outcome.report["problems"]] == ["A", "B", "c"]
    assert "which problem is it for?" in judge.run("d.py").text


def test_the_repeat_command_works_for_a_folder_and_for_a_file(judge):
    judge.write({"a.py": "print(3)", **pair("test"), **pair("test", "2", "2 2", "4")})
    judge.write({"test/problem.toml": "time_limit = 1.5"})
    for words in ([], ["--cases", "test/2.in"]):
        again = judge.repeat(judge.run("a.py", *words))
        assert [(case["name"], case["verdict"]) for case in again.solver["cases"]] == [("2", "WA")]
        assert again.solver["time_limit_s"] == 1.5


def test_an_input_with_no_answer_shows_the_output_and_its_cost(judge):
    judge.write(
        {"a.py": "import sys\nprint('sum', 42)\nprint('debug', file=sys.stderr)", "x.txt": "1"}
    )
    outcome = judge.run("a.py", "--cases", "x.txt", "--html", "r.html")
    assert (outcome.status, outcome.case["verdict"], outcome.case["output"]) == (
        2,
        "SKIP",
        "sum 42\n",
    )
    assert (
        "a.py on x no answer; " in outcome.text
        and " MB output 1 | sum 42 stderr debug" in outcome.text
    )
    assert "<code>sum 42</code>" in (judge.folder / "r.html").read_text()


def test_solvers_that_agree_show_their_output_once(judge):
    judge.write({"a.py": "print(4242)", "b.py": "print(4242)", "test/1.in": ""})
    assert judge.run("a.py", "b.py").stdout.count("4242") == 1


@pytest.mark.parametrize("dot", ["", "."])
def test_the_cases_and_limits_of_cph(judge, dot):
    own = f".cph/{dot}a.py_{HASH}.prob"
    judge.write({"a.py": ADD, own: prob(("1 2", "3"), ("2 2\r\n", "5"), ("7 7", ""))})
    judge.write({f".cph/{dot}b.py_{HASH}.prob": prob(("1 2", "9"))})
    for words in ([], ["--cases", "."], ["--cases", ".cph"], ["--cases", own]):
        outcome = judge.run("a.py", *words)
        assert [case["verdict"] for case in outcome.solver["cases"]] == ["AC", "WA", "SKIP"]
        assert outcome.solver["time_limit_s"] == 1.5 and outcome.stdout.startswith("A. Sum")


def test_of_two_files_of_cph_the_newer_is_used(judge):
    old, new = (f".cph/a.py_{digit * 32}.prob" for digit in "01")
    judge.write({"a.py": ADD, old: prob(("1 2", "9")), new: prob(("1 2", "3"))})
    os.utime(judge.folder / old, (1, 1))
    outcome = judge.run("a.py")
    assert outcome.status == 0 and f"{old} is not used" in outcome.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "a.prob: not a problem of cph"), (prob(interactive=True), "it is interactive")],
)
def test_a_file_of_cph_that_cannot_be_used_says_why(judge, content, cause):
    judge.write({"a.py": ADD, "a.prob": content})
    outcome = judge.run("a.py", "--cases", "a.prob")
    assert outcome.status == 2 and cause in outcome.text
