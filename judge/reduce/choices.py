"""Shrink the random choices behind an input, so the result is one that its generator can make."""

import math
import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from judge.reduce.ddmin import delete_blocks

MAX_CHOICES = 500  # Hypothesis's budget is about 8 KB of them
_COUNTS_PROBED_IF_LONG = 8
_FEW_CHOICES = 12
_LOW_COUNTS, _RESAMPLES = 2, 20
_MAX_FRUITLESS = 100  # how many new inputs Hypothesis may try without finding a shorter one

# Runs the generator on some choices. Gives its text and the choices that it used, unless it fails.
Replay = Callable[[list[int]], tuple[bytes, list[int]] | None]


Predicate = Callable[[list[int]], bool | None]  # whether they fail, or None to stop


class ChoiceShrinker:
    def __init__(self, choices: list[int], replay: Replay, fails: Callable[[bytes], bool]) -> None:
        self.choices = choices
        self._replay = replay
        self._fails = fails
        self._shortest = math.inf
        self._fruitless: set[int] = set()

    def shrink(self, run_hypothesis: Callable[[list[int], Predicate], None]) -> None:
        self._lower_counts()
        while len(self.choices) <= MAX_CHOICES:
            self._fruitless.clear()
            run_hypothesis(self.choices, self._attempt_unless_stalled)
            before = len(self.choices)
            self._lower_counts()
            if len(self.choices) == before:
                break
        if len(self.choices) <= _FEW_CHOICES:
            self._lower_each()
            for at in range(len(self.choices)):
                self._move_towards_zero(at)

    def _lower_each(self) -> None:
        """Lower each choice by bisection, since Hypothesis may have been stopped early."""
        at = 0
        while at < len(self.choices):
            low = 0
            while at < len(self.choices) and low < (high := self.choices[at]):
                middle = (low + high) // 2 if low else 0
                self._attempt(self._lowered(at, high - middle))
                if self.choices[at : at + 1] == [high]:
                    low = middle + 1
            at += 1

    def _move_towards_zero(self, at: int) -> None:
        """The lowest choice of randint(-9, 9) is -9, but the plainest number is 0."""
        if at >= len(self.choices) or (zero := self._choice_of_zero(at)) is None:
            return
        low, high = -1, abs(self.choices[at] - zero)  # distances from it: one passes, one fails
        side = 1 if self.choices[at] > zero else -1
        while high - low > 1:
            middle = (low + high) // 2 if low >= 0 else 0
            choices = [*self.choices[:at], zero + side * middle, *self.choices[at + 1 :]]
            if (made := self._replay(choices)) and made[1] == choices and self._fails(made[0]):
                self.choices, high = choices, middle
            else:
                low = middle

    def _choice_of_zero(self, at: int) -> int | None:
        """If this choice shows as one number that could be negative, what makes that number 0."""
        texts = [self._replay(self._lowered(at, self.choices[at] - value)) for value in (0, 1)]
        lowest, next_ = (made[0].split() if made else [] for made in texts)
        changes = [pair for pair in zip(lowest, next_, strict=False) if pair[0] != pair[1]]
        with suppress(ValueError):
            if len(changes) == 1 and int(changes[0][0]) + 1 == int(changes[0][1]) <= 0:
                return -int(changes[0][0])
        return None

    def _attempt_unless_stalled(self, choices: list[int]) -> bool | None:
        return None if len(self._fruitless) > _MAX_FRUITLESS else self._attempt(choices)

    def _attempt(self, choices: list[int]) -> bool:
        made = self._replay(choices)
        self._fruitless.add(hash(made[0] if made else tuple(choices)))
        if made is None or not self._fails(made[0]):
            return False
        if len(made[0]) < self._shortest:
            self._shortest = len(made[0])
            self._fruitless.clear()
        self.choices = min(self.choices, made[1], key=lambda used: (len(used), used))
        return True

    def _lower_counts(self) -> None:
        """Lower each choice that counts items, together with deleting some of those items.

        Hypothesis sees a flat list, so it would make only one of those two changes at a time.
        """
        at = 0
        while at < len(self.choices):
            if len(self.choices) > MAX_CHOICES and at == _COUNTS_PROBED_IF_LONG:
                return
            if self.choices[at] and (made := self._replay(self._lowered(at, 1))):
                stride = len(self.choices) - len(made[1])  # the choices in one item
                # An item's choices lie together, or apart in two arrays of that many items.
                for arrays in (1, 2):
                    if stride > 0 and stride % arrays == 0 and at < len(self.choices):
                        width = stride // arrays
                        places = (len(self.choices) - at - 1 + width - 1) // width
                        delete_blocks(places + 1, partial(self._without_items, at, width, arrays))
                if stride > 0:
                    self._resample(at)
            at += 1

    def _resample(self, at: int) -> None:
        """Try the lowest counts with the later choices resampled, for items that are scattered."""
        rng = random.Random(at)
        for count in range(_LOW_COUNTS):
            for _ in range(_RESAMPLES):
                later = self.choices[at + 1 :]
                if not later or count >= self.choices[at] or len(later) > MAX_CHOICES:
                    return
                self._attempt([*self.choices[:at], count, *rng.choices(later, k=len(later))])

    def _without_items(self, at: int, width: int, arrays: int, start: int, size: int) -> bool:
        before = len(self.choices)
        first = at + 1 + start * width
        if first >= before or size > self.choices[at]:
            return False
        choices = self._lowered(at, size)
        array_length = (self.choices[at] + 1) * width  # if the count is drawn from 1 upwards
        for array in reversed(range(arrays)):
            begin = first + array * array_length
            del choices[begin : begin + size * width]
        return self._attempt(choices) and len(self.choices) < before

    def _lowered(self, at: int, amount: int) -> list[int]:
        return [*self.choices[:at], self.choices[at] - amount, *self.choices[at + 1 :]]
