"""Whole commands beside oj, a shell loop and a bare loop: two jobs each, one Python, and no result cache."""

import json
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.harness import (
    BARE,
    JUDGE,
    playground,
    side_by_side,
    with_hooks,
    write_sums,
)
from tests.support.driver import ADD, ADD_C

OJ = str(Path(sys.executable).with_name("oj"))
CASES, ROUNDS = 2000, 5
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
        hooks = with_hooks(folder)
        for name, source, command, starts in [
            ("C", "a.c", "./a.out", [[]]),
            ("Python", "a.py", "python3 a.py", [[], hooks]),
        ]:
            oj, loop, bare, *ours = side_by_side(
                folder,
                ROUNDS,
                oj_test(command, "t"),
                ["sh", "-c", LOOP, command],
                [*BARE, command.split()[-1], "t"],
                *([*start, *judge_run(source, "t")] for start in starts),
            )
            for seconds, how in zip(ours, ["", ", with hooks"], strict=False):
                more = f"; shell loop {loop:.2f} s; bare loop {bare:.2f} s, {seconds / bare:.1f}x"
                report(f"{CASES:,} tiny cases, {name}{how}", seconds, oj, more)
        tenth, whole = side_by_side(
            folder, ROUNDS, judge_run("a.py", "tenth"), judge_run("a.py", "t")
        )
        print(f"  ten times the cases: {whole / tenth:.1f}x the time")
        report("--help", *side_by_side(folder, 15, [JUDGE, "--help"], [OJ, "--help"]))
        samples = judge_run("a.py", "three"), oj_test("python3 a.py", "three")
        report("one solver, three samples", *side_by_side(folder, 15, *samples))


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
