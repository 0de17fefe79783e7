"""`judge slowest`. The slow solvers here are past their limits many times over."""

import csv
import signal
from itertools import pairwise

import pytest

import judge as api
from judge.commands.slowest.growth import fit
from tests.support.driver import wait_until

SPEC = "n\na[n]\n1 <= n <= 2000\n1 <= a <= 10^9\n"
READ = "n = int(input())\na = list(map(int, input().split()))\n"
SPIN = "import time\nwhile time.process_time() < 20: pass\n"


def slow_if(condition):
    return f"{READ}if {condition}:\n    exec({SPIN!r})\n"


def slowest(judge, solver, *words):
    judge.write({"a.py": solver, "in.spec": SPEC})
    return judge("slowest", "a.py", "--seed=1", "--time=60", "--time-limit=0.3", *words)


def test_one_shape_is_found_saved_replayed_and_reported(judge):
    reports = "--csv=r.csv", "--junit=r.xml", "--html=r.html"
    solver = slow_if("n > 1000 and len(set(a)) > 900 and a == sorted(a, reverse=True)")
    outcome = slowest(judge, solver, "--spec=in.spec", *reports)
    worst, example = outcome.solver["worst_input"], outcome.solver["counterexample"]
    assert (outcome.status, outcome.solver["verdict"]) == (1, "TLE")
    assert worst["sizes"] == [["n", 2000]] and worst["shape"] in ("a reversed", "a counting down")
    plotted = sorted({*dict(worst["points"]), *worst["stopped_at"]})
    assert all(larger > 1.2 * size for size, larger in pairwise(plotted) if size > 64)
    assert (judge.folder / "a-slowest-1.in").read_text() == example["input"]
    assert judge.repeat(outcome).solver["verdict"] == "TLE"
    (row,) = csv.DictReader((judge.folder / "r.csv").read_text("utf-8-sig").splitlines())
    assert worst["shape"] in row["shape"]
    assert "<failure" in (judge.folder / "r.xml").read_text()
    assert "<polyline" in (judge.folder / "r.html").read_text()


def test_deep_recursion_is_a_crash_on_a_deep_tree(judge):
    solver = """
        n, parent = int(input()), [0, 0, *map(int, input().split())]
        def depth(v): return v and 1 + depth(parent[v])
        print(depth(n))
    """
    judge.write({"tree.spec": "n\np[n-1]\n2 <= n <= 5000\np is a tree"})
    outcome = slowest(judge, solver, "--spec=tree.spec", "--no-save", "--time-limit=5")
    assert outcome.solver["verdict"] == "RE" and "RecursionError" in outcome.text
    assert not list(judge.folder.glob("*.in"))


def test_a_generator_with_a_size_finds_a_memory_overrun(judge):
    judge.write({"gen.py": "import sys\nprint(sys.argv[1])"})
    solver = "table = b'x' * (2000 * int(input()))"
    words = "--gen=gen.py {size} {seed}", "--memory-limit=64", "--time-limit=5"
    outcome = slowest(judge, solver, *words)
    assert outcome.solver["verdict"] == "MLE" and "Nothing says which sizes" in outcome.text


def test_a_spec_may_leave_out_the_cases_only_beside_a_validator(judge):
    validator = READ + "assert len(a) == n"
    judge.write({"t/1.in": "1\n0\n", "t/1.out": "\n", "valid.py": validator})
    words = slow_if("n > 1000"), "--spec=in.spec", "--cases=t"
    refused = slowest(judge, *words)
    assert refused.status == 2 and "1.in: refused by in.spec" in refused.text
    assert slowest(judge, *words, "--validator=valid.py").solver["verdict"] == "TLE"


def test_a_hang_on_a_tiny_input_is_found(judge):
    outcome = slowest(judge, slow_if("n == 5"), "--spec=in.spec")
    assert outcome.solver["verdict"] == "TLE"
    assert outcome.solver["worst_input"]["sizes"] == [["n", 5]]


def test_it_is_no_pass_if_the_validator_refuses_every_large_input(judge):
    judge.write({"valid.py": READ + "assert n < 100, 'too long'"})
    outcome = slowest(judge, READ, "--spec=in.spec", "--validator=valid.py", "--time=6")
    assert outcome.solver["verdict"] == "SKIP"
    assert "no input of the largest size" in outcome.text and "too long" in outcome.text


def test_a_decimal_that_bounds_others_is_not_a_size(judge):
    rules = "1 <= n <= 9\n0 <= a <= x <= 5000\nx, a have at most 2 decimals"
    judge.write({"real.spec": f"n x\na[n]\n{rules}"})
    solver = "assert not any(t.endswith('0') for t in open(0).read().split() if '.' in t)"
    outcome = slowest(judge, solver, "--spec=real.spec", "--time=4", "--time-limit=5")
    assert outcome.solver["verdict"] == "AC"
    assert [name for name, _ in outcome.solver["worst_input"]["sizes"]] == ["n"]


def test_a_pass_says_how_much_was_used_and_no_more(judge):
    judge.write({"a.py": READ, "in.spec": SPEC.replace("2000", "50")})
    report = api.slowest(judge.folder / "a.py", spec=judge.folder / "in.spec", time=4, seed=1)
    (solver,) = report.solvers
    assert report.ok and solver.counterexample is None and 0 < solver.worst_input.time_share < 1
    assert "of the time limit" in str(report) and "answers were not checked" in str(report)


def test_ctrl_c_reports_the_worst_so_far(judge):
    log = judge.root / "log"
    judge.write({"a.py": f"open({str(log)!r}, 'a').write('x')", "in.spec": SPEC})
    process = judge.start("slowest", "a.py", "--spec=in.spec", "--time=100")
    wait_until(lambda: log.exists() and len(log.read_text()) > 9)
    process.send_signal(signal.SIGINT)
    outcome = judge.finish(process)
    assert outcome.status == 130 and "The worst input found for a.py" in outcome.text


def test_the_exponent_and_the_estimate_leave_out_the_start_up():
    points = [(size, 20 + size**2 / 1e5) for size in (10, 1000, 2000, 4000, 8000)]
    growth = fit("n", points, [200_000], limit=2)
    assert growth.exponent == 2 and growth.estimate_seconds == pytest.approx(400, rel=0.01)
    assert fit("n", [(10, 20), (100, 21), (1000, 22)], [], limit=2).exponent is None
