"""Read problem.yaml of either version into one form."""

import re
from pathlib import Path
from typing import NamedTuple

from judge.formats.kattis.domjudge import stated_time_limit
from judge.formats.kattis.yaml_file import read_yaml
from judge.model.limits import Limits
from judge.model.problem import TimeRule
from judge.storage.schema import Table

_LEGACY_VERSIONS = ("legacy", "legacy-icpc")
_NEW_VERSIONS = ("2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft")
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_VALIDATION_WORDS = ("default", "custom", "interactive", "score", "multi-pass")
_KEYS = (
    *("problem_format_version", "type", "name", "uuid", "version", "credits", "author", "source"),
    *("source_url", "license", "rights_owner", "embargo_until", "limits", "keywords", "languages"),
    *("allow_file_writing", "constants", "validation", "validator_flags", "scoring", "grading"),
    "libraries",
)
_LIMITS = (
    *("time_limit", "time_resolution", "time_multipliers", "time_multiplier", "time_safety_margin"),
    *("memory", "output", "code", "compilation_time", "compilation_memory", "validation_time"),
    *("validation_memory", "validation_output", "validation_passes"),
)
_SCORING = ("objective", "show_test_data_groups")
_MULTIPLIERS = ("ac_to_time_limit", "time_limit_to_tle")
_LEGACY_STDERR_MB = 256  # that version sets no limit, but the judge's disk needs one


class Metadata(NamedTuple):
    file: Table
    is_legacy: bool
    types: frozenset[str]
    limits: Limits
    time_rule: TimeRule  # without its lower_bound_submissions
    validation_seconds: float
    validation_memory_mb: float
    constants: dict[str, str]
    warnings: list[str]

    @property
    def is_scoring(self) -> bool:
        return not self.types.isdisjoint(("scoring", "score"))

    @property
    def max_passes(self) -> int:
        passes = (limits := self.file.table("limits")).number("validation_passes") or 2
        if passes < 2 or passes % 1:
            limits.refuse("validation_passes", f"must be a whole number from 2, not {passes:g}")
        return int(passes) if "multi-pass" in self.types else 1

    @property
    def declares_a_checker(self) -> bool:
        return not self.types.isdisjoint(("custom", "interactive", "multi-pass", "score"))


def read_metadata(package: Path) -> Metadata:
    file = read_yaml(package / "problem.yaml")
    version = file.text("problem_format_version") or "legacy"
    if version not in _LEGACY_VERSIONS + _NEW_VERSIONS:
        file.refuse("problem_format_version", f"is {version}; legacy and 2025-09 are supported")
    is_legacy = version in _LEGACY_VERSIONS
    limits = file.table("limits")
    multipliers = limits.table("time_multipliers")
    factor = limits.number("time_multiplier") or (5 if is_legacy else 2)
    margin = limits.number("time_safety_margin") or (2 if is_legacy else 1.5)
    seconds, other_limits = stated_time_limit(package, limits)
    return Metadata(
        file=file,
        is_legacy=is_legacy,
        types=frozenset(file.words("type", _TYPES) + file.words("validation", _VALIDATION_WORDS)),
        limits=Limits(
            seconds=seconds or 1,
            memory_mb=limits.number("memory") or 2048,
            output_mb=limits.number("output") or 8,
            stderr_mb=_LEGACY_STDERR_MB if is_legacy else None,
            counts_stderr=not is_legacy,
        ),
        time_rule=TimeRule(
            is_stated=seconds is not None,
            lower_bound_submissions=(),
            factor=multipliers.number("ac_to_time_limit") or factor,
            resolution=limits.number("time_resolution") or 1,
            margin=multipliers.number("time_limit_to_tle") or margin,
        ),
        validation_seconds=limits.number("validation_time") or 60,
        validation_memory_mb=limits.number("validation_memory") or 2048,
        constants=_constants(file.table("constants")),
        warnings=[
            *other_limits,
            *file.unknown(_KEYS),
            *(note for key in ("scoring", "grading") for note in file.table(key).unknown(_SCORING)),
            *limits.unknown(_LIMITS),
            *multipliers.unknown(_MULTIPLIERS),
        ],
    )


def _constants(table: Table) -> dict[str, str]:
    """A constant may be a map of its `value` and other spellings, named `NAME.SPELLING`."""
    constants: dict[str, str] = {}
    for name in table.values:
        spellings = table.table(name) if table.is_table(name) else None
        value = spellings.text("value") if spellings else table.text(name)
        constants |= dict.fromkeys((name, f"{name}.value"), value or "")
        if spellings:
            constants |= {f"{name}.{key}": spellings.text(key) or "" for key in spellings.values}
    # YAML lets a number have underscores, which most languages would not read.
    is_number = re.compile(r"[-+]?[0-9][0-9_]*(\.[0-9_]*)?([eE][-+]?[0-9]+)?").fullmatch
    return {
        name: text.replace("_", "") if is_number(text) else text for name, text in constants.items()
    }
