"""Values that are computed once and shared between threads."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Other threads that need this key wait. If `compute` raises, the next call tries again."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._values:
                self._values[key] = compute()
            value: Value = self._values[key]
            return value
