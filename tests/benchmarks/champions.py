"""The table solvers of hdu4431 on 20,000 mixed hands, beside the C++ file that BASELINE names."""

import json
import os
from random import Random

from tests.benchmarks.harness import JUDGE, cost, playground
from tests.support.driver import REPOSITORY
from tests.support.mahjong_rules import load


def measure():
    inputs = load("cases/hdu4431/inputs.py")
    solvers = sorted((REPOSITORY / "solutions/hdu4431").glob("suit_table.*"))
    solvers += map(os.path.abspath, filter(None, [os.environ.get("BASELINE")]))
    with playground() as folder:
        (folder / "t").mkdir()
        (folder / "t/mixed.in").write_text(
            inputs.full_file(Random(0), [inputs.dealt, inputs.ready, inputs.one_suit])
        )
        command = [JUDGE, "bench", *solvers, REPOSITORY / "cases/hdu4431", "--cases=t", "--cold"]
        cost([*command, "--time-limit=2", "--memory-limit=32", "--json=r.json"], folder)
        timed = json.loads((folder / "r.json").read_text())["problems"][0]["solvers"]
    for solver in timed:
        print(
            f"  {solver['name']}: {solver['median_cpu_ms']:.0f} ms,"
            f" {solver['peak_memory_kib'] / 1024:.0f} MB, {solver['ratio']:.1f}x the fastest"
        )
