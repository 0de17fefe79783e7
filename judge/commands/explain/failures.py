"""The failure that is to be explained: a search's, or that on one of the cases."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.task import Task, grade
from judge.model.problem import Case
from judge.model.results import CaseResult, FailingInput
from judge.model.search import Confirmation, Method, SelfCheckKind
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.storage.blobs import in_memory_if_small, read_all, size_of
from judge.workflows.fuzzing.strategies.faults import fault_of
from judge.workflows.fuzzing.strategies.variants import Variants

_SMALL_BYTES = 8192
_PYTHON_FRAME = re.compile(rb'^  File "(?P<file>.*)", line (?P<line>\d{1,7})', re.MULTILINE)
_JAVA_FRAME = re.compile(
    rb"^\tat (?!java\.|jdk\.)[^(/\n]+\(\w+\.java:(?P<line>\d{1,7})\)", re.MULTILINE
)

Cases = Sequence[tuple[Case, CaseResult]]  # with a solver's results


class Failure(NamedTuple):
    solver: BuiltSolver
    example: FailingInput
    cases: Cases  # those that it fails are first, and then the small ones
    case: Case | None = None  # if the example is one of them


def judged_cases(cases: Sequence[Case], results: Sequence[CaseResult]) -> Cases:
    pairs = zip(cases, results, strict=True)
    kept = (
        pair for pair in pairs if not pair[1].is_unchecked and pair[1].verdict is not Verdict.JE
    )
    loaded = ((_in_memory(case), result) for case, result in kept)
    return sorted(loaded, key=lambda pair: (*doubt_of(pair[1]), size_of(pair[0].input)))


def _in_memory(case: Case) -> Case:
    """If it is small, so that it needs no process of its own."""
    answer = case.answer and in_memory_if_small(case.answer, _SMALL_BYTES)
    return case._replace(input=in_memory_if_small(case.input, _SMALL_BYTES), answer=answer)


def doubt_of(result: CaseResult) -> tuple[bool, ...]:
    """A key by which the failure that is most worth explaining comes first."""
    verdict = result.verdict
    is_none = not verdict.is_failure or result.may_be_another_answer
    return is_none, verdict is Verdict.DIFF, verdict.is_limit


def failure_on_a_case(
    solver: BuiltSolver, cases: Cases, oracle: Oracle, variants: Variants, runner: Runner
) -> Failure:
    """On the first, which it fails."""
    (case, result), confirmation = cases[0], Confirmation.NOT_TRIED
    output = result.streams.output if result.streams else b""
    if not result.verdict.is_limit:
        cold = solver.program._replace(warm=False)
        again = grade(
            Task(cold, solver.setup.limits, case, oracle.check, keeps_full_output=True), runner
        )
        is_alike = again.verdict is result.verdict
        confirmation = Confirmation.CONFIRMED if is_alike else Confirmation.NONDETERMINISTIC
        output = read_all(again.full_output or b"") if is_alike else output
    text, answer = read_all(case.input), None if case.answer is None else read_all(case.answer)
    detail, fault = fault_of(solver, Trial(text, answer, result), oracle, variants, runner) or (
        result.detail,
        None,
    )
    example = FailingInput(
        result=result._replace(detail=detail),
        input=text,
        expected=answer,
        actual=output,
        method=Method.AS_FOUND,
        confirmation=confirmation,
        case_file=case.origin,
        self_check=SelfCheckKind.SAMPLE,
        fault=fault,
    )
    return Failure(solver, example, cases, case._replace(input=text, answer=answer))


def crash_line(failure: Failure) -> int | None:
    """The innermost line of the solver's own file, in a sanitizer's report or a stack trace."""
    example, name = failure.example, failure.solver.solver.path.name
    if example.fault:
        return example.fault.number if example.fault.file.rpartition("/")[2] == name else None
    evidence = example.result.evidence
    stderr = evidence.stderr if evidence and example.failure is Verdict.RE else b""
    frames = (each for each in _PYTHON_FRAME.finditer(stderr))
    inner = [
        each for each in frames if each["file"].rpartition(b"/")[2] == name.encode(errors="replace")
    ]
    found = inner[-1] if inner else _JAVA_FRAME.search(stderr)
    return int(found["line"]) if found else None
