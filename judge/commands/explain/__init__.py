"""`judge explain`: name the line on which a solver goes wrong, and try to mend it."""

from judge.model.command import JUDGING, Command, Section

COMMAND = Command(
    "explain",
    "name the faulty line of a solver, and try a fix",
    examples=(
        "judge explain a.py --against brute.py --statement page.html",
        "judge explain a.cpp --cases tests                 with no brute force",
        "judge explain a.py --cases tests --patch a.diff   the fix, for patch -p0",
    ),
    takes=(*JUDGING, Section.INPUTS, "against", "time", "no_save", "seed", "subtask"),
    help={"cases": "cases that it passes and fails, and samples to infer the spec from"},
    uses_fork_servers=True,
)
