"""`judge export`: a problem as a Kattis package, which DOMjudge imports."""

from judge.model.command import JUDGING, Command

COMMAND = Command(
    "export",
    "write a problem as a Kattis package, for DOMjudge and others",
    examples=("judge export two-sum twosum.zip", "judge export two-sum twosum      as a folder"),
    takes=(*JUDGING, "cases", "spec"),
    without=("feedback", "show_cases"),
    help={"cases": "the problem's folder, for solvers outside a workspace"},
    has_destination=True,
)
