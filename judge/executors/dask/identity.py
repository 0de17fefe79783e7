"""Whether two machines have the same judge. Between releases, the version alone does not say."""

from functools import cache
from pathlib import Path

import judge
from judge.storage.blobs import digest, digest_of_values


@cache
def identity() -> tuple[str, str]:
    root = Path(judge.__file__).parent
    files = sorted(path for path in root.rglob("*.py") if root / "scaffold" not in path.parents)
    return judge.__version__, digest_of_values(*map(digest, files))[:8]


def mismatch(theirs: tuple[str, ...], ours: tuple[str, ...]) -> str:
    if theirs == ours:
        return ""
    shown = 1 if theirs[0] != ours[0] else 2
    there, here = (" ".join(one[:shown]) for one in (theirs, ours))
    return f"it has judge {there}, and this command is judge {here}; install the same version there"
