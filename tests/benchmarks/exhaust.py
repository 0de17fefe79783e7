"""Exhaust single-suit with one solver and an empty cache, beside version 0.2.0."""

import runpy
import shutil
import subprocess
import sys

from tests.benchmarks.harness import BARE, JUDGE, cost, playground
from tests.support.driver import REPOSITORY

RELEASE = "9d3d94c"  # version 0.2.0
SAMPLE_EVERY = 10
WORDS = ["exhaust", "solutions/single-suit/count_dfs.py", "-j2"]


def measure():
    with playground() as folder:
        old, new = folder / "old", folder / "new"
        subprocess.run(["git", "clone", "--quiet", REPOSITORY, old], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=old, check=True)
        for name in ("cases", "solutions"):
            shutil.copytree(REPOSITORY / name, new / name)
        before = cost([sys.executable, "-m", "judge", *WORDS], old)
        now = cost([JUDGE, *WORDS], new)
        assert "93,600" in before.output and "93,600" in now.output
        ratio = now.seconds / before.seconds
        print(f"  {now.seconds:.0f} s, with 0.2.0 {before.seconds:.0f} s, {ratio:.2f}x the time")
        bare = bare_seconds(new)
        print(
            f"  bare loops of the solver and the reference: {bare:.0f} s, {bare / before.seconds:.2f}x"
        )


def bare_seconds(folder):
    """From a sample of the hands."""
    (folder / "t").mkdir()
    hands = list(runpy.run_path(folder / "cases/single-suit/inputs.py")["every_input"]())
    for number, hand in enumerate(hands[::SAMPLE_EVERY]):
        (folder / f"t/{number}.in").write_text(hand)
    programs = WORDS[1], "cases/single-suit/reference.py"
    return SAMPLE_EVERY * sum(cost([*BARE, program, "t"], folder).seconds for program in programs)
