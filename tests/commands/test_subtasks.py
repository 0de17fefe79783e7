"""A subtask adds rules to the spec, and the searches keep to them."""

import pytest

from judge import JudgeError, gen
from tests.support.scored import ECHO, cases, right_up_to

SETTINGS = """
time_limit = 0.2
[subtasks]
small = { points = 20, rules = "n <= 10" }
medium = { points = 30, rules = ["11 <= n", "n <= 100"] }
large = 50
"""
PARTIAL = "partially_accepted/a.py"


@pytest.fixture(autouse=True)
def problem(judge):
    judge.write(cases("cases/p", small=[1, 10], medium=[11, 50], large=[1000]))
    judge.write({"cases/p/problem.toml": SETTINGS, "cases/p/input.spec": "n\n1 <= n <= 1000\n"})
    judge.write({"cases/p/reference.py": ECHO, "solutions/p/good.py": ECHO})


def by_subtask(outcome):
    return {problem.get("subtask"): problem for problem in outcome.report["problems"]}


def test_a_partial_solver_is_fuzzed_in_the_subtasks_that_it_passes(judge):
    judge.write({f"solutions/p/{PARTIAL}": right_up_to(60)})
    outcome = judge("fuzz", "--solver", "a.py", "--time", 4, "--no-save")
    found = {name: each["solvers"][0] for name, each in by_subtask(outcome).items()}
    assert {name: each["verdict"] for name, each in found.items()} == {
        "small": "AC",
        "medium": "WA",
    }
    assert outcome.status == 1 and found["small"]["inputs"] == 10
    assert found["medium"]["counterexample"]["input"] == "61\n"
    assert "1 of 1 solver did not" in outcome.text
    assert "--subtask medium --seed" in outcome.text and "None" not in outcome.text


def test_slowest_keeps_to_a_subtask(judge, api):
    judge.write({f"solutions/p/{PARTIAL}": right_up_to(50, "[0 for _ in range(10**8) if not 1]")})
    found = by_subtask(api("slowest", solver="a.py", time=6, no_save=True))
    assert [each["solvers"][0]["verdict"] for each in found.values()] == ["AC", "TLE"]


def test_an_option_names_the_subtask_for_any_solver(judge, api):
    judge.write({"mine.py": right_up_to(10)})
    assert api("fuzz", "mine.py", problem="p", subtask="small", time=1, no_save=True).status == 0
    assert gen("p", subtask="medium", size="max", seed=1).strip() in map(str, range(11, 101))
    with pytest.raises(JudgeError, match="no such subtask; did you mean 'small'"):
        gen("p", subtask="smal")


@pytest.mark.parametrize(
    ("otherwise", "verdict"), [("print(0)", "WA"), ("sum(n for _ in range(10**8))", "TLE")]
)
def test_audit_finds_and_stops_a_weaker_solver(judge, api, otherwise, verdict):
    judge.write({f"solutions/p/{PARTIAL}": right_up_to(60, otherwise)})
    assert api("run", solver="a.py").solver["score"] == 50
    (problem,) = api("audit", subtask="medium", add=True, seed=1).report["problems"]
    gaps = [gap["summary"] for gap in problem["audit"]["gaps"]]
    assert f"{PARTIAL} passes every case, but gets {verdict} on this input" in gaps
    assert "no case has n = 100" in gaps
    assert api("run", solver="a.py").solver["score"] == 20


def test_audit_names_a_case_that_breaks_its_subtasks_rules(judge, api):
    judge.write({"cases/p/small/3.in": "11", "cases/p/small/3.ans": "11"})
    outcome = api("audit", seed=1)
    assert list(by_subtask(outcome)) == [None, "small", "medium", "large"]
    assert outcome.status == 1
    assert "GAP small/3 breaks the rules of the subtask small" in outcome.text


def test_generated_cases_obey_their_subtask(judge, api):
    settings = SETTINGS.replace('"n <= 10"', '"n <= 10", cases = ["small", "more"]')
    judge.write({"cases/p/problem.toml": settings + "[generated.more]\ncases = 30"})
    judge.write({f"solutions/p/{PARTIAL}": right_up_to(10)})
    assert api("run", solver="a.py").solver["score"] == 20


@pytest.mark.parametrize(
    ("rule", "cause"), [("m <= 10", "at 'm <= 10'"), ("n >= 2000", "do not fit the spec")]
)
def test_a_wrong_rule_is_named(judge, api, rule, cause):
    judge.write({"cases/p/problem.toml": SETTINGS.replace('"n <= 10"', f'"{rule}"')})
    with pytest.raises(
        JudgeError, match=f"the rules of the subtask 'small'.*{cause}|'small' {cause}"
    ):
        gen("p", subtask="small")
