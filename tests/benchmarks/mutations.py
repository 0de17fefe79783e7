"""How many inputs does the fuzzer need to catch each plausible mutation?"""

import json
import statistics

from tests.benchmarks.harness import JUDGE, cost, playground
from tests.support.driver import REPOSITORY
from tests.support.mutations import MUTATIONS, source_of

SEEDS = range(1, 6)


def measure():
    for problem, mutations in MUTATIONS.items():
        needed = {mutation: [] for mutation in mutations}
        with playground() as folder:
            for mutation in mutations:
                (folder / f"{mutation}.py").write_text(source_of(problem, mutation))
            for seed in SEEDS:
                command = [JUDGE, "fuzz", ".", REPOSITORY / "cases" / problem, "--no-save"]
                cost([*command, "--time=20", f"--seed={seed}", "--json=r.json"], folder, status=1)
                for solver in json.loads((folder / "r.json").read_text())["problems"][0]["solvers"]:
                    assert solver["verdict"] != "AC", f"{solver['name']} escaped seed {seed}"
                    needed[solver["name"].removesuffix(".py")].append(solver["inputs"])
        for mutation, counts in needed.items():
            print(f"  {problem} {mutation}: median {statistics.median(counts)}, most {max(counts)}")
