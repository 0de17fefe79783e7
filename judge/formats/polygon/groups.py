"""A testset's groups and points, as subtasks."""

from collections.abc import Mapping

from judge.formats.polygon.xml_file import Node
from judge.formats.subtasks import total_of
from judge.model.scoring import Aggregation, PointsRule, Scale, ScoredCase, Scoring, Subtask
from judge.storage.files import display_path

_POLICIES = {"complete-group": Aggregation.PASS_FAIL, "each-test": Aggregation.SUM}
_UNGROUPED = "tests"


def read_scoring(testset: Node, tests: Mapping[str, Node], gives_points: bool) -> Scoring | None:
    """`tests` are by their cases' names. If nothing has points, those of the checker are added."""
    declared = {group.get("name"): group for group in testset.all("groups/group")}
    if not any(node.number("points") for node in (*tests.values(), *declared.values())):
        is_open = gives_points and any(test.get("points") for test in tests.values())
        return (
            Scoring(Subtask("", tuple(ScoredCase(name, 0) for name in tests))) if is_open else None
        )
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


def points_rule(judging: Node, test: Node | None, scoring: Scoring) -> PointsRule:
    """With no test, for an input that is none."""
    if judging.get("treat-points-from-checker-as-percent") == "true":
        return PointsRule(Scale.PERCENT)
    if points := test and test.number("points"):
        return PointsRule(maximum=points)
    return PointsRule(is_measured_by_answer=True, is_worthless=bool(scoring.root.points))
