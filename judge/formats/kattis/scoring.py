"""A package's groups as subtasks, by the rules of either version."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from judge.formats.kattis.data_folder import DataFolder, nearest
from judge.formats.kattis.metadata import Metadata
from judge.formats.subtasks import total_of
from judge.model.scoring import (
    ANY_POINTS,
    Aggregation,
    Objective,
    PointsRule,
    ScoredCase,
    Scoring,
    Subtask,
    VerdictRule,
)
from judge.storage.files import FileError, display_path
from judge.storage.schema import Table

_LEGACY_KEYS = ("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range")
_DRAFT_KEYS = {"max_score": "score", "score_aggregation": "aggregation"}  # under `scoring`
_AGGREGATIONS = Aggregation.PASS_FAIL, Aggregation.SUM, Aggregation.MIN
_LEGACY_AGGREGATIONS = Aggregation.SUM, Aggregation.AVG, Aggregation.MIN, Aggregation.MAX

Rules = dict[str, PointsRule]  # by case; under "", for an input that is no case


def read_scoring(
    data: DataFolder, metadata: Metadata, graders: Sequence[Path]
) -> tuple[Scoring | None, Rules]:
    files = [file for layers in data.layers.values() for file in layers]
    if not data.cases:
        return None, {}
    # Drafts of the new version still have the old keys. An export has both, for either's tools.
    keys = {key for file in files for key in file.values}
    if metadata.is_legacy or (keys & {*_LEGACY_KEYS} and "max_score" not in keys):
        has_grader = any(
            file.words("grader_flags") or file.text("grading") == "custom" for file in files
        )
        if not (metadata.is_scoring or has_grader):
            return None, {}
        return _Legacy(data, metadata, graders).read()
    return _Current(data).read() if metadata.is_scoring else (None, {})


class _Legacy:
    def __init__(self, data: DataFolder, metadata: Metadata, graders: Sequence[Path]) -> None:
        self._data, self._metadata, self._graders = data, metadata, graders
        tables = (metadata.file.table(key) for key in ("scoring", "grading"))
        stated = next(filter(None, (t.text("objective", list(Objective)) for t in tables)), "max")
        self._objective = Objective(stated)

    def read(self) -> tuple[Scoring, Rules]:
        metadata, names = self._metadata, [case.name for case in self._data.cases]
        root = self._subtask("", names)
        is_custom = any(subtask.grader_flags is not None for subtask in root.subtasks())
        gives_scores = "score" in metadata.types
        scoring = Scoring(
            root=root,
            objective=self._objective if metadata.is_scoring else None,
            is_heuristic=(gives_scores or not metadata.is_legacy)
            and (root.points is None or self._objective is Objective.MIN),
            decides_verdict=True,
            grader=self._graders[0] if is_custom else None,
        )
        rule = ANY_POINTS._replace(is_required=gives_scores)
        if metadata.is_legacy and not gives_scores:
            rule = rule._replace(refusal="'validation' in problem.yaml does not have 'score'")
        return scoring, dict.fromkeys(["", *names], rule)

    def _subtask(self, name: str, cases: Sequence[str]) -> Subtask:
        def setting(key: str) -> Table:
            found = nearest(self._data.layers[name], [key])
            return found[0] if found else Table({})

        accepted = (_numbers(setting("accept_score"), "accept_score", 1) or [1.0])[0]
        rejected = (_numbers(setting("reject_score"), "reject_score", 1) or [0.0])[0]
        low, high = _numbers(setting("range"), "range", 2) or (-math.inf, math.inf)
        best = low if self._objective is Objective.MIN else high
        members: list[Subtask | ScoredCase] = []
        for folder, inner in _by_subfolder(name, cases):
            scored = (ScoredCase(case, accepted, rejected) for case in inner)
            members += [self._subtask(folder, inner)] if folder else scored
        flags = setting("grader_flags").words("grader_flags")
        is_custom = setting("grading").text("grading", ("default", "custom")) == "custom"
        if is_custom and len(self._graders) != 1:
            count = len(self._graders)
            setting("grading").refuse("grading", f"needs one program in graders/, not {count}")
        on_reject = setting("on_reject").text("on_reject", ("break", "continue"))
        aggregations = [flag for flag in flags if flag in _LEGACY_AGGREGATIONS]
        rules = [flag for flag in flags if flag in list(VerdictRule)]
        return Subtask(
            name=name,
            members=tuple(members),
            aggregation=Aggregation(aggregations[-1] if aggregations else Aggregation.SUM),
            points=best if math.isfinite(best) else None,
            stops_at_failure=on_reject != "continue",
            bounds=(low, high),
            verdict_rule=VerdictRule(rules[-1] if rules else VerdictRule.WORST_ERROR),
            accepts_if_any="accept_if_any_accepted" in flags,
            takes_last_only="ignore_sample" in flags and not name,
            grader_flags=flags if is_custom else None,
        )


class _Current:
    def __init__(self, data: DataFolder) -> None:
        self._data = data
        self._rules: Rules = {"": ANY_POINTS}

    def read(self) -> tuple[Scoring | None, Rules]:
        parts = dict(_by_subfolder("", [case.name for case in self._data.cases]))
        if "secret" not in parts:
            return None, dict.fromkeys(["", *parts["sample"]], ANY_POINTS)
        # A sample's score file is ignored: the subtask is worth nothing, whatever it says.
        samples = tuple(ScoredCase(name, 0) for name in parts.get("sample", ()))
        self._rules |= {case.name: ANY_POINTS for case in samples}
        tops = [Subtask("sample", samples, Aggregation.PASS_FAIL, 0)] * bool(samples)
        secret = self._subtask("secret", parts["secret"])
        total_of([*tops, *secret.subtasks()], display_path(self._data.folder))  # for its checks
        root = Subtask("", (*tops, secret), points=secret.points)
        return Scoring(root, is_heuristic=secret.points is None), self._rules

    def _subtask(self, name: str, cases: Sequence[str]) -> Subtask:
        is_secret = name == "secret"
        table, key = self._setting(name, "max_score")
        points = None if table.text(key) == "unbounded" else table.number(key, may_be_zero=True)
        points = 100 if is_secret and key not in table.values else points
        table, key = self._setting(name, "score_aggregation")
        default = Aggregation.SUM if is_secret else Aggregation.PASS_FAIL
        how = Aggregation(table.text(key, _AGGREGATIONS) or default)
        if points is None and how is Aggregation.PASS_FAIL:
            raise FileError(self._data.folder / name, "a pass-fail group needs a 'max_score'")
        table, key = self._setting(name, "require_pass")
        has_samples = self._data.cases[0].name.startswith("sample/")
        requires = tuple(other for other in table.words(key) if other != "sample" or has_samples)
        if any(other >= name or other == "secret" for other in requires):
            table.refuse(key, "may name only 'sample' and earlier groups")
        groups = self._groups(cases, points) if is_secret else ()
        members = tuple(group._replace(requires=requires + group.requires) for group in groups)
        return Subtask(
            name=name,
            members=members or self._cases(name, cases, points, how),
            aggregation=how,
            points=points,
            requires=requires,
            stops_at_failure=how is not Aggregation.SUM and not members,
            bounds=(0, math.inf if points is None else points),
        )

    def _groups(self, cases: Sequence[str], points: float | None) -> tuple[Subtask, ...]:
        """A subfolder is a group if it has settings. Others only keep cases in order."""
        parts = list(_by_subfolder("secret", cases))
        is_group = [bool(folder and self._data.own_files(folder)) for folder, _ in parts]
        if not any(is_group):
            return ()
        if not all(is_group):
            case = parts[is_group.index(False)][1][0]
            cause = f"holds groups, but {case} is in none; a group has a test_group.yaml"
            raise FileError(self._data.folder / "secret", cause)
        groups = tuple(self._subtask(folder, inner) for folder, inner in parts)
        for group in groups:
            if group.points is None and points is not None:
                cause = "needs a 'max_score', unless that of secret is unbounded"
                raise FileError(self._data.folder / group.name, cause)
        return groups

    def _cases(
        self, name: str, cases: Sequence[str], points: float | None, how: Aggregation
    ) -> tuple[ScoredCase, ...]:
        rule = PointsRule(accepts_partial=True, is_required=points is None)
        if points is not None and how is Aggregation.SUM:
            table, key = self._setting(name, "static_validation_score")
            static = table._replace(is_lenient=True).number(key, may_be_zero=True) or 0
            points = (points - static) / len(cases)
        if how is Aggregation.PASS_FAIL:
            rule = rule._replace(refusal=f"{name} is a pass-fail group")
        self._rules |= dict.fromkeys(
            cases, rule if points is None else rule._replace(maximum=points)
        )
        return tuple(ScoredCase(case, points or 0) for case in cases)

    def _setting(self, name: str, key: str) -> tuple[Table, str]:
        """These are not inherited."""
        for file in self._data.own_files(name):
            for table, own in ((file, key), (file.table("scoring"), _DRAFT_KEYS.get(key, key))):
                if own in table.values:
                    return table, own
        return Table({}), key


def _by_subfolder(parent: str, cases: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """In order. Cases that lie in `parent` itself come with an empty name."""
    start = len(parent) + bool(parent)

    def subfolder(case: str) -> str:
        return case[: case.index("/", start)] if "/" in case[start:] else ""

    return ((folder, list(inner)) for folder, inner in groupby(cases, subfolder))


def _numbers(table: Table, key: str, count: int) -> list[float]:
    try:
        numbers = list(map(float, words := table.words(key)))
    except ValueError:
        numbers = [math.nan]
    if numbers and (len(numbers) != count or not numbers[0] <= numbers[-1]):
        wanted = "a number" if count == 1 else "two numbers, the lower first"
        table.refuse(key, f"must be {wanted}, not '{' '.join(words)}'")
    return numbers
