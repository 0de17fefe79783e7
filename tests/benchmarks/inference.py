"""Fuzz real submissions with no generator: `PROBLEMS=DIR make benchmark ARGS=inference`.

DIR has a folder for each problem, with `statement.*`, `samples/`, `wrong/NAME.EXT` and, under the
same name, its author's `fixed/NAME.EXT`. COUNT takes only so many problems, evenly spread. MODES
may name just `statement` or `samples`. ANY_WRONG=1 also takes submissions that fail a sample.
What was found goes to DIR/findings.jsonl, to be read.
"""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import judge
from tests.benchmarks.harness import JUDGE

SECONDS = 10
# A comparison with one reference cannot judge these.
MANY_ANSWERS = re.compile(
    r"(?i)(print|output|accept\w*) any\b|any (one )?of (them|which|the \w+ \w+) (will|may|is)"
    r"|multiple (such|possible|valid|solutions|answers)|(absolute|relative) error|interactive"
    r"|any order|case-insensitive|construct one|find one|print one such|show one"
)


def real_problems(seconds):
    """Yields once, unless PROBLEMS is not set."""
    if not os.environ.get("PROBLEMS"):
        print("  skipped: PROBLEMS names no folder")
        return
    root = Path(os.environ["PROBLEMS"])
    with judge.Session() as session, ThreadPoolExecutor(os.cpu_count()) as pool:
        chosen = choose_problems(root, session, pool)
        print(f"  {len(chosen)} problems, {seconds} s and one job each", flush=True)
        yield root, chosen, session, pool


def measure():
    for root, chosen, session, pool in real_problems(SECONDS):
        with open(root / "findings.jsonl", "a") as log:
            for mode in os.environ.get("MODES", "statement samples").split():
                rows = []
                for row in pool.map(lambda own, m=mode, s=session: attempt(*own, m, s), chosen):
                    rows.append(row)
                    print(json.dumps(row), file=log, flush=True)
                report(mode, rows)


def choose_problems(root, session, pool):
    folders = sorted(path.parent for path in root.glob("*/wrong"))
    count = int(os.environ.get("COUNT", len(folders)))
    spread = sorted(range(len(folders)), key=lambda at: at * 0.618034 % 1)
    chosen = []
    for start in range(0, len(spread), 10):
        if len(chosen) < count:
            batch = (folders[at] for at in spread[start : start + 10])
            chosen += filter(None, pool.map(lambda folder: choose(folder, session), batch))
    return chosen[:count]


def choose(folder, session):
    """A wrong submission that passes the samples, its fix, and if possible another's fix."""
    if MANY_ANSWERS.search(next(folder.glob("statement.*")).read_text()):
        return None

    def passes(path):
        return session.run(path, cases=folder / "samples", time_limit=1).ok

    for wrong in sorted(folder.glob("wrong/*"))[:3]:
        fixed = folder / "fixed" / wrong.name
        if passes(fixed) and (os.environ.get("ANY_WRONG") or passes(wrong)):
            others = (path for path in sorted(folder.glob("fixed/*"))[:3] if path != fixed)
            return wrong, fixed, next(filter(passes, others), fixed)
    return None


def attempt(wrong, fixed, reference, mode, session):
    folder = wrong.parents[1]
    solvers = [wrong] if fixed == reference else [wrong, fixed]
    words = ["--cases", folder / "samples", "--against", reference, "--time", SECONDS, "--seed", 1]
    words += ["--statement", next(folder.glob("statement.*"))] * (mode == "statement")
    command = [JUDGE, "fuzz", *solvers, *words, "-j1", "--no-save", "--json", "-"]
    done = subprocess.run(list(map(str, command)), capture_output=True)
    assert done.stdout, done.stderr.decode()
    (problem,) = json.loads(done.stdout)["problems"]
    examples = [solver.get("counterexample") for solver in problem["solvers"]] + [None, None]
    found, blame = examples[:2]
    verdicts = [solver["verdict"] for solver in problem["solvers"]]
    pairs = found and [(found["input"], found["expected"])]
    return {
        "problem": folder.name,
        "mode": mode,
        "spec": problem.get("spec"),
        "error": problem["error"][:300],
        "inputs": max((solver.get("inputs", 0) for solver in problem["solvers"]), default=0),
        "caught": bool(found) and session.run(fixed, cases=pairs).ok,
        "is_certain": bool(found) and verdicts[0] != "DIFF",
        "tokens": found and len(found["input"].split()),
        "has_second": fixed != reference,
        "asked": blame and verdicts[1] == "DIFF" and blame["input"][:300],
        "blamed": blame and verdicts[1] != "DIFF" and [verdicts[1], blame["input"][:300]],
    }


def report(mode, rows):
    def share(key, among):
        count = sum(bool(row[key]) for row in among)
        return f"{count} of {len(among)} ({count / max(1, len(among)):.0%})"

    sizes = sorted(row["tokens"] for row in rows if row["caught"]) or [0]
    print(f"  from the {mode}: a spec that accepts every sample for {share('spec', rows)}")
    print(
        f"    caught {share('caught', rows)}; the median input has {sizes[len(sizes) // 2]} tokens"
    )
    print(f"    not as DIFF: {share('is_certain', [row for row in rows if row['caught']])}")
    seconds = [row for row in rows if row["has_second"]]
    print(f"    an accepted solver gets DIFF in {share('asked', seconds)}")
    print(f"    an accepted solver is blamed in {share('blamed', seconds)}", flush=True)
