"""Fill the page's template."""

import shlex
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import jinja2

from judge import __version__
from judge.model.events import Finished
from judge.model.results import CaseResult, SolverResult
from judge.model.scoring import format_score
from judge.reporting import doubts, formatting, messages
from judge.reporting.causes import by_cause
from judge.reporting.html import plots
from judge.reporting.rules import checker_advice
from judge.reporting.view import AnyView, conclusion, views_of

_MAX_FAILURES_SHOWN = 1000  # of a problem, shared among its solvers


class SolverRow(NamedTuple):
    id: str
    rank: int | None
    result: SolverResult
    failures: dict[str, tuple[str, CaseResult]]  # those that open, with their ids, by case


class _FirstShowing(dict[bytes, tuple[str, str]]):
    """Where the page has each stderr, so that it is not repeated."""

    def __call__(self, stderr: bytes, place: str, title: str) -> tuple[str, str] | None:
        """The id and title of the place that already has it, if any."""
        first = self.setdefault(stderr, (place, title))
        return None if first[0] == place else first


def chunks(finished: Finished) -> Iterator[bytes]:
    command = finished.options.command
    environment = templates(Path(import_module(command.module("view")).__file__ or "").parent)
    environment.globals.update(checker_advice=partial(checker_advice, options=finished.options))
    environment.globals.update(by_cause=by_cause, first_showing=_FirstShowing())
    words = finished.options.command_line
    stream = environment.get_template("page.html").stream(
        version=__version__,
        command=shlex.join(["judge", *words]) if words else f"judge.{command.name}(...)",
        date=datetime.now().astimezone(),
        conclusion=list(conclusion(finished)),
        problems=[
            (view, _rows(view, f"p{number}")) for number, view in enumerate(views_of(finished))
        ],
    )
    stream.enable_buffering(1000)
    return map(str.encode, stream)


def templates(*folders: Path) -> jinja2.Environment:
    """The shared ones, and those in these folders."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_escape_control,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(plots=plots, messages=messages, formatting=formatting)
    environment.globals.update(format_score=format_score, doubts=doubts)
    return environment


def _escape_control(value: object) -> object:
    """Escaping stops markup. This stops what would reorder or hide the text around it."""
    if isinstance(value, bytes | str) and not hasattr(value, "__html__"):
        return formatting.escape_control(value)
    return value


def _rows(view: AnyView, prefix: str) -> list[SolverRow]:
    result, rows = view.result, []
    for number, (rank, solver) in enumerate(view.ranked(result.solvers)):
        shown = [case for case in solver.cases if case.evidence]
        if (first := solver.first_unexpected) is not None:
            shown = [first, *(case for case in shown if case is not first)]
        shown = shown[: max(1, _MAX_FAILURES_SHOWN // len(result.solvers))]
        row_id = f"{prefix}-{number}"
        failures = {case.name: (f"{row_id}-{at}", case) for at, case in enumerate(shown)}
        rows.append(SolverRow(row_id, rank, solver, failures))
    return rows
