"""What can be wrong with a spec, or with an input that should obey it."""

from collections.abc import Iterator
from contextlib import contextmanager

from judge.model.errors import JudgeError


class SpecError(JudgeError):
    """A mistake or a contradiction in a spec."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.line, self.cause = line, cause


class IllegalInput(Exception):
    """`line` is the line of the spec that the input breaks, if there is one."""

    def __init__(self, cause: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.line = line


class InputTooLarge(IllegalInput):
    """An input that is being generated has grown past its size."""


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Code that reads one line raises ValueError with the cause. This adds the line."""
    try:
        yield
    except ValueError as error:
        raise SpecError(number, str(error)) from None
