"""Show an audit: the first gaps in full, and then its findings by topic."""

from rich.console import Console
from rich.text import Text

from judge.commands.audit import messages
from judge.commands.audit.result import Audit, Gap
from judge.commands.audit.view import AuditView
from judge.reporting.formatting import escape_control, escape_lines
from judge.reporting.terminal.failure import print_evidence, print_question
from judge.reporting.terminal.results import ResultPrinter
from judge.reporting.terminal.style import print_wrapped
from judge.storage.files import display_path

_MAX_IN_FULL, _MAX_IN_BRIEF = 3, 10
_TOPIC_WIDTH, _MAX_LINE = 9, 300


def print_result(printer: ResultPrinter, view: AuditView) -> None:
    printer.solvers_on_cases()
    _print_audit(printer.console, view.outcome)


def _print_audit(console: Console, audit: Audit) -> None:
    gaps = messages.with_evidence(audit)
    for number, gap in enumerate(gaps[: _MAX_IN_FULL + _MAX_IN_BRIEF]):
        if number <= _MAX_IN_FULL:
            console.print()
        _print_gap(console, gap, audit, is_in_full=number < _MAX_IN_FULL)
    if len(gaps) > _MAX_IN_FULL:
        more = len(gaps[_MAX_IN_FULL + _MAX_IN_BRIEF :])
        hint = f"And {more:,} more. " * bool(more) + "--html and --json have the input of each."
        print_wrapped(console, Text(hint, "dim"))
    console.print()
    last = ""
    for topic, words, is_gap in messages.findings(audit):
        text = Text(escape_control(words), "red" if is_gap else "")
        for line in text.wrap(console, max(20, console.width - _TOPIC_WIDTH)):
            line.rstrip()
            label, last = topic * (topic != last), topic
            console.print(Text.assemble((label.ljust(_TOPIC_WIDTH), "bold"), line), soft_wrap=True)
    if added := messages.additions(audit):
        print_wrapped(console, Text(escape_control(added), "bold"))
    print_question(console, messages.question(audit), indent=0)


def _print_gap(console: Console, gap: Gap, audit: Audit, *, is_in_full: bool) -> None:
    summary = Text.assemble(
        ("GAP ", "bold red"), (escape_control(messages.headline(gap, audit)), "bold")
    )
    print_wrapped(console, summary)
    if edit := gap.edit:
        for sign, line, colour in (("-", edit.before, "red"), ("+", edit.after, "green")):
            shown = line[:_MAX_LINE] + "..." * (len(line) > _MAX_LINE)
            print_wrapped(console, Text(escape_control(f"{sign} {shown}"), colour), indent=2)
    if is_in_full:
        for line in filter(None, escape_lines(gap.detail)[:12]):
            print_wrapped(console, Text(line), indent=2)
        if gap.evidence:
            print_evidence(console, gap.evidence)
        if file := gap.closed_by or gap.held_as:
            path = escape_control(display_path(file))
            print_wrapped(console, Text(f"Saved as {path}."), indent=2)
