"""`judge spec`: the spec of a problem's input."""

from judge.model.command import Command, Section

COMMAND = Command(
    "spec",
    "print what a legal input is, to keep and edit",
    examples=(
        "judge spec --statement page.html > input.spec",
        "judge spec --statement page.html --sources",
        "judge spec two-sum > cases/two-sum/input.spec",
    ),
    takes=(Section.INPUTS, "problem", "sources", "flags", "verbose"),
    help={"problem": "a problem of this workspace", "flags": "folders of headers, as '-I lib'"},
    prints_text=True,
)
