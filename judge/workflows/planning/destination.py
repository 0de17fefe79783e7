"""Take the file or folder that a command is to write from among its operands."""

import os
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.storage.archives import SUFFIXES
from judge.storage.files import FileError


def with_destination(options: Options) -> Options:
    """Fails before the work, not after it."""
    if len(options.targets) < 2 - (options.problem is not None):
        raise JudgeError(f"name a problem and what to write, as in: {options.command.examples[0]}")
    *targets, name = options.targets
    require_free(destination := Path(os.path.abspath(name)))
    if not (destination.parent.is_dir() and os.access(destination.parent, os.W_OK)):
        raise FileError(destination, "its folder does not exist, or cannot be written")
    return options._replace(targets=tuple(targets), destination=destination)


def require_free(path: Path) -> None:
    is_a_folder = path.is_dir() and not path.is_symlink() and path.suffix.lower() not in SUFFIXES
    if os.path.lexists(path) and not (is_a_folder and not os.listdir(path)):
        raise FileError(path, "exists already, and is left as it is; name another or remove it")
