"""`judge checker`: the skeleton of a check.py."""

from judge.model.command import Command

COMMAND = Command(
    "checker",
    "write a check.py to fill in, if several answers are right",
    examples=("judge checker --statement page.html", "judge checker two-sum"),
    takes=("statement", "cases", "spec", "problem", "verbose"),
    help={"problem": "a problem of this workspace"},
    prints_text=True,
)
