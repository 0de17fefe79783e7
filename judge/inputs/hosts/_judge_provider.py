"""The only user of Hypothesis's provider interface, which any release may change."""

from typing import Any, NoReturn

from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider


def replaying_backend(values: list[int]) -> str:
    """Register a backend on which `lists(integers())` draws just this list. Returns its name."""

    class Replay(PrimitiveProvider):
        lifetime = "test_case"
        drawn = 0

        def draw_boolean(self, *args: Any, **kwargs: Any) -> bool:
            return self.drawn < len(values)  # whether the list goes on

        def draw_integer(self, *args: Any, **kwargs: Any) -> int:
            self.drawn += 1
            return values[self.drawn - 1]

        def draw_float(self, *args: Any, **kwargs: Any) -> NoReturn:
            raise TypeError("a list of integers holds nothing else")

        draw_string = draw_bytes = draw_float

    AVAILABLE_PROVIDERS["replay"] = Replay
    return "replay"
