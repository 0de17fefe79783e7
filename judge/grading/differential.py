"""Where a case has no answer, hold the solvers' outputs against each other.

Nobody is called right or wrong. A solver outside the majority is marked as disputed.
"""

from collections.abc import Iterator, Mapping

from judge.checking.compare import compare
from judge.grading.task import evidence_of
from judge.model.problem import Blob, Case, Comparison, Solver
from judge.model.results import CaseResult
from judge.model.verdict import Verdict


def compare_peers(
    results: Mapping[Solver, CaseResult], case: Case, how: Comparison
) -> Iterator[tuple[Solver, CaseResult, Blob]]:
    """For each solver that can be compared: its new result, and the output it was held against."""
    outputs = {
        solver: result.output
        for solver, result in results.items()
        if result.verdict is Verdict.SKIP and result.output is not None
    }
    voters = [solver for solver in outputs if not solver.expectation.may_fail]
    camps: list[list[Solver]] = []  # the solvers of one camp printed the same
    for solver in voters:
        own, flags = outputs[solver], case.settings.check_flags
        alike = (camp for camp in camps if not compare(outputs[camp[0]], own, how, flags))
        if (camp := next(alike, None)) is None:
            camps.append(camp := [])
        camp.append(solver)
    camps.sort(key=len, reverse=True)
    for camp in camps:
        for solver in camp:
            if 2 * len(camp) <= len(voters):
                rival = camps[camp is camps[0]][0]
                against = case._replace(answer=outputs[rival])
                yield solver, _disputed(results[solver], rival, against, how), outputs[rival]
            elif len(camp) > 1:
                detail = f"no answer; agrees with {len(camp) - 1} of {len(voters) - 1} others"
                yield solver, results[solver]._replace(detail=detail, agreed=True), outputs[solver]


def _disputed(result: CaseResult, rival: Solver, case: Case, how: Comparison) -> CaseResult:
    assert case.answer is not None and result.output is not None
    rejection = compare(case.answer, result.output, how, case.settings.check_flags)
    where = f" at {rejection.reason}" if rejection else ""
    return result._replace(
        detail=f"no answer; differs from {rival.name}{where}",
        evidence=evidence_of(case, result.output, b"", rejection),
        disputed=True,
    )
