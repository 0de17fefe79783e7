"""`judge slowest`: search the legal inputs for the one that costs each solver most."""

from judge.model.command import JUDGING, Command, Section

COMMAND = Command(
    "slowest",
    "find the input that costs a solver most time or memory",
    examples=(
        "judge slowest a.py --statement page.html",
        "judge slowest a.py b.cpp --spec input.spec --time-limit 1",
        "judge slowest hdu4431 --time 60",
    ),
    takes=(*JUDGING, Section.INPUTS, "time", "no_save", "seed", "subtask"),
    searches_subtasks=True,
)
