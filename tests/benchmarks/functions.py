"""Function solvers: what a case costs and, with `PROBLEMS=DIR`, how real ones fare.

DIR has a folder for each problem, with `page.html` and its published `Solution.EXT`. A folder may
also have `wrong/NAME.EXT` and, under the same name, `fixed/NAME.EXT`. COUNT takes only so many
solvers of a language, evenly spread, and LANGUAGES names some of `py cpp java`. Each miss and each
catch goes to DIR/functions.jsonl, to be read.
"""

import json
import os
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import judge
from tests.benchmarks.harness import JUDGE, playground, side_by_side, write_sums
from tests.support.driver import ADD

CASES, ROUNDS, SECONDS = 4000, 5, 10
TWINS = {
    "py": (ADD, "class Solution:\n    def add(self, a: int, b: int) -> int: return a + b\n"),
    "cpp": (
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }",
        "class Solution { public: int add(int a, int b) { return a + b; } };",
    ),
    "java": (
        """public class program { public static void main(String[] words) throws Exception {
            String[] two = new String(System.in.readAllBytes()).trim().split(" ");
            System.out.println(Integer.parseInt(two[0]) + Integer.parseInt(two[1])); } }""",
        "class Solution { public int add(int a, int b) { return a + b; } }",
    ),
}


def measure_cost():
    for ending, (program, function) in TWINS.items():
        with playground() as folder:
            count = CASES // 20 if ending == "java" else CASES
            (folder / f"program.{ending}").write_text(program)
            (folder / f"function.{ending}").write_text(function)
            for name in ("program", "function"):
                write_sums(folder / name, count)
            for path in (folder / "function").glob("*.in"):
                path.write_text(path.read_text().replace(" ", "\n"))
            commands = [
                [JUDGE, "run", f"{name}.{ending}", "--cases", name, "--no-cache", "-j2"]
                for name in ("program", "function")
            ]
            side_by_side(folder, 1, *commands)  # this builds them
            plain, called = side_by_side(folder, ROUNDS, *commands)
            times = f"program {plain:.2f} s, function {called:.2f} s, {called / plain:.2f}x"
            print(f"  {ending}, {count:,} cases: {times}", flush=True)


def measure_examples():
    for ending, rows in attempts("*/Solution", run_examples):
        verdicts = Counter(row["verdict"] for row in rows)
        print(f"  {ending}: {verdicts['AC'] / len(rows):.1%} of {len(rows)} pass; {dict(verdicts)}")


def measure_catches():
    for ending, rows in attempts("*/wrong/*", catch):
        verdicts = Counter(row["verdict"] for row in rows if row["caught"])
        print(f"  {ending}: caught {verdicts.total()} of {len(rows)}; {dict(verdicts)}")


def attempts(pattern, attempt):
    if not os.environ.get("PROBLEMS"):
        print("  skipped: PROBLEMS names no folder")
        return
    root = Path(os.environ["PROBLEMS"])
    with judge.Session() as session, ThreadPoolExecutor(os.cpu_count()) as pool:
        for ending in os.environ.get("LANGUAGES", "py cpp java").split():
            paths = sorted(root.glob(f"{pattern}.{ending}"))
            spread = sorted(range(len(paths)), key=lambda at: at * 0.618034 % 1)
            chosen = [paths[at] for at in spread[: int(os.environ.get("COUNT", len(paths)))]]
            rows = []
            for row in filter(None, pool.map(lambda path: attempt(path, session), chosen)):
                rows.append(row)
                with open(root / "functions.jsonl", "a") as log:
                    print(json.dumps(row), file=log)
            yield ending, rows


def run_examples(path, session):
    page = next(path.parent.glob("page.html"), path.parents[1] / "page.html")
    try:
        (solver,) = session.run(path, statement=page).solvers
    except (judge.JudgeError, ValueError) as error:
        return {"path": str(path), "verdict": "error", "detail": str(error)}
    details = [solver.detail, *(case.detail for case in solver.cases)]
    return {"path": str(path), "verdict": str(solver.verdict), "detail": " ".join(details).strip()}


def catch(wrong, session):
    """None unless both the bug and its fix, which is the reference, pass the examples."""
    folder, fixed = wrong.parents[1], wrong.parents[1] / "fixed" / wrong.name
    if any(run_examples(path, session)["verdict"] != "AC" for path in (wrong, fixed)):
        return None
    words = [JUDGE, "fuzz", wrong, "--against", fixed, "--statement", folder / "page.html"]
    words += ["--time", SECONDS, "--seed", 1, "-j1", "--no-save", "--json", "-"]
    done = subprocess.run(list(map(str, words)), capture_output=True)
    (problem,) = json.loads(done.stdout)["problems"]
    solver = (problem["solvers"] or [{}])[0]
    example = solver.get("counterexample") or {}
    return {
        "path": str(wrong),
        "error": problem["error"][:300],
        "caught": bool(example),
        **{key: solver.get(key) for key in ("verdict", "inputs", "detail")},
        **{key: example.get(key) for key in ("input", "expected", "self_check")},
    }
