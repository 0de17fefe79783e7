"""The interface of an executor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from judge.runtime.runner import Runner

Unit = TypeVar("Unit")
Outcome = TypeVar("Outcome")

TICK_SECONDS = 0.1


class Executor(ABC):
    address = ""  # a cluster's

    def can_send(self, value: object) -> bool:
        """Whether other machines would do the units that need this."""
        return False

    @abstractmethod
    def map_unordered(
        self,
        work: Callable[[Unit, Runner], Outcome],
        units: Iterable[Unit],
        record: Callable[[Unit, Outcome], None] = lambda unit, outcome: None,
        is_wanted: Callable[[Unit], bool] = lambda unit: True,
    ) -> Iterator[int]:
        """Do every unit that is still wanted, and yield now and then how many are done.

        Drawing from `units`, `record` and `is_wanted` never run at the same time, so the next
        unit can depend on what was recorded. The first error ends the work and is raised. On a
        cluster, `work`, the units and the outcomes must be picklable.
        """
