"""Exhaust single-suit with one solver and an empty cache, beside bare loops of its programs."""

import runpy
import shutil

from tests.benchmarks.harness import BARE, JUDGE, cost, playground
from tests.support.driver import REPOSITORY

SAMPLE_EVERY = 10
WORDS = ["exhaust", "solutions/single-suit/count_dfs.py", "-j2"]


def measure():
    with playground() as folder:
        for name in ("cases", "solutions"):
            shutil.copytree(REPOSITORY / name, folder / name)
        own = cost([JUDGE, *WORDS], folder)
        assert "93,600" in own.output
        bare = bare_seconds(folder)
        print(f"  {own.seconds:.0f} s; bare loops {bare:.0f} s; {own.seconds / bare:.1f}x")


def bare_seconds(folder):
    """From a sample of the hands."""
    (folder / "t").mkdir()
    hands = list(runpy.run_path(folder / "cases/single-suit/inputs.py")["every_input"]())
    for number, hand in enumerate(hands[::SAMPLE_EVERY]):
        (folder / f"t/{number}.in").write_text(hand)
    programs = WORDS[1], "cases/single-suit/reference.py"
    return SAMPLE_EVERY * sum(cost([*BARE, program, "t"], folder).seconds for program in programs)
