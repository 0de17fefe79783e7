"""Judge real submissions by the statement's rules: `PROBLEMS=DIR make benchmark ARGS=outputs`.

DIR is laid out as for `inference`. A problem's file `rules` holds its label: any of the words
several, tolerance, case and order. What was found goes to DIR/outputs.jsonl, to be read.
"""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import judge
from tests.benchmarks.harness import JUDGE, playground, side_by_side

SECONDS = 5
WORDS = {
    "several": "several",
    "tolerance": "tolerance",
    "case": "letter case",
    "order": "any order",
}
CHECK = "def check(input, output, answer):\n    assert int(output) == 2 * int(input)\n"
SCRIPT = "import sys\ni, o = (int(open(p).read()) for p in sys.argv[1:3])\nsys.exit(o != 2 * i)\n"


def measure():
    if not os.environ.get("PROBLEMS"):
        print("  skipped: PROBLEMS names no folder")
        return
    root = Path(os.environ["PROBLEMS"])
    folders = sorted(path.parent for path in root.glob("*/wrong"))
    with judge.Session() as session, ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(lambda folder: attempt(folder, session), folders))
    (root / "outputs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    several = [row for row in rows if "several" in row["label"]]
    single = [row for row in rows if "several" not in row["label"]]
    ruled = [row for row in single if row["label"]]
    for words, among, holds in (
        ("a tolerance, case or order is read", ruled, lambda row: row["read"] == row["label"]),
        ("  and no accepted program gets WA", ruled, lambda row: not row["blamed"]),
        ("several answers are recognised", several, lambda row: "several" in row["read"]),
        ("one answer is taken for several", single, lambda row: "several" in row["read"]),
        ("with several, an accepted program gets WA", several, lambda row: row["blamed"]),
    ):
        print(f"  {words}: {sum(bool(holds(row)) for row in among)} of {len(among)}")
    for key in ("caught", "caught_on_samples"):
        caught = [own for row in several for own in row[key]]
        print(f"  with several, wrong submissions {key}: {sum(caught)} of {len(caught)}")


def attempt(folder, session):
    statement, label = next(folder.glob("statement.*")), folder / "rules"
    label = sorted(label.read_text().split()) if label.exists() else []
    nothing = judge.Source("", "python")
    (problem,) = json.loads(session.run(nothing, statement=statement).to_json())["problems"]
    rules = " ".join(rule.partition('("')[0] for rule in problem.get("output_rules", ()))
    read = sorted(name for name, words in WORDS.items() if words in rules)
    row = {"problem": folder.name, "label": label, "read": read, "rules": rules}
    row |= {"blamed": [], "caught": [], "caught_on_samples": []}
    return row | fuzzed(folder, statement, session) if label else row


def fuzzed(folder, statement, session):
    """The first accepted program that runs here is the reference for all the others."""
    report = session.run(*sorted(folder.glob("*/*.[cp]*")), statement=statement)
    on_samples = {"/".join(Path(own.name).parts[-2:]): own.verdict for own in report.solvers}
    blamed = [name for name, own in on_samples.items() if name.startswith("fixed") and own == "WA"]
    sound = [name for name, own in on_samples.items() if own in ("AC", "DIFF")]
    fixed = [name for name in sound if name.startswith("fixed")]
    twins = [name.replace("fixed", "wrong") for name in fixed]
    wrong = [name for name in twins if name in sound]
    row = {"blamed": blamed, "caught_on_samples": [name not in sound for name in twins]}
    if not (solvers := fixed[1:] + wrong):
        return row
    words = ["--against", fixed[0], "--statement", statement, "--time", SECONDS, "--seed", 1]
    command = [JUDGE, "fuzz", *solvers, *words, "-j1", "--no-save", "--json", "-"]
    done = subprocess.run(list(map(str, command)), capture_output=True, cwd=folder)
    found = dict(zip(solvers, json.loads(done.stdout)["problems"][0]["solvers"], strict=False))
    examples = {name: own.get("counterexample") or {} for name, own in found.items()}

    def failure(name):
        own = found[name]["verdict"] if examples.get(name) else None
        return examples[name]["verdict_if_legal"] if own == "DIFF" else own

    def is_caught(name):
        """The submission's own corrected version must not fail on that input."""
        cases = failure(name) and [(examples[name]["input"], examples[name]["expected"])]
        twin = folder / name.replace("wrong", "fixed")
        verdict = cases and session.run(twin, cases=cases, statement=statement).solvers[0].verdict
        return verdict in ("AC", "DIFF")

    blamed += [
        [name, examples[name]] for name in fixed[1:] if found.get(name, {}).get("verdict") == "WA"
    ]
    return row | {"blamed": blamed, "caught": [name in found and is_caught(name) for name in wrong]}


def measure_checker():
    with playground() as folder:
        files = {"a.py": "print(2 * int(input()))", "check.py": CHECK, "script.py": SCRIPT}
        files |= {f"t/{n}.in": f"{n}\n" for n in range(1000)}
        files |= {f"t/{n}.ans": f"{2 * n}\n" for n in range(1000)}
        (folder / "t").mkdir()
        for name, text in files.items():
            (folder / name).write_text(text)
        run = [JUDGE, "run", "a.py", "--cases", "t", "--no-cache"]
        commands = run, [*run, "--checker", "check.py"], [*run, "--checker", "script.py"]
        plain, function, script = side_by_side(folder, 5, *commands)
        print(f"  1,000 tiny cases of a warm solver: {plain:.2f} s")
        print(f"  with a function: {function / plain:.1f}x; with a script: {script / plain:.1f}x")
