"""Show one failure: the input, both outputs with their first difference marked, and stderr."""

from itertools import pairwise

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from judge.model.results import Evidence, Excerpt, Line
from judge.reporting.doubts import Question
from judge.reporting.formatting import escape_control, escape_lines, pluralize
from judge.reporting.terminal.style import clip_end, clip_start, print_wrapped
from judge.storage.files import display_path

_INDENT = 4
_MAX_ROWS, _LINES_OF_A_LONG_FILE = 60, 6
_MESSAGE_START, _MESSAGE_END = 16, 8
_FIRST_TRANSCRIPT_LINES, _LAST_TRANSCRIPT_LINES = 4, 10


def print_evidence(console: Console, evidence: Evidence) -> None:
    file = f"{escape_control(display_path(evidence.input_file))}" if evidence.input_file else ""
    print_excerpt(console, "input", evidence.input, file)
    if evidence.expected:
        print_excerpt(console, evidence.expected_title, evidence.expected)
    if evidence.is_interactive:
        _print_transcript(console, evidence.actual)
    else:
        print_excerpt(console, "actual", evidence.actual)
    print_stderr(console, evidence.stderr)


def print_stderr(console: Console, stderr: bytes) -> None:
    if stderr.strip():
        console.print(Text("  stderr", "bold"))
        print_message(console, stderr)


def print_message(console: Console, message: str | bytes) -> None:
    """A compiler's or a program's own words, without the middle if they are many."""
    lines = [Text(line) for line in escape_lines(message)]
    if (left_out := len(lines) - _MESSAGE_START - _MESSAGE_END) > 1:
        gap = Text(f"... {pluralize(left_out, 'line')} ...", "dim")
        lines[_MESSAGE_START:-_MESSAGE_END] = [gap]
    for line in lines:
        if len(line) > 6 * console.width:
            line = line[: 6 * console.width] + "..."
        print_wrapped(console, line, _INDENT)


def print_excerpt(console: Console, title: str, excerpt: Excerpt, source: str = "") -> None:
    lines = excerpt.lines
    is_partial = len(lines) < excerpt.line_count
    if is_partial and not any(line.mark for line in lines):
        lines = lines[:_LINES_OF_A_LONG_FILE]
    notes = [source] if source else []
    if is_partial or not excerpt.line_count:
        notes.append(f"({pluralize(excerpt.line_count, 'line') if is_partial else 'empty'})")
    heading = Text.assemble("  ", (title, "bold"), *((f"  {note}", "dim") for note in notes))
    console.print(heading, soft_wrap=True)
    if excerpt.line_count:
        digits = len(str(lines[-1].number))
        room = max(20, console.width - len(_gutter(0, digits)))
        wrapped = [_wrapped(escape_control(line.text), room) for line in lines]
        has_more = is_partial or any(line.mark or line.cut_after for line in lines)
        is_whole = not has_more and sum(map(len, wrapped)) <= _MAX_ROWS
        for line, rows in zip(lines, wrapped, strict=True):
            if not is_whole:
                _print_line(console, line, digits)
            for at, row in enumerate(rows if is_whole else ()):
                gutter = _gutter("" if at else line.number, digits)
                console.print(Text.assemble((gutter, "dim"), row), soft_wrap=True)


def _gutter(number: int | str, digits: int) -> str:
    return f"{' ' * _INDENT}{number:>{digits}} | "


def _wrapped(text: str, room: int) -> list[str]:
    """Rows that break between tokens where they can."""
    rows = []
    while cell_len(text) > room:
        row = clip_end(text, room)
        rows.append(row[: row.rfind(" ") + 1] or row)
        text = text[len(rows[-1]) :]
    return [*rows, text]


def _print_transcript(console: Console, transcript: Excerpt) -> None:
    legend = f"({pluralize(transcript.line_count, 'line')}; > from the solver, < to it)"
    note = legend if transcript.line_count else "(neither side sent anything)"
    console.print(Text.assemble("  ", ("transcript", "bold"), (f"  {note}", "dim")), soft_wrap=True)
    lines, digits = list(transcript.lines), len(str(transcript.line_count))
    del lines[_FIRST_TRANSCRIPT_LINES:-_LAST_TRANSCRIPT_LINES]
    for before, line in pairwise([Line(0, b""), *lines]):
        if line.number > before.number + 1:
            console.print(Text(" " * _INDENT + "...", "dim"))
        _print_line(console, line, digits)


def _print_line(console: Console, line: Line, digits: int) -> None:
    gutter = _gutter(line.number, digits)
    room = max(20, console.width - len(gutter))
    before, marked, after = map(escape_control, line.parts)
    if line.cut_before or (before and cell_len(before + marked) > room - 8):
        before = "..." + clip_start(before, room // 2)
    text = Text.assemble(before, (marked, "bold red"), after)
    if line.cut_after or text.cell_len > room:
        text.truncate(room - 3)
        text.append("...", "dim")
    console.print(Text.assemble((gutter, "dim"), text), soft_wrap=True)
    if line.mark:
        # Carets, so that the place is plain without colour too.
        carets = "^" * max(1, min(cell_len(marked), room - cell_len(before)))
        margin = " " * (len(gutter) + cell_len(before))
        console.print(Text(margin + carets, "bold red"), soft_wrap=True)


def print_question(console: Console, question: Question | None, indent: int = 2) -> None:
    if question is None:
        return
    print_wrapped(console, Text(question.title, "bold"), indent)
    for condition in question.conditions:
        print_wrapped(console, Text(f"- {escape_control(condition)}"), indent + 2)
    print_wrapped(console, Text(question.remedy), indent)
    if question.command:
        console.print(Text(" " * (indent + 2) + escape_control(question.command)), soft_wrap=True)
