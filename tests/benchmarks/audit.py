"""How many real wrong submissions the cases of `judge audit --add` catch.

`PROBLEMS=DIR make benchmark ARGS=audit`, with DIR and COUNT as for `inference`. The audit gets the
statement, the samples and one accepted solver, which is another author's where there is one.
"""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import judge
from tests.benchmarks.harness import JUDGE
from tests.benchmarks.inference import choose_problems

SECONDS = os.environ.get("SECONDS_EACH", "30")


def measure():
    if not os.environ.get("PROBLEMS"):
        print("  skipped: PROBLEMS names no folder")
        return
    with judge.Session() as session, ThreadPoolExecutor(os.cpu_count()) as pool:
        chosen = choose_problems(Path(os.environ["PROBLEMS"]), session, pool)
        print(f"  {len(chosen)} problems, {SECONDS} s and one job each", flush=True)
        caught = list(pool.map(lambda own: attempt(*own, session), chosen))
    by_others = [hit for hit, (_, fixed, own) in zip(caught, chosen, strict=True) if fixed != own]
    for title, hits in (("all", caught), ("the solver is another author's", by_others)):
        print(f"  {title}: {sum(hits)} of {len(hits)} ({sum(hits) / max(1, len(hits)):.0%})")


def attempt(wrong, fixed, accepted, session):
    """A catch counts only on a case that the submission's own fix passes."""
    problem = wrong.parents[1]
    with tempfile.TemporaryDirectory() as folder:
        cases = shutil.copytree(problem / "samples", Path(folder, "cases"))
        words = ["--cases", cases, "--statement", next(problem.glob("statement.*")), "--add"]
        command = [JUDGE, "audit", accepted, *words, "--time", SECONDS, "--seed", "1", "-j1"]
        done = subprocess.run(command, capture_output=True, text=True, cwd=folder)
        assert "Traceback" not in done.stderr, done.stderr
        for held in Path(folder).glob(".unconfirmed/*"):  # as a user who finds them legal would
            held.rename(cases / held.name)
        added = len(list(cases.glob("audit-*.in")))
        runs = (session.run(path, cases=cases).solvers[0].cases for path in (wrong, fixed))
        pairs = zip(*runs, strict=True)
        catchers = [a.name for a, b in pairs if a.verdict.is_failure and b.verdict == "AC"]
    print(f"  {problem.name}: {len(catchers)} of {added} added catch it", *catchers[:2], flush=True)
    return bool(catchers)
