"""`judge spec` and `judge gen`, whose standard output holds their result alone."""

import sys
from contextlib import suppress

from judge.api.session import Session
from judge.cli.status import Status, print_error
from judge.model.options import Options
from judge.reporting.formatting import escape_lines


def print_text(options: Options) -> Status:
    with Session(jobs=options.jobs) as session:
        text, warnings = session.text_of(options)
    for warning in warnings:
        print_error(f"warning: {warning}")
    if sys.stdout.isatty():
        text = "".join(f"{line}\n" for line in escape_lines(text)).encode()
    with suppress(BrokenPipeError):
        sys.stdout.buffer.write(text)
        sys.stdout.buffer.flush()
    return Status.AS_EXPECTED
