import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.driver import REPOSITORY


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL)


EXAMPLES = examples_in("docs/api.md")
INSTALLED = os.environ.get("JUDGE_TEST_INSTALLED")
PYTHONS = {"checkout": sys.executable}
PYTHONS |= {"wheel": str(Path(INSTALLED).with_name("python"))} if INSTALLED else {}


def run_example(judge, example, python=sys.executable):
    judge.write({"test_example.py": example})
    runner = ["-m", "pytest", "-q"] if "def test_" in example else []
    return subprocess.run([python, *runner, "test_example.py"], capture_output=True, text=True)


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("number", range(4))
def test_example_runs(judge, number, python):
    assert len(EXAMPLES) == 4
    outcome = run_example(judge, EXAMPLES[number], PYTHONS[python])
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr


@pytest.mark.parametrize("python", PYTHONS)
def test_the_example_of_a_record_runs(judge, python):
    (example,) = examples_in("docs/functions.md")
    outcome = run_example(judge, example, PYTHONS[python])
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr


def test_the_hypothesis_example_catches_a_wrong_solver(judge):
    outcome = run_example(judge, EXAMPLES[3].replace("a[-1] - a[0]", "a[-1] - max(a[0], -9)"))
    assert "2 failed" in outcome.stdout and "expected '0', got '-1'" in outcome.stdout


def test_the_api_is_typed_for_its_users(judge):
    program = """
        import judge
        report = judge.run("a.py", cases=[("1", "2")], time_limit=1)
        output: int = report.solvers[0].cases[0].output
        judge.fuzz("a.py", timelimit=1)
    """
    judge.write({"user.py": program})
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--python-executable",
        PYTHONS.get("wheel", sys.executable),
    ]
    lines = subprocess.run(
        [*command, "user.py"], capture_output=True, text=True
    ).stdout.splitlines()
    assert [line.split(":")[1] for line in lines if ": error:" in line] == ["3", "4"], lines
