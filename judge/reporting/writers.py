"""The report formats. A new one is a module with `chunks(finished)`, and a row here.

The command line builds its flags from this table, so it imports nothing heavy.
"""

from typing import NamedTuple

from judge.model.command import Command


class ReportWriter(NamedTuple):
    module: str  # imported only when it is asked for
    purpose: str
    suffix: str
    opening: bytes  # how such a report begins, which shows that a file may be replaced
    command: str = ""  # the only one that has it, if not all do


WRITERS = {
    "html": ReportWriter(
        "judge.reporting.html.page",
        "one page to look at and share",
        ".html",
        b'<!doctype html>\n<meta name="generator" content="judge ',
    ),
    "json": ReportWriter("judge.reporting.json_report", "for scripts", ".json", b'{"format":'),
    "junit": ReportWriter(
        "judge.reporting.junit_report",
        "for CI",
        ".xml",
        b'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="judge"',
    ),
    "csv": ReportWriter(
        "judge.reporting.csv_report",
        "for spreadsheets: a row for each solver",
        ".csv",
        b"\xef\xbb\xbfproblem,solver,rank,verdict,",
    ),
    "patch": ReportWriter(
        "judge.commands.explain.patch", "the first fix, as a diff", ".diff", b"--- ", "explain"
    ),
}
STANDARD_OUTPUT = ("-", "/dev/stdout")


def writers_of(command: Command) -> dict[str, ReportWriter]:
    pairs = () if command.prints_text else WRITERS.items()
    return {name: writer for name, writer in pairs if writer.command in ("", command.name)}
