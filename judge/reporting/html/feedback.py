"""A page for each student. Its template gets only what that student may see."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge import __version__
from judge.model.errors import JudgeError
from judge.model.events import Finished
from judge.model.plan import Plan
from judge.model.problem import Solver, is_sample
from judge.model.results import Evidence, SolverResult
from judge.model.scoring import Score
from judge.model.verdict import Verdict
from judge.reporting.failing_input import FailingInputs, ShownFailure
from judge.reporting.html.page import templates
from judge.reporting.view import AnyView, views_of
from judge.storage.blobs import read_at
from judge.storage.files import written_atomically

_OPENING = b'<!doctype html>\n<meta name="generator" content="judge feedback '
_MAX_INPUT_BYTES, _MAX_NAME = 64 * 1024, 60
_MEANINGS = {
    Verdict.AC: "No fault was found.",
    Verdict.WA: "Its output is wrong.",
    Verdict.TLE: "It takes too long.",
    Verdict.MLE: "It uses too much memory.",
    Verdict.OLE: "It prints too much.",
    Verdict.RE: "It crashes.",
    Verdict.CE: "It could not be started.",
    Verdict.JE: "It could not be judged, through no fault of yours.",
    Verdict.SKIP: "It was not judged in full.",
    Verdict.DIFF: "It may be wrong, but that is not certain.",
}


class Example(NamedTuple):
    verdict: Verdict
    case_name: str
    detail: str
    input: bytes
    is_whole: bool
    evidence: Evidence | None


class Section(NamedTuple):
    """One solver's result."""

    title: str
    verdict: Verdict
    meaning: str
    message: str  # the compiler's
    passed: int
    cases: int
    score: Score | None
    max_score: float | None
    example: Example | None
    has_hidden_failure: bool
    suspect_lines: Sequence[tuple[int, str]]


class FeedbackFolder:
    def __init__(self, name: str, plans: Sequence[Plan]) -> None:
        """Fails before the work, not after it."""
        self._folder = folder = Path(name)
        students = dict.fromkeys(_student(solver) for plan in plans for solver in plan.solvers)
        self._names = _distinct_names(list(students))
        nearest = next(
            each for each in (folder, *folder.absolute().parents) if os.path.lexists(each)
        )
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise JudgeError(f"--feedback {name}: {nearest} is no folder that can be written")
        for path in filter(os.path.lexists, map(self._path, students)):
            if not path.is_file() or read_at(path, 0, len(_OPENING)) != _OPENING:
                raise JudgeError(f"--feedback {name}: {path} exists and is no page of feedback")

    def write(self, finished: Finished) -> None:
        sections = defaultdict(list)
        for view in views_of(finished):
            inputs = FailingInputs(view.result.plan)
            for result in view.result.solvers:
                section = _section(result, view, inputs, finished.options.show_cases)
                sections[_student(result.solver)].append(section)
        self._folder.mkdir(parents=True, exist_ok=True)
        template = templates().get_template("feedback.html")
        for student in sections.keys() & self._names.keys():
            page = template.render(
                version=__version__, student=self._names[student], sections=sections[student]
            )
            with written_atomically(self._path(student)) as stream:
                stream.write(page.encode())

    def _path(self, student: Path) -> Path:
        return self._folder / f"{self._names[student]}.html"


def _student(solver: Solver) -> Path:
    return solver.student_folder or solver.path


def _distinct_names(students: Sequence[Path]) -> dict[Path, str]:
    """The shortest that no other student has, also where letter case does not count."""

    def choices(path: Path) -> list[str]:
        names = (
            path.name if path.is_dir() else path.stem,
            path.name,
            f"{path.parent.name}-{path.name}",
        )
        return [re.sub(r"[^\w .()+,@-]+", "_", name).strip("._ ")[-_MAX_NAME:] for name in names]

    offered = {student: choices(student) for student in students}
    uses = Counter(name for names in offered.values() for name in {*map(str.casefold, names)})
    return {
        student: next(
            (name for name in names if name and uses[name.casefold()] == 1),
            f"{names[1]} ({number})",
        )
        for number, (student, names) in enumerate(offered.items(), start=1)
    }


def _section(
    result: SolverResult, view: AnyView, inputs: FailingInputs, shows_all: bool
) -> Section:
    plan, solver = view.result.plan, result.solver
    failure = inputs.smallest(
        result, lambda name: shows_all or is_sample(name) or name in plan.statement_cases
    )
    # A problem with no name of its own is called after its first solver.
    is_named = plan.problem.folder or plan.problem.package
    names = (
        plan.problem.heading if is_named else "",
        solver.path.name * (solver.path != solver.student_folder),
    )
    has_failed = result.has_failed and result.verdict not in (Verdict.CE, Verdict.JE)
    return Section(
        title=": ".join(filter(None, names)) or "Your program",
        verdict=result.verdict,
        meaning="It fails some cases."
        if has_failed and result.verdict is Verdict.AC
        else _MEANINGS[result.verdict],
        message=result.detail if result.verdict is Verdict.CE else "",
        passed=result.passed,
        cases=len(result.cases),
        score=result.score,
        max_score=plan.scoring.root.points if plan.scoring else None,
        example=failure and _example(failure, result, plan),
        has_hidden_failure=has_failed and failure is None,
        suspect_lines=view.suspect_lines(result),
    )


def _example(failure: ShownFailure, result: SolverResult, plan: Plan) -> Example:
    case = failure.result
    detail, evidence = case.detail, case.evidence
    if plan.checking.programs:  # its later lines may quote the checker's source
        detail = detail.partition("\n")[0]
    example = result.counterexample if not failure.case_name else None
    if case.disputed or (example and not (plan.reference or example.self_check)):
        # The expected output is that of other students.
        detail = "most other programs print something else" if case.disputed else detail
        evidence = evidence and evidence._replace(expected=None)
    return Example(
        case.verdict, failure.case_name, detail, *failure.text(_MAX_INPUT_BYTES), evidence
    )
