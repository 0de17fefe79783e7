"""Stop one call of a session, from any thread and at any stage."""

from judge.executors.threads import ThreadExecutor


class Cancellation:
    def __init__(self) -> None:
        self._is_cancelled = False
        self._executor: ThreadExecutor | None = None

    def cancel(self) -> None:
        """Safe in a signal handler."""
        self._is_cancelled = True
        if executor := self._executor:
            executor.interrupt()

    def attach(self, executor: ThreadExecutor) -> None:
        self._executor = executor
        if self._is_cancelled:
            executor.interrupt()
