"""`judge run` on the bundled workspace: the first time, without results, and unchanged."""

import shutil
import statistics

from tests.benchmarks.harness import JUDGE, cost, playground
from tests.support.driver import REPOSITORY


def measure():
    with playground() as folder:
        for name in ("cases", "solutions"):
            shutil.copytree(REPOSITORY / name, folder / name)
        first = cost([JUDGE, "run"], folder).seconds
        afresh = cost([JUDGE, "run", "--no-cache"], folder).seconds
        unchanged = statistics.median(cost([JUDGE, "run"], folder).seconds for _ in range(5))
    print(f"  first {first:.1f} s; with --no-cache {afresh:.1f} s; unchanged {unchanged:.2f} s")
