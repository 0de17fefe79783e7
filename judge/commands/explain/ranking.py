"""Rank a solver's lines by what its edits and its coverage say of them."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from judge.commands.explain.experiment import Edit
from judge.commands.explain.result import Reason, SuspectLine

_MAX_SUSPECTS = 10


def rank_lines(
    source: Sequence[str],
    coverage: Mapping[int, float],
    edits: Sequence[Edit],
    *,
    fixed_lines: Collection[int],
    crash_line: int | None,
    counts_if_slow: Mapping[int, int],
) -> tuple[SuspectLine, ...]:
    by_line: dict[int, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_line[edit.mutant.line].append(edit)
    suspects, most = [], max(counts_if_slow.values(), default=0)
    for line in {*coverage, *by_line, *filter(None, [crash_line])}:
        best = max(map(_worth, by_line[line]), default=0)
        heat = counts_if_slow.get(line, 0) / (most or 1)
        score = best + 0.2 * coverage.get(line, 0) + 0.5 * heat + 0.3 * (line in fixed_lines)
        reasons = {
            Reason.CRASH: line == crash_line,
            Reason.FIX: any(edit.is_fix for edit in by_line[line]),
            Reason.PARTIAL_FIX: any(edit.mended and not edit.broken for edit in by_line[line]),
            Reason.TIME: heat == 1,
        }
        reason = next((each for each, holds in reasons.items() if holds), Reason.COVERAGE)
        if 0 < line <= len(source):
            score = round(score + 10 * (line == crash_line), 4)
            suspects.append(SuspectLine(line, source[line - 1], score, reason))
    return tuple(sorted(suspects, key=lambda each: (-each.score, -each.line))[:_MAX_SUSPECTS])


def _worth(edit: Edit) -> float:
    mended = edit.mended / (edit.failing + 0.5)
    kept = 1 - edit.broken / max(1, edit.passing)
    worth = mended * kept**3 * (0.6 if edit.broken else 1) + 0.3 * edit.is_fix
    return worth * math.exp(-0.2 * edit.mutant.cost)
