"""The CSV report: a row for each solver, as a grade sheet wants it."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence

from judge.model.events import Finished
from judge.model.results import CaseResult, ProblemResult, SolverResult
from judge.model.verdict import Verdict
from judge.reporting.failing_input import FailingInputs, ShownFailure
from judge.reporting.formatting import escape_control, escape_lines, plain_number
from judge.reporting.view import AnyView, view_type, views_of
from judge.storage.files import natural_order

_COLUMNS = (
    *("problem", "solver", "rank", "verdict", "as_expected", "passed", "not_judged", "cases"),
    *("percent", "first_failure", "detail", "total_cpu_ms", "slowest_cpu_ms", "memory_kib"),
)
_MAX_CASE_COLUMNS = 1000  # some spreadsheets end at 1,024 columns
_INPUT, _MAX_DETAIL, _MAX_INPUT_BYTES = "failing_input", 300, 2000
# Where a decimal comma is the custom, a spreadsheet also starts a new cell at a semicolon.
_START_OF_A_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-+=@－＋＝＠])")
# There it may start a row at a line break too. A line of plain numbers can do no harm.
_LINE_WITH_A_FORMULA = re.compile(r"(?<=\n)(?![-+\d. ]*$)(?=[ \"]*[-+=@－＋＝＠])", re.MULTILINE)


class _Lines(str):
    """A cell that keeps its line breaks."""


Cell = str | float | None


def chunks(finished: Finished) -> Iterator[bytes]:
    results = finished.results
    columns = [*_COLUMNS, *view_type(finished.options.command).csv_columns]
    is_class = any(solver.solver.student_folder for result in results for solver in result.solvers)
    columns += ["student"] * is_class
    scores = (key for result in results for own in result.solvers for key in _scores(own, result))
    columns += [*dict.fromkeys(scores), *["subtask"] * any(each.plan.subtask for each in results)]
    columns.append(_INPUT)
    names = (case.name for result in results for solver in result.solvers for case in solver.cases)
    cases = list(dict.fromkeys(names))
    cases = cases if len(cases) <= _MAX_CASE_COLUMNS else []
    # Without the mark, Excel reads the file in a legacy encoding.
    yield codecs.BOM_UTF8 + _line([*columns, *(f"case {name}" for name in cases)])
    rows: list[tuple[dict[str, Cell], tuple[CaseResult, ...]]] = []
    for view in views_of(finished):
        result = view.result
        if not result.solvers:
            rows.append(({"problem": result.problem.name, "detail": result.error}, ()))
        inputs, subtask = FailingInputs(result.plan), result.plan.subtask
        place = {"problem": result.problem.name, "subtask": subtask.name if subtask else None}
        for rank, solver in view.ranked(result.solvers):
            fields = {**place, "rank": rank, **_fields(solver, view)}
            rows.append((fields | {_INPUT: _input_cell(inputs.smallest(solver))}, solver.cases))
        rows += [(place | row, ()) for row in view.csv_rows()]
    if is_class and results[1:]:
        rows.sort(key=lambda row: natural_order(str(row[0].get("student") or "")))
    for fields, own_cases in rows:
        verdicts = {case.name: _case_cell(case) for case in own_cases}
        yield _line([*map(fields.get, columns), *map(verdicts.get, cases)])


def _fields(solver: SolverResult, view: AnyView) -> dict[str, Cell]:
    result = view.result
    failure = solver.first_failure or (solver.counterexample and solver.counterexample.result)
    fields: dict[str, Cell] = {
        "solver": solver.solver.name,
        "student": folder.name if (folder := solver.solver.student_folder) else None,
        "verdict": solver.verdict,
        "as_expected": "yes" if solver.as_expected else "no",
        "first_failure": failure.name if failure else None,
        "detail": " ".join((failure.detail if failure else solver.detail).split())[:_MAX_DETAIL],
    }
    fields |= _scores(solver, result)
    if view.has_cases and (total := len(solver.cases or result.plan.case_names())):
        # One that does not compile has failed every case. One that could not be run has not.
        not_judged = sum(case.verdict in (Verdict.SKIP, Verdict.JE) for case in solver.cases)
        not_judged = not_judged if solver.cases or solver.verdict is Verdict.CE else total
        fields |= {"passed": solver.passed, "not_judged": not_judged, "cases": total}
        fields["percent"] = round(100 * solver.passed / total, 1) if not not_judged else None
    if solver.cases:
        fields["total_cpu_ms"] = round(solver.total_cpu_ms, 1)
        fields["slowest_cpu_ms"] = round(solver.slowest_cpu_ms, 1)
        fields["memory_kib"] = solver.peak_memory_kib
    return fields | view.csv_cells(solver)


def _scores(solver: SolverResult, result: ProblemResult) -> dict[str, Cell]:
    if not ((score := solver.score) and (scoring := result.plan.scoring)):
        return {}
    cells: dict[str, Cell] = {"score": plain_number(score.total)}
    cells["max_score"] = plain_number(scoring.root.points)
    if scoring.is_heuristic:
        cells["relative_percent"] = score.relative and round(100 * score.relative, 3)
        cells["relative_rank"] = score.relative_rank
    for subtask in score.subtasks:
        cells[f"score {subtask.name}"] = plain_number(subtask.score)
        cells[f"verdict {subtask.name}"] = subtask.verdict
    return cells


def _input_cell(failure: ShownFailure | None) -> Cell:
    if failure is None:
        return None
    text, is_whole = failure.text(_MAX_INPUT_BYTES)
    return _Lines("\n".join(escape_lines(text)) + "..." * (not is_whole))


def _case_cell(case: CaseResult) -> Cell:
    is_a_number = case.points and case.relative is not None
    return plain_number(case.points.value) if case.points and is_a_number else case.verdict


def _line(cells: Sequence[Cell]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue().encode()


def _as_text(cell: str) -> str:
    is_lines = isinstance(cell, _Lines)
    text = _LINE_WITH_A_FORMULA.sub("'", cell) if is_lines else escape_control(cell)
    return _START_OF_A_FORMULA.sub(r"\1'", text)
