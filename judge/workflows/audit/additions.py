"""Choose the cases that close the gaps, and write them."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from judge.formats.workspace import package_of
from judge.inputs.spec.features import Feature
from judge.model.audit import Audit, Gap, GapKind
from judge.model.plan import Plan
from judge.storage.files import FileError
from judge.workflows.audit.cover import greedy_cover
from judge.workflows.common.saving import folder_of_cases, save_numbered

MAX_CASES = 30
GROUP = "audit"
_SMALL_BYTES, _MAX_NAME = 10_000, 40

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
    for text in _chosen(closes):
        try:
            folder.mkdir(exist_ok=True)
            start = folder / (prefix + _name(first[text]))
            paths[text], _ = save_numbered(start, text, first[text].answer)
        except OSError as error:
            raise FileError(folder, f"cannot add a case: {error.strerror}") from None

    def closed(gap: Gap) -> Gap:
        others = (path for text, path in paths.items() if gap in closes[text])
        return gap._replace(closed_by=paths.get(gap.input) or next(others, None))

    gaps_now = tuple(closed(gap) if gap.kind is not GapKind.CHECKER else gap for gap in audit.gaps)
    added = tuple(sorted(paths.values()))
    return audit._replace(gaps=gaps_now, added=added, is_added_elsewhere=is_elsewhere)


def _chosen(closes: Mapping[bytes, set[Gap]]) -> Sequence[bytes]:
    """As few as close every gap. While there is room, each gap also gets a small one of its own."""
    needed = greedy_cover(closes)
    spare = [text for text in closes if text not in needed and len(text) <= _SMALL_BYTES]
    return (needed + spare)[:MAX_CASES]


def _place(plan: Plan) -> tuple[Path, str, bool]:
    """The folder, how its new files' names begin, and whether it is not the problem's own."""
    if plan.problem.folder and plan.has_all_cases:
        return plan.problem.folder / GROUP, "", False
    if folder := folder_of_cases(plan):
        return folder, f"{GROUP}-", False
    package = package_of(Path.cwd())  # nothing is written into one
    home = package.folder.parent if package else Path.cwd()
    return home / f"{plan.problem.name}-{GROUP}", "", True


def _name(gap: Gap) -> str:
    words = gap.summary.removeprefix("no case has ").replace(",", "")
    words = words.replace("=", "is").replace(" -", " minus ")
    if gap.solver:
        words = Path(gap.solver).stem + (f" line {gap.edit.line}" if gap.edit else "")
    words = re.sub(r"\|(\w+)\|", r"length \1", words.replace("'#'", "hash").replace("'.'", "dot"))
    return "-".join(re.findall(r"[a-z0-9_]+", words.lower()))[:_MAX_NAME].strip("-") or "case"
