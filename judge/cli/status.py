"""Exit statuses, on which scripts depend, and plain messages."""

import sys
from contextlib import suppress
from enum import IntEnum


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


def say(line: str) -> None:
    from judge.reporting.formatting import escape_control

    with suppress(BrokenPipeError):
        print(escape_control(line), flush=True)


def complain(error: Exception | str) -> Status:
    from judge.reporting.formatting import escape_lines

    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    with suppress(OSError):
        print("judge:", "\n".join(escape_lines(message)), file=sys.stderr)
    return Status.NOT_JUDGED
