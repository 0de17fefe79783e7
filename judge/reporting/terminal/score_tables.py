"""The tables of a problem with scores: the totals, and then each subtask or each case."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from judge.model.results import CaseResult, SolverResult
from judge.model.scoring import Score, SubtaskResult, format_score
from judge.model.verdict import Verdict
from judge.reporting.formatting import escape_control
from judge.reporting.messages import subtask_notes
from judge.reporting.order import ranked
from judge.reporting.terminal.result_tables import total_columns
from judge.reporting.terminal.style import clip_end, print_wrapped, verdict_text
from judge.reporting.terminal.table import Column, fits, print_table, solver_column

_MAX_CASES_SHOWN, _MAX_TITLE = 12, 24


def print_score_tables(console: Console, solvers: Sequence[SolverResult]) -> None:
    solvers = [solver for _, solver in ranked(solvers)]
    scores = [solver.score or Score(None) for solver in solvers]
    verdict, passed, slowest, _, memory = total_columns(solvers)
    columns = [verdict, Column("score", [Text(format_score(own.total), "bold") for own in scores])]
    if is_relative := any(score.relative is not None for score in scores):
        columns.append(Column("relative", list(map(_relative, scores))))
        columns.append(Column("best on", [Text(f"{own.best_on:,}") for own in scores], True, True))
    columns += [passed._replace(is_optional=True), slowest, memory]
    print_table(console, solver_column(solvers), columns)
    judged = [solver for solver in solvers if solver.score and solver.cases]
    _print_in_parts(console, judged, _subtask_columns(judged) or _case_columns(judged))
    notes = ["Relative: the mean share of the best on each case, with its rank."] * is_relative
    for note in (*notes, *subtask_notes(solvers)):
        print_wrapped(console, Text(note, "dim"))


def _print_in_parts(
    console: Console, solvers: Sequence[SolverResult], columns: list[Column]
) -> None:
    """As many tables as the width takes."""
    names = solver_column(solvers)
    narrow = names._replace(cells=[name[:_MAX_TITLE] for name in names.cells])
    while columns:
        count = len(columns)
        while count > 1 and not fits(console, narrow, columns[:count]):
            count -= 1
        console.print()
        print_table(console, names, columns[:count])
        columns = columns[count:]


def _subtask_columns(solvers: Sequence[SolverResult]) -> list[Column]:
    rows = (solver.score.subtasks for solver in solvers if solver.score)
    return [
        Column(_title(own[0].name), list(map(_subtask_cell, own)), align_right=False)
        for own in zip(*rows, strict=True)
    ]


def _subtask_cell(subtask: SubtaskResult) -> Text:
    if subtask.score is None and subtask.verdict is Verdict.SKIP:
        return Text("-", "dim")
    has_no_points = subtask.max_score == subtask.score == 0
    score = "" if has_no_points else f" {format_score(subtask.score and round(subtask.score, 2))}"
    return Text.assemble(verdict_text(subtask.verdict), score)


def _case_columns(solvers: Sequence[SolverResult]) -> list[Column]:
    by_case = list(zip(*(solver.cases for solver in solvers), strict=True))
    shown = by_case if len(by_case) <= _MAX_CASES_SHOWN else []
    return [Column(_title(own[0].name), list(map(_case_cell, own))) for own in shown]


def _case_cell(case: CaseResult) -> Text:
    if case.points is None:
        return verdict_text(case.verdict)
    return Text(format_score(case.points.value), "green" if case.relative == 1 else "")


def _relative(score: Score) -> Text:
    return Text("-" if score.relative is None else f"{score.relative:.2%} #{score.relative_rank}")


def _title(name: str) -> str:
    return clip_end(escape_control(name.removeprefix("secret/")), _MAX_TITLE)
