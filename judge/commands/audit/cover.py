"""Set cover: few candidates that between them have every goal."""

from collections.abc import Hashable, Mapping, Set
from typing import TypeVar

Candidate = TypeVar("Candidate", bound=Hashable)

_MAX_STEPS = 20_000


def greedy_cover(goals_of: Mapping[Candidate, Set[Hashable]]) -> list[Candidate]:
    """In the order of how much each adds. Of equals, the earlier is taken."""
    chosen, left = [], set().union(*goals_of.values())
    while left:
        chosen.append(best := max(goals_of, key=lambda each: len(goals_of[each] & left)))
        left -= goals_of[best]
    return chosen


def smallest_cover(goals_of: Mapping[Candidate, Set[Hashable]]) -> list[Candidate]:
    """By branch and bound. If that takes too many steps, it is the smallest that was found."""
    best, steps = greedy_cover(goals_of), 0
    having: dict[Hashable, list[Candidate]] = {}
    for candidate, goals in goals_of.items():
        for goal in goals:
            having.setdefault(goal, []).append(candidate)
    stack: list[tuple[list[Candidate], list[Hashable]]]
    stack = [([], sorted(having, key=lambda goal: len(having[goal])))]
    while stack and steps < _MAX_STEPS:
        chosen, left = stack.pop()
        if not left:
            best = min(best, chosen, key=len)
        elif len(chosen) + 1 < len(best):
            for each in having[left[0]]:
                stack.append(([*chosen, each], [g for g in left if g not in goals_of[each]]))
                steps += 1
    return [candidate for candidate in goals_of if candidate in best]
