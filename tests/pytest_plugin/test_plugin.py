import re
import subprocess
import sys

import pytest

from tests.support.driver import ADD

FILES = {
    "solutions/add/bad.py": "print(4)",
    "solutions/add/test_named.py": ADD,
    "solutions/add/wrong_answer/meant.py": "print(5)",
    "solutions/build/other.py": ADD,
    "cases/build/1.in": "2 2",
    "cases/build/1.ans": "4",
}
VERDICTS = {
    "solutions/add/bad.py": "FAILED",
    "solutions/add/good.py": "PASSED",
    "solutions/add/test_named.py": "PASSED",
    "solutions/add/wrong_answer/meant.py": "PASSED",
    "solutions/build/other.py": "PASSED",
}


def run_pytest(judge, *words, cwd=""):
    command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:cacheprovider", *words]
    process = subprocess.run(
        command, cwd=judge.folder / cwd, env=judge.environment, capture_output=True, text=True
    )
    found = re.findall(r"^(PASSED|FAILED|ERROR) (\S+?)(?:::|$| )", process.stdout, re.MULTILINE)
    assert len(found) == len(set(found))
    return {name: result for result, name in found}, process.stdout + process.stderr


@pytest.mark.parametrize("words", [[], ["-n2"]], ids=["plain", "xdist"])
def test_each_solver_is_one_test_with_the_judges_report(judge, words):
    judge.workspace(FILES)
    results, text = run_pytest(judge, "--judge", *words)
    assert results == VERDICTS
    assert "WA bad.py on sample/1" in text and "expected '3', got '4'" in text
    assert "judge run solutions/add/bad.py --case sample/1" in text and "Traceback" not in text


@pytest.mark.parametrize(
    ("words", "chosen"),
    [
        (["-k", "good or meant"], ["good.py", "meant.py"]),
        (["-k", "build"], ["other.py"]),
        (["solutions/add/bad.py"], ["bad.py"]),
        (["solutions/add/good.py::verdict"], ["good.py"]),
    ],
)
def test_keywords_and_paths_choose_solvers(judge, words, chosen):
    judge.workspace(FILES)
    results, _ = run_pytest(judge, "--judge", *words)
    assert results == {name: VERDICTS[name] for name in VERDICTS if name.endswith(tuple(chosen))}


def test_without_the_flag_it_does_nothing(judge):
    test = "import sys\ndef test(): assert 'judge.api' not in sys.modules"
    judge.workspace({"tests/test_own.py": test})
    assert run_pytest(judge)[0] == {"tests/test_own.py": "PASSED"}


def test_solvers_join_the_projects_own_tests_and_share_the_fixture(judge):
    test = """
        seen = []
        def test_a(judge_session): seen.append(judge_session)
        def test_b(judge_session): assert seen == [judge_session] and judge_session.run("add").ok
    """
    judge.workspace({"pytest.ini": "[pytest]\ntestpaths = tests", "tests/test_own.py": test})
    assert "3 passed" in subprocess.getoutput(
        f"cd {judge.folder} && XDG_CACHE_HOME={judge.cache.parent} {sys.executable} -m pytest --judge"
    )


def test_a_packages_submissions_may_be_folders(judge):
    files = {
        "problem.yaml": "limits: {time_limit: 2}",
        "data/sample/1.in": "1 2",
        "data/sample/1.ans": "3",
        "submissions/accepted/two/main.py": "import helper",
        "submissions/accepted/two/helper.py": ADD,
        "submissions/wrong_answer/right.py": ADD,
        "submissions/accepted/a.zig": "",
    }
    judge.write({f"p/{name}": content for name, content in files.items()})
    results, text = run_pytest(judge, "--judge", cwd="p")
    assert results == {
        "submissions/accepted/two": "PASSED",
        "submissions/wrong_answer/right.py": "FAILED",
    }
    assert "1 skipped" in text and "zig is not a known language" in text


def test_cases_with_no_answer_are_decided_by_the_other_solvers(judge):
    judge.workspace(
        {"cases/add/2.in": "5 5", "solutions/add/same.py": ADD, "solutions/add/odd.py": "print(3)"}
    )
    results, text = run_pytest(judge, "--judge", "-k", "odd or same")
    assert results == {"solutions/add/odd.py": "FAILED", "solutions/add/same.py": "PASSED"}
    assert "DIFFERS odd.py" in text


def test_a_broken_problem_fails_and_does_not_pass_quietly(judge):
    judge.workspace({"cases/add/problem.toml": "time_limt = 1"})
    results, text = run_pytest(judge, "--judge")
    assert "PASSED" not in results.values() and "did you mean 'time_limit'" in text
    assert "Traceback" not in text and "collection.py" not in text
    judge.write({"cases/add/problem.toml": "checker = 'c.py'", "cases/add/c.py": "1 / 0"})
    results, text = run_pytest(judge, "--judge")
    assert results == {"solutions/add/good.py": "FAILED"} and "ZeroDivisionError" in text
