"""A problem's own input.spec: how it is first written, and the cases that come from it."""

import subprocess

import pytest

SUM = "input()\nprint(sum(map(int, input().split())))\n"
PROBLEM = {
    "cases/sum/reference.py": SUM,
    "cases/sum/sample/1.in": "2\n3 4\n",
    "cases/sum/sample/1.ans": "7\n",
    "cases/sum/sample/2.in": "3\n1 1 2\n",
    "cases/sum/sample/2.ans": "4\n",
    "solutions/sum/right.py": SUM,
}
SPEC = "n\na[n]\n1 <= n <= 500\n1 <= a <= 9\n"


def cases_of(judge, *words):
    solver = judge("run", "sum", "--solver", "length.py", "--all-cases", *words).solver
    return {
        case["name"]: case["output"] for case in solver["cases"] if "sample" not in case["name"]
    }


@pytest.fixture
def problem(judge):
    judge.write(PROBLEM | {"solutions/sum/length.py": "print(-int(input()))"})
    return judge


def test_the_spec_can_be_printed_into_its_own_file(problem):
    command = "judge spec sum > cases/sum/input.spec"
    subprocess.run(["sh", "-c", command], cwd=problem.folder, env=problem.environment, check=True)
    written = (problem.folder / "cases/sum/input.spec").read_text()
    assert "[n]" in written and problem.plain("spec", "sum").stdout == written


def test_generated_groups_come_from_the_spec(problem):
    groups = "[generated.random]\ncases = 12\n[generated.large]\ncases = 2\nsize = 'max'\n"
    problem.write({"cases/sum/input.spec": SPEC, "cases/sum/problem.toml": groups})
    cases = cases_of(problem)
    assert [cases.pop(f"large/{number}") for number in (1, 2)] == ["-500\n"] * 2
    assert len(cases) == 12 and len(set(cases.values())) > 3
    assert cases.items() <= cases_of(problem, "--no-cache").items()
    problem.write({"cases/sum/input.spec": SPEC.replace("500", "400")})
    assert cases_of(problem)["large/1"] == "-400\n"


def test_inputs_py_comes_first_unless_a_size_is_given(problem):
    inputs = "def generate(rng): return '1\\n5\\n'\ndef validate(text):\n    if '9' in text: raise ValueError\n"
    groups = "[generated.own]\n[generated.sized]\ncases = 9\nsize = 3\n"
    files = {"input.spec": SPEC, "inputs.py": inputs, "problem.toml": groups}
    problem.write({f"cases/sum/{name}": text for name, text in files.items()})
    assert cases_of(problem) == {"own/1": "-1\n"} | {f"sized/{at}": "-3\n" for at in range(1, 10)}
