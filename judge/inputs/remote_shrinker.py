"""Let Hypothesis shrink a value in a host's process, while the judge tests each candidate."""

import marshal
import os
import select
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from judge.inputs.host import Host
from judge.model.errors import BrokenProblem, Interrupted
from judge.runtime.runner import Runner

_ANSWERS = {True: b"y", False: b"n", None: b"x"}
_POLL_SECONDS = 0.01


class RemoteShrinker:
    """The host writes a candidate to a file, signals on one named pipe and reads the other."""

    def __init__(self, host: Host, check_time: Callable[[], None], scratch: Path) -> None:
        self._host = host
        self._check_time = check_time
        self._runner = Runner(scratch)  # the caller's is busy with the candidates
        self._thread: threading.Thread | None = None
        self._questions, self._answers = (
            _open_pipe(self._runner.folder / name) for name in ("questions", "answers")
        )

    def shrink(
        self, method: str, arguments: tuple[object, ...], fails: Callable[[Any], bool | None]
    ) -> str | None:
        """`fails` returns None to stop. Returns the host's warning, if it has one."""
        folder, warning = self._runner.folder, None

        def run_host() -> None:
            nonlocal warning
            with suppress(BrokenProblem, Interrupted):  # the best candidate so far still stands
                warning = self._host.call(method, self._runner, str(folder), *arguments)

        self._thread = threading.Thread(target=run_host)
        self._thread.start()
        while self._thread.is_alive():
            self._check_time()
            if select.select([self._questions], [], [], _POLL_SECONDS)[0]:
                os.read(self._questions, 1)
                candidate = marshal.loads((folder / "candidate").read_bytes())
                os.write(self._answers, _ANSWERS[fails(candidate)])
        return warning

    def close(self) -> None:
        self._runner.interrupt()
        if self._thread:
            self._thread.join()
        self._runner.close()
        os.close(self._questions)
        os.close(self._answers)


def _open_pipe(path: Path) -> int:
    os.mkfifo(path)
    return os.open(path, os.O_RDWR)
