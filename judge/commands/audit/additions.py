"""Choose the cases that close the gaps, and write them."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from judge.commands.audit.accepted import SMALL_BYTES
from judge.commands.audit.cover import greedy_cover
from judge.commands.audit.result import Audit, Gap
from judge.model.plan import Plan
from judge.spec.features import Feature
from judge.storage.files import FileError
from judge.workflows.searching.saving import (
    folder_of_cases,
    outside_packages,
    save_numbered,
    unconfirmed_folder,
)

MAX_CASES = 30
GROUP = "audit"
_MAX_NAME = 40

FeaturesOf = Callable[[bytes, bytes | None], frozenset[Feature]]


def with_cases_added(
    audit: Audit, lacking: Mapping[Feature, Gap], features_of: FeaturesOf, plan: Plan
) -> Audit:
    """`lacking` has those of its gaps that any input with a certain feature closes.

    An input that may be illegal, or whose answer is not confirmed, is held apart.
    """
    folder, prefix, is_elsewhere = _place(plan)
    certain = [gap for gap in audit.gaps if gap.is_closable and audit.is_certain(gap)]
    closed_by, added = _write(certain, lacking, features_of, folder, prefix)
    doubtful = [gap for gap in audit.gaps if gap.is_closable and gap not in closed_by]
    doubtful = [gap for gap in doubtful if not audit.is_certain(gap)]
    apart = unconfirmed_folder(plan, outside_packages())
    held_as, held = _write(doubtful, lacking, features_of, apart, prefix, also_free_in=folder)

    def with_files(gap: Gap) -> Gap:
        case = closed_by.get(gap)
        return gap._replace(closed_by=case, held_as=None if case else held_as.get(gap))

    return audit._replace(
        gaps=tuple(map(with_files, audit.gaps)),
        added=added,
        held=held,
        is_added_elsewhere=is_elsewhere,
        case_folder=folder,
    )


def _write(
    gaps: Sequence[Gap],
    lacking: Mapping[Feature, Gap],
    features_of: FeaturesOf,
    folder: Path,
    prefix: str,
    also_free_in: Path | None = None,
) -> tuple[dict[Gap, Path], tuple[Path, ...]]:
    """Returns the file for each gap that has one, and all the files."""
    first = {gap.input: gap for gap in reversed(gaps)}
    closes: dict[bytes, set[Gap]] = {gap.input: set() for gap in gaps}
    for gap in gaps:
        closes[gap.input].add(gap)
    for text, own in closes.items():
        own |= {lacking[each] for each in features_of(text, first[text].answer) if each in lacking}
    paths: dict[bytes, Path] = {}
    for text, (answer, name) in islice(_in_order(closes, first).items(), MAX_CASES):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            paths[text], _ = save_numbered(folder / (prefix + name), text, answer, also_free_in)
        except OSError as error:
            raise FileError(folder, f"cannot add a case: {error.strerror}") from None
    files = {gap: paths[text] for text in reversed(paths) for gap in closes.get(text, ())}
    files |= {gap: paths[gap.input] for gap in files if gap.input in paths}
    return files, tuple(sorted(paths.values()))


def _in_order(
    closes: Mapping[bytes, set[Gap]], first: Mapping[bytes, Gap]
) -> dict[bytes, tuple[bytes | None, str]]:
    """Inputs, each with its answer and name. Those that close every gap lead. Real faults only
    resemble the gaps, so a small input of each gap's own follows, and then a second."""
    texts = greedy_cover(closes) + [text for text in closes if len(text) <= SMALL_BYTES]
    cases = {text: (_confirmed_answer(first[text]), _name(first[text])) for text in texts}
    for gap in (first[text] for text in closes):
        if gap.second:
            cases.setdefault(gap.second[0], (gap.second[1], _name(gap)))
    return cases


def _confirmed_answer(gap: Gap) -> bytes | None:
    return gap.answer if gap.is_confirmed else None


def _place(plan: Plan) -> tuple[Path, str, bool]:
    """The folder, how its new files' names begin, and whether it is not the problem's own."""
    if subtask := plan.subtask:
        if (home := plan.problem.folder or folder_of_cases(plan)) and subtask.folder:
            return home / subtask.folder, f"{GROUP}-", False
        name = "-".join([plan.problem.name, *re.findall(r"\w+", subtask.name), GROUP])
        return outside_packages() / name, "", True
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
