"""`judge fuzz`: search for inputs on which solvers fail, and reduce them."""

from judge.model.command import JUDGING, Command, Section

COMMAND = Command(
    "fuzz",
    "find the smallest input that a solver fails",
    examples=(
        "judge fuzz a.cpp --against brute.py --statement page.html",
        "judge fuzz a.cpp --against brute.py --gen gen.py  with your own generator",
        "judge fuzz a.cpp --statement page.html            with no brute force",
        "judge fuzz hdu4431 --time 60                      a problem of this workspace",
    ),
    takes=(*JUDGING, Section.INPUTS, "against", "time", "no_save", "seed", "subtask"),
    searches_subtasks=True,
    help={"cases": "samples to infer the spec from, which the reference must pass"},
    uses_fork_servers=True,
    leads_to_explain=True,
    takes_cluster=True,
)
