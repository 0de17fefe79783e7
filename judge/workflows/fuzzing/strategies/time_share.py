"""Give one kind of work its share of a search's time."""

import threading
import time
from collections.abc import Callable
from functools import partial

from judge.runtime.runner import Runner
from judge.workflows.searching.cluster import Step


class TimeShare:
    """Its steps run one at a time. Safe to share between threads."""

    def __init__(self, jobs: int) -> None:
        self._jobs, self._started, self._spent = jobs, time.monotonic(), 0.0
        self._running = threading.Lock()

    def take(self, share: float, choose: Callable[[], Step | None]) -> Step | None:
        """The step that is chosen, unless the work has had that share of all jobs' time."""
        is_due = self._spent <= share * self._jobs * (time.monotonic() - self._started)
        if not (is_due and self._running.acquire(blocking=False)):
            return None
        if step := choose():
            return partial(self._run, step)
        self._running.release()
        return None

    def _run(self, step: Step, runner: Runner) -> None:
        started = time.monotonic()
        try:
            step(runner)
        finally:
            self._spent += time.monotonic() - started
            self._running.release()
