"""A testset's groups and points, as subtasks."""

from collections.abc import Mapping

from judge.formats.polygon.xml_file import Node
from judge.formats.subtasks import total_of
from judge.model.scoring import Aggregation, PointsRule, Scale, ScoredCase, Scoring, Subtask
from judge.storage.files import display_path

_POLICIES = {"complete-group": Aggregation.PASS_FAIL, "each-test": Aggregation.SUM}
_UNGROUPED = "tests"


def read_scoring(testset: Node, tests: Mapping[str, Node]) -> Scoring | None:
    """`tests` are by their cases' names. With no points anywhere, it passes or fails."""
    declared = {group.get("name"): group for group in testset.all("groups/group")}
    if not any(node.number("points") for node in (*tests.values(), *declared.values())):
        return None
    members: dict[str, list[ScoredCase]] = {}
    for name, test in tests.items():
        scored = ScoredCase(name, test.number("points") or 0)
        members.setdefault(test.get("group") or _UNGROUPED, []).append(scored)
    subtasks = []
    for name, cases in members.items():
        group, points = declared.get(name), sum(case.points for case in cases)
        policy = (group and group.get("points-policy")) or "each-test"
        if group and policy not in _POLICIES:
            group.refuse(f"has the points-policy '{policy}', which is not supported")
        is_complete = _POLICIES[policy] is Aggregation.PASS_FAIL
        needed = (own.get("group") for own in (group.all("dependencies/*") if group else ()))
        subtask = Subtask(
            name=name,
            members=tuple(cases),
            aggregation=_POLICIES[policy],
            points=(group.number("points") if group and is_complete else 0) or points,
            requires=tuple(other for other in needed if other in members or other not in declared),
            stops_at_failure=is_complete,
        )
        subtasks.append(subtask)
    return Scoring(total_of(subtasks, display_path(testset.file)))


def points_rule(judging: Node, test: Node | None) -> PointsRule:
    """With no test, for an input that is none."""
    if judging.get("treat-points-from-checker-as-percent") == "true":
        return PointsRule(Scale.PERCENT)
    if points := test and test.number("points"):
        return PointsRule(maximum=points)
    return PointsRule(accepts_partial=True, maximum=0) if test else PointsRule(accepts_partial=True)
