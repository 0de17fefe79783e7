"""Measure the judge itself: `make benchmark`, or `make benchmark ARGS=scale` for one part."""

import sys

from tests.benchmarks import (
    audit,
    catches,
    champions,
    classroom,
    edit_loop,
    exhaust,
    explain,
    functions,
    fuzz,
    inference,
    mutations,
    outputs,
    programs,
    ranking,
    scale,
    slowest,
    spec,
    statements,
    throughput,
)

PARTS = {
    "throughput": throughput.measure,
    "fuzz": fuzz.measure,
    "fuzz-memory": fuzz.measure_memory,
    "programs": programs.measure,
    "exhaust": exhaust.measure,
    "edit-loop": edit_loop.measure,
    "cpp-edit": edit_loop.measure_cpp,
    "ranking": ranking.measure,
    "champions": champions.measure,
    "scale": scale.measure,
    "mutations": mutations.measure,
    "spec": spec.measure,
    "statements": statements.measure,
    "inference": inference.measure,
    "catches": catches.measure,
    "explain": explain.measure,
    "explain-mutations": explain.measure_mutations,
    "function-cost": functions.measure_cost,
    "function-examples": functions.measure_examples,
    "function-catches": functions.measure_catches,
    "outputs": outputs.measure,
    "checker": outputs.measure_checker,
    "slowest": slowest.measure,
    "audit": audit.measure,
    "class": classroom.measure_class,
    "sandbox": classroom.measure_sandbox,
    "cluster": classroom.measure_cluster,
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"no such part: {', '.join(unknown)}; there are {', '.join(PARTS)}")
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}")
    PARTS[name]()
