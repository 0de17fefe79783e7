"""Choose the cases that close the gaps, and write them."""

import re
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path

from judge.inputs.spec.features import Feature
from judge.model.audit import Audit, Gap, GapKind
from judge.model.plan import Plan
from judge.storage.files import FileError
from judge.workflows.audit.accepted import SMALL_BYTES
from judge.workflows.audit.cover import greedy_cover
from judge.workflows.common.saving import folder_of_cases, outside_packages, save_numbered

MAX_CASES = 30
GROUP = "audit"
_MAX_NAME = 40

FeaturesOf = Callable[[bytes, bytes | None], frozenset[Feature]]


def with_cases_added(
    audit: Audit, lacking: Mapping[Feature, Gap], features_of: FeaturesOf, plan: Plan
) -> Audit:
    """`lacking` has those of its gaps that any input with a certain feature closes."""
    closable = [gap for gap in audit.gaps if gap.is_closable]
    first = {gap.input: gap for gap in reversed(closable)}
    closes: dict[bytes, set[Gap]] = {gap.input: set() for gap in closable}
    for gap in closable:
        closes[gap.input].add(gap)
    for text, gaps in closes.items():
        gaps |= {lacking[own] for own in features_of(text, first[text].answer) if own in lacking}
    folder, prefix, is_elsewhere = _place(plan)
    paths: dict[bytes, Path] = {}
    for text, (answer, name) in islice(_in_order(closes, first).items(), MAX_CASES):
        try:
            folder.mkdir(exist_ok=True)
            paths[text], _ = save_numbered(folder / (prefix + name), text, answer)
        except OSError as error:
            raise FileError(folder, f"cannot add a case: {error.strerror}") from None

    def closed(gap: Gap) -> Gap:
        others = (path for text, path in paths.items() if gap in closes.get(text, ()))
        return gap._replace(closed_by=paths.get(gap.input) or next(others, None))

    gaps_now = tuple(closed(gap) if gap.kind is not GapKind.CHECKER else gap for gap in audit.gaps)
    added = tuple(sorted(paths.values()))
    return audit._replace(gaps=gaps_now, added=added, is_added_elsewhere=is_elsewhere)


def _in_order(
    closes: Mapping[bytes, set[Gap]], first: Mapping[bytes, Gap]
) -> dict[bytes, tuple[bytes | None, str]]:
    """Inputs, each with its answer and name. Those that close every gap lead. Real faults only
    resemble the gaps, so a small input of each gap's own follows, and then a second."""
    texts = greedy_cover(closes) + [text for text in closes if len(text) <= SMALL_BYTES]
    cases = {text: (first[text].answer, _name(first[text])) for text in texts}
    for gap in (first[text] for text in closes):
        if gap.second:
            cases.setdefault(gap.second[0], (gap.second[1], _name(gap)))
    return cases


def _place(plan: Plan) -> tuple[Path, str, bool]:
    """The folder, how its new files' names begin, and whether it is not the problem's own."""
    if plan.problem.folder and plan.has_all_cases:
        return plan.problem.folder / GROUP, "", False
    if folder := folder_of_cases(plan):
        return folder, f"{GROUP}-", False
    return outside_packages() / f"{plan.problem.name}-{GROUP}", "", True


def _name(gap: Gap) -> str:
    words = gap.summary.removeprefix("no case has ").replace(",", "")
    words = words.replace("=", "is").replace(" -", " minus ")
    if gap.solver:
        words = Path(gap.solver).stem + (f" line {gap.edit.line}" if gap.edit else "")
    words = re.sub(r"\|(\w+)\|", r"length \1", words.replace("'#'", "hash").replace("'.'", "dot"))
    return "-".join(re.findall(r"[a-z0-9_]+", words.lower()))[:_MAX_NAME].strip("-") or "case"
