"""`judge gen`: one input."""

from judge.model.command import Command, Section

COMMAND = Command(
    "gen",
    "print one legal input",
    examples=(
        "judge gen --spec input.spec --size max > large.in",
        "judge gen single-suit --seed 7",
    ),
    takes=(Section.INPUTS, "problem", "flags", "verbose", "seed", "size", "subtask"),
    help={"problem": "a problem of this workspace", "flags": "folders of headers, as '-I lib'"},
    prints_text=True,
)
