"""How well `explain` finds and mends real faults: `PROBLEMS=DIR make benchmark ARGS=explain`.

DIR, COUNT and ANY_WRONG are as for `inference`. The faulty lines of `wrong/NAME.EXT` are those that
its fix changes. What was found goes to DIR/explained.jsonl.
"""

import difflib
import json
import os
import subprocess
import tempfile
from pathlib import Path

import judge
from tests.benchmarks.harness import JUDGE
from tests.benchmarks.inference import real_problems
from tests.support.driver import REPOSITORY
from tests.support.mutations import MUTATIONS, source_of

SECONDS = {".py": 20, ".c": 30}
NEW_INPUTS, CHECKING_SECONDS = 2000, 2


def measure():
    for root, chosen, session, pool in real_problems("20 or 30"):
        rows = []
        for row in pool.map(lambda files, session=session: attempt(*files[:2], session), chosen):
            rows += [row] * row["caught"]
            with open(root / "explained.jsonl", "a") as log:
                print(json.dumps(row), file=log)
        report(rows)


def report(rows):
    print(f"  {len(rows)} caught; the faulty line is in the first", end="")
    for most in (1, 3, 5):
        count = sum(row["rank"] <= most for row in rows)
        print(f" {most}: {count} ({count / len(rows):.0%});", end="")
    fixes = [holds for row in rows for holds in row["fixes_hold"]]
    mended = sum(any(row["fixes_hold"]) for row in rows)
    print(f"\n  {mended} ({mended / len(rows):.0%}) have a fix that holds", end="; ")
    print(f"{fixes.count(False)} of {len(fixes)} shown fixes do not", flush=True)


def attempt(wrong, fixed, session):
    """The author's own fix is the reference."""
    folder, seconds = wrong.parents[1], os.environ.get("SECONDS_EACH", SECONDS[wrong.suffix])
    page = next(folder.glob("statement.*"))
    words = [JUDGE, "explain", wrong, "--against", fixed, "--statement", page, "--time", seconds]
    words += ["--cases", folder / "samples", "--seed", 1, "-j1", "--no-save", "--json", "-"]
    done = subprocess.run(list(map(str, words)), capture_output=True)
    assert done.stdout, done.stderr.decode()
    (problem,) = json.loads(done.stdout)["problems"]
    solver = (problem["solvers"] or [{}])[0]
    faulty, fixes = changed_lines(wrong.read_bytes(), fixed.read_bytes()), solver.get("fixes", [])
    return {
        "problem": folder.name,
        "wrong": wrong.name,
        "caught": bool(solver.get("counterexample")) and not problem["error"],
        "seconds": problem.get("seconds"),
        "faulty": sorted(faulty),
        "rank": rank_of(faulty, solver.get("suspects", [])),
        "fixes_hold": [holds(fix, wrong, fixed, page, session) for fix in fixes],
        **{key: solver.get(key) for key in ("verdict", "suspects", "fixes", "edits_tried")},
    }


def changed_lines(wrong, right):
    """For added lines, those on both sides of them. Blank lines and line ends do not count."""
    old, new = (
        [(at, line.rstrip()) for at, line in enumerate(text.splitlines(), 1) if line.strip()]
        for text in (wrong, right)
    )
    matcher = difflib.SequenceMatcher(None, *([t for _, t in each] for each in (old, new)), False)
    spans = [(a, b) for tag, a, b, *_ in matcher.get_opcodes() if tag != "equal"]
    return {at for a, b in spans for at, _ in (old[a:b] or old[max(0, a - 1) : a + 1])}


def rank_of(faulty, suspects):
    """Of the best faulty line. Lines with the same score share their mean rank."""
    scores = [each["score"] for each in suspects]
    found = [each["score"] for each in suspects if each["line"] in faulty]
    if not found:
        return 99
    return scores.index(found[0]) + (scores.count(found[0]) + 1) / 2


def holds(fix, wrong, fixed, page, session):
    """Whether it agrees with the author's fix in another search, of at least NEW_INPUTS inputs
    unless those take over 15 s."""
    lines = wrong.read_bytes().splitlines()
    lines[fix["line"] - 1] = fix["after"].encode()
    with tempfile.TemporaryDirectory() as folder:
        (edited := Path(folder, wrong.name)).write_bytes(b"\n".join(lines) + b"\n")
        options = {"against": fixed, "statement": page, "no_save": True, "jobs": 1}
        seconds = CHECKING_SECONDS
        for seed in (2, 3):
            (solver,) = session.fuzz(edited, time=seconds, seed=seed, **options).solvers
            example = solver.counterexample
            if (
                example
                and not example.self_check
                and "TLE" not in (solver.verdict, example.verdict_if_legal)
            ):
                return False
            if solver.inputs >= NEW_INPUTS or example:
                break
            seconds = min(15, 1.2 * seconds * NEW_INPUTS / max(1, solver.inputs))
    return True


def measure_mutations():
    """The edits of tests/support/mutations.py, with two jobs."""
    rows = []
    with judge.Session() as session, tempfile.TemporaryDirectory() as folder:
        for problem, mutations in MUTATIONS.items():
            right = (REPOSITORY / "solutions" / problem / "count_dfs.py").read_bytes()
            for name in mutations:
                (path := Path(folder, f"{name}.py")).write_text(source_of(problem, name))
                (solver,) = session.explain(path, problem=problem, seed=1, no_save=True).solvers
                suspects = [{"line": each.line, "score": each.score} for each in solver.suspects]
                rank = rank_of(changed_lines(path.read_bytes(), right), suspects)
                fix = solver.fixes[0].after.strip()[:70] if solver.fixes else "no fix"
                print(f"  {name}: rank {rank:g}; {fix}", flush=True)
                rows.append((rank, bool(solver.fixes)))
    ranks = ", ".join(
        f"{sum(rank <= most for rank, _ in rows)} in the first {most}" for most in (1, 3, 5)
    )
    print(f"  of {len(rows)}: {ranks}; {sum(has_fix for _, has_fix in rows)} with a fix")
