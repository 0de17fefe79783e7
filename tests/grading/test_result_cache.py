import os

import pytest

from tests.support.driver import ADD, needs

CASES = {"cases/add/edge/zero.in": "0 0\n", "cases/add/edge/zero.ans": "0\n"}


@pytest.fixture
def spy(judge):
    """`spy(letter)` starts a solver that logs its runs; `spy.runs(...)` judges and reads the log."""
    log = judge.root / "log"

    def spy(letter):
        return f"with open({str(log)!r}, 'a') as log: log.write({letter!r})\n"

    def runs(*words):
        log.write_text("")
        spy.outcome = judge.run(*words)
        return "".join(sorted(log.read_text()))

    spy.runs = runs
    return spy


def test_only_what_changed_runs_and_cached_rows_are_marked(judge, spy):
    judge.workspace({"solutions/add/good.py": spy("a") + ADD, **CASES})
    assert spy.runs() == "aa" and "cached" not in spy.outcome.text
    judge.write({"solutions/add/new.py": spy("b") + ADD})
    assert spy.runs() == "bb"
    assert [one["cached"] for one in spy.outcome.solvers.values()] == [True, False]
    assert "good.py AC *" in spy.outcome.text and "* cached" in spy.outcome.text
    judge.write({"cases/add/edge/zero.in": "1 -1"})
    assert spy.runs() == "ab"
    assert (spy.runs(), spy.outcome.status) == ("", 0)
    assert spy.runs("--no-cache") == "aabb"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"solutions/add/_helper.py": "N = 2"}, []),
        ({"cases/add/sample/1.ans": "4"}, []),
        ({"cases/add/problem.toml": "memory_limit = 99"}, []),
        ({"judge.toml": '[languages.python]\nflags = ["-O"]'}, []),
        ({}, ["--time-limit", "3"]),
        ({}, ["--output-limit", "3"]),
        ({}, ["--compare", "exact"]),
        ({}, ["--tolerance", "0.1"]),
        ({}, ["--cold"]),
        ({"check.py": ""}, ["--checker", "check.py"]),
    ],
)
def test_the_key_covers_all_that_a_verdict_depends_on(judge, spy, files, words):
    judge.workspace(
        {
            "solutions/add/good.py": f"import _helper\n{spy('a')}{ADD}",
            "solutions/add/_helper.py": "N = 1",
        }
    )
    assert (spy.runs(), spy.runs()) == ("a", "")
    judge.write(files)
    assert spy.runs(*words) == "a"


def test_an_edited_checker_is_asked_again(judge):
    judge.workspace({"check.py": "import _rule", "_rule.py": ""})
    assert judge.run("--checker", "check.py").status == 0
    judge.write({"_rule.py": "exit(1)"})
    assert judge.run("--checker", "check.py").status == 1


def test_a_failure_is_always_run_again(judge, spy):
    judge.workspace({"solutions/add/good.py": spy("a") + "print(3)", **CASES})
    assert (spy.runs(), spy.runs(), spy.outcome.status) == ("aa", "a", 1)
    assert "expected '0', got '3'" in spy.outcome.text


def test_of_expected_failures_the_first_is_run_again(judge, spy):
    mended = judge.root / "mended"
    source = f"import os\n{spy('a')}if not os.path.exists({str(mended)!r}): exit(print(9))\n{ADD}"
    judge.workspace({"solutions/add/wrong_answer/a.py": source, **CASES})
    assert (spy.runs(), spy.runs(), spy.outcome.status) == ("aa", "a", 0)
    mended.touch()
    assert (spy.runs(), spy.outcome.verdicts["wrong_answer/a.py"]) == ("aa", "AC")


@pytest.mark.parametrize(
    ("name", "source", "other", "text"),
    [
        ("a.py", "import sys\nsys.path.append(%r)\nimport lib", "far/lib.py", "print(%d)"),
        ("a.py", "print(open(__file__ + '.txt').read()) # %r", "a.py.txt", "%d"),
        ("a.sh", "#!/bin/sh\ncat %r/n", "far/n", "%d"),
        pytest.param(
            "a.js",
            "require('./far/b.js') // %r",
            "far/b.js",
            "console.log(%d)",
            marks=needs("node"),
        ),
    ],
)
def test_a_solver_is_run_again_when_a_file_that_it_loads_changes(judge, name, source, other, text):
    judge.write({name: source % str(judge.folder / "far"), "t/1.in": "", "t/1.ans": "3"})
    os.chmod(judge.folder / name, 0o755)
    for number, verdict in [(3, "AC"), (4, "WA")]:
        judge.write({other: text % number})
        assert judge.run(name, "--cases", "t").solver["verdict"] == verdict
