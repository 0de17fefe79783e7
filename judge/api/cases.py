"""Cases that are held in memory: pairs, named pairs, or a data set's record."""

import json
from collections.abc import Iterable, Mapping

from judge.formats.records import case_of, read_record
from judge.model.errors import JudgeError
from judge.model.problem import Problem, grouped


def is_path(cases: object) -> bool:
    """A data set gives its record as the text of a JSON object."""
    return isinstance(cases, str) and not (cases.lstrip().startswith("{") and '"' in cases)


def inline_problem(cases: object) -> Problem:
    """A record also says how its answers are compared, and which function is called."""
    if isinstance(cases, str):
        try:
            cases = json.loads(cases)
        except ValueError as error:
            raise JudgeError(f"'cases' is not JSON: {error}") from None
    if not isinstance(cases, Iterable):
        raise JudgeError(f"'cases' must be a folder or pairs of strings, not {cases!r:.80}")
    listed = cases if isinstance(cases, Mapping) else list(cases)
    if problem := read_record(listed):
        return problem
    named = listed.items() if isinstance(listed, Mapping) else enumerate(listed, start=1)
    return Problem("", groups=grouped(case_of(name, pair) for name, pair in named))
