"""The inputs that are worth mutating: each reached something that none before it had."""

import re
from collections import deque
from collections.abc import Container, Hashable, Iterable
from dataclasses import dataclass
from random import Random

from judge.inputs.generators import Sample

MAX_INPUT_BYTES = 2048
_MAX_ENTRIES, _MAX_FEATURES, _MAX_KINDS, _RECENT_PER_KIND = 2000, 200_000, 64, 6
_LEVELS, _FIRST_DISTANCE = 64, 32  # as in build/support/_judge_coverage.py
_TOKENS_READ = 24
_NUMBER = re.compile(rb"-?\d{1,30}")


@dataclass
class _Entry:
    sample: Sample
    cost: float  # of running it, and more if it only came nearer to a branch
    picks: int = 1


class Corpus:
    """Nothing in it depends on timing, so a seed always grows the same corpus."""

    def __init__(self, words: Container[bytes]) -> None:
        """An answer that is one of the `words` is a kind of its own."""
        self.offered = self.offered_at_last_branch = 0
        self._words = words
        self._entries: list[_Entry] = []
        self._features: set[Hashable] = set()
        # The latest inputs with each kind of answer. Rare ones, such as the only "Yes", thus get as
        # many mutants as common ones, and can drift.
        self._recent: dict[Hashable, deque[Sample]] = {}
        self._least_cost: dict[Hashable, float] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def offer(
        self, sample: Sample, features: Iterable[tuple[int, int]], answer: bytes, steps: int
    ) -> bool:
        """A feature is a program's number, and one that its coverage gave. Returns whether the
        input has reached something new."""
        self.offered += 1
        kinds, cost = self._kinds_in(answer), 200.0 + steps + 5 * len(sample.text)
        new = [feature for feature in features if feature not in self._features]
        is_branch = any(feature % _LEVELS < _FIRST_DISTANCE for _, feature in new)
        self.offered_at_last_branch = self.offered if is_branch else self.offered_at_last_branch
        is_branch |= not self._features.issuperset(kinds)
        if (is_branch or new) and len(self._features) < _MAX_FEATURES:
            self._features.update(new, kinds)
            self._add(_Entry(sample, cost * (1 if is_branch else 3)))
        if kinds[0] in self._recent or len(self._recent) < _MAX_KINDS:
            least = self._least_cost[kinds[0]] = min(cost, self._least_cost.get(kinds[0], cost))
            if cost <= 2 * least:
                self._recent.setdefault(kinds[0], deque(maxlen=_RECENT_PER_KIND)).append(sample)
        return is_branch or bool(new)

    def parents(self, count: int, rng: Random) -> list[Sample]:
        """Cheap inputs, and those that have had few mutants, are the likeliest."""
        by_kind, parents = list(self._recent.values()), []
        for _ in range(count if self._entries else 0):
            if rng.random() < 0.3:
                parents.append(rng.choice(rng.choice(by_kind)))
            else:
                entry = min(rng.choices(self._entries, k=4), key=_time_spent)
                entry.picks += 1
                parents.append(entry.sample)
        return parents

    def _add(self, entry: _Entry) -> None:
        if len(self._entries) == _MAX_ENTRIES:
            self._entries.remove(max(self._entries, key=_time_spent))
        self._entries.append(entry)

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
        return number if abs(number) < 3 else (number < 0, number.bit_length() // 8)


def _time_spent(entry: _Entry) -> float:
    return entry.picks * entry.cost
