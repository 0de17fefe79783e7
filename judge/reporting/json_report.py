"""The JSON report. Scripts depend on it: fields may be added, never changed or removed."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from judge.model.audit import Audit, Edit, Gap
from judge.model.events import Finished
from judge.model.results import (
    CaseResult,
    FailingInput,
    ProblemResult,
    Setup,
    SolverResult,
    WorstInput,
)
from judge.model.scoring import Score
from judge.model.search import Confirmation, CostSearch, Doubts, Growth, SearchCounts
from judge.model.verdict import Verdict
from judge.reporting.doubts import conditions_of
from judge.reporting.formatting import plain_number
from judge.storage.files import display_path

FORMAT = 1
_RANKING_FIELDS = ("rank", "median_cpu_ms", "ratio", "ratio_interval")

Fields = dict[str, Any]


def chunks(finished: Finished) -> Iterator[bytes]:
    """The report in pieces, one case to a line, so that a large one is never held whole."""
    yield f'{{"format": {FORMAT}, "problems": ['.encode()
    for position, result in enumerate(finished.results):
        yield _opening(position, problem_fields(result), "solvers")
        for number, solver in enumerate(result.solvers):
            yield _opening(number, solver_fields(solver, result), "cases")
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


def problem_fields(result: ProblemResult) -> Fields:
    fields: Fields = {"name": result.problem.name, "error": result.error}
    fields["warnings"] = result.warnings
    fields |= {"notes": result.notes} if result.notes else {}
    fields |= result.search._asdict() if result.search else {}
    if (scoring := result.plan.scoring) and scoring.objective and not result.search:
        fields |= {"objective": scoring.objective, "max_score": plain_number(scoring.root.points)}
    if used := result.description:
        fields |= {
            "spec": used.text,
            "spec_inferred": not used.source,
            "dropped_inputs": used.dropped.total if used.dropped else 0,
            "dropped_input": used.dropped and _text(used.dropped.input),
        }
    if result.audit:
        fields["audit"] = _audit_fields(result.audit)
    if benchmark := result.benchmark:
        fields |= benchmark._asdict()
        fields["start_up"] = [cost._asdict() for cost in benchmark.start_up]
    return fields


def _audit_fields(audit: Audit) -> Fields:
    return {
        "seed": audit.seed,
        "seconds": audit.seconds,
        "inputs": audit.inputs,
        "gaps": [_gap_fields(gap, audit) for gap in audit.gaps],
        **{f"mutants_{name}": count for name, count in audit.mutants._asdict().items()},
        "unreached": audit.unreached,
        "cases": [case._asdict() for case in audit.cases],
        "smallest_set": audit.smallest_set,
        "is_worth_complete": audit.is_worth_complete,
        **audit.time_range._asdict(),
        "checker_probes": audit.checker_probes,
        "added": tuple(map(display_path, audit.added)),
        "held": tuple(map(display_path, audit.held)),
    }


def _gap_fields(gap: Gap, audit: Audit) -> Fields:
    return {
        "kind": gap.kind,
        "summary": gap.summary,
        "open": gap in audit.open_gaps,
        "confirmed": audit.is_certain(gap),
        "solver": gap.solver or None,
        **(gap.edit._asdict() if gap.edit else dict.fromkeys(Edit._fields)),
        "detail": gap.detail,
        "input": _text(gap.input),
        "expected": None if gap.answer is None else _text(gap.answer),
        "case_file": gap.closed_by and display_path(gap.closed_by),
        "held_file": gap.held_as and display_path(gap.held_as),
    }


def solver_fields(result: SolverResult, problem: ProblemResult) -> Fields:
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
    if problem.benchmark:
        fields |= result.timing._asdict() if result.timing else dict.fromkeys(_RANKING_FIELDS)
    if setup := result.setup:
        fields |= {
            "language": setup.language,
            "toolchain": setup.toolchain,
            "warm": setup.warm,
            "time_limit_s": setup.limits.seconds,
            "memory_limit_mb": setup.limits.memory_mb,
        }
    if problem.search:
        tried = result.tried or SearchCounts(0, 0)
        fields |= {"inputs": tried.inputs, "failures": tried.failures, "counterexample": None}
        fields |= {"hosts": tried.hosts} if tried.hosts else {}
        fields |= {"largest_input_bytes": tried.max_bytes} if tried.max_bytes else {}
    if isinstance(problem.search, CostSearch):
        fields["worst_input"] = result.worst and _worst_input_fields(result.worst)
    if example := result.counterexample:
        fields["counterexample"] = _counterexample_fields(example)
        if problem.search:
            varies = example.confirmation is Confirmation.NONDETERMINISTIC
            fields["detail"] = "nondeterministic; " * varies + example.result.detail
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


def _worst_input_fields(worst: WorstInput) -> Fields:
    growth = worst.growth or Growth("", (), ())
    return {
        "shape": worst.shape,
        "sizes": worst.sizes,
        "cpu_ms": round(worst.result.cpu_ms, 3),
        "memory_kib": worst.result.memory_kib,
        "time_share": round(worst.time_share, 4),
        "memory_share": round(worst.memory_share, 4),
        "file": worst.file and display_path(worst.file),
        **growth._asdict(),
    }


def _counterexample_fields(example: FailingInput) -> Fields:
    failure, original = example.result, example.original
    return {
        "input": _text(example.input),
        "expected": _text(example.expected or b""),
        "actual": _text(example.actual),
        "stderr": _text(failure.evidence.stderr if failure.evidence else b""),
        "method": example.method,
        "final": example.is_final,
        "confirmation": example.confirmation,
        "steered": example.is_steered,
        "guessed": example.is_guessed,
        "case_file": example.case_file and display_path(example.case_file),
        "verdict_if_legal": example.verdict_if_legal,
        "must_obey": tuple(conditions_of(example.doubts or Doubts())),
        "original_input": original and _text(original.input),
        "original_file": original and original.case_file and display_path(original.case_file),
    }


def _text(content: bytes) -> str:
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
        fields |= {"output": _text(streams.output), "stderr": _text(stderr)}
        fields |= {"output_truncated": True} if streams.is_output_cut else {}
    if case.evidence and case.evidence.is_interactive:
        lines = case.evidence.actual.lines
        fields["transcript"] = tuple((line.number, _text(line.text)) for line in lines)
    return fields
