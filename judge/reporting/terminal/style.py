"""The look that all terminal reports share."""

import io
from collections.abc import Iterable
from functools import partial
from itertools import accumulate, takewhile
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from judge.model.verdict import Verdict

_COLOURS = {
    Verdict.AC: "green",
    Verdict.SKIP: "yellow",
    Verdict.DIFF: "bold yellow",
    Verdict.JE: "bold magenta",
}
_EIGHTHS = " ▏▎▍▌▋▊▉█"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Judge on in silence after `| head`: the exit status and other reports still matter."""
        self.quiet = True


def open_console(stream: TextIO) -> Console:
    """A string gets plain text of a fixed width, whatever the environment asks for."""
    console = partial(_Console, file=stream, markup=False, highlight=False, emoji=False)
    if isinstance(stream, io.StringIO):
        return console(width=80, color_system=None, force_jupyter=False)
    return console()


def verdict_text(verdict: Verdict) -> Text:
    return Text(verdict, _COLOURS.get(verdict, "bold red"))


def bar(share: float, width: int, console: Console) -> Text:
    """A bar that fills this share of the width, and is never quite empty."""
    whole, eighths = divmod(max(1, round(share * width * 8)), 8)
    if console.options.ascii_only:
        return Text(("#" * max(1, whole)).ljust(width), "cyan")
    return Text(("█" * whole + _EIGHTHS[eighths].strip()).ljust(width), "cyan")


def clip_end(text: str, width: int) -> str:
    """As much of its start as fits."""
    widths = accumulate(map(cell_len, text))
    return text[: sum(1 for _ in takewhile(lambda used: used <= width, widths))]


def clip_start(text: str, width: int) -> str:
    return clip_end(text[::-1], width)[::-1]


def print_wrapped(console: Console, text: Text, indent: int = 0) -> None:
    """Wrap at the console's width, with later lines set in and no padding after them."""
    if indent + cell_len(text.plain) <= console.width:
        lines: Iterable[Text] = [text]
    else:
        lines = text.wrap(console, max(10, console.width - indent - 2))
    for number, line in enumerate(lines):
        line.rstrip()
        console.print(Text(" " * (indent + 2 * bool(number))) + line, soft_wrap=True)
