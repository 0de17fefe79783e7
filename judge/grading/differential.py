"""Differential testing: where a case has no answer, compare the solvers' outputs.

No solver is called right or wrong. One outside the majority is marked as disputed.
"""

from collections.abc import Iterator, Mapping

from judge.checking.rules import compare_answers
from judge.grading.task import evidence_of
from judge.model.checking import Comparison
from judge.model.problem import Blob, Case, Solver
from judge.model.results import CaseResult
from judge.model.verdict import Verdict


def compare_outputs(
    results: Mapping[Solver, CaseResult], case: Case, how: Comparison
) -> Iterator[tuple[Solver, CaseResult, Blob]]:
    """For each solver that can be compared: its new result, and the output it was compared with."""
    how = how.for_search()
    unchecked = ((solver, own) for solver, own in results.items() if own.verdict is Verdict.SKIP)
    outputs = {solver: own.full_output for solver, own in unchecked if own.full_output is not None}
    voters = [solver for solver in outputs if not solver.expectation.may_fail]
    classes: list[list[Solver]] = []  # of solvers with equivalent outputs
    for solver in voters:
        for members in classes:
            if not compare_answers(case, outputs[members[0]], outputs[solver], how):
                members.append(solver)
                break
        else:
            classes.append([solver])
    classes.sort(key=len, reverse=True)
    for members in classes:
        for solver in members:
            if 2 * len(members) <= len(voters):
                other = classes[members is classes[0]][0]
                against = case._replace(answer=outputs[other])
                yield solver, _disputed(results[solver], other, against, how), outputs[other]
            elif len(members) > 1:
                detail = f"no answer; agrees with {len(members) - 1} of {len(voters) - 1} others"
                yield solver, results[solver]._replace(detail=detail, agreed=True), outputs[solver]


def _disputed(result: CaseResult, other: Solver, case: Case, how: Comparison) -> CaseResult:
    assert case.answer is not None and result.full_output is not None
    rejection = compare_answers(case, case.answer, result.full_output, how)
    where = f" at {rejection.reason}" if rejection else ""
    evidence = evidence_of(case, result.full_output, b"", rejection)._replace(
        expected_title="other"
    )
    detail = f"no answer; differs from {other.name}{where}"
    return result._replace(detail=detail, evidence=evidence, disputed=True)
