"""The scores that a problem.toml states, and what every format needs to build subtasks."""

import graphlib
import math
from collections.abc import Iterator, Mapping, Sequence

from judge.model.errors import JudgeError
from judge.model.problem import (
    Group,
    Groups,
    Problem,
    cases_in,
    is_sample,
    matches_pattern,
    with_settings,
)
from judge.model.scoring import (
    ANY_POINTS,
    SCORE_DIGITS,
    Aggregation,
    Objective,
    PointsRule,
    Scale,
    ScoredCase,
    Scoring,
    Subtask,
)
from judge.model.verdict import ScoreRange
from judge.storage.schema import Table, did_you_mean

KEYS = "subtasks", "checker_points", "objective", "expected_scores"
MAX_SUBTASKS = 200
_AGGREGATIONS = Aggregation.MIN, Aggregation.SUM, Aggregation.PASS_FAIL


def with_scores(problem: Problem, settings: Table, *, has_all_cases: bool) -> Problem:
    objective = settings.text("objective", list(Objective))
    if objective and "subtasks" in settings.values:
        settings.refuse("objective", "cannot go with [subtasks]: the total is over all the cases")
    if objective:
        problem = with_objective(problem, Objective(objective))
    elif settings.table("subtasks").values:
        problem = (
            _with_subtasks(problem, settings) if has_all_cases else _unscored(problem, settings)
        )
    else:
        for key in settings.values.keys() & ("checker_points", "expected_scores"):
            settings.refuse(key, "needs [subtasks]" + " or an objective" * (key[0] == "e"))
    table = settings.table("expected_scores")
    expected = {name: ScoreRange("", *score_range(table, name)) for name in table.values}
    return problem._replace(expected_scores=expected)


def with_objective(problem: Problem, objective: Objective) -> Problem:
    """A heuristic problem: the checker gives a number for each case, and those are added."""
    root = Subtask("", tuple(ScoredCase(case.name, 0) for case in cases_in(problem.groups)))
    rule = ANY_POINTS._replace(is_required=True)
    return problem._replace(
        groups=with_settings(problem.groups, lambda case: case.settings._replace(points=rule)),
        settings=problem.settings._replace(points=rule),
        scoring=Scoring(root, objective, is_heuristic=True),
    )


def subtask_of(name: str, cases: Sequence[str], points: float, how: Aggregation) -> Subtask:
    """Under `sum` its cases share the points. Otherwise each stands for all of them."""
    each = points / len(cases) if how is Aggregation.SUM else points
    members = tuple(ScoredCase(case, each) for case in cases)
    return Subtask(name, members, how, points, stops_at_failure=how is not Aggregation.SUM)


def total_of(subtasks: Sequence[Subtask], where: str) -> Subtask:
    """The root over them. Raises JudgeError if one requires what cannot be decided before it."""
    requirements = {subtask.name: subtask.requires for subtask in subtasks}
    if len(subtasks) > MAX_SUBTASKS:
        raise JudgeError(f"{where}: more than {MAX_SUBTASKS} subtasks")
    for name, others in requirements.items():
        for other in set(others) - requirements.keys():
            hint = did_you_mean(other, requirements.keys() - {name})
            raise JudgeError(f"{where}: '{name}' requires '{other}', which is no subtask; {hint}")
    try:
        graphlib.TopologicalSorter(requirements).prepare()
    except graphlib.CycleError as error:
        circle = ", ".join(error.args[1][1:])
        raise JudgeError(f"{where}: subtasks require each other in a circle: {circle}") from None
    points = round(sum(own.points or 0 for own in subtasks), SCORE_DIGITS)
    return Subtask("", tuple(subtasks), points=points)


def score_range(table: Table, key: str) -> tuple[float, float]:
    """A number, or a list of the lowest and the highest."""
    value = table.values[key]
    if isinstance(value, dict) and not table.is_yaml:
        table.refuse(key, 'is a table; put a name with a dot in quotes, as in "brute.py" = 30')
    try:
        ends = value if isinstance(value, list) else [value, value]
        low, high = (math.nan if isinstance(end, bool) else float(end) for end in ends)
    except (TypeError, ValueError):
        low = high = math.nan
    if not low <= high:
        table.refuse(key, f"must be a number or a range such as [30, 70], not {value!r}")
    return low, high


def _with_subtasks(problem: Problem, settings: Table) -> Problem:
    names = [case.name for case in cases_in(problem.groups)]
    patterns = dict(_subtasks(settings.table("subtasks"), names))
    subtasks = [each._replace(folder=_folder_of(each, patterns, problem)) for each in patterns]
    if problem.spec is None and any(each.rules for each in subtasks):
        settings.refuse("subtasks", "has rules, which need an input.spec to be added to")
    problem = problem._replace(groups=tuple(_with_subtask_rules(problem.groups, subtasks)))
    root = total_of(subtasks, settings.where)
    worth = {
        member.name: member.points
        for subtask in subtasks
        for member in subtask.members
        if isinstance(member, ScoredCase)
    }
    return _with_rules(problem._replace(scoring=Scoring(root)), settings, worth)


def _folder_of(
    subtask: Subtask, patterns: Mapping[Subtask, Sequence[str]], problem: Problem
) -> str:
    """A new case there breaks no other subtask's rules, and is no sample."""
    stored = {group.name for group in problem.groups if not group.generation}
    others = {
        name for each in patterns if each.rules and each != subtask for name in patterns[each]
    }
    folders = [name for name in patterns[subtask] if name in stored and not is_sample(name)]
    if subtask.name in folders:
        return subtask.name
    return next((name for name in folders if name not in others), "")


def _with_subtask_rules(groups: Groups, subtasks: Sequence[Subtask]) -> Iterator[Group]:
    """A generated group obeys the rules of each subtask that holds all of it."""
    for group in groups:
        names = {case.name for case in group.cases}
        holders = (each for each in subtasks if each.rules and names <= {*each.own_cases})
        bare = tuple(Subtask(each.name, (), rules=each.rules) for each in holders)
        yield group._replace(
            generation=group.generation and group.generation._replace(subtasks=bare)
        )


def _unscored(problem: Problem, settings: Table) -> Problem:
    """One case of it has a verdict, but no score."""
    return _with_rules(problem, settings, {})


def _with_rules(problem: Problem, settings: Table, worth: Mapping[str, float]) -> Problem:
    scale = Scale(settings.text("checker_points", list(Scale)) or Scale.FRACTION)
    # Where a case is worth nothing, only a share can say whether the output is wholly right.
    elsewhere = PointsRule(scale, accepts_partial=scale is Scale.POINTS)

    def rule(name: str) -> PointsRule:
        return PointsRule(scale, maximum=worth[name]) if worth.get(name) else elsewhere

    groups = with_settings(
        problem.groups, lambda case: case.settings._replace(points=rule(case.name))
    )
    return problem._replace(groups=groups, settings=problem.settings._replace(points=elsewhere))


def _subtasks(tables: Table, names: Sequence[str]) -> Iterator[tuple[Subtask, Sequence[str]]]:
    """Each with the patterns for its cases."""
    for name in tables.values:
        if not name:
            tables.refuse(name, "needs a name")
        if not tables.is_table(name):  # as in `small = 30`
            points = tables.number(name, may_be_zero=True)
            tables = tables._replace(values={**tables.values, name: {"points": points}})
        table = tables.table(name)
        table.allow_only(("points", "cases", "aggregation", "requires", "rules"))
        if (points := table.number("points", may_be_zero=True)) is None:
            table.refuse("points", "is missing")
        patterns = _names(table, "cases") or (name,)
        for pattern in patterns:
            if not any(matches_pattern(case, pattern) for case in names):
                hint = did_you_mean(pattern, {case.partition("/")[0] for case in names[:1000]})
                tables.refuse(name, f"has no case that matches '{pattern}'; {hint}")
        cases = [case for case in names if any(matches_pattern(case, own) for own in patterns)]
        how = Aggregation(table.text("aggregation", _AGGREGATIONS) or Aggregation.MIN)
        subtask = subtask_of(name, cases, points, how)
        yield (
            subtask._replace(requires=_names(table, "requires"), rules=_names(table, "rules")),
            patterns,
        )


def _names(table: Table, key: str) -> tuple[str, ...]:
    value = table.values.get(key)
    return (value,) if isinstance(value, str) else table.words(key)
