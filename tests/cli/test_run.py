"""`judge run` from the outside: targets, filters, JSON and exit statuses."""

import json
import shlex

import pytest

from tests.support.driver import ADD, ADD_C, needs

WRONG = "print(3)\n"
MORE_CASES = {"cases/add/edge/zero.in": "0 0\n", "cases/add/edge/zero.ans": "0\n"}
OTHER_PROBLEM = {
    "cases/echo/1.in": "a\n",
    "cases/echo/1.ans": "a\n",
    "solutions/echo/echo.py": "print(input())",
}


def test_json_follows_the_contract(judge):
    judge.workspace()
    outcome = judge.finish(judge.start("run", "--json", "-"))
    report = json.loads(outcome.stdout)
    (problem,) = report["problems"]
    (solver,) = problem["solvers"]
    (case,) = solver["cases"]
    assert (outcome.status, report["format"], problem["name"]) == (0, 1, "add")
    assert (solver["name"], solver["verdict"], solver["as_expected"]) == ("good.py", "AC", True)
    assert (case["name"], case["verdict"], case["detail"]) == ("sample/1", "AC", "")
    assert min(case["cpu_ms"], case["wall_ms"]) > 0 and case["memory_kib"] > 1000
    assert "good.py" in outcome.stderr


def test_a_dropped_in_solver_is_compared_too(judge):
    judge.workspace(MORE_CASES)
    assert judge.run().status == 0
    judge.write({"solutions/add/new.py": WRONG})
    outcome = judge.run()
    assert (outcome.status, outcome.verdicts) == (1, {"good.py": "AC", "new.py": "WA"})


@needs("gcc", "g++")
def test_any_folder_works_with_no_configuration_and_is_left_as_it_was(judge):
    judge.write({"a.py": ADD, "b.cpp": ADD_C, "c.c": ADD_C, "t/1.in": "1 2", "t/1.out": "3"})
    before = sorted(judge.folder.rglob("*"))
    outcome = judge.run("a.py", "b.cpp", "--cases", "t", "c.c")
    assert (outcome.status, outcome.verdicts) == (0, {"a.py": "AC", "b.cpp": "AC", "c.c": "AC"})
    assert sorted(judge.folder.rglob("*")) == before
    assert not list(judge.scratch.iterdir())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([], ["good.py", "other.py", "echo.py"]),
        (["."], ["good.py", "other.py", "echo.py"]),
        (["solutions"], ["good.py", "other.py", "echo.py"]),
        (["add"], ["good.py", "other.py"]),
        (["cases/add/"], ["good.py", "other.py"]),
        (["solutions/add"], ["good.py", "other.py"]),
        (["--problem", "echo"], ["echo.py"]),
        (["solutions/add/other.py"], ["other.py"]),
        (["add", "solutions/add/other.py"], ["other.py"]),
        (["mine.py", "--problem", "add"], ["mine.py"]),
        (["add", "mine.py"], ["mine.py"]),
        (["--solver", "good", "--solver", "e*"], ["good.py", "echo.py"]),
    ],
)
def test_targets(judge, words, expected):
    judge.workspace({"solutions/add/other.py": ADD, "mine.py": ADD, **OTHER_PROBLEM})
    outcome = judge.run(*words)
    assert (outcome.status, list(outcome.verdicts)) == (0, expected)


def test_the_workspace_is_found_from_inside_and_from_a_solvers_path(judge):
    judge.workspace()
    assert judge.run(cwd=judge.folder / "cases/add/sample").status == 0
    assert judge.run("user/solutions/add/good.py", cwd=judge.root).status == 0


def test_solvers_of_one_name_are_told_apart(judge):
    judge.write({"x/a.py": ADD, "y/a.py": "print(0)", "t/1.in": "1 2", "t/1.ans": "3"})
    assert judge.run("x", "y/a.py", "x/a.py", "--cases", "t").verdicts == {
        "x/a.py": "AC",
        "y/a.py": "WA",
    }


@pytest.mark.parametrize("pattern", ["edge", "edge/", "edge/zero", "*/z*"])
def test_cases_can_be_filtered(judge, pattern):
    judge.workspace(MORE_CASES | OTHER_PROBLEM)
    assert [case["name"] for case in judge.run("--case", pattern).solver["cases"]] == ["edge/zero"]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("solutions/add/my wrong.py", []),
        ("-wrong.py", ["./-wrong.py", "--problem", "add", "--time-limit", "1.5", "--cold"]),
        ("wrong.py", ["wrong.py", "--cases", "cases/add"]),
    ],
)
def test_the_repeat_command_repeats_just_that_case(judge, path, words):
    judge.workspace({path: WRONG, **MORE_CASES})
    lines = judge.run(*words).stdout.splitlines()
    program, *command = shlex.split(lines[lines.index("  repeat") + 1])
    again = judge(*command)
    assert (program, again.status) == ("judge", 1)
    assert [(c["name"], c["verdict"]) for c in again.solver["cases"]] == [("edge/zero", "WA")]
    assert again.solver["warm"] is ("--cold" not in words)


def test_a_language_gets_its_allowance_unless_the_limit_is_on_the_command_line(judge):
    settings = "time_limit = 1\n[languages.python]\ntime_multiplier = 3\nextra_memory = 16\n"
    judge.workspace({"cases/add/problem.toml": settings})
    outcome = judge.run()
    assert (outcome.solver["time_limit_s"], outcome.solver["memory_limit_mb"]) == (3, 272)
    assert "Python: 3 s (3x), 272 MB (+16)" in outcome.text
    solver = judge.run("--time-limit", "0.5", "--memory-limit", "64").solver
    assert (solver["time_limit_s"], solver["memory_limit_mb"]) == (0.5, 64)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ad"], "did you mean 'add'?"),
        (["missing.py"], "missing.py: no such file"),
        (["mine.py"], "mine.py: which problem is it for?"),
        (["mine.py", "--problem", "nope"], "nope: no such problem"),
        (["mine.py", "--cases", "nope"], "nope: no such folder"),
        (["mine.py", "--cases", "empty"], "no cases"),
        (["empty", "--cases", "cases/add"], "empty: no solvers"),
        (["empty/notes.txt", "--problem", "add"], "in no known language"),
        (["--cases", "cases/add"], "name the solvers"),
        (["--case", "sampel"], "did you mean 'sample'?"),
        (["--solver", "god"], "did you mean 'good.py'?"),
        (["--time-limit", "nan"], "--time-limit"),
        (["--memory-limit", "0"], "--memory-limit"),
        (["-j", "0"], "--jobs"),
        (["--colt"], "unknown option '--colt'"),
        (["--compare", "exact", "--tolerance", "1"], "cannot go with"),
        (["--checker", "nope.py"], "nope.py: no such file"),
        (["--json", "nope/a.json"], "its folder does not exist"),
        (["--json", "mine.py"], "exists and is not a report"),
    ],
)
def test_wrong_usage_is_one_clear_message(judge, words, message):
    judge.workspace({"mine.py": ADD, "empty/notes.txt": "hello"})
    outcome = judge.run(*words)
    assert outcome.status == 2
    assert message in outcome.text
    assert (judge.folder / "mine.py").read_text() == ADD


def test_outside_a_workspace_it_says_what_to_do(judge):
    outcome = judge.run()
    assert outcome.status == 2
    assert "--cases DIR" in outcome.text


def test_a_problem_with_no_solvers_is_never_green(judge):
    judge.workspace({"cases/echo/1.in": "a"})
    outcome = judge.run()
    assert (outcome.status, outcome.verdicts) == (2, {"good.py": "AC"})
    assert "no solvers: put one in solutions/echo/" in outcome.text
