"""What `debug` prepares. The command line starts it, since it needs the terminal."""

from pathlib import Path
from typing import NamedTuple


class Debugger(NamedTuple):
    command: tuple[str, ...]
    folder: Path  # to work in
    environment: tuple[tuple[str, str], ...]
    stack_bytes: int
    introduction: str
