"""Choose the {size} of each batch: from 1 upwards, as far as the problem's programs keep up."""

import math
import random
import threading

from judge.inputs.generators import Recipe
from judge.workflows.searching.schedule import Cost, Schedule

MAX_SIZE = 1000  # nothing says which sizes are legal, and larger ones often are not
MAX_SIZE_IF_BOUNDED = 1_000_000  # by a validator
MAX_SIZE_FOR_LIMITS = 100_000  # with no answers, broken limits are half of what can be found
_MAX_UNWORKABLE = 12  # a generator may need some size to work at all, as for a tree's edges
_INPUTS_TO_GROW, _MAX_BATCH = 4, 16
_SLOW_SECONDS, _BATCH_SECONDS = 0.5, 0.1
_LARGE_BYTES = 2**20


class SizeSchedule(Schedule):
    """Every other batch has the largest size so far, and the rest go back to smaller ones."""

    def __init__(self, seed: int, max_size: int) -> None:
        self.largest_run = 0
        self._why_no_larger = ""
        self._frontier, self._smallest, self._max_size = 1, 1, max_size
        self._seconds: dict[int, float] = {}  # the reference's, by size
        self._batches = 0
        self._rng = random.Random(seed)
        self._lock = threading.Lock()

    def next_batch(self) -> tuple[Recipe, int]:
        with self._lock:
            self._batches += 1
            if self._frontier > self.largest_run and self._batches % 2:
                is_slow = self._cost(self._frontier) > _BATCH_SECONDS
                return Recipe(0, self._frontier), 1 if is_slow else _INPUTS_TO_GROW
            low, high = math.log(self._smallest), math.log(self._frontier + 1)
            size = min(int(math.exp(self._rng.uniform(low, high))), self._frontier)
            size = max(size, self._smallest)
            count = _BATCH_SECONDS / max(self._cost(size), 1e-6)
            return Recipe(0, size), max(1, int(min(count, _MAX_BATCH, size * _INPUTS_TO_GROW)))

    def record(self, recipe: Recipe, cost: Cost) -> None:
        size, reference_seconds, text_bytes = recipe.size, cost.reference_seconds, cost.text_bytes
        with self._lock:
            self._seconds[size] = max(reference_seconds, self._seconds.get(size, 0))
            self.largest_run = max(self.largest_run, size)
            if size != self._frontier:
                return
            if (
                reference_seconds - min(filter(None, self._seconds.values()), default=0)
                > _SLOW_SECONDS
            ):
                self._max_size, self._why_no_larger = size, "the reference got slow."
            elif text_bytes > _LARGE_BYTES:
                self._max_size = size
            self._frontier = min(size + max(1, size // 8), self._max_size)

    def avoids_failure(self, recipe: Recipe, cause: str) -> bool:
        return self._is_too_small(recipe) or self.is_too_large(recipe, cause)

    def _is_too_small(self, recipe: Recipe) -> bool:
        """The generator failed at this size. If none has worked yet, the next is tried."""
        size = recipe.size
        with self._lock:
            if self.largest_run and size >= self._smallest:
                return False
            self._smallest = max(self._smallest, size + 1)
            self._frontier = max(self._frontier, self._smallest)
            return size < _MAX_UNWORKABLE

    def is_too_large(self, recipe: Recipe, cause: str) -> bool:
        size = recipe.size
        with self._lock:
            if size <= self._smallest:
                return False
            if size <= self._max_size:
                self._max_size, self._why_no_larger = size - 1, cause
                self._frontier = min(self._frontier, self._max_size)
                self.largest_run = min(self.largest_run, self._max_size)
            return True

    @property
    def is_cut_short(self) -> bool:
        return bool(self._why_no_larger)

    def summary(self) -> str:
        if not self.largest_run:
            return ""
        cause = " ".join(self._why_no_larger.partition("\nThe input begins")[0].split())
        cause = cause if len(cause) < 400 else f"{cause[:200]} ... {cause[-200:]}"
        return f"{{size}} went up to {self.largest_run:,}" + (f"; then {cause}" if cause else ".")

    def _cost(self, size: int) -> float:
        return max((cost for known, cost in self._seconds.items() if known <= size), default=0)
