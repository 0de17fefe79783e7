"""Where a case has no answer, hold the solvers' outputs against each other.

Nobody is called right or wrong. A solver outside the majority is marked as disputed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.checking.compare import compare
from judge.grading.tally import Tally
from judge.grading.task import evidence_of
from judge.model.problem import Blob, Case, Comparison
from judge.model.results import CaseResult


@dataclass(frozen=True, slots=True)
class _Entry:
    tally: Tally
    result: CaseResult
    output: Blob


def compare_peers(tallies: Sequence[Tally], index: int, case: Case, how: Comparison) -> None:
    camps: list[list[_Entry]] = []  # the solvers of one camp printed the same
    for tally in tallies:
        result = tally.results[index]
        if result and result.output is not None and not tally.solver.expectation.failures:
            alike = (camp for camp in camps if not compare(camp[0].output, result.output, how))
            if (camp := next(alike, None)) is None:
                camps.append(camp := [])
            camp.append(_Entry(tally, result, result.output))
    camps.sort(key=len, reverse=True)
    voters = sum(map(len, camps))
    for camp in camps:
        for entry in camp:
            if 2 * len(camp) <= voters:
                rival = camps[camp is camps[0]][0]
                entry.tally.record(index, _disputed(entry, rival, case, how))
            elif len(camp) > 1:
                detail = f"no answer; agrees with {len(camp) - 1} of {voters - 1} other solvers"
                entry.tally.record(index, replace(entry.result, detail=detail, agreed=True))


def _disputed(entry: _Entry, rival: _Entry, case: Case, how: Comparison) -> CaseResult:
    rejection = compare(rival.output, entry.output, how)
    where = f" at {rejection.reason}" if rejection else ""
    return replace(
        entry.result,
        detail=f"no answer; differs from {rival.tally.solver.name}{where}",
        evidence=evidence_of(replace(case, answer=rival.output), entry.output, b"", rejection),
        disputed=True,
    )
