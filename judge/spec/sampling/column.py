"""The values of one field, while its rules repair them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from judge.spec.instance import Instance
from judge.spec.layout import Field
from judge.spec.sampling.base import Chance

_ROWS_BETWEEN_TIME_CHECKS = 1024


class Column:
    """Decimals are whole numbers here, as in `Instance.scaled`."""

    def __init__(
        self, instance: Instance, field: Field, chance: Chance, *, is_distinct: bool
    ) -> None:
        self.instance, self.field, self.chance, self.rng = instance, field, chance, chance.rng
        self.is_distinct = is_distinct
        self.values: list[Any] = instance.scaled(field)
        self.attempt = 0  # how many rounds of repair have gone before
        self.lows: list[int] = []
        self.highs: list[int] = []
        if field.is_number:
            ranges = instance.ranges(field, with_estimates=False)
            self.lows, self.highs = list(ranges.lows), list(ranges.highs)

    def publish(self) -> None:
        self.instance.store(self.field, list(self.values))

    def spans(self) -> Iterable[tuple[int, int]]:
        return self.instance.spans(self.field.scope)

    def scaled(self, value: Any) -> Any:
        return int(value * self.field.scale) if self.field.is_number else value

    def set_nearest(self, row: int, value: int) -> None:
        self.values[row] = max(self.lows[row], min(self.highs[row], value))

    def redraw(self, row: int, tries: int | None = None) -> None:
        """Near its value at first, and further off with each try."""
        field, value = self.field, self.values[row]
        tries = self.attempt if tries is None else tries
        if row % _ROWS_BETWEEN_TIME_CHECKS == 0:
            self.chance.check_time()
        if field.words:
            self.values[row] = self.rng.choice(field.words)
        elif field.alphabet:
            self.values[row] = "".join(self.rng.choices(field.alphabet[: 2 + tries], k=len(value)))
        elif (low := self.lows[row]) <= (high := self.highs[row]):
            value = max(low, min(high, value))
            reach = 1 + (tries if field.is_size else 2 ** (tries // 2))
            self.values[row] = self.chance.pick(max(low, value - reach), min(high, value + reach))

    def move_to_first(
        self, rows: Iterable[int], candidates: Callable[[int], Iterable[int]]
    ) -> None:
        """Give each row the first of its candidates. In a distinct list, that is an unused one."""
        field, values = self.field, self.values
        is_distinct = self.is_distinct and field.scope.parent
        owners = self.instance.owners(field.scope.outer, field.scope) if is_distinct else []
        used = set(zip(owners, values, strict=False))
        for row in rows:
            if row % _ROWS_BETWEEN_TIME_CHECKS == 0:
                self.chance.check_time()
            for value in candidates(row):
                if not owners or (owners[row], value) not in used:
                    values[row] = value
                    used.update([(owners[row], value)] if owners else ())
                    break

    def shift_sum(self, rows: Sequence[int], change: int) -> None:
        """Share a change among the rows, by how much room each has."""
        values, step = self.values, 1 if change > 0 else -1
        ends = self.highs if change > 0 else self.lows
        rooms = [max(0, (ends[row] - values[row]) * step) for row in rows]
        total = max(1, sum(rooms))
        shares = [min(room, room * abs(change) // total) for room in rooms]
        with_room = [at for at, room in enumerate(rooms) if room > shares[at]]
        for at in self.rng.sample(with_room, min(len(with_room), abs(change) - sum(shares))):
            shares[at] += 1
        for row, share in zip(rows, shares, strict=True):
            values[row] += share * step

    def outwards(self, row: int, start: int, step: int) -> Iterable[int]:
        """The numbers in the row's range that are some steps from `start`, nearest first. A size
        goes down first, so that it stays within what was asked for."""
        low, high = self.lows[row], self.highs[row]
        below = min(start, high - (high - start) % step)
        above = max(start + step, low + (start - low) % step)
        downwards, upwards = range(below, low - 1, -step), range(above, high + 1, step)
        is_down_first = self.field.is_size or self.rng.random() < 0.5
        for numbers in (downwards, upwards) if is_down_first else (upwards, downwards):
            yield from numbers
