"""Notice a file that was surely meant as one of the judge's own, but is not called so."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.storage.files import display_path, is_ignored

PROBLEM_SETTINGS = "problem.toml"
# What people save in place of each name.
_NEAR_MISSES = {
    PROBLEM_SETTINGS: r"problems?( ?\(\d+\))?\.(toml|tom|tml|toml\.toml|ya?ml)",
    "judge.toml": r"judge\.(toml|tom|tml|toml\.toml)",
    "inputs.py": r"inputs\.py",
    "check.py": r"check\.py",
    "input.spec": r"inputs?\.spec",
    "reference.py": r"reference\.py",
    "reference.cpp": r"reference\.cpp",
}


def misnamed_files(folder: Path, *names: str) -> Iterator[str]:
    """A warning for each file that is nearly one of these. By default, those of a problem."""
    entries = os.listdir(folder) if os.access(folder, os.R_OK) and folder.is_dir() else []
    for name in names or _NEAR_MISSES.keys() - {"judge.toml"}:
        pattern = re.compile(rf"\s*(?:{_NEAR_MISSES[name]})(\.txt|\.rtf)*\s*", re.IGNORECASE)
        for entry in sorted(filter(pattern.fullmatch, entries)):
            # Some drives ignore letter case, and then it is read.
            is_read = (folder / name).exists() and os.path.samefile(folder / name, folder / entry)
            if not is_read and not is_ignored(entry):
                yield f"{display_path(folder / entry)} is not used; it must be called {name}"
