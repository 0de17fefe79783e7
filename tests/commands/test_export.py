"""Each export is held against the problem itself, and against the format's own tool."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from judge import JudgeError
from judge.storage.archives import unpack
from tests.support.driver import REPOSITORY, needs
from tests.support.scored import ECHO, cases, right_up_to

VERIFY = str(Path(sys.executable).with_name("verifyproblem"))
needs_problemtools = needs(VERIFY, "lualatex", "tidy", "pypy3")
README = """# Echo & 100% of $n_i$

Print the *number* `n_1`, where $1 \\le n \\le 10^3$ and 2*n*n < 10^7. It costs $5 or $6 {#}.

- [the settings](problem.toml)
- <script>alert(1)</script>

| n | prints |
|---|---|
| 1 | 1 |
"""
PROBLEM = {
    "cases/p/README.md": README,
    "cases/p/input.spec": "n\n1 <= n <= 1000\n",
    "solutions/p/good.py": ECHO,
    **cases("cases/p", sample=[5], small=[1], large=[1000]),
}
WRONG = {"solutions/p/wrong_answer/small.py": right_up_to(10)}
GUESS = """
import sys
secret = int(open(sys.argv[1]).read())
for _ in range(11):
    guess = int(input())
    print("<=>"[(guess > secret) - (guess < secret) + 1], flush=True)
    if guess == secret: exit(0)
exit(1)
"""
BISECT = """
low, high = 1, 1000
while True:
    print(middle := (low + high) // 2, flush=True)
    if (reply := input()) == "=": break
    low, high = (middle + 1, high) if reply == "<" else (low, middle - 1)
"""
HALF_POINTS = r"""
#include <cstdio>
#include "verdicts.h"
int main(int, char **files) {
    int got = 0, wanted = 0;
    fscanf(fopen(files[2], "r"), "%d", &got), fscanf(fopen(files[3], "r"), "%d", &wanted);
    if (got == -wanted) return fputs("points 0.5", stderr), POINTS;
    return got != wanted;
}
"""
KINDS = {
    "tolerance": {
        "cases/p/problem.toml": "tolerance = 1e-4\ntime_limit = 0.3\n",
        "solutions/p/close.py": "print(int(input()) * 1.00001)",
        "solutions/p/wrong_answer/far.py": "print(int(input()) * 1.001)",
        "solutions/p/run_time_error/crash.py": right_up_to(10, "1 / 0"),
    },
    "check": {
        "cases/p/check.py": "from _sign import size\ndef check(n, output):\n    assert size(output) == n",
        "cases/p/_sign.py": "def size(text): return abs(int(text))",
        "solutions/p/minus.py": "print(-int(input()))",
        **WRONG,
    },
    "subtasks": {
        "cases/p/problem.toml": """
            [subtasks]
            small = { points = 20, rules = "n <= 10" }
            medium = { points = 10, aggregation = "sum" }
            large = { points = 70, requires = ["small"] }
            [expected_scores]
            "no_one.py" = 10
        """,
        **cases("cases/p", medium=[20, 30, 40], edge=[2]),
        "solutions/p/partially_accepted/some.py": right_up_to(30),
        "solutions/p/no_one.py": "n = int(input())\nprint(n * (n > 1))",
        **WRONG,
    },
    "interactive": {
        "cases/p/problem.toml": 'interactor = "guess.py"\n',
        "cases/p/guess.py": GUESS,
        "solutions/p/good.py": BISECT,
        "solutions/p/wrong_answer/count.py": "for n in range(1, 12):\n print(n, flush=True)\n if input() == '=': break",
        "solutions/p/run_time_error/crash.py": "1 / 0",
    },
}


def results(outcome):
    pairs = outcome.solvers.items()
    return {Path(name).name: (each["verdict"], each.get("score")) for name, each in pairs}


def assert_verified(package, *words):
    environment = os.environ | {"PATH": os.defpath}  # whose python3 has no judge
    done = subprocess.run(
        [VERIFY, *words, package], capture_output=True, text=True, env=environment
    )
    assert " 0 errors" in done.stdout and "No validator rejects" not in done.stdout, done.stdout


@needs_problemtools
@pytest.mark.parametrize("kind", KINDS)
def test_a_package_judges_as_its_problem_does(judge, api, kind):
    judge.write(PROBLEM | KINDS[kind])
    exported = api("export", "p", "out.zip")
    assert exported.status == 0 and exported.report["problems"][0]["warnings"] == []
    packaged = api("run", "out.zip")
    assert packaged.status == 0 and results(packaged) == results(exported)
    assert packaged.report["problems"][0]["warnings"] == []
    unpack(judge.folder / "out.zip", judge.folder / "out")
    if kind == "tolerance":  # some archivers drop the modes, and PyPy then starts the validator
        (judge.folder / "out/input_validators/validate/build").chmod(0o644)
    assert_verified(judge.folder / "out")


@needs_problemtools
@needs("g++")
@pytest.mark.parametrize("name", ["single-suit", "hdu4431"])
def test_the_bundled_problems(judge, api, name):
    for side in ("cases", "solutions"):
        shutil.copytree(REPOSITORY / side / name, judge.folder / side / name)
    exported = api("export", name, "out")
    assert exported.status == 0 and "in the package" not in exported.text
    # Of single-suit's 400 generated hands, it runs the first three of each kind.
    assert_verified(judge.folder / "out", "--data_filter", r"sample|edge|audit|[a-z]-[123]$")


@needs("g++")
def test_a_checker_in_cpp_keeps_its_header_and_its_points(judge, api):
    settings = 'checker = "c.cpp"\n[subtasks]\nsmall = 40\nlarge = { points = 60, aggregation = "pass-fail" }'
    judge.write(PROBLEM | {"cases/p/problem.toml": settings, "cases/p/c.cpp": HALF_POINTS})
    judge.write({"cases/p/verdicts.h": "#define POINTS 7"})
    judge.write({"solutions/p/partially_accepted/minus.py": "print(-int(input()))"})
    exported = api("export", "p", "out")
    assert results(exported)["minus.py"] == results(api("run", "out"))["minus.py"] == ("WA", 20)


@pytest.mark.parametrize(
    ("setting", "answer", "right", "wrong"),
    [
        ('compare = "unordered-lines"', "1 2\n3\n", "3\\n1 2", "3\\n2 1"),
        ('compare = "lines"', "1 2\n3\n", "1  2\\n3", "1 2 3"),
        ('compare = "exact"', "a b\n", "a b", "a  b"),
        ("tolerance = 1e-6", "1000000000 0.5\n", "1000000000 0.5000001", "1000000001 0.5"),
        ("ignore_case = true", "Yes\n", "YES", "No"),
        ("", "Yes\n", " Yes", "YES"),
    ],
)
def test_each_comparison_is_kept(judge, api, setting, answer, right, wrong):
    files = {name: answer if name.endswith(".ans") else text for name, text in PROBLEM.items()}
    judge.write(
        files | {"cases/p/problem.toml": setting, "solutions/p/good.py": f"print('{right}')"}
    )
    judge.write({"solutions/p/wrong_answer/a.py": f"print('{wrong}')"})
    exported = api("export", "p", "out", solver=["good.py", "a.py"])
    assert exported.status == 0 and "in the package" not in exported.text


@pytest.mark.parametrize("rules", ["input.spec", "inputs.py"])
def test_the_input_validator_is_strict_and_needs_no_package(judge, api, tmp_path, rules):
    texts = {
        "input.spec": "n m\n1 <= n, m <= 9\n",
        "inputs.py": """
            from hypothesis import strategies as st
            strategy = (st.just(1) | st.just(2)).map(str)
            def validate(text):
                n, m = map(int, text.split())
                if max(n, m) > 9: raise ValueError("too large")
        """,
    }
    stored = "1  2 \r\n\r\n" if rules == "input.spec" else "1 2"
    judge.workspace({f"cases/add/{rules}": texts[rules], "cases/add/README.md": "Add."})
    judge.write({"cases/add/x/1.in": stored, "cases/add/x/1.ans": "3"})
    assert api("export", "add", "out").status == 0
    assert (judge.folder / "out/data/secret/x-1.in").read_text() == "1 2\n"
    venv.create(tmp_path / "bare", symlinks=True)
    environment = {"PATH": f"{tmp_path}/bare/bin:{os.defpath}"}

    def status(text):
        command = judge.folder / "out/input_validators/validate/run"
        return subprocess.run(command, input=text, env=environment, capture_output=True).returncode

    assert status(b"3 4\n") == 42
    loose = b"3  4\n", b"3 4 \n", b" 3 4\n", b"3 4", b"3 4\n\n", b"3 4\r\n", b"3\t4\n", b"03 4\n"
    assert {status(text) for text in (*loose, b"+3 4\n", b"3 10\n")} == {43}


def test_the_statement_stays_text_and_keeps_its_formulas(judge, api):
    judge.write(PROBLEM | {"cases/p/README.md": README + "\n![a](a.png)", "cases/p/a.png": b"PNG"})
    api("export", "p", "out")
    latex = (judge.folder / "out/problem_statement/problem.en.tex").read_text()
    assert r"$1 \le n \le 10^3$ and 2*n*n $<$ 10\^{}7. It costs \$5 or \$6 \{\#\}" in latex
    assert (judge.folder / "out/problem_statement/figure1.png").read_bytes() == b"PNG"
    page = (judge.folder / "out/problem.html").read_text()
    assert "<script>" not in page and "problem.toml" not in page
    assert "data:image/png;base64" in page and "<h3>Sample input</h3><pre>5\n" in page


def test_nothing_is_replaced_and_each_lack_is_named(judge, api):
    judge.workspace({"out.zip": "mine", "out/keep": "mine"})
    for name in ("out.zip", "out"):
        with pytest.raises(JudgeError, match="exists already"):
            api("export", "add", name)
    outcome = judge.plain("export", "add", "new.zip")
    assert outcome.status == 2 and not (judge.folder / "new.zip").exists()
    for lack in ("a statement", "an input validator", "a secret case"):
        assert f"- {lack}" in outcome.text
    assert (judge.folder / "out.zip").read_text() == "mine"
