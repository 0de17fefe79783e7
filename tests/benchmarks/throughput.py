"""Whole commands beside oj and a shell loop: two jobs each, one Python, and no result cache."""

import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.harness import JUDGE, cost, playground, side_by_side, write_sums
from tests.support.driver import ADD, ADD_C

OJ = str(Path(sys.executable).with_name("oj"))
CASES, ROUNDS, FUZZ_SECONDS = 2000, 3, 10
LIMITS = ["--tle", "2", "--mle", "256"]  # with --mle, oj measures memory as we always do
GENERATOR = "import random\nprint(random.randint(1, 10**9), random.randint(1, 10**9))\n"
LOOP = """
for half in '[02468]' '[13579]'; do
    for case in t/*$half.in; do $0 < $case | cmp -s - ${case%.in}.out || echo WA; done &
done; wait
"""


def measure():
    with playground() as folder:
        prepare(folder)
        for name, source, command in [("Python", "a.py", "python3 a.py"), ("C", "a.c", "./a.out")]:
            ours, oj, loop = side_by_side(
                folder,
                ROUNDS,
                judge_run(source, "t"),
                oj_test(command, "t"),
                ["sh", "-c", LOOP, command],
            )
            report(f"{CASES:,} tiny cases, {name}", ours, oj, f"; shell loop {loop:.2f} s")
        tenth, whole = side_by_side(
            folder, ROUNDS, judge_run("a.py", "tenth"), judge_run("a.py", "t")
        )
        print(f"  ten times the cases: {whole / tenth:.1f}x the time")
        report("--help", *side_by_side(folder, 15, [JUDGE, "--help"], [OJ, "--help"]))
        samples = judge_run("a.py", "three"), oj_test("python3 a.py", "three")
        report("one solver, three samples", *side_by_side(folder, 15, *samples))
        fuzz_rates(folder)


def prepare(folder):
    for name, count in [("t", CASES), ("tenth", CASES // 10), ("three", 3)]:
        write_sums(folder / name, count)
    for name, source in [("a.py", ADD), ("brute.py", ADD), ("a.c", ADD_C), ("gen.py", GENERATOR)]:
        (folder / name).write_text(source)
    subprocess.run(["gcc", "-O2", "-w", "a.c"], cwd=folder, check=True)
    # With this file fresh, oj does not ask PyPI for updates.
    fresh = {"time": int(time.time()), "version": "0.0.0"}
    (folder / "cache/online-judge-tools").mkdir(parents=True)
    packages = dict.fromkeys(["online-judge-tools", "online-judge-api-client"], fresh)
    (folder / "cache/online-judge-tools/pypi.json").write_text(json.dumps(packages))


def judge_run(source, cases):
    return [JUDGE, "run", source, "--cases", cases, "-j", "2", "--no-cache"]


def oj_test(command, cases):
    return [OJ, "test", "-c", command, "-d", cases, "-j", "2", *LIMITS]


def report(work, ours, oj, more=""):
    print(f"  {work}: judge {ours:.2f} s, oj {oj:.2f} s, {oj / ours:.1f}x{more}")


def fuzz_rates(folder):
    ours = [JUDGE, "fuzz", "a.py", "--against=brute.py", "--gen=gen.py", "-j2", "--no-cache"]
    ours += [f"--time={FUZZ_SECONDS}", "--json=r.json"]
    # oj goes on until it finds a failure, so it is stopped from outside.
    theirs = [
        "timeout",
        "-s",
        "KILL",
        str(FUZZ_SECONDS),
        OJ,
        "generate-input",
        "python3 gen.py",
        "2",
    ]
    theirs += [
        "--hack-actual=python3 a.py",
        "--hack-expected=python3 brute.py",
        "-j2",
        "-d",
        "hack",
    ]
    rates = []
    for _ in range(ROUNDS):
        seconds = cost(ours, folder).seconds
        (solver,) = json.loads((folder / "r.json").read_text())["problems"][0]["solvers"]
        oj = cost(theirs, folder, status=None)
        rates.append(
            (solver["inputs"] / seconds, len(re.findall("generate input", oj.output)) / oj.seconds)
        )
    ours, oj = (statistics.median(column) for column in zip(*rates, strict=True))
    print(f"  distinct fuzz inputs a second: judge {ours:.0f}, oj {oj:.0f}, {ours / oj:.1f}x")
