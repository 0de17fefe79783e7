"""A search runs many inputs in one process, and only fresh processes decide."""

import pytest

from tests.support.driver import ADD

SPEC = "a b\n1 <= a, b <= 20\n"
FUNCTION = (
    "def check(input, output, answer):\n    assert int(output) == sum(map(int, input.split()))\n"
)
TESTLIB = "import sys\ngiven, output, _ = (open(name).read() for name in sys.argv[1:4])\nsys.exit(int(output) != sum(map(int, given.split())))\n"
KATTIS = (
    "import sys\nsys.exit(42 + (int(input()) != sum(map(int, open(sys.argv[1]).read().split()))))\n"
)


def logging_processes(path):
    return f"import os\nwith open({str(path)!r}, 'a') as log: print(os.getpid(), file=log)\n"


def runs_per_process(path):
    ids = path.read_text().split()
    return len(ids) / len(set(ids))


def search(judge, api, solver, command="fuzz", reference=ADD, **options):
    judge.write({"a.py": solver, "ref.py": reference, "input.spec": SPEC})
    options = {"time": 20, "jobs": 1, "spec": "input.spec"} | options
    return api(command, "a.py", against="ref.py", **options)


def test_solver_reference_and_generator_share_processes_unless_cold(judge, api):
    logs = [judge.root / name for name in ("solver", "reference", "generator")]
    solver, reference, generator = map(logging_processes, logs)
    judge.write({"gen.py": generator + "import random\nprint(random.randint(1, 10**9), 1)"})
    for cold in (False, True):
        options = {"spec": None, "gen": "gen.py", "time": 4 - 2 * cold, "cold": cold}
        search(judge, api, solver + ADD, reference=reference + ADD, **options)
        assert all(
            runs_per_process(log) == 1 if cold else runs_per_process(log) > 2 for log in logs
        )
        for log in logs:
            log.unlink()


@pytest.mark.parametrize("command", ["fuzz", "exhaust"])
def test_state_that_survives_does_not_hide_a_failure(judge, api, command):
    """Only its first run in a process is wrong."""
    solver = "import math\na, b = map(int, input().split())\nprint(a + b + (a == 17 and not hasattr(math, 'seen')))\nmath.seen = 1"
    outcome = search(judge, api, solver, command)
    assert (outcome.solver["verdict"], outcome.solver["counterexample"]["input"]) == (
        "WA",
        "17 1\n",
    )


@pytest.mark.parametrize("role", ["solver", "reference"])
def test_state_that_survives_does_not_fail_a_right_solver(judge, api, role):
    """Nothing watches the cache of `re`, and a sampled run is unlikely to show it."""
    source = "import re\na, b = map(int, input().split())\nprint(a + b + (a == b == 3 and any('j' in str(key) for key in re._cache)))\nre.compile('j')"
    solver, reference = (source, ADD) if role == "solver" else (ADD, source)
    outcome = search(judge, api, solver, reference=reference, time=3)
    assert outcome.solver["verdict"] == "AC" and outcome.solver["inputs"] > 40


@pytest.mark.parametrize(
    ("checker", "protocol"),
    [(FUNCTION, None), (TESTLIB, None), (KATTIS, "kattis")],
    ids=["function", "testlib", "kattis"],
)
def test_a_checker_is_persistent_and_still_rejects(judge, api, checker, protocol):
    judge.write({"check.py": logging_processes(log := judge.root / "log") + checker})
    solver = ADD.replace("a + b", "a + b + (a * b == 13 * 11)")
    outcome = search(judge, api, solver, "fuzz", checker="check.py", protocol=protocol, seed=1)
    assert outcome.solver["verdict"] == "WA"
    assert sorted(outcome.solver["counterexample"]["input"].split()) == ["11", "13"]
    ids = log.read_text().split()
    assert len(ids) > len(set(ids)) + 10


def test_run_and_an_inexact_exhaust_keep_a_process_for_each_input(judge, api):
    solver = logging_processes(log := judge.root / "log") + ADD
    judge.write({"small.spec": SPEC.replace("20", "6")})
    assert search(judge, api, solver, "exhaust", spec="small.spec").solver["inputs"] == 36
    assert api("run", "a.py", cases=[("1 2", "3"), ("2 2", "4"), ("3 2", "5")]).status == 0
    assert runs_per_process(log) == 1


def test_exhaust_is_persistent_where_that_is_exact(judge):
    judge.write({"a.py": ADD.replace("a + b", "a + b + (a == b > 17)"), "ref.py": ADD})
    judge.write({"input.spec": SPEC})
    outcome = judge("exhaust", "a.py", "--against=ref.py", "--spec=input.spec", "-v")
    assert (outcome.solver["inputs"], outcome.solver["failures"]) == (400, 3)
    assert outcome.stderr.count(" ran ") < 200
