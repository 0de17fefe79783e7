"""Commands for the user to type."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from judge.storage.files import display_path

_SCRIPT = os.path.abspath(sys.argv[0])


def command(*words: str) -> str:
    return shlex.join([*_own_name(), *words])


def as_word(path: Path) -> str:
    word = display_path(path)
    return f"./{word}" if word.startswith("-") else word


def _own_name() -> list[str]:
    """How to call this judge from here; under `make`, it is not on the PATH."""
    if os.path.basename(_SCRIPT) != "judge":
        return [display_path(Path(sys.executable)), "-m", "judge"]
    on_path = shutil.which("judge")
    if on_path and os.path.samefile(on_path, _SCRIPT):
        return ["judge"]
    word = display_path(Path(_SCRIPT))
    return [word if "/" in word else f"./{word}"]
