"""Shrink an input as text. Most proposals are illegal, so a validator must check each."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from judge.reduce.ddmin import delete_blocks

_MAX_COUNTS_TRIED = 4
_MAX_NUMBERS_LOWERED = 200

Rows = list[list[bytes]]
Position = tuple[int, int]


class TextShrinker:
    def __init__(self, text: bytes, fails: Callable[[bytes], bool]) -> None:
        self._rows = [line.split() for line in text.splitlines()]
        self._fails = fails

    def shrink(self) -> None:
        before = None
        while self._rows != before:
            before = self._rows
            delete_blocks(len(self._rows), self._without_lines)
            for row in range(len(self._rows)):
                delete_blocks(_length(self._rows[row]), partial(self._without_items, row))
            if sum(map(len, self._rows)) <= _MAX_NUMBERS_LOWERED:
                for position, _ in list(self._numbers(len(self._rows))):
                    self._lower(position)

    def _attempt(self, rows: Rows) -> bool:
        if still_fails := self._fails(b"".join(b" ".join(row) + b"\n" for row in rows)):
            self._rows = rows
        return still_fails

    def _attempt_with_count(self, rows: Rows, counts: Iterator[Position], amount: int) -> bool:
        """Try a deletion together with lowering a number that may count the deleted things."""
        return any(
            self._attempt(_with(rows, (row, column), int(rows[row][column]) - amount))
            for row, column in islice(counts, _MAX_COUNTS_TRIED)
        ) or self._attempt(rows)

    def _without_lines(self, start: int, size: int) -> bool:
        counts = (position for position, n in self._numbers(start) if size <= n <= len(self._rows))
        rows = self._rows[:start] + self._rows[start + size :]
        return self._attempt_with_count(rows, counts, size)

    def _without_items(self, row: int, start: int, size: int) -> bool:
        length = _length(self._rows[row])
        later = range(row, len(self._rows))
        same_length = [at for at in later if _length(self._rows[at]) == length]
        for chosen in [{row}, set(same_length)][: len(same_length)]:
            rows = [
                _without(line, start, size) if at in chosen else line
                for at, line in enumerate(self._rows)
            ]
            counts = [position for position, number in self._numbers(row) if number == length]
            if start and self._rows[row][0] == b"%d" % (length - 1):  # as in "3 a b c"
                counts.append((row, 0))
            if self._attempt_with_count(rows, reversed(counts), size):
                return True
        return False

    def _lower(self, position: Position) -> None:
        number = int(self._rows[position[0]][position[1]])
        sign, high = (-1 if number < 0 else 1), abs(number)
        if any(self._attempt(_with(self._rows, position, sign * n)) for n in range(min(high, 4))):
            return
        low = 3
        while high - low > 1:
            middle = (low + high) // 2
            if self._attempt(_with(self._rows, position, sign * middle)):
                high = middle
            else:
                low = middle

    def _numbers(self, row_count: int) -> Iterator[tuple[Position, int]]:
        for row, line in enumerate(self._rows[:row_count]):
            for column, token in enumerate(line):
                if _is_number(token):
                    yield (row, column), int(token)


def _is_number(token: bytes) -> bool:
    return len(token) < 20 and token.removeprefix(b"-").isdigit()


def _is_string(line: list[bytes]) -> bool:
    """Whether the line's items are the characters of its one token."""
    return len(line) == 1 and not _is_number(line[0])


def _length(line: list[bytes]) -> int:
    return len(line[0]) if _is_string(line) else len(line)


def _without(line: list[bytes], start: int, size: int) -> list[bytes]:
    if _is_string(line):
        return [line[0][:start] + line[0][start + size :]]
    return line[:start] + line[start + size :]


def _with(rows: Rows, position: Position, number: int) -> Rows:
    row, column = position
    line = [*rows[row][:column], b"%d" % number, *rows[row][column + 1 :]]
    return [*rows[:row], line, *rows[row + 1 :]]
