"""The API's results. Their fields are those of the JSON report, which docs/reports.md describes."""

import io
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from typing import Any, Self, get_args, get_type_hints

from judge.model.events import Finished
from judge.model.options import Options
from judge.model.verdict import Verdict
from judge.reporting import json_report
from judge.reporting.view import AnyView, view_of


@dataclass(frozen=True, kw_only=True, slots=True)
class CaseReport:
    """One solver on one case. For an interactive problem, `output` is the transcript."""

    name: str
    verdict: Verdict
    cpu_ms: float
    wall_ms: float
    memory_kib: int
    detail: str
    output: str = ""
    stderr: str = ""
    output_truncated: bool = False
    cached: bool = False
    host: str = ""
    near_limit: tuple[str, ...] = ()
    transcript: tuple[tuple[int, str], ...] = ()
    score: float | None = None
    score_share: float | None = None
    relative_score: float | None = None


@dataclass(frozen=True, kw_only=True)
class GroupReport:
    """One solver in one subtask."""

    name: str
    verdict: Verdict
    score: float | None
    max_score: float | None
    detail: str


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """The smallest input on which a solver was seen to fail."""

    input: str
    expected: str
    actual: str
    stderr: str
    method: str
    final: bool
    confirmation: str
    steered: bool
    guessed: bool = False
    case_file: str | None
    # Of DIFF:
    verdict_if_legal: Verdict | None = None
    must_obey: tuple[str, ...] = ()
    # Where no reference was needed:
    self_check: str | None = None
    fault_file: str | None = None
    fault_line: int | None = None
    # Where a guessed spec shrank the generator's own input:
    original_input: str | None = None
    original_file: str | None = None


@dataclass(frozen=True, kw_only=True)
class SelfCheckReport:
    """One way in which `fuzz` held the solvers against themselves."""

    kind: str
    inputs: int


@dataclass(frozen=True, kw_only=True)
class WorstInputReport:
    """The input that cost a solver most, and how its time grows with inputs of that shape."""

    shape: str
    sizes: tuple[tuple[str, int], ...]
    cpu_ms: float
    memory_kib: int
    time_share: float
    memory_share: float
    file: str | None
    variable: str
    points: tuple[tuple[int, float], ...]
    stopped_at: tuple[int, ...]
    exponent: float | None
    estimate_seconds: float | None


@dataclass(frozen=True, kw_only=True)
class SuspectReport:
    """A line that may be the faulty one. Scores only compare the lines of one solver."""

    line: int
    text: str
    score: float
    reason: str


@dataclass(frozen=True, kw_only=True)
class FixReport:
    """An edit of one line, which no input was seen to break."""

    line: int
    before: str
    after: str
    inputs: int
    largest_input_bytes: int
    survived_bytes: int
    cases: int
    patch: str


@dataclass(frozen=True, kw_only=True)
class SolverReport:
    """One solver on one problem. A field that does not apply to the command is None or empty."""

    name: str
    verdict: Verdict
    as_expected: bool
    detail: str
    cached: bool
    cases: tuple[CaseReport, ...]
    student: str | None = None
    language: str | None = None
    toolchain: str | None = None
    warm: bool | None = None
    time_limit_s: float | None = None
    memory_limit_mb: float | None = None
    # Where there are scores, as is `rank`:
    score: float | None = None
    groups: tuple[GroupReport, ...] = ()
    relative_score: float | None = None
    relative_rank: int | None = None
    # Of fuzz, exhaust, slowest and explain:
    inputs: int | None = None
    failures: int | None = None
    largest_input_bytes: int | None = None
    hosts: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    worst_input: WorstInputReport | None = None
    # Of explain:
    suspects: tuple[SuspectReport, ...] = ()
    fixes: tuple[FixReport, ...] = ()
    edits_tried: int | None = None
    only_when: str | None = None
    # Of bench:
    rank: int | None = None
    median_cpu_ms: float | None = None
    ratio: float | None = None
    ratio_interval: tuple[float, float] | None = None
    spread: float | None = None
    peak_memory_kib: int | None = None
    samples_cpu_ms: tuple[float, ...] = ()
    samples_wall_ms: tuple[float, ...] = ()


@dataclass(frozen=True, kw_only=True)
class StartUpReport:
    """The CPU time of one run of an empty program."""

    language: str
    cold_ms: float
    warm_ms: float | None


@dataclass(frozen=True, kw_only=True)
class GapReport:
    """Something that the cases let through, with an input that shows it."""

    kind: str
    summary: str
    open: bool
    solver: str | None
    line: int | None
    before: str | None
    after: str | None
    detail: str
    input: str
    expected: str | None
    case_file: str | None
    confirmed: bool
    held_file: str | None


@dataclass(frozen=True, kw_only=True)
class CaseWorthReport:
    """What no case but this one catches."""

    name: str
    alone: tuple[str, ...]
    duplicate_of: str | None


@dataclass(frozen=True, kw_only=True)
class AuditReport:
    """What an audit found out about a problem's cases."""

    seed: int
    seconds: float
    inputs: int
    gaps: tuple[GapReport, ...]
    mutants_made: int
    mutants_tried: int
    mutants_caught: int
    mutants_proved: int
    unreached: tuple[str, ...]
    cases: tuple[CaseWorthReport, ...]
    smallest_set: tuple[str, ...]
    is_worth_complete: bool
    slowest_accepted: str
    slowest_case: str
    lowest_s: float
    quickest_too_slow: str | None
    highest_s: float | None
    is_highest_exact: bool
    times_out: bool
    checker_probes: int
    added: tuple[str, ...]
    held: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ProblemReport:
    """One problem. `error` says why it could not be judged, if it could not."""

    name: str
    error: str
    warnings: tuple[str, ...]
    solvers: tuple[SolverReport, ...]
    output_rules: tuple[str, ...] = ()  # if the statement gives some
    notes: tuple[str, ...] = ()
    objective: str | None = None
    max_score: float | None = None
    subtask: str | None = None  # if the search kept to one
    # Of fuzz and exhaust, with a spec:
    spec: str | None = None
    spec_inferred: bool | None = None
    dropped_inputs: int | None = None
    dropped_input: str | None = None
    # Of fuzz:
    seed: int | None = None
    seconds: float | None = None
    answers_checked: bool | None = None
    guided_inputs: int | None = None
    self_checks: tuple[SelfCheckReport, ...] = ()
    # Of exhaust:
    total: int | None = None
    scope: str | None = None
    resumed: bool | None = None
    complete_size: int | None = None
    audit: AuditReport | None = None
    # Of bench:
    rounds: int | None = None
    is_noisy: bool | None = None
    start_up: tuple[StartUpReport, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a call found. `str(report)` is the text that the command would print."""

    ok: bool  # the command would exit with 0
    interrupted: bool
    problems: tuple[ProblemReport, ...]
    _finished: Finished = field(repr=False, compare=False)
    _options: Options = field(repr=False, compare=False)

    @classmethod
    def of(cls, finished: Finished, options: Options) -> Self:
        return cls(
            ok=finished.was_judged and finished.as_expected and not finished.interrupted,
            interrupted=finished.interrupted,
            problems=tuple(
                _problem_report(view_of(own, options.command)) for own in finished.results
            ),
            _finished=finished,
            _options=options,
        )

    @property
    def solvers(self) -> tuple[SolverReport, ...]:
        """Those of all the problems, in the order in which they were named."""
        return tuple(solver for problem in self.problems for solver in problem.solvers)

    def to_json(self) -> str:
        """The text that `--json` writes."""
        return b"".join(json_report.chunks(self._finished)).decode()

    def __str__(self) -> str:
        from judge.reporting.terminal.report import TerminalReport  # it brings rich

        terminal = TerminalReport(self._options, text := io.StringIO())
        for result in self._finished.results:
            terminal.show(result)
        terminal.show(self._finished)
        return text.getvalue()


def _problem_report(view: AnyView) -> ProblemReport:
    solvers = []
    for solver in view.result.solvers:
        cases = [
            json_report.case_fields(own, solver.setup, with_output=True) for own in solver.cases
        ]
        solvers.append(json_report.solver_fields(solver, view) | {"cases": cases})
    report: ProblemReport = _built(
        ProblemReport, json_report.problem_fields(view) | {"solvers": solvers}
    )
    return report


def _built(kind: Any, fields: dict[str, Any]) -> Any:
    """From the fields of the JSON report, with a report in place of each object within them."""
    for name, inner in _inner_reports(kind).items():
        if isinstance(value := fields.get(name), dict):
            fields[name] = _built(inner, value)
        elif value is not None:
            fields[name] = tuple(_built(inner, item) for item in value)
    return kind(**fields)


@cache
def _inner_reports(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind).items()
    return {name: arg for name, hint in hints for arg in get_args(hint) if is_dataclass(arg)}
