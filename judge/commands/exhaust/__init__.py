"""`judge exhaust`: every solver on every input of a finite space."""

from judge.model.command import JUDGING, Command, Section

COMMAND = Command(
    "exhaust",
    "try every input of a finite space",
    examples=(
        "judge exhaust solutions/single-suit/count_dfs.py",
        "judge exhaust a.py --against brute.py --spec input.spec --time 30",
    ),
    takes=(*JUDGING, Section.INPUTS, "against", "time", "no_save"),
    without=("gen",),
    help={"time": "in all (default: 20 for each problem, or no limit with every_input)"},
    uses_fork_servers=True,
    takes_cluster=True,
)
