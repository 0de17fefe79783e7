"""How many real wrong submissions `fuzz` catches: `PROBLEMS=DIR make benchmark ARGS=catches`.

DIR and COUNT are as for `inference`. MODES may name just `reference` or `alone`. What was found
goes to DIR/catches.jsonl, so that the inputs of a DIFF can be read for whether they are legal.
"""

import json
import os
import subprocess

from tests.benchmarks.harness import JUDGE
from tests.benchmarks.inference import SECONDS, real_problems


def measure():
    for root, chosen, session, pool in real_problems(SECONDS):
        for mode in os.environ.get("MODES", "reference alone").split():
            attempt = {"reference": with_reference, "alone": alone}[mode]
            rows = []
            for row in pool.map(lambda files, how=attempt, s=session: how(*files, s), chosen):
                rows.append(row)
                with open(root / "catches.jsonl", "a") as log:
                    print(json.dumps(row | {"mode": mode}), file=log)
            caught = [row["verdict"] for row in rows if row["caught"]]
            counts = ", ".join(f"{caught.count(name)} {name}" for name in sorted(set(caught)))
            share = f"{len(caught)} of {len(rows)} ({len(caught) / len(rows):.0%})"
            print(f"  {mode}: caught {share}: {counts}", flush=True)


def with_reference(wrong, fixed, reference, session):
    """Another author's fix is the reference. If it proves wrong, the author's own takes over."""
    row = fuzz(wrong, "--against", reference)
    row |= {"reference": reference.name, "caught": is_mended(row, fixed, session)}
    is_blameless = row["error"] or (row["expected"] is not None and not row["caught"])
    if is_blameless and reference != fixed:
        return with_reference(wrong, fixed, fixed, session)
    return row


def alone(wrong, fixed, reference, session):
    row = fuzz(wrong)
    return row | {"caught": is_mended(row, fixed, session)}


def fuzz(wrong, *options):
    folder = wrong.parents[1]
    words = ["--statement", next(folder.glob("statement.*")), "--cases", folder / "samples"]
    words += ["--time", SECONDS, "--seed", 1, "-j1", "--no-save", "--json", "-"]
    done = subprocess.run(
        list(map(str, [JUDGE, "fuzz", wrong, *options, *words])), capture_output=True
    )
    assert done.stdout, done.stderr.decode()
    (problem,) = json.loads(done.stdout)["problems"]
    solver = (problem["solvers"] or [{}])[0]
    example = solver.get("counterexample") or {}
    return {
        "problem": folder.name,
        "wrong": wrong.name,
        "error": problem["error"][:300],
        "seconds": problem.get("seconds"),
        **{key: solver.get(key) for key in ("verdict", "inputs", "detail")},
        **{key: example.get(key) for key in ("input", "expected", "self_check")},
    }


def is_mended(row, fixed, session):
    """Whether the fault is the one that the author fixed, or at least one that the fix lacks."""
    if row["input"] is None:
        return False
    is_sanitized = row["self_check"] == "sanitizer"
    answer = None if row["self_check"] else row["expected"]
    report = session.run(fixed, cases=[(row["input"], answer)], sanitize=is_sanitized)
    (case,) = report.solvers[0].cases
    if row["self_check"] and not is_sanitized:  # the fix must print the same in the other way too
        flags = "-O0" if fixed.suffix == ".c" else ""
        return session.run(fixed, cases=[(row["input"], case.output)], flags=flags, cold=True).ok
    return case.verdict in ("AC", "SKIP")
