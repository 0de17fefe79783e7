"""The inputs that are worth mutating: each reached something that none before it had."""

import heapq
import re
from collections import deque
from collections.abc import Container, Hashable, Mapping
from random import Random
from typing import NamedTuple

from judge.inputs.generators import Sample
from judge.inputs.mutators import Parent

MAX_INPUT_BYTES = 2048
_MAX_ENTRIES, _MAX_FEATURES, _MAX_KINDS, _RECENT_PER_KIND = 2000, 200_000, 64, 6
_BURST, _RECENT_SHARE, _MAX_GAPS = 64, 0.25, 16
_LEVELS, _FIRST_DISTANCE = 64, 32  # as in build/support/_judge_coverage.py
_TOKENS_READ, _MAX_SMALL_ANSWER = 24, 16
_NUMBER = re.compile(rb"-?\d{1,30}")


class _Entry(NamedTuple):
    spent: float  # on its mutants; the one that has had least is next
    number: int
    cost: float  # of running it, and more if it only came nearer to a branch
    parent: Parent


class Corpus:
    """Nothing in it depends on timing, so a seed always grows the same corpus."""

    def __init__(self, words: Container[bytes]) -> None:
        """An answer that is one of the `words` is a kind of its own."""
        self.offered = self.offered_at_last_feature = 0
        self._words = words
        self._entries: list[_Entry] = []  # a heap
        self._spent = 0.0  # on each of the old entries
        self._features: set[Hashable] = set()
        # The latest inputs with each kind of answer. Rare ones, such as the only "Yes", thus get as
        # many mutants as common ones, and can drift.
        self._recent: dict[Hashable, deque[Sample]] = {}
        self._least_cost: dict[Hashable, float] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def offer(
        self, sample: Sample, features: Mapping[tuple[int, int], int], answer: bytes, steps: int
    ) -> bool:
        """A feature is a program's number, and one that its coverage gave; it comes with a gap.
        Returns whether the input has reached something new."""
        self.offered += 1
        kinds, cost = self._kinds_in(answer), 200.0 + steps + 5 * len(sample.text)
        new = [feature for feature in features if feature not in self._features]
        is_branch = any(feature % _LEVELS < _FIRST_DISTANCE for _, feature in new)
        self.offered_at_last_feature = self.offered if new else self.offered_at_last_feature
        is_branch |= not self._features.issuperset(kinds)
        if (is_branch or new) and len(self._features) < _MAX_FEATURES:
            self._features.update(new, kinds)
            gaps = tuple(dict.fromkeys(filter(None, map(features.get, new))))[:_MAX_GAPS]
            self._add(Parent(sample, gaps), cost, is_branch=is_branch)
        if kinds[0] in self._recent or len(self._recent) < _MAX_KINDS:
            least = self._least_cost[kinds[0]] = min(cost, self._least_cost.get(kinds[0], cost))
            if cost <= 2 * least:
                self._recent.setdefault(kinds[0], deque(maxlen=_RECENT_PER_KIND)).append(sample)
        return is_branch or bool(new)

    def parents(self, count: int, rng: Random) -> list[Parent]:
        """A new entry gets a burst of mutants, and then its turns with the others, by its cost."""
        by_kind, parents = list(self._recent.values()), []
        for _ in range(count if self._entries else 0):
            if rng.random() < _RECENT_SHARE:
                parents.append(Parent(rng.choice(rng.choice(by_kind))))
            else:
                entry = self._entries[0]
                self._spent = max(self._spent, entry.spent)
                heapq.heapreplace(self._entries, entry._replace(spent=entry.spent + entry.cost))
                parents.append(entry.parent)
        return parents

    def _add(self, parent: Parent, cost: float, *, is_branch: bool) -> None:
        if len(self._entries) == _MAX_ENTRIES:
            self._entries.remove(max(self._entries, key=lambda entry: entry.cost))
            heapq.heapify(self._entries)
        burst = _BURST * min(self._least_cost.values(), default=cost)
        entry = _Entry(self._spent - burst, -self.offered, cost * (1 if is_branch else 3), parent)
        heapq.heappush(self._entries, entry)

    def _kinds_in(self, answer: bytes) -> list[Hashable]:
        """That of its first token leads."""
        tokens = answer.split(None, _TOKENS_READ)[:_TOKENS_READ]
        return [*map(self._kind_of, tokens), ("tokens", len(tokens).bit_length())]

    def _kind_of(self, token: bytes) -> Hashable:
        if token.lower() in self._words:
            return token
        if not _NUMBER.fullmatch(token):
            return "text", len(token).bit_length()
        number = int(token)
        return (
            number if -2 <= number <= _MAX_SMALL_ANSWER else (number < 0, number.bit_length() // 8)
        )
