"""What the reports say of an explanation. It is all evidence, and none of it is proof."""

from collections.abc import Iterator

from judge.commands.explain.result import Explanation, Fix, Reason
from judge.model.plan import Plan
from judge.model.problem import is_sample
from judge.reporting.formatting import pluralize
from judge.storage.files import display_path

REASONS = {
    Reason.CRASH: "it goes wrong here",
    Reason.FIX: "an edit mends every failure",
    Reason.PARTIAL_FIX: "an edit mends some failures",
    Reason.TIME: "it runs most often",
    Reason.COVERAGE: "the failures run it",
}
_SHOWN_SUSPECTS, _SHOWN_GAP = 5, 3.0  # below the best score


def shown_suspects(explanation: Explanation) -> int:
    """How many are worth a look."""
    scores = [each.score for each in explanation.suspects if each.reason is not Reason.CRASH]
    near = sum(score >= scores[0] - _SHOWN_GAP for score in scores)
    return min(_SHOWN_SUSPECTS, len(explanation.suspects) - len(scores) + near)


def evidence_for(fix: Fix, plan: Plan, *, is_searched: bool) -> str:
    names = plan.case_names()
    cases = "the samples" if all(map(is_sample, names)) else "the cases"
    if fix.cases < len(names):
        cases = f"the {fix.cases:,} of {pluralize(len(names), 'case')} that it was run on"
    if not is_searched:
        cases = f"all {fix.cases:,} cases" if fix.cases == len(names) else cases
        return f"This change passes {cases}; no other answer was checked:"
    if plan.reference and not plan.checking.programs:
        claim = f"agrees with {display_path(plan.reference)}"
    else:
        claim = "is accepted"
    claims = [
        f"{claim} on all {fix.inputs:,} inputs tried, of up to {_size(fix.largest_input_bytes)}"
    ]
    if fix.survived_bytes > 2 * fix.largest_input_bytes:
        claims.append(f"does not crash on one of {_size(fix.survived_bytes)}")
    *others, last = claims + [f"passes {cases}"] * bool(fix.cases)
    return f"This change {', '.join([*others, 'and ' * bool(others) + last])}:"


def _size(count: int) -> str:
    return f"{count / 1024:,.0f} KB" if count >= 10_000 else pluralize(count, "byte")


def without_a_fix(explanation: Explanation, *, checks_answers: bool) -> Iterator[str]:
    if explanation.obstacle:
        yield explanation.obstacle
    elif explanation.has_unproven_fix:
        remedy = "more --time" if checks_answers else "--against BRUTE_FORCE, or more cases"
        yield f"An edit passes the inputs so far, but they are too few to trust it; give {remedy}."
    elif explanation.edits_tried:
        more = "; more --time would try others" * explanation.has_edits_left
        edits = pluralize(explanation.edits_tried, "one-line edit")
        yield f"No fix was found among {edits}{more}."
    else:
        yield "No edit was tried" + "; give more --time" * explanation.has_edits_left + "."
    if trait := explanation.trait:
        yield (
            f"It failed only when {trait.words}. That is true of all {trait.failing:,} failing "
            f"inputs, and of {trait.passing_with_it:,} of {trait.passing:,} passing ones."
        )
    elif not explanation.passing and explanation.failing > 1:
        yield f"It failed on all {explanation.failing:,} inputs tried."
