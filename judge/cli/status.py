"""Exit statuses, on which scripts depend, and plain messages."""

import sys
from contextlib import suppress
from enum import IntEnum

from judge.model.errors import describe_error


class Status(IntEnum):
    AS_EXPECTED = 0
    UNEXPECTED = 1
    NOT_JUDGED = 2  # wrong usage, a broken problem, or nothing was judged
    INTERRUPTED = 130


def stop_on_signals() -> None:
    """For a command that runs until it is stopped, even if it was started with Ctrl-C ignored."""
    import signal

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)


def print_line(line: str) -> None:
    from judge.reporting.formatting import escape_control

    with suppress(BrokenPipeError):
        print(escape_control(line), flush=True)


def print_error(error: Exception | str) -> Status:
    from judge.reporting.formatting import escape_lines

    with suppress(OSError):
        print("judge:", "\n".join(escape_lines(describe_error(error))), file=sys.stderr)
    return Status.NOT_JUDGED
