"""Exit statuses, on which scripts depend, and plain messages."""

import signal
import sys
from contextlib import suppress
from enum import IntEnum

from judge.model.errors import describe_error


class Status(IntEnum):
    AS_EXPECTED = 0
    UNEXPECTED = 1
    NOT_JUDGED = 2  # wrong usage, a broken problem, or nothing was judged
    INTERRUPTED = 130


def stop_signals() -> list[signal.Signals]:
    is_under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * (not is_under_nohup)]


def interrupt_once(*_: object) -> None:
    """A second Ctrl-C would break off the clean-up."""
    for number in stop_signals():
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def stop_on_signals() -> None:
    """For a command that runs until it is stopped, even if it was started with Ctrl-C ignored."""
    for number in stop_signals():
        signal.signal(number, interrupt_once)


def print_line(line: str) -> None:
    from judge.reporting.formatting import escape_control

    with suppress(BrokenPipeError):
        print(escape_control(line), flush=True)


def print_error(error: Exception | str) -> Status:
    from judge.reporting.formatting import escape_lines

    with suppress(OSError):
        print("judge:", "\n".join(escape_lines(describe_error(error))), file=sys.stderr)
    return Status.NOT_JUDGED
