"""Say what a solver was expected to show, and did not."""

from collections.abc import Iterator, Mapping, Sequence

from judge.model.results import CaseResult
from judge.model.scoring import SubtaskResult, format_score
from judge.model.verdict import Expectation, Rule, Verdict, any_of

_ROUNDING = 1e-6


def unmet_rule(rule: Rule, cases: Sequence[CaseResult]) -> str:
    """What the rule requires and no case showed, provided that all were judged."""
    if not (rule.required or rule.message):
        return ""
    cases = [case for case in cases if rule.covers(case.name)]
    verdicts = {case.verdict for case in cases}
    where = f" on {rule.scope}" if rule.scope else ""
    if Verdict.SKIP in verdicts:
        return ""
    if rule.required and verdicts.isdisjoint(rule.required):
        return f"it should get {any_of(rule.required)}{where}, and never did"
    if rule.message and not any(rule.message in case.detail for case in cases):
        return f"the checker should say '{rule.message}'{where}, and never did"
    return ""


def unmet_scores(
    expectation: Expectation, results: Mapping[str, SubtaskResult], is_rejected: bool
) -> Iterator[str]:
    """Scores that are not known are not checked. `is_rejected` is by a grader."""
    for name, low, high in expectation.scores:
        score = results[name].score
        if score is not None and not low - _ROUNDING <= score <= high + _ROUNDING:
            wanted = " to ".join(dict.fromkeys(map(format_score, (low, high))))
            where = f" on {name}" if name else ""
            yield f"it should score {wanted}{where}, not {format_score(score)}"
    _, verdict, score, best, _ = results[""]
    if score is None and not is_rejected:
        return
    if expectation.graded and verdict not in expectation.graded:
        yield f"its grader should give {any_of(expectation.graded)}, not {verdict}"
    elif expectation.is_partial and score is not None and score == best:
        yield f"it should score only a part, but gets all {format_score(score)} points"
    elif expectation.is_partial and score == 0 and verdict is not Verdict.AC:
        yield "it should score a part, but gets no points"
