"""The choices that generating an input leaves open."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from typing import Any

from judge.spec.graphs import Edge, GraphRequest
from judge.spec.instance import Instance, Ranges
from judge.spec.layout import Field, Role

MAX_SIZE = 10**9  # a size that no limit is above


class Chance:
    """The randomness of one input. `check_time` may raise, to end a long input early."""

    def __init__(self, rng: Random, check_time: Callable[[], None] = lambda: None) -> None:
        self.rng, self.check_time = rng, check_time

    def pick(self, low: int, high: int) -> int:
        if high - low < 2**48:
            return low + int(self.rng.random() * (high - low + 1))
        return self.rng.randint(low, high)


class ValueSampler(Chance, ABC):
    size = MAX_SIZE  # about how long its lists are

    def column(self, instance: Instance, field: Field, room: int = 1) -> list[Any] | None:
        """With decimals as whole numbers. None if a row has no value to choose."""
        rows = instance.rows(field.scope)
        if field.length:
            return self.strings(field, instance.columns[field.length])
        if field.words or field.role is Role.KIND:
            return self.choices(field, field.words or tuple(range(int(field.high) + 1)), rows)
        if (ranges := instance.ranges(field)).has_an_empty_row:
            return None
        return self.sizes(field, ranges) if field.is_size else self.numbers(field, ranges, room)

    @abstractmethod
    def sizes(self, field: Field, ranges: Ranges) -> list[int]:
        """Counts and lengths."""

    @abstractmethod
    def numbers(self, field: Field, ranges: Ranges, room: int) -> list[int]:
        """`room` is how many neighbouring numbers the field's rules need to choose from."""

    @abstractmethod
    def choices(self, field: Field, options: tuple[Any, ...], rows: int) -> list[Any]: ...

    @abstractmethod
    def strings(self, field: Field, lengths: list[int]) -> list[str]: ...

    @abstractmethod
    def edges(self, fields: tuple[Field, ...], request: GraphRequest) -> list[Edge]: ...
