"""The smallest input that a solver is known to fail, for the CSV and for a student's page."""

from collections.abc import Callable
from typing import NamedTuple

from judge.model.plan import Plan
from judge.model.problem import Blob, stored_cases
from judge.model.results import CaseResult, SolverResult
from judge.model.verdict import Verdict
from judge.storage.blobs import read_at, size_of
from judge.storage.text import read_clean, without_broken_end


class ShownFailure(NamedTuple):
    result: CaseResult
    case_name: str  # that the input is, or is a part of; empty if it was generated
    input: Blob | None  # unless only its evidence has it

    @property
    def size(self) -> float:
        return float("inf") if self.input is None else size_of(self.input)

    def text(self, max_bytes: int) -> tuple[bytes, bool]:
        """The start of the input, and whether that is all of it."""
        if self.input is not None:
            start = read_at(self.input, 0, max_bytes)
            return read_clean(without_broken_end(start)), self.size <= max_bytes
        assert self.result.evidence
        lines, count = self.result.evidence.input
        text = b"".join(line.text + b"\n" for line in lines)
        is_whole = len(lines) == count and not any(line.cut_after for line in lines)
        return without_broken_end(text[:max_bytes]), is_whole and len(text) <= max_bytes


class FailingInputs:
    """Of one problem's solvers."""

    def __init__(self, plan: Plan) -> None:
        self._names = set(plan.case_names())
        self._stored = {case.name: case.input for case in stored_cases(plan.groups)}

    def smallest(
        self, solver: SolverResult, may_show: Callable[[str], bool] = bool
    ) -> ShownFailure | None:
        """`may_show` is asked of each case's name."""
        found = [
            ShownFailure(case, case.name, self._stored.get(case.name, case.evidence.input_file))
            for case in solver.cases
            if case.evidence and (case.verdict.is_failure or case.disputed)
        ]
        if example := solver.counterexample:
            # `run` cuts a failing file of T tests down.
            source = (solver.first_unexpected or example.result).name
            found.insert(
                0, ShownFailure(example.result, source * (source in self._names), example.input)
            )
        kept = (each for each in found if not each.case_name or may_show(each.case_name))
        kept = (each for each in kept if each.result.verdict is not Verdict.JE)
        return min(
            kept, key=lambda each: (each.result.verdict is Verdict.DIFF, each.size), default=None
        )
