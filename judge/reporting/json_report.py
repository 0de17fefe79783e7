"""The JSON report. Scripts depend on it: fields may be added, never changed or removed."""

import json
from collections.abc import Iterator, Mapping, Sequence

from judge.model.results import CaseResult, ProblemResult, Setup, SolverResult
from judge.model.search import Confirmation, Exhaustion, FailingInput, Fuzzing, SearchCounts
from judge.model.timing import Benchmark, Timing
from judge.storage.files import display_path

FORMAT = 1
_RANKING_FIELDS = ("rank", "median_cpu_ms", "ratio", "ratio_interval")


def json_chunks(results: Sequence[ProblemResult]) -> Iterator[bytes]:
    """The report in pieces, one case to a line, so that a large one is never held whole."""
    yield f'{{"format": {FORMAT}, "problems": ['.encode()
    for position, result in enumerate(results):
        problem = result.problem
        fields = {"name": problem.name, "error": result.error, "warnings": problem.warnings}
        fields |= {"notes": problem.notes} if problem.notes else {}
        extra = result.search or result.benchmark
        yield _opening(position, fields | (_fields_of(extra) if extra else {}), "solvers")
        for place, solver in enumerate(result.solvers):
            yield _opening(place, _solver_fields(solver, result), "cases")
            for index, case in enumerate(solver.cases):
                yield _item(index, _case_fields(case, solver.setup))
            yield b"]}"
        yield b"]}"
    yield b"]}\n"


def _item(position: int, fields: dict[str, object]) -> bytes:
    return (b",\n" if position else b"\n") + json.dumps(fields).encode()


def _opening(position: int, fields: Mapping[str, object], list_name: str) -> bytes:
    """An object up to the opening bracket of its last field."""
    return _item(position, {**fields, list_name: []}).removesuffix(b"]}")


def _solver_fields(result: SolverResult, problem: ProblemResult) -> dict[str, object]:
    fields: dict[str, object] = {
        "name": result.solver.name,
        "verdict": result.verdict,
        "as_expected": result.as_expected,
        "detail": result.detail,
        "cached": any(case.cached for case in result.cases),
    }
    if problem.benchmark:
        fields |= _fields_of(result.timing) if result.timing else dict.fromkeys(_RANKING_FIELDS)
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
    if result.counterexample:
        failure, example = result.counterexample
        fields["counterexample"] = _counterexample_fields(example, failure)
        if problem.search:
            is_erratic = example.confirmation is Confirmation.NONDETERMINISTIC
            fields["detail"] = "nondeterministic; " * is_erratic + failure.detail
    return fields


def _counterexample_fields(example: FailingInput, failure: CaseResult) -> dict[str, object]:
    return {
        "input": _text(example.input),
        "expected": _text(example.expected or b""),
        "actual": _text(example.actual),
        "stderr": _text(failure.evidence.stderr if failure.evidence else b""),
        "method": example.method,
        "final": example.is_final,
        "confirmation": example.confirmation,
        "case_file": example.case_file and display_path(example.case_file),
    }


def _fields_of(record: Fuzzing | Exhaustion | Benchmark | Timing) -> dict[str, object]:
    fields: dict[str, object] = record._asdict()
    if isinstance(record, Benchmark):
        fields["start_up"] = [cost._asdict() for cost in record.start_up]
    return fields


def _text(content: bytes) -> str:
    return content.decode(errors="backslashreplace")


def _case_fields(case: CaseResult, setup: Setup | None) -> dict[str, object]:
    fields: dict[str, object] = {
        "name": case.name,
        "verdict": case.verdict,
        "cpu_ms": round(case.cpu_ms, 3),
        "wall_ms": round(case.wall_ms, 3),
        "memory_kib": case.memory_kib,
        "detail": case.detail,
    }
    if case.host:
        fields["host"] = case.host
    if case.cached:
        fields["cached"] = True
    if setup and (near := case.near_limits(setup.limits)):
        fields["near_limit"] = near
    if case.evidence and case.evidence.stderr:
        fields["stderr"] = _text(case.evidence.stderr)
    if case.evidence and case.evidence.is_interactive:
        fields["transcript"] = [[one.number, _text(one.text)] for one in case.evidence.actual.lines]
    return fields
