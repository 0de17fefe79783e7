"""Choose between plain POSIX and the mechanisms that only Linux has."""

import os

from .linux import Linux
from .portable import Portable


def this_system() -> Portable:
    if os.environ.get("JUDGE_PORTABLE") != "1" and Linux.is_supported():
        return Linux()
    return Portable()
