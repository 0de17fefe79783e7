"""Which inputs a program is too slow for, by their size."""

from collections import Counter


class SlowSizes:
    """A size is the length of an input's longest token, and the bits of its own length."""

    def __init__(self) -> None:
        self._timeouts, self._answers = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
        self._slow: set[tuple[int, int]] = set()

    def add(self, text: bytes, *, is_timeout: bool) -> None:
        size = self._size(text)
        (self._timeouts if is_timeout else self._answers)[size] += 1
        if self._timeouts[size] > self._answers[size] + 1:
            self._slow.add(size)

    def __contains__(self, text: bytes) -> bool:
        """Whether inputs that are no larger have mostly been too slow."""
        if not self._slow:
            return False
        token, bits = self._size(text)
        return any(token >= slow[0] and bits >= slow[1] for slow in self._slow)

    def _size(self, text: bytes) -> tuple[int, int]:
        return max(map(len, text.split()), default=0), len(text).bit_length()
