"""The report in a terminal or a pipe."""

from typing import TextIO

from rich.text import Text

from judge.model.events import Event, FailureFound, Finished, Progress, Recheck, SamplesJudged
from judge.model.options import Options
from judge.model.results import ProblemResult
from judge.reporting.formatting import escape_control, escape_lines, pluralize
from judge.reporting.terminal.progress import ProgressBar
from judge.reporting.terminal.results import (
    MAX_FAILURES_IN_FULL,
    MAX_WARNINGS,
    ResultPrinter,
    label_of,
)
from judge.reporting.terminal.style import open_console, print_wrapped, verdict_text
from judge.reporting.view import conclusion, view_of, view_type


class TerminalReport:
    def __init__(
        self, options: Options, stream: TextIO, progress_stream: TextIO | None = None
    ) -> None:
        self._options = options
        self._announced = 0  # failures that a search has announced
        self._console = open_console(stream)
        self._bar = ProgressBar(open_console(progress_stream) if progress_stream else None)

    def show(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._bar.show(event)
            return
        self._bar.hide()
        if isinstance(event, Recheck):
            line = f" {event.solver.name} on {event.result.name}, which failed last time"
            self._say(Text.assemble(verdict_text(event.result.verdict), escape_control(line)))
        elif isinstance(event, SamplesJudged):
            self._samples(event)
        elif isinstance(event, FailureFound):
            self._found(event)
        elif isinstance(event, ProblemResult):
            self._problem(event)
        elif isinstance(event, Finished):
            self._summary(event)

    def close(self) -> None:
        self._bar.hide()

    def _samples(self, event: SamplesJudged) -> None:
        """A pipe gets only what is news, and a terminal also that all is well so far."""
        name = escape_control(event.plan.problem.heading)
        for solver, case in list(event.failures.items())[:MAX_WARNINGS]:
            line = escape_control(f" {solver.name} on {case.name}; the other cases are running")
            self._say(Text.assemble(f"{name}: ", verdict_text(case.verdict), line))
        if not event.failures and self._console.is_terminal:
            self._say(Text(f"{name}: no surprise on the samples; the rest is running", "dim"))

    def _found(self, event: FailureFound) -> None:
        self._announced += 1
        if self._announced > MAX_FAILURES_IN_FULL:  # the progress bar counts the rest
            return
        case, size = event.result, pluralize(event.input_bytes, "byte")
        line = escape_control(f" for {event.solver.name} on an input of {size}; shrinking it")
        self._say(Text.assemble("Found ", label_of(case), line))
        detail = Text(escape_lines(case.detail)[0], "dim")
        detail.truncate(self._console.width - 2)
        self._say(detail, indent=2)

    def _problem(self, result: ProblemResult) -> None:
        if self._announced:
            self._console.print()
            self._announced = 0
        ResultPrinter(self._console, view_of(result, self._options.command), self._options).print()

    def _summary(self, finished: Finished) -> None:
        solvers = [solver for result in finished.results for solver in result.solvers]
        if (
            any(solver.cases and solver.setup and solver.setup.warm for solver in solvers)
            and not view_type(finished.options.command).states_start_up
        ):
            note = "Times are CPU. Python's times leave out its start-up, unless you give --cold."
            self._say(Text(note, "dim"))
        if any(case.cached for solver in solvers for case in solver.cases):
            self._say(Text("* cached: unchanged since an earlier run (see --no-cache).", "dim"))
        for line, colour in conclusion(finished):
            self._say(Text(line, f"bold {colour}"))

    def _say(self, text: Text, indent: int = 0) -> None:
        print_wrapped(self._console, text, indent)
