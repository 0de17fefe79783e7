"""What judging finds. Every report is made from these."""

from pathlib import Path
from typing import NamedTuple

from judge.model.limits import Limits
from judge.model.plan import Plan
from judge.model.problem import Blob, Problem, Solver
from judge.model.scoring import Points, Score
from judge.model.search import (
    Confirmation,
    Doubts,
    Method,
    SearchCounts,
    SelfCheckKind,
    SourceLine,
    SpecUsed,
)
from judge.model.verdict import Verdict

NEAR_LIMIT = 0.8
ANOTHER_ANSWER = "another answer may be right"


class Line(NamedTuple):
    """One line of a text, or the part of a long one that matters."""

    number: int
    text: bytes
    cut_before: bool = False
    cut_after: bool = False
    mark: tuple[int, int] | None = None  # the bytes of `text` to point at

    @property
    def parts(self) -> tuple[bytes, bytes, bytes]:
        """The text before the mark, in it and after it."""
        start, end = self.mark or (0, 0)
        return self.text[:start], self.text[start:end], self.text[end:]


class Excerpt(NamedTuple):
    """A few lines of a text of any size."""

    lines: tuple[Line, ...]
    line_count: int


class Evidence(NamedTuple):
    """What a person needs to see of a failure."""

    input: Excerpt
    input_file: Path | None
    expected: Excerpt | None
    actual: Excerpt
    stderr: bytes
    is_interactive: bool = False  # `actual` is the transcript: its first lines and its last
    expected_title: str = "expected"  # or what that output is, if it is no right answer


class Streams(NamedTuple):
    """What a run printed, cut to a bounded size."""

    output: bytes  # its start
    stderr: bytes  # its start and end
    is_output_cut: bool


class CaseResult(NamedTuple):
    name: str
    verdict: Verdict
    detail: str = ""
    cpu_ms: float = 0.0
    wall_ms: float = 0.0
    memory_kib: int = 0
    host: str = ""  # the machine that ran it
    streams: Streams | None = None  # of an accepted run only on request
    written_file: str = ""  # one that it left in its working folder
    points: Points | None = None  # from the checker
    relative: float | None = None  # those, as a share of the best solver's
    is_needed: bool = True  # else it was not run, since its subtask was decided
    evidence: Evidence | None = None
    full_output: Blob | None = None  # only if there was no answer, or on request
    cached: bool = False  # from an earlier command
    agreed: bool = False  # there was no answer, and most solvers printed this
    disputed: bool = False  # there was no answer, and most solvers did not print this

    @property
    def is_unchecked(self) -> bool:
        """It ran to its end, but there is no answer to say whether its output is right."""
        return self.verdict is Verdict.SKIP and self.was_run and not self.disputed

    @property
    def may_be_another_answer(self) -> bool:
        return self.verdict is Verdict.DIFF and self.detail.startswith(ANOTHER_ANSWER)

    def as_diff(self, condition: str) -> "CaseResult":
        """A failure that counts only on a condition, such as "this input is legal"."""
        is_certain = self.verdict.is_failure and self.verdict is not Verdict.DIFF
        start = f"{self.verdict} if {condition}: " * is_certain
        return self._replace(verdict=Verdict.DIFF, detail=start + self.detail)

    @property
    def was_run(self) -> bool:
        return self.wall_ms > 0

    def near_limits(self, limits: Limits) -> tuple[str, ...]:
        """The limits that an accepted run came close to."""
        if self.verdict is not Verdict.AC:
            return ()
        shares = {"time": self.cpu_ms / 1000 / limits.seconds}
        shares["memory"] = self.memory_kib / limits.memory_kib
        return tuple(name for name, share in shares.items() if share > NEAR_LIMIT)


class Original(NamedTuple):
    """The generator's own failing input, from before a guessed spec shrank it."""

    input: bytes
    expected: bytes | None
    case_file: Path | None = None


class FailingInput(NamedTuple):
    result: CaseResult
    input: bytes
    expected: bytes | None
    actual: bytes
    method: Method
    confirmation: Confirmation
    tests: int = 1  # how many it holds
    size: int = 0  # that the generator was asked for
    is_final: bool = True  # False if the time for shrinking ran out
    case_file: Path | None = None  # a case that catches this solver, or else the saved input
    is_new_case: bool = False
    is_steered: bool = False  # the failure came from extreme choices, not from a plain seed
    is_validated: bool = False
    doubts: Doubts | None = None  # if they make the verdict DIFF
    verdict_if_legal: Verdict | None = None  # in that event
    case_folder: Path | None = None  # where the user may move an input that is not yet a case
    original: Original | None = None
    spec_used: str = ""  # one that was inferred from the generator, to shrink it by
    is_reference_as_heavy: bool = False  # on it, the reference is near the broken limit too
    has_free_part: bool = False  # its answer is one of several, so it can be no case
    self_check: SelfCheckKind | None = None  # that judged it; `expected` is then the solver's own
    fault: SourceLine | None = None  # where a sanitizer saw it go wrong

    @property
    def lacks_an_answer(self) -> bool:
        """Whether it can be no case, as nothing says what the output must be."""
        return self.has_free_part or self.self_check not in (None, SelfCheckKind.SAMPLE)

    @property
    def may_depend_on_order(self) -> bool:
        """Whether the problem itself may want a test's answer to depend on the others."""
        is_doubted = self.failure is Verdict.DIFF and not self.result.may_be_another_answer
        return self.self_check is SelfCheckKind.TEST_ORDER and is_doubted

    @property
    def is_undefined(self) -> bool:
        """Whether all that is known of it is undefined behaviour."""
        kinds = SelfCheckKind.SANITIZER, SelfCheckKind.UNOPTIMIZED
        return self.self_check in kinds and self.failure is Verdict.DIFF

    @property
    def is_guessed(self) -> bool:
        """Whether only a guess says that it is legal."""
        return self.doubts is not None or self.original is not None

    @property
    def failure(self) -> Verdict:
        """How the run failed, whether or not the input is legal."""
        return self.verdict_if_legal or self.result.verdict

    def in_doubt(self, doubts: Doubts | None) -> "FailingInput":
        is_sample = self.self_check is SelfCheckKind.SAMPLE
        if doubts is None or self.result.may_be_another_answer or is_sample:
            return self
        result = self.result.as_diff("this input is legal")
        return self._replace(result=result, doubts=doubts, verdict_if_legal=self.result.verdict)


class Setup(NamedTuple):
    """How a solver was run."""

    language: str
    language_name: str
    toolchain: str
    limits: Limits
    warm: bool


class SolverResult(NamedTuple):
    solver: Solver
    verdict: Verdict
    as_expected: bool
    cases: tuple[CaseResult, ...] = ()
    detail: str = ""  # the compiler's message, what to install, or what it was required to show
    setup: Setup | None = None
    score: Score | None = None
    tried: SearchCounts | None = None  # by a search, which has no cases
    counterexample: FailingInput | None = None
    sources: tuple[tuple[str, str], ...] = ()  # the names and texts of its files, on request

    @property
    def first_unexpected(self) -> CaseResult | None:
        """The first case that went against expectation. JE is first, and DIFF last."""
        permits = self.solver.expectation.permits
        surprises = [case for case in self.cases if not permits(case.verdict, case.name)]
        surprises.sort(
            key=lambda case: (case.verdict is not Verdict.JE, case.verdict is Verdict.DIFF)
        )
        return next(iter(surprises or [case for case in self.cases if case.disputed]), None)

    @property
    def may_have_another_answer(self) -> bool:
        example = self.counterexample
        return any(
            own.may_be_another_answer
            for own in (example.result if example else None, *self.cases)
            if own
        )

    @property
    def passed(self) -> int:
        return sum(case.verdict is Verdict.AC for case in self.cases)

    @property
    def passes_every_case(self) -> bool:
        """A grader may accept a solver that does not."""
        return self.verdict is Verdict.AC and self.passed == len(self.cases)

    @property
    def has_failed(self) -> bool:
        return self.verdict.is_failure or any(case.verdict.is_failure for case in self.cases)

    @property
    def first_failure(self) -> CaseResult | None:
        failures = (case for case in self.cases if case.verdict.is_failure or case.disputed)
        return min(failures, key=lambda case: case.verdict is Verdict.DIFF, default=None)

    @property
    def slowest_cpu_ms(self) -> float:
        return max((case.cpu_ms for case in self.cases), default=0.0)

    @property
    def peak_memory_kib(self) -> int:
        return max((case.memory_kib for case in self.cases), default=0)

    @property
    def total_cpu_ms(self) -> float:
        return sum(case.cpu_ms for case in self.cases)


class ProblemResult(NamedTuple):
    plan: Plan
    solvers: tuple[SolverResult, ...]
    error: str = ""  # why the problem itself is broken
    outcome: object = None  # what its command found beyond verdicts, in that command's own type
    has_finding: bool = False  # the outcome itself makes the command fail, as an audit's gap does
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    spec_used: SpecUsed | None = None

    @property
    def problem(self) -> Problem:
        return self.plan.problem

    @property
    def was_judged(self) -> bool:
        """Whether the problem's own programs worked, and something was judged."""
        cases = [case for solver in self.solvers for case in solver.cases]
        verdicts = {solver.verdict for solver in self.solvers} | {case.verdict for case in cases}
        if self.error or Verdict.JE in verdicts:
            return False
        searches = (solver.tried for solver in self.solvers if solver.tried)
        were_searched = any(tried.inputs and not tried.shortfall for tried in searches)
        were_compared = were_searched or any(case.agreed or case.disputed for case in cases)
        return verdicts != {Verdict.SKIP} or were_compared
