"""How other tools name the input and the answer of a case."""

import re
from typing import NamedTuple

_NUMBER = r"[-_.]?(?P<name>[0-9]+)"


class Layout(NamedTuple):
    """Patterns of whole file names, in any letter case. Their groups make the case's name."""

    input: str
    answers: tuple[str, ...]  # where several are there, the first is the answer
    needs_no_answer: bool = False  # such an input is a case even with no answer


class Role(NamedTuple):
    layout: Layout
    case: str
    rank: int  # 0 for an input, and from 1 on for an answer
    owner: str  # the source file that it belongs to, where the name says


# Where there are both, NAME.out is often somebody's output.
PLAIN = Layout(
    r"(?P<name>.+)\.in", (r"(?P<name>.+)\.ans", r"(?P<name>.+)\.out"), needs_no_answer=True
)
LAYOUTS = (
    PLAIN,
    Layout(r"(?P<name>.+)\.in\.txt", (r"(?P<name>.+)\.ans\.txt", r"(?P<name>.+)\.out\.txt")),
    Layout(r"(?P<name>[0-9]+)", (r"(?P<name>[0-9]+)\.a",)),  # Polygon
    Layout(r"i\.(?P<name>[0-9]+)", (r"o\.(?P<name>[0-9]+)",)),  # older USACO
    Layout(  # competitest.nvim
        rf"(?P<owner>.+)_input{_NUMBER}\.txt", (rf"(?P<owner>.+)_output{_NUMBER}\.txt",)
    ),
    Layout(
        rf"in(?:put)?{_NUMBER}(?:\.txt)?",
        (rf"(?:ans(?:wer)?|expected){_NUMBER}(?:\.txt)?", rf"out(?:put)?{_NUMBER}(?:\.txt)?"),
    ),
)
# Sibling folders, as AtCoder and Library Checker have them.
FOLDER_PAIRS = {"in": "out", "input": "output", "inputs": "outputs"}
DATA_SUFFIXES = (".txt", ".in", ".out", ".ans")

_PATTERNS = [
    (layout, rank, re.compile(pattern, re.IGNORECASE | re.DOTALL))
    for layout in LAYOUTS
    for rank, pattern in enumerate((layout.input, *layout.answers))
]


def role_of(file_name: str) -> Role | None:
    for layout, rank, pattern in _PATTERNS:
        if found := pattern.fullmatch(file_name):
            owner = found.groupdict().get("owner", "")
            return Role(layout, f"{owner}_" * bool(owner) + found["name"], rank, owner)
    return None


def case_in_paired_folder(file_name: str) -> str:
    """The name that a file in in/ shares with its answer in out/."""
    if (role := role_of(file_name)) and role.layout is LAYOUTS[-1]:
        return role.case
    stem, dot, suffix = file_name.rpartition(".")
    return stem if stem and (dot + suffix).lower() in DATA_SUFFIXES else file_name
