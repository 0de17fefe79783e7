import pytest

from tests.support.driver import ADD

CASES = {"cases/add/edge/zero.in": "0 0\n", "cases/add/edge/zero.ans": "0\n"}


@pytest.mark.parametrize(
    ("folder", "source", "verdict", "as_expected"),
    [
        ("accepted", ADD, "AC", True),
        ("wrong_answer", "print(3)", "WA", True),
        ("wrong_answer", ADD, "AC", False),
        ("wrong_answer", "1 / 0", "RE", False),
        ("wrong_answer", "print(1 / int(input()[0]))", "WA", False),
        ("wrong_answer", "print(", "CE", False),
        ("run_time_error", "1 / 0", "RE", True),
        ("time_limit_exceeded", "for _ in range(10**9): pass", "TLE", True),
    ],
)
def test_a_folder_says_what_to_expect(judge, folder, source, verdict, as_expected):
    judge.workspace({f"solutions/add/{folder}/a.py": source, **CASES})
    outcome = judge.run("--time-limit", "0.5")
    solver = outcome.solvers[f"{folder}/a.py"]
    assert (solver["verdict"], solver["as_expected"]) == (verdict, as_expected)
    assert outcome.status == (0 if as_expected else 1)


def test_a_failure_is_not_required_of_a_few_chosen_cases(judge):
    judge.workspace({"solutions/add/wrong_answer/a.py": "print(3)", **CASES})
    assert judge.run("--case", "sample").status == 0


def test_the_verdict_is_that_of_the_first_failing_case_not_the_first_to_finish(judge):
    source = "import time\nif input() == '1 2': time.sleep(0.3)\nelse: exit(1)"
    judge.workspace({"solutions/add/good.py": source, **CASES})
    outcome = judge.run("-j", "2")
    assert outcome.solver["verdict"] == "WA"
    assert "WA good.py on sample/1" in outcome.text
