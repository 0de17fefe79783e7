"""Why an output is wrong."""

from typing import NamedTuple


class Rejection(NamedTuple):
    reason: str
    # Where the first difference is, in bytes, if the check knows.
    answer_offset: int | None = None
    output_offset: int | None = None
