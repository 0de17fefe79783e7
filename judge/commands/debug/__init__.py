"""`judge debug`: step through a solver on an input."""

from judge.model.command import Command

COMMAND = Command(
    "debug",
    "start gdb, lldb or pdb on a solver's last failing input",
    examples=(
        "judge debug a.cpp                     on the input that it failed last",
        "judge debug a.py --case sample/2      on one of its problem's cases",
        "judge debug a.cpp --cases big.in      on a file",
        "judge debug a.py --vscode             print an entry for launch.json",
    ),
    takes=(
        *("problem", "cases", "case", "statement", "input_file", "output_file"),
        *("language", "flags", "verbose", "vscode"),
    ),
    help={
        "cases": "an input file, or a folder of cases",
        "case": "the case to use; of several, the first that it fails",
    },
    prints_text=True,
    starts_a_debugger=True,
)
