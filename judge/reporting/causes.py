"""Group the solvers that fail for the same reason, as a teacher would explain them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from judge.model.results import CaseResult, SolverResult
from judge.model.verdict import Verdict

_HINT = re.compile(
    r"\((only \w+( case)? differs|the numbers are close)\)|; (it (?:printed|wrote).*)"
)
_WORD_FOR_A_NUMBER = re.compile(r"expected '-?[\d.]+', got '[^\d\s.-]")
_PLACE = re.compile(r"^\S*?:\d+(:\d+)?: | \([^()]*, line \d+\)$| \S+:\d+\S*")
_PARTICULAR = re.compile(r"'[^']*'|\u2018[^\u2019]*\u2019|\"[^\"]*\"|(?<!base )(?<!\w)-?\d+")


class Cause(NamedTuple):
    verdict: Verdict
    words: str


def failure_of(solver: SolverResult) -> CaseResult | None:
    return solver.first_unexpected or (solver.counterexample and solver.counterexample.result)


def by_cause(solvers: Sequence[SolverResult]) -> list[tuple[Cause, list[SolverResult]]]:
    """The largest group is first. Wrong answers that nobody shares go together by their case."""
    causes = list(map(_cause, solvers))
    uses = Counter(causes)
    lone = {  # the case of each answer that no other solver gave
        cause: case.name
        for cause, case in zip(causes, map(failure_of, solvers), strict=True)
        if uses[cause] == 1 and case and cause.words.startswith(f"on {case.name}: ")
    }
    lone_by_case = Counter(lone.values())
    groups: dict[Cause, list[SolverResult]] = {}
    for solver, cause in zip(solvers, causes, strict=True):
        if cause in lone and lone_by_case[lone[cause]] > 1:
            cause = cause._replace(words=f"on {lone[cause]}, each with an answer of its own")
        groups.setdefault(cause, []).append(solver)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def with_one_cause(solvers: Sequence[SolverResult]) -> list[list[SolverResult]]:
    """Only those that fail in just the same way are together, in the order of their first."""
    groups: dict[object, list[SolverResult]] = {}
    for solver in solvers:
        case = failure_of(solver)
        groups.setdefault((_cause(solver), case and case.name), []).append(solver)
    return list(groups.values())


def first_words(solver: SolverResult) -> str:
    """One line of what went wrong."""
    case = failure_of(solver)
    lines = (case.detail if case else solver.detail).strip().splitlines() or [""]
    errors = (line for line in lines if not case and re.search(r"(?i)error\b.*:", line))
    return next(errors, lines[0])


def _cause(solver: SolverResult) -> Cause:
    case, words = failure_of(solver), first_words(solver)
    verdict = case.verdict if case else solver.verdict
    if solver.solver.defect:
        return Cause(verdict, re.split("[,;]", solver.solver.defect)[0])
    if case is None or verdict is Verdict.RE:
        # Names and numbers differ from one program to the next; the kind of error does not.
        words = re.sub(r"^exit code \d+: ", "", _PLACE.sub("", words))
        return Cause(verdict, words if words.startswith("exit") else _PARTICULAR.sub("...", words))
    if verdict is not Verdict.WA and not case.disputed:
        return Cause(verdict, words)
    if hint := _HINT.search(words):
        return Cause(verdict, hint[1] or hint[3])
    if case.streams and not case.streams.output.strip():
        return Cause(verdict, "it prints nothing")
    if _WORD_FOR_A_NUMBER.search(words):
        return Cause(verdict, "it prints text, such as a prompt, where a number is expected")
    return Cause(verdict, f"on {case.name}: {words}")
