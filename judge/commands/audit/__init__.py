"""`judge audit`: find what a problem's cases would let through."""

from judge.model.command import JUDGING, Command, Section

COMMAND = Command(
    "audit",
    "find what a problem's cases would let through",
    examples=("judge audit single-suit", "judge audit a.py --cases tests --spec input.spec --add"),
    takes=(*JUDGING, Section.INPUTS, "time", "add", "seed", "subtask"),
    audits_subtasks=True,
    help={"cases": "the cases to audit"},
    takes_cluster=True,
)
