"""What a submission's folder and submissions.yaml expect of it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from judge.formats.kattis.metadata import Metadata
from judge.formats.kattis.yaml_file import read_yaml
from judge.formats.subtasks import score_range
from judge.model.scoring import Scoring
from judge.model.verdict import RUN_VERDICTS, Expectation, Rule, ScoreRange, Verdict
from judge.storage.schema import Table, did_you_mean

# The format has no MLE or OLE. Its tools call the one RTE, and the other any of three names.
_VERDICTS = {
    "AC": (Verdict.AC,),
    "WA": (Verdict.WA, Verdict.OLE),
    "TLE": (Verdict.TLE, Verdict.OLE),
    "RTE": (Verdict.RE, Verdict.MLE, Verdict.OLE),
}
_FOLDERS: dict[str, dict[str, Any]] = {
    "accepted": {"permitted": "AC"},
    "wrong_answer": {"permitted": "AC WA", "required": "WA"},
    "time_limit_exceeded": {"permitted": "AC TLE", "required": "TLE"},
    "run_time_error": {"permitted": "AC RTE", "required": "RTE"},
    "rejected": {"required": "WA TLE RTE"},
    "brute_force": {"permitted": "AC TLE RTE", "required": "TLE RTE"},
}
_LEGACY_FOLDERS = _FOLDERS | {
    "wrong_answer": _FOLDERS["wrong_answer"] | {"use_for_time_limit": "false"},
    "time_limit_exceeded": {"permitted": "AC WA TLE", "required": "TLE"},
    "run_time_error": {"required": "RTE"},
    "partially_accepted": {},
}
# Where a grader gives the verdict, it alone must suit the folder.
_GRADED = {
    "partially_accepted": "AC",
    "wrong_answer": "WA",
    "time_limit_exceeded": "TLE",
    "run_time_error": "RTE",
}
_DESCRIPTIONS = ("language", "entrypoint", "authors", "model_solution")
_KEYS = ("permitted", "required", "message", "use_for_time_limit", "score", *_DESCRIPTIONS)


class Expectations:
    def __init__(
        self, folder: Path, metadata: Metadata, case_names: Sequence[str], scoring: Scoring | None
    ) -> None:
        self._scoring = scoring
        self._is_graded = bool(scoring and scoring.decides_verdict)
        file = read_yaml(folder / "submissions.yaml")
        defaults = _LEGACY_FOLDERS if metadata.is_legacy or self._is_graded else _FOLDERS
        self.own_patterns = list(file.values)
        self._case_names = case_names
        # A folder's bare name changes its default; any other pattern adds to that.
        self._entries: dict[str, Table] = {}
        for pattern in {**defaults, **file.values}:
            entry = file.table(pattern)
            values = {**defaults.get(pattern, {}), **entry.values}
            self._entries[pattern] = entry._replace(values=values)

    def knows(self, submission: str) -> bool:
        return bool(self._matching(submission))

    def setting(self, submission: str, key: str) -> str:
        values = (entry.text(key) for entry in reversed(self._matching(submission)))
        return next(filter(None, values), "")

    def of(self, submission: str) -> Expectation:
        rules = [rule for entry in self._matching(submission) for rule in self._rules(entry)]
        scores = tuple(own for entry in self._matching(submission) for own in self._scores(entry))
        folder = submission.partition("/")[0]
        has_own_rules = any(
            self._entries[pattern].values.keys() - {"score", *_DESCRIPTIONS}
            for pattern in self.own_patterns
            if matches(pattern, submission)
        )
        if not self._is_graded or folder not in _GRADED or has_own_rules:
            return Expectation((*rules, Rule()), scores)
        widened = tuple(rule._replace(permitted=RUN_VERDICTS) for rule in rules)
        is_partial = folder == "partially_accepted"
        return Expectation(widened, scores, is_partial, _verdicts([_GRADED[folder]]))

    def _scores(self, entry: Table) -> Iterator[ScoreRange]:
        scopes = {key: entry.table(key) for key in entry.values if key not in _KEYS}
        for scope, table in {"": entry, **scopes}.items():
            if "score" not in table.values:
                continue
            if not (self._scoring and self._scoring.objective):
                table.refuse("score", "is only for a problem of the type 'scoring'")
            names = [subtask.name for subtask in self._scoring.root.subtasks()]
            # A pattern also matches what lies below a group, which is not meant here.
            found = [name for name in names if name and matches(scope, name)]
            found = [name for name in found if name.rpartition("/")[0] not in found]
            if scope and not found:
                entry.refuse(
                    scope, f"has a score, but is no group; {did_you_mean(scope, names[1:])}"
                )
            yield from (ScoreRange(name, *score_range(table, "score")) for name in found or [""])

    def _matching(self, submission: str) -> list[Table]:
        return [entry for pattern, entry in self._entries.items() if matches(pattern, submission)]

    def _rules(self, entry: Table) -> Iterator[Rule]:
        yield _rule(entry)
        for key in entry.values:
            if key in _KEYS:
                continue
            if not entry.is_table(key):
                entry.refuse(key, f"is not a known key; {did_you_mean(key, _KEYS)}")
            scoped = entry.table(key)
            for inner in scoped.values.keys() - _KEYS:
                scoped.refuse(inner, f"is not a known key; {did_you_mean(inner, _KEYS)}")
            cases = frozenset(name for name in self._case_names if matches(key, name))
            yield _rule(scoped)._replace(cases=cases, scope=key)


def matches(pattern: str, name: str) -> bool:
    """Whether it matches the name or a folder above it. `*` and `{a,b}` are all that it may use."""
    depth, expression = 0, ""
    for sign in re.sub(r" *([{,}]) *", r"\1", pattern).rstrip("/"):
        is_choice = sign == "{" or (depth > 0 and sign in ",}")
        depth += (sign == "{") - (is_choice and sign == "}")
        special = {"{": "(?:", ",": "|", "}": ")"}[sign] if is_choice else None
        expression += special or ("[^/]*" if sign == "*" else re.escape(sign))
    paths = name, *map(str, PurePosixPath(name).parents[:-1])
    return not depth and any(re.fullmatch(expression, path) for path in paths)


def _rule(entry: Table) -> Rule:
    permitted = entry.words("permitted", _VERDICTS) or tuple(_VERDICTS)
    required = entry.words("required", _VERDICTS)
    use = (entry.text("use_for_time_limit") or "true").lower()
    if use not in ("true", "false", "lower", "upper"):
        entry.refuse("use_for_time_limit", f"must be false, lower or upper, not '{use}'")
    if use == "lower":
        permitted = tuple(word for word in permitted if word != "TLE")
    if use == "upper":
        required = ("TLE",)
    bounds: list[Literal["lower", "upper"]] = []
    if use != "false" and "TLE" not in permitted:
        bounds.append("lower")
    if use != "false" and required == ("TLE",):
        bounds.append("upper")
    rule = Rule(_verdicts(permitted), _verdicts(required), entry.text("message") or "")
    return rule._replace(bounds_time_limit=tuple(bounds))


def _verdicts(words: Sequence[str]) -> tuple[Verdict, ...]:
    named = {verdict for word in words for verdict in _VERDICTS[word]}
    return tuple(verdict for verdict in RUN_VERDICTS if verdict in named)
