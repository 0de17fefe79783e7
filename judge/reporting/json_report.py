"""The JSON report. Scripts depend on it: fields may be added, never changed or removed."""

import json
from collections.abc import Iterator, Mapping

from judge.model.events import Finished
from judge.model.results import (
    CaseResult,
    FailingInput,
    Setup,
    SolverResult,
)
from judge.model.scoring import Score
from judge.model.search import Doubts
from judge.model.verdict import Verdict
from judge.reporting.doubts import conditions_of
from judge.reporting.formatting import plain_number
from judge.reporting.rules import rules_used
from judge.reporting.view import AnyView, Fields, views_of
from judge.storage.files import display_path

FORMAT = 1


def chunks(finished: Finished) -> Iterator[bytes]:
    """The report in pieces, one case to a line, so that a large one is never held whole."""
    yield f'{{"format": {FORMAT}, "problems": ['.encode()
    for position, view in enumerate(views_of(finished)):
        yield _opening(position, problem_fields(view), "solvers")
        for number, solver in enumerate(view.result.solvers):
            yield _opening(number, solver_fields(solver, view), "cases")
            for index, case in enumerate(solver.cases):
                has_output = case.verdict is not Verdict.AC
                yield _item(index, case_fields(case, solver.setup, with_output=has_output))
            yield b"]}"
        yield b"]}"
    yield b"]}\n"


def _item(position: int, fields: Fields) -> bytes:
    return (b",\n" if position else b"\n") + json.dumps(fields).encode()


def _opening(position: int, fields: Mapping[str, object], list_name: str) -> bytes:
    """An object up to the opening bracket of its last field."""
    return _item(position, {**fields, list_name: []}).removesuffix(b"]}")


def problem_fields(view: AnyView) -> Fields:
    result = view.result
    fields: Fields = {"name": result.problem.name, "error": result.error}
    fields["warnings"] = result.warnings
    fields |= {"subtask": result.plan.subtask.name} if result.plan.subtask else {}
    fields |= {"notes": result.notes} if result.notes else {}
    if result.plan.checking.stated:
        fields["output_rules"] = tuple(rules_used(result.plan))
    if (scoring := result.plan.scoring) and scoring.objective and view.has_cases:
        fields |= {"objective": scoring.objective, "max_score": plain_number(scoring.root.points)}
    if used := result.spec_used:
        fields |= {
            "spec": used.text,
            "spec_inferred": not used.source,
            "dropped_inputs": used.dropped.total if used.dropped else 0,
            "dropped_input": used.dropped and as_text(used.dropped.input),
        }
    return fields | view.problem_fields()


def solver_fields(result: SolverResult, view: AnyView) -> Fields:
    fields: Fields = {
        "name": result.solver.name,
        "verdict": result.verdict,
        "as_expected": result.as_expected,
        "detail": result.detail,
        "cached": any(case.cached for case in result.cases),
    }
    if student := result.solver.student_folder:
        fields["student"] = student.name
    if result.score:
        fields |= _score_fields(result.score)
    if setup := result.setup:
        fields |= {
            "language": setup.language,
            "toolchain": setup.toolchain,
            "warm": setup.warm,
            "time_limit_s": setup.limits.seconds,
            "memory_limit_mb": setup.limits.memory_mb,
        }
    fields |= view.solver_fields(result)
    if example := result.counterexample:
        fields["counterexample"] = _counterexample_fields(example)
    return fields


def _score_fields(score: Score) -> Fields:
    groups = (
        own._asdict() | {"score": plain_number(own.score), "max_score": plain_number(own.max_score)}
        for own in score.subtasks
    )
    fields: Fields = {
        "score": plain_number(score.total),
        "groups": list(groups),
        "rank": score.rank,
    }
    if score.relative is not None:
        fields |= {"relative_score": score.relative, "relative_rank": score.relative_rank}
    return fields


def _counterexample_fields(example: FailingInput) -> Fields:
    failure, original = example.result, example.original
    return {
        "input": as_text(example.input),
        "expected": as_text(example.expected or b""),
        "actual": as_text(example.actual),
        "stderr": as_text(failure.evidence.stderr if failure.evidence else b""),
        "method": example.method,
        "final": example.is_final,
        "confirmation": example.confirmation,
        "steered": example.is_steered,
        "guessed": example.is_guessed,
        "case_file": example.case_file and display_path(example.case_file),
        "verdict_if_legal": example.verdict_if_legal,
        "must_obey": tuple(conditions_of(example.doubts or Doubts())),
        "self_check": example.self_check,
        "fault_file": example.fault and example.fault.file,
        "fault_line": example.fault and example.fault.number,
        "original_input": original and as_text(original.input),
        "original_file": original and original.case_file and display_path(original.case_file),
    }


def as_text(content: bytes) -> str:
    return content.decode(errors="backslashreplace")


def case_fields(case: CaseResult, setup: Setup | None, *, with_output: bool) -> Fields:
    fields: Fields = {
        "name": case.name,
        "verdict": case.verdict,
        "cpu_ms": round(case.cpu_ms, 3),
        "wall_ms": round(case.wall_ms, 3),
        "memory_kib": case.memory_kib,
        "detail": case.detail,
    }
    if case.points:
        fields["score_share" if case.points.is_share else "score"] = plain_number(case.points.value)
    if case.relative is not None:
        fields["relative_score"] = case.relative
    if case.host:
        fields["host"] = case.host
    if case.cached:
        fields["cached"] = True
    if setup and (near := case.near_limits(setup.limits)):
        fields["near_limit"] = near
    if with_output and (streams := case.streams):
        stderr = (case.evidence and case.evidence.stderr) or streams.stderr
        fields |= {"output": as_text(streams.output), "stderr": as_text(stderr)}
        fields |= {"output_truncated": True} if streams.is_output_cut else {}
    if case.evidence and case.evidence.is_interactive:
        lines = case.evidence.actual.lines
        fields["transcript"] = tuple((line.number, as_text(line.text)) for line in lines)
    return fields
