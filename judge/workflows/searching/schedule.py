"""Choose how large the inputs of each batch are."""

import threading
from abc import ABC, abstractmethod
from collections import Counter
from itertools import product
from typing import NamedTuple

from judge.inputs.generators import Recipe
from judge.spec.extremes import EXTREMES
from judge.spec.model import Spec
from judge.spec.sampling.base import MAX_SIZE


class Cost(NamedTuple):
    """Of a batch."""

    seconds: float  # on the clock, for all of it
    reference_seconds: float  # for its heaviest input
    text_bytes: int  # likewise
    new_inputs: int | None = None  # that had not been run before, if that is known
    is_cut_short: bool = False  # it took far longer than was meant, so the rest was left


class Schedule(ABC):
    @abstractmethod
    def next_batch(self) -> tuple[Recipe, int]:
        """A recipe but for its seed, and how many inputs to make by it."""

    @abstractmethod
    def record(self, recipe: Recipe, cost: Cost) -> None:
        """A batch has been run."""

    @abstractmethod
    def is_too_large(self, recipe: Recipe, cause: str) -> bool:
        """A program gave up on this recipe. Returns whether smaller ones can go on."""

    def avoids_failure(self, recipe: Recipe, cause: str) -> bool:
        """The generator failed on this recipe. Returns whether other sizes can go on."""
        return False

    @property
    @abstractmethod
    def is_cut_short(self) -> bool:
        """Whether a program has kept the inputs smaller than they might be."""

    @property
    def has_extremes_left(self) -> bool:
        return False

    def summary(self) -> str:
        return ""


_SIZES = (1, 2, 3, 4, 6, 9, 14, 25, 50, 100, 200, 1000, 5000, 30_000, MAX_SIZE)
_SIZE_SHARES = (1, 2, 3, 4, 4, 4, 3, 2, 2, 2, 1.5, 1, 0.7, 0.5, 0.5)
_BITS = (1, 2, 3, 5, 7, 10, 14, 20, 30, None)
_BIT_SHARES = (2, 4, 3, 2, 1.5, 1, 0.5, 0.5, 0.5, 5)
_QUICK_SECONDS = 0.15  # a reference this slow may be far slower at the next step
_BATCH_SECONDS, _MAX_BATCH = 0.1, 200
_SECONDS_TO_GROW, _MAX_GROWTH = 1.0, 3  # later batches are longer, as each starts every program
_LARGE = 200  # a size above this is first tried once, and at its extremes
_HARMLESS_SIZES, _HARMLESS_BITS = 5, 4  # so many of each
_EXTREME_SHARE, _EXTREME_SHARE_ALONE = 0.35, 0.6  # of the time; the second is with no reference
_FIRST_VISIT_WEIGHT = 0.4  # of what it is expected to cost
_FIRST_GUESS = _BATCH_SECONDS / 24  # for one input of a new size, at the least
_LEAST_NOVELTY = 0.02

_Cell = tuple[int, int]  # indexes of a size and of a number of bits


class SpecSchedule(Schedule):
    """Shares the time among sizes and magnitudes. Each is tried once one below it was quick.

    Those that keep giving the same inputs get less of it. The largest inputs with the largest
    values get more, until each of their extremes has been tried.
    """

    def __init__(self, spec: Spec, max_size: int = MAX_SIZE, *, has_reference: bool = True) -> None:
        largest = max((field.high for field in spec.fields if field.is_size), default=0)
        others = (field for field in spec.fields if field.is_number and not field.is_size)
        reach = max((field.high - field.low for field in others), default=0)
        self._sizes = [at for at, size in enumerate(_SIZES) if size < largest] + [len(_SIZES) - 1]
        self._sizes = [at for at in self._sizes if min(_SIZES[at], largest) <= max_size]
        self._bits = [at for at, bits in enumerate(_BITS) if bits and 2**bits < reach] + [
            len(_BITS) - 1
        ]
        self._largest = largest
        self._spent: dict[_Cell, float] = {(0, 0): 0}  # for those that are open
        self._per_input: dict[_Cell, float] = {(0, 0): _BATCH_SECONDS / 2}
        self._counts: dict[Recipe, tuple[_Cell, int]] = {}
        self._least_seconds = 1.0  # the reference's start-up
        self._closed: set[_Cell] = set()
        self._visits, self._extremes = Counter[_Cell](), Counter[_Cell]()
        self._seconds = self._urgent_seconds = 0.0
        self._top_size_reached = -1  # with the largest values
        self._has_reference = has_reference
        self._lock = threading.Lock()

    def next_batch(self) -> tuple[Recipe, int]:
        with self._lock:
            cell, is_urgent = self._next_cell()
            seconds = self._per_input[cell]
            growth = min(1 + self._seconds / _SECONDS_TO_GROW, _MAX_GROWTH)
            count = max(1, int(growth * min(_BATCH_SECONDS / seconds, _MAX_BATCH)))
            extreme = self._extremes[cell] if is_urgent and self._has_extremes(cell) else None
            if extreme is not None or (not self._visits[cell] and self._size(cell) > _LARGE):
                count = 1
            self._visits[cell] += 1
            self._extremes[cell] += extreme is not None
            if cell[1] == len(self._bits) - 1:
                self._top_size_reached = max(self._top_size_reached, cell[0])
            self._spent[cell] += 0.005  # so that another job takes another
            recipe = Recipe(0, _SIZES[self._sizes[cell[0]]], bits=_BITS[self._bits[cell[1]]])
            recipe = recipe._replace(extreme=extreme)
            self._counts[recipe] = cell, count
            return recipe, count

    def record(self, recipe: Recipe, cost: Cost) -> None:
        with self._lock:
            cell, count = self._counts[recipe._replace(seed=0)]
            count = (cost.new_inputs or 1) if cost.is_cut_short else count
            self._seconds += cost.seconds
            self._urgent_seconds += cost.seconds * (recipe.extreme is not None)
            novelty = 1 if cost.new_inputs is None else cost.new_inputs / count
            self._spent[cell] += cost.seconds / min(max(novelty, _LEAST_NOVELTY), 1)
            self._per_input[cell] = per_input = max(cost.seconds / count, 1e-4)
            self._least_seconds = min(self._least_seconds, cost.reference_seconds or 1)
            if cost.reference_seconds - self._least_seconds >= _QUICK_SECONDS:
                self._closed |= {(cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)}
                return
            for later in self._cells_after(cell):
                growth = self._size(later) / max(1, self._size(cell))
                guess = max(per_input * growth, _FIRST_GUESS)
                self._per_input.setdefault(later, guess)
                self._spent.setdefault(later, _FIRST_VISIT_WEIGHT * max(guess, _BATCH_SECONDS))

    def is_too_large(self, recipe: Recipe, cause: str) -> bool:
        with self._lock:
            cell, _ = self._counts[recipe._replace(seed=0)]
            self._closed |= {cell} if any(cell) else set()
            return any(cell)

    @property
    def is_cut_short(self) -> bool:
        return bool(self._closed)

    @property
    def has_extremes_left(self) -> bool:
        with self._lock:
            return any(self._is_urgent(cell) and self._is_open(cell) for cell in self._spent)

    def _size(self, cell: _Cell) -> float:
        return float(min(_SIZES[self._sizes[cell[0]]], self._largest))

    def _is_open(self, cell: _Cell) -> bool:
        return not any(cell[0] >= size and cell[1] >= bits for size, bits in self._closed)

    def _next_cell(self) -> tuple[_Cell, bool]:
        """Also returns whether it is chosen for being urgent."""
        cells = [cell for cell in self._spent if self._is_open(cell)] or [(0, 0)]
        if urgent := max(filter(self._is_urgent, cells), default=None):
            share = _EXTREME_SHARE if self._has_reference else _EXTREME_SHARE_ALONE
            expected = _FIRST_VISIT_WEIGHT * self._per_input[urgent]
            if self._urgent_seconds + expected <= share * self._seconds:
                return urgent, True
        return min(
            cells, key=lambda cell: (self._spent[cell] / self._share(cell), sum(cell))
        ), False

    def _cells_after(self, cell: _Cell) -> list[_Cell]:
        """Those that may be tried once it was quick. Small sizes and magnitudes need no steps."""
        (size, bits), top = cell, len(self._bits) - 1
        cells = [(size + 1, bits), (size, bits + 1)]
        if cell == (0, 0):
            cells += product(range(_HARMLESS_SIZES), range(_HARMLESS_BITS))
        if bits >= _HARMLESS_BITS - 1 or not self._has_reference:
            cells.append((size, top))
        return [(size, bits) for size, bits in cells if size < len(self._sizes) and bits <= top]

    def _has_extremes(self, cell: _Cell) -> bool:
        """Whether some are still to be tried."""
        is_top = self._sizes[cell[0]] == len(_SIZES) - 1
        wanted = len(EXTREMES) if is_top else self._size(cell) > _LARGE
        return _BITS[self._bits[cell[1]]] is None and self._extremes[cell] < wanted

    def _is_urgent(self, cell: _Cell) -> bool:
        """Whether it has extremes to try, or is the next step towards them."""
        is_next = cell[1] == len(self._bits) - 1 and cell[0] > self._top_size_reached
        return is_next or self._has_extremes(cell)

    def _share(self, cell: _Cell) -> float:
        is_largest = self._sizes[cell[0]] == len(_SIZES) - 1 and self._largest <= _LARGE
        return (3 if is_largest else _SIZE_SHARES[self._sizes[cell[0]]]) * _BIT_SHARES[
            self._bits[cell[1]]
        ]
