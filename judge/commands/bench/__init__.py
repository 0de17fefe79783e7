"""`judge bench`: check the solvers, then time and rank the accepted ones."""

from judge.model.command import JUDGING, Command

COMMAND = Command(
    "bench",
    "rank right solvers by their time",
    examples=("judge bench hdu4431 --case ready", "judge bench a.py b.cpp --cases tests --time 60"),
    takes=(*JUDGING, "cases", "case", "time"),
    help={
        "cases": "a folder of NAME.in with NAME.ans or the like, or one file",
        "time": "of timing, in all (default: 20 for each problem)",
    },
    reuses_results=False,
)
