"""Every command takes function solvers."""

import json

import pytest

from tests.commands.test_debug import debugger
from tests.support.driver import needs
from tests.support.functions import (
    CONSTRAINTS,
    EXAMPLES,
    PAGE,
    RIGHT,
    RIGHT_JAVA,
    STORY,
    WRONG,
    WRONG_CPP,
    page,
)

SEARCH = {"statement": "page.html", "seed": 1, "time": 120, "no_save": True}
SPEC = "arguments:\nnums[n]\nfee\n\n1 <= n <= 2\n-1 <= nums <= 1\nfee = 0\n"


@pytest.fixture(autouse=True)
def files(judge):
    judge.write({"page.html": PAGE, "right.py": RIGHT, "a.py": WRONG, "a.cpp": WRONG_CPP})
    judge.write({"t/1.in": "[-5, -7]\n0\n", "t/1.ans": "-5\n"})


@needs("g++", "javac")
def test_fuzz_mixes_languages_and_shrinks_the_call(api, judge):
    judge.write({"Solution.java": RIGHT_JAVA})
    solver = api("fuzz", "a.cpp", against="Solution.java", **SEARCH).solver
    assert (solver["verdict"], solver["counterexample"]["input"]) == ("WA", "[-1]\n0\n")


def test_a_promise_that_is_not_understood_gives_diff(api, judge):
    judge.write(
        {"page.html": page(STORY, EXAMPLES, [*CONSTRAINTS, "Only one valid answer exists."])}
    )
    assert api("fuzz", "a.py", against="right.py", **SEARCH).solver["verdict"] == "DIFF"


def test_the_printed_spec_can_be_saved_and_edited(api, judge):
    printed = judge.plain("spec", "a.py", "--statement", "page.html").stdout
    judge.write(
        {"input.spec": printed.replace("10^9", "1").replace("10^4", "2").replace("100", "0")}
    )
    solver = api("exhaust", "a.py", against="right.py", spec="input.spec", no_save=True).solver
    assert (solver["inputs"], solver["failures"]) == (12, 2)


def test_explain_names_the_users_line(api):
    solver = api("explain", "a.py", against="right.py", **SEARCH | {"time": 15}).solver
    assert solver["suspects"][0]["line"] == 3
    assert solver["fixes"][0]["before"].strip() == "best = 0"


def test_audit_mutates_the_method(api, judge):
    judge.write({"b.py": WRONG.replace("= 0", "= -10**9")})
    outcome = api("audit", "b.py", statement="page.html", seed=1, time=20)
    assert "no case catches this mutation in line 3" in outcome.text


def test_slowest_finds_a_quadratic_method(api, judge):
    judge.write({"slow.py": RIGHT.replace("max(nums)", "max(max(nums) for _ in nums)")})
    assert api("slowest", "slow.py", time_limit=0.2, **SEARCH).solver["verdict"] == "TLE"


@pytest.mark.parametrize(
    ("name", "prompt"),
    [("a.py", b"(Pdb) "), pytest.param("a.cpp", b"(gdb) ", marks=needs("g++", "gdb"))],
)
def test_debug_stops_in_the_method(judge, name, prompt):
    with debugger(judge, prompt, name, "--cases", "t/1.in") as ask:
        assert "best = 0" in ask()
        assert "-5, -7" in ask("p nums")


def test_a_problem_names_its_function_and_generates_its_cases(api, judge):
    judge.write(
        {
            "cases/p/problem.toml": 'function = "gain"\n[generated.random]\ncases = 20\n',
            "cases/p/input.spec": SPEC,
            "cases/p/reference.py": "def gain(nums, fee): return max(nums) - fee\n",
            "solutions/p/a.py": RIGHT.replace("bestGain", "gain"),
            "solutions/p/wrong_answer/b.py": WRONG.replace("bestGain", "gain"),
        }
    )
    outcome = api("run")
    assert (outcome.status, sorted(outcome.verdicts.values())) == (0, ["AC", "WA"])
    assert len(json.loads(judge.plain("gen", "p", "--size", "max").stdout.split()[0])) == 2
