"""Print the events of a request as they come, and turn its end into an exit status."""

import logging
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager

from judge.cli.status import Status, stop_signals
from judge.model.events import Event, Finished, Started
from judge.model.options import Options
from judge.reporting.writers import STANDARD_OUTPUT


def print_events(
    events: Generator[Event, None, None], options: Options, interrupt: Callable[[], None]
) -> Status:
    has_report_on_stdout = any(name in STANDARD_OUTPUT for name in options.reports.values())
    # A progress bar would be drawn over the log.
    progress_stream = None if logging.getLogger("judge").handlers else sys.stderr
    stream = sys.stderr if has_report_on_stdout else sys.stdout
    status, report = Status.NOT_JUDGED, None
    with ExitStack() as stack, closing(events):
        for event in events:
            if isinstance(event, Started):
                stack.enter_context(_on_signals(interrupt))
                options = event.options
                continue
            if report is None:  # by now a compiler is at work, which hides the time of this import
                from judge.reporting.terminal.report import TerminalReport

                report = stack.enter_context(
                    closing(TerminalReport(options, stream, progress_stream))
                )
            if isinstance(event, Finished):
                status = _status(event)
            report.show(event)
    return status


def _status(finished: Finished) -> Status:
    if finished.interrupted:
        return Status.INTERRUPTED
    if not finished.was_judged:
        return Status.NOT_JUDGED
    return Status.AS_EXPECTED if finished.as_expected else Status.UNEXPECTED


@contextmanager
def _on_signals(interrupt: Callable[[], None]) -> Iterator[None]:
    """Stop the work without an exception, so that the workflow can still report what it knows."""
    is_stopping = False

    def stop(*_: object) -> None:
        nonlocal is_stopping
        is_stopping = True
        interrupt()

    before = {number: signal.signal(number, stop) for number in stop_signals()}
    try:
        yield
    finally:
        if not is_stopping:  # else a second Ctrl-C would break off the clean-up
            for number, handler in before.items():
                signal.signal(number, handler)
