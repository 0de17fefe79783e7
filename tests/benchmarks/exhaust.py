"""Exhaust single-suit with one solver and an empty cache, beside the last release."""

import shutil

from tests.benchmarks.harness import JUDGE, cost, playground, released
from tests.support.driver import REPOSITORY

WORDS = ["exhaust", "solutions/single-suit/count_dfs.py", "-j2", "--no-cache"]


def measure():
    with playground() as folder:
        for name in ("cases", "solutions"):
            shutil.copytree(REPOSITORY / name, folder / name)
        # The long run lies between two short ones, in case the machine's speed drifts.
        costs = [cost([*start, *WORDS], folder) for start in ([JUDGE], released(folder), [JUDGE])]
        assert all("93,600" in each.output for each in costs)
        now, before = (costs[0].seconds + costs[2].seconds) / 2, costs[1].seconds
        print(f"  {now:.0f} s; 0.3.0 {before:.0f} s; {before / now:.1f}x")
