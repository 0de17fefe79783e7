"""Does `judge bench` tie two copies of a solver, and separate one that does 20% more work?"""

import json

from tests.benchmarks.harness import JUDGE, cost, playground, write_sums

RUNS = 20
SOLVER = "for _ in range({}):\n    sum(range(10_000))\nprint(sum(map(int, input().split())))\n"


def measure():
    ties = separations = 0
    with playground() as folder:
        write_sums(folder / "t", 1)
        for name, work in [("a.py", 200), ("copy.py", 200), ("more.py", 240)]:
            (folder / name).write_text(SOLVER.format(work))
        for _ in range(RUNS):
            cost([JUDGE, "bench", ".", "--cases=t", "--json=r.json"], folder)
            solvers = json.loads((folder / "r.json").read_text())["problems"][0]["solvers"]
            one, copy, more = (solver["rank"] for solver in solvers)
            ties += one == copy
            separations += more > max(one, copy)
    print(f"  of {RUNS} runs, the copies tie in {ties}, and 20% more is separated in {separations}")
