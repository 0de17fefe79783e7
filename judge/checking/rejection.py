"""Why an output is wrong. A check that accepts returns None; a broken one raises BrokenProblem."""

from typing import NamedTuple


class Rejection(NamedTuple):
    reason: str
    # Where the first difference is, in bytes, if the check knows.
    answer_offset: int | None = None
    output_offset: int | None = None
