"""Connect to a scheduler, and see that it and its workers can do the judge's work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import distributed

import judge
from judge import __version__
from judge.model.errors import JudgeError
from judge.storage.blobs import digest, digest_of_values

TIMEOUT_SECONDS = 10
_DEFAULT_PORT = 8786
# As text, since a function could not be unpickled where the judge is missing or different.
_ASK_VERSION = "__import__('importlib').util.find_spec('judge') and __import__('judge').__version__"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A Dask client."""
    has_port = address.rpartition(":")[2].isdigit()
    try:
        full = address if has_port else f"{address}:{_DEFAULT_PORT}"
        client = distributed.Client(full, timeout=TIMEOUT_SECONDS / 2, set_as_default=False)
    except Exception as error:  # each kind of address fails in its own way
        cause = "no Dask scheduler answers there" if isinstance(error, OSError) else error
        raise JudgeError(f"--cluster {address}: {cause}") from None
    try:
        _check(client, address)
        yield client
    finally:
        with suppress(Exception):
            client.close(timeout=2)


@cache
def identity() -> tuple[str, str]:
    """Between releases, the version alone does not show that two machines have the same judge."""
    root = Path(judge.__file__).parent
    files = sorted(path for path in root.rglob("*.py") if root / "scaffold" not in path.parents)
    return judge.__version__, digest_of_values(*map(digest, files))[:8]


def mismatch(theirs: tuple[str, ...], ours: tuple[str, ...]) -> str:
    if theirs == ours:
        return ""
    if not theirs[0]:
        return "the judge is not installed there"
    shown = 1 if theirs[0] != ours[0] else 2
    there, here = (" ".join(parts[:shown]) for parts in (theirs, ours))
    return f"it has judge {there}, and this command is judge {here}; install the same version there"


def _check_libraries(client: Any, address: str) -> None:
    """Dask's messages are pickles, which other versions fail on with no word of the cause."""
    try:
        found = client.get_versions()
    except Exception:  # the check of the judge's version reports this
        return
    machines = {"the scheduler": found["scheduler"]}
    machines |= {f"the worker {name}": versions for name, versions in found["workers"].items()}
    for machine, versions in machines.items():
        for package, title, parts in (("python", "Python", 2), ("distributed", "Dask", 3)):
            there, here = (
                ".".join(str(side["packages"].get(package)).split(".")[:parts])
                for side in (versions, found["client"])
            )
            if there != here:
                cause = f"it has {title} {there}, and this command has {here}"
                raise JudgeError(f"--cluster {address}: {machine}: {cause}; use the same version")


def _check(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=TIMEOUT_SECONDS)
    except TimeoutError:
        raise JudgeError(f"--cluster {address}: the scheduler has no workers") from None
    _check_libraries(client, address)
    try:
        answers = client.run(eval, _ASK_VERSION, {})
        versions = {f"the worker {name}": version for name, version in answers.items()}
        versions["the scheduler"] = client.run_on_scheduler(eval, _ASK_VERSION, {})
        errors = {name: mismatch((version,), (__version__,)) for name, version in versions.items()}
        if not any(errors.values()):
            found = client.run(identity).items()
            errors = {f"the worker {name}": mismatch(theirs, identity()) for name, theirs in found}
    except Exception as error:
        cause = f"cannot tell which version of the judge it has: {error}"
        raise JudgeError(f"--cluster {address}: {cause}") from None
    for name, message in errors.items():
        if message:
            raise JudgeError(f"--cluster {address}: {name}: {message}")
