"""Commands for the user to type."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from judge.storage.files import shown


def command(*words: str) -> str:
    return shlex.join([*_own_name(), *words])


def as_word(path: Path) -> str:
    word = shown(path)
    return f"./{word}" if word.startswith("-") else word


def _own_name() -> list[str]:
    """How to call this judge from here; under `make`, it is not on the PATH."""
    script = sys.argv[0]
    if os.path.basename(script) != "judge":
        return [shown(Path(sys.executable)), "-m", "judge"]
    on_path = shutil.which("judge")
    if on_path and os.path.samefile(on_path, script):
        return ["judge"]
    word = shown(Path(script))
    return [word if "/" in word else f"./{word}"]
