"""Show each failure with its likeliest lines and its fixes."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from judge.commands.explain import messages
from judge.commands.explain.result import Explanation, Fix, SuspectLine
from judge.commands.explain.view import ExplainView
from judge.reporting.formatting import escape_control
from judge.reporting.terminal.results import ResultPrinter
from judge.reporting.terminal.style import clip_end, print_wrapped

_MAX_LINE = 400


def print_result(printer: ResultPrinter, view: ExplainView) -> None:
    solvers = view.result.solvers
    if rest := [solver for solver in solvers if not view.explanation_of(solver)]:
        printer.table(rest, list(map(view.in_place_of_verdict, rest)), {})
        printer.notes(rest)
    for solver in solvers:
        explanation = view.explanation_of(solver)
        if explanation or not solver.as_expected:
            printer.console.print()
            printer.failure(solver)
        if explanation:
            _print_explanation(printer, view, explanation)


def _print_explanation(printer: ResultPrinter, view: ExplainView, explanation: Explanation) -> None:
    suspects = explanation.suspects[: messages.shown_suspects(explanation)]
    digits = len(str(len(explanation.source)))
    if suspects:
        printer.console.print()
        printer.say("Likeliest lines", "bold")
        _print_lines(printer, suspects, digits)
    for fix in explanation.fixes:
        printer.console.print()
        printer.say(view.evidence_for(fix), "bold")
        _print_fix(printer, fix, digits)
    if lines := view.without_a_fix(explanation):
        printer.console.print()
    for line in lines:
        printer.say(line)


def _print_lines(printer: ResultPrinter, suspects: Sequence[SuspectLine], digits: int) -> None:
    width, codes = printer.console.width, _dedented([each.text for each in suspects])
    reasons = [f"  # {messages.REASONS[each.reason]}" for each in suspects]
    room = width - digits - 6
    if max(map(cell_len, codes)) + max(map(len, reasons)) > room:
        codes = [code.lstrip() for code in codes]
    column = min(max(map(cell_len, codes)), room - max(map(len, reasons)))
    for suspect, code, reason in zip(suspects, codes, reasons, strict=True):
        line = Text.assemble((f"   {suspect.line:>{digits}} | ", "dim"))
        line.append(code if cell_len(code) <= room else clip_end(code, room - 3) + "...")
        if cell_len(code) + len(reason) <= room:
            line.append(" " * (column - cell_len(code)) + reason, "dim")
        printer.console.print(line, soft_wrap=True)


def _print_fix(printer: ResultPrinter, fix: Fix, digits: int) -> None:
    before, after = _dedented([fix.before, fix.after])
    for number, sign, code, colour in ((fix.line, "-", before, "red"), ("", "+", after, "green")):
        shown = code[:_MAX_LINE] + "..." * (len(code) > _MAX_LINE)
        line = Text.assemble((f"{number:>{digits}} ", "dim"), (f"{sign} {shown}", colour))
        print_wrapped(printer.console, line, indent=3)


def _dedented(lines: Sequence[str]) -> list[str]:
    escaped = (escape_control(line.expandtabs(4).rstrip()) for line in lines)
    return textwrap.dedent("\n".join(escaped)).split("\n")
