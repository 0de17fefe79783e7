"""Connect to a scheduler, and see that it and its workers can do the judge's work."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import distributed

from judge import __version__
from judge.executors.dask.identity import identity, mismatch
from judge.model.errors import JudgeError

PATIENCE_SECONDS = 10
_DEFAULT_PORT = 8786
# As text, since a function could not be unpickled where the judge is missing or different.
_ASK_VERSION = "__import__('importlib').util.find_spec('judge') and __import__('judge').__version__"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A Dask client."""
    # Dask's own reports of trouble are tracebacks; what matters is raised here in plain words.
    logging.disable(logging.CRITICAL)
    warnings.filterwarnings("ignore", module=r"(distributed|dask|judge\.cluster)(\.|$)")
    has_port = address.rpartition(":")[2].isdigit()
    try:
        client = distributed.Client(
            address if has_port else f"{address}:{_DEFAULT_PORT}",
            timeout=PATIENCE_SECONDS / 2,
            set_as_default=False,
        )
    except Exception as error:  # each kind of address fails in its own way
        cause = "no Dask scheduler answers there" if isinstance(error, OSError) else error
        raise JudgeError(f"--cluster {address}: {cause}") from None
    try:
        _check(client, address)
        yield client
    finally:
        with suppress(Exception):
            client.close(timeout=2)


def _check(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
    except TimeoutError:
        raise JudgeError(f"--cluster {address}: the scheduler has no workers") from None
    try:
        versions = {
            f"the worker {name}": it for name, it in client.run(eval, _ASK_VERSION, {}).items()
        }
        versions["the scheduler"] = client.run_on_scheduler(eval, _ASK_VERSION, {})
        complaints = {
            name: mismatch((it,), (__version__,)) if it else "the judge is not installed there"
            for name, it in versions.items()
        }
        if not any(complaints.values()):
            found = client.run(identity).items()
            complaints = {f"the worker {name}": mismatch(it, identity()) for name, it in found}
    except Exception as error:
        cause = f"cannot tell which version of the judge it has: {error}"
        raise JudgeError(f"--cluster {address}: {cause}") from None
    for name, message in complaints.items():
        if message:
            raise JudgeError(f"--cluster {address}: {name}: {message}")
