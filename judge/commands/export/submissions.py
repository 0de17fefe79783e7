"""The solvers under submissions/, each in the folder of the verdict that it must get."""

from collections.abc import Sequence
from pathlib import Path

from judge.build.java import file_and_main_class
from judge.build.sources import alone, text_of
from judge.commands.export.files import Files, as_yaml, legal_name
from judge.model.plan import Plan
from judge.model.results import SolverResult
from judge.model.verdict import Verdict
from judge.reporting.formatting import plain_number
from judge.storage.text import read_clean
from judge.workflows.context import Context
from judge.workflows.planning.compilers import language_of

_PARTIAL = "partially_accepted"
_FOLDERS = {
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}


def submissions_folder(
    plan: Plan, results: Sequence[SolverResult], context: Context
) -> tuple[Files, dict[str, SolverResult]]:
    """Also returns each result by its submission's name."""
    files: Files = {}
    submissions: dict[str, SolverResult] = {}
    for result in results:
        solver, folder = result.solver, _folder_of(result)
        language = language_of(solver.path, plan, context.builder.languages)
        if not (folder and language and language.extensions) or solver.defect:
            cause = "its verdict" if not folder else "its language"
            context.diagnostics.warn(
                f"{solver.name} is left out: a package has no name for {cause}"
            )
            continue
        if not result.as_expected:
            context.diagnostics.warn(
                f"{solver.name} does not do as {folder}/ asks; it is in the package"
            )
        suffix = ".py" if language.driver == "python" else language.extensions[0]
        suffix = solver.path.suffix if solver.path.suffix in (".cc", ".py3") else suffix
        taken = {name.partition("/")[2].lower() for name in submissions if name.startswith(folder)}
        name = f"{folder}/{legal_name(legal_name(solver.path.stem) + suffix, taken)}"
        submissions[name] = result
        files |= _program_files(name, solver.path, language.id, plan)
    if scores := {
        name: _score_of(each) for name, each in submissions.items() if name.startswith(_PARTIAL)
    }:
        files["submissions.yaml"] = as_yaml(scores)
    return files, submissions


def _folder_of(result: SolverResult) -> str:
    """Kattis's grader accepts a solver that passes any group, whatever it does on the others."""
    expectation, score = result.solver.expectation, result.score
    if not expectation.may_fail:
        return "accepted"
    required = [verdict for rule in expectation.rules for verdict in rule.required]
    if score and result.passes_every_case and not required:
        return _PARTIAL if expectation.is_partial else "accepted"
    if (
        score
        and result.has_failed
        and (score.total or any(each.verdict is Verdict.AC for each in score.subtasks))
    ):
        return _PARTIAL
    return _FOLDERS.get(required[0] if required else result.verdict, "")


def _score_of(result: SolverResult) -> dict[str, object]:
    ranges = [
        (each.low, each.high) for each in result.solver.expectation.scores if not each.subtask
    ]
    total = result.score and result.score.total
    low, high = map(plain_number, ranges[0] if ranges else (total, total))
    return {} if low is None else {"score": low if low == high else [low, high]}


def _program_files(name: str, path: Path, language_id: str, plan: Plan) -> Files:
    """One of several files is a folder, in which the file to start from must be plain."""
    bundle = plan.programs.get(path) or alone(path, language_id, with_modules=True)
    files: Files = {inner: read_clean(file) for inner, file in bundle.files}
    entry, wanted = bundle.sources[0], Path(name).name
    if language_id == "java":
        wanted = f"{file_and_main_class(text_of(path))[1].rpartition('.')[2]}.java"
    elif len(files) > 1:
        wanted = "main" + Path(name).suffix if "main" + Path(name).suffix not in files else entry
    files[wanted] = files.pop(entry)
    if list(files) == [Path(name).name]:
        return {name: files[wanted]}
    return {f"{name}/{inner}": content for inner, content in files.items()}
