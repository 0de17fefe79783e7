"""Rank a solver's lines by what its edits and its coverage say of them.

A score is a sum of evidence, in log odds. The weights were fitted on real wrong submissions.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from judge.commands.explain.experiment import Edit
from judge.commands.explain.result import Reason, SuspectLine

_MAX_SUSPECTS = 10
_CRASH = 100  # more than all other evidence together
_HIGHEST_COST, _COST_OF_DROPPING_AN_OUTPUT = 2.5, 0.8
_READS = re.compile(r"\b(input|scanf|cin|readline|next[A-Z]\w+)\b")
_PRINTS = re.compile(r"\b(print\w*|puts|cout)\b")


def rank_lines(
    source: Sequence[str],
    coverage: Mapping[int, float],
    edits: Sequence[Edit],
    *,
    always_fails: bool,
    fixed_lines: Collection[int],
    crash_line: int | None,
    counts_if_slow: Mapping[int, int],
) -> tuple[SuspectLine, ...]:
    """`coverage` has each line's Ochiai coefficient."""
    by_line: dict[int, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_line[edit.mutant.line].append(edit)
    suspects, most = [], max(counts_if_slow.values(), default=0)
    for line in {*coverage, *by_line, crash_line or 0}.intersection(range(1, len(source) + 1)):
        text, own, heat = source[line - 1], by_line[line], counts_if_slow.get(line, 0) / (most or 1)
        score = sum(_evidence_of(own)) + 3.0 * coverage.get(line, 0) + 3 * heat
        score += 1.0 * (line in fixed_lines) + _CRASH * (line == crash_line)
        score += 2.0 * bool(always_fails and _PRINTS.search(text)) - 0.5 * bool(_READS.search(text))
        score += 1.2 * line / len(source) + 0.3 * min(len(text.strip()), 80) / 80
        reasons = {
            Reason.CRASH: line == crash_line,
            Reason.FIX: any(edit.is_fix for edit in own),
            Reason.PARTIAL_FIX: any(edit.mended and not edit.broken for edit in own),
            Reason.TIME: heat == 1,
        }
        reason = next((each for each, holds in reasons.items() if holds), Reason.COVERAGE)
        suspects.append(SuspectLine(line, text, round(score, 3), reason))
    return tuple(sorted(suspects, key=lambda each: (-each.score, each.line))[:_MAX_SUSPECTS])


def _evidence_of(edits: Sequence[Edit]) -> Iterator[float]:
    """Of each kind, the best that one of a line's edits gives."""
    if edits:
        yield 0.7
        yield from map(max, zip(*map(_evidence, edits), strict=True))


def _evidence(edit: Edit) -> tuple[float, ...]:
    simplicity, runs = _HIGHEST_COST - edit.mutant.cost, edit.failing + 1
    harmless = not edit.broken
    kept = (1 - edit.broken / max(1, edit.passing)) ** 3 * (1 if harmless else 0.6)
    is_dropped_output = edit.mutant.cost <= _COST_OF_DROPPING_AN_OUTPUT
    return (
        edit.is_fix * (1.2 + 0.4 * simplicity),
        edit.mended / runs * kept * (0.5 + 1.1 * simplicity),
        edit.mended / runs * 1.7,
        bool(edit.mended and edit.passing) * harmless * 0.8,
        edit.altered / runs * 1.3 * harmless * (edit.passing > 0),
        edit.progress / runs * harmless * (4 if is_dropped_output else 0.3),
    )
