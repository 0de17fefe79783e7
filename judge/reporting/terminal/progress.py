"""A live progress bar, shown only on a terminal and wiped when it is done."""

from typing import Any

from rich.console import Console

from judge.model.events import Progress
from judge.reporting.formatting import escape_control, pluralize


class ProgressBar:
    def __init__(self, console: Console | None) -> None:
        self._console = console
        self._display: Any = None  # rich.progress, which is slow to import
        self._stage = ""

    def show(self, progress: Progress) -> None:
        if not self._console or not self._console.is_terminal or self._console.is_dumb_terminal:
            return
        display = self._display = self._display or self._open()
        if progress.stage != self._stage:
            self._stage = progress.stage
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task(escape_control(progress.stage), total=progress.total, figures="")
        display.update(display.task_ids[0], completed=progress.done, figures=_figures(progress))
        display.refresh()

    def hide(self) -> None:
        if self._display:
            self._display.stop()
        self._display, self._stage = None, ""

    def _open(self) -> Any:
        from rich import progress

        display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=16),
            progress.TextColumn("{task.fields[figures]}", markup=False),
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        display.start()
        return display


def _figures(progress: Progress) -> str:
    if progress.rounds is not None:
        return f"round {progress.rounds + 1}"
    if progress.inputs is None:
        is_counted = progress.total and progress.seconds_left is None
        parts = [f"{progress.done:,}/{progress.total:,}"] if is_counted else []
    elif progress.rate is not None:
        parts = [pluralize(progress.inputs, "input"), f"{progress.rate:,.0f}/s"]
    else:
        parts = [f"{progress.inputs:,}/{progress.total:,}"]
    if progress.seconds_left is not None:
        parts.append("{}:{:02} left".format(*divmod(round(progress.seconds_left), 60)))
    if progress.failing:
        parts.append(f"{progress.failing} failing")
    return ", ".join(parts)
