"""Exit statuses. Scripts depend on them."""

from enum import IntEnum


class Status(IntEnum):
    AS_EXPECTED = 0
    UNEXPECTED = 1
    NOT_JUDGED = 2  # wrong usage, a broken problem, or nothing was judged
    INTERRUPTED = 130
