"""Idle workers, kept for the next program that needs one of their kind."""

import os
import resource
import threading
import weakref
from contextlib import ExitStack
from pathlib import Path

from judge.runtime.worker_handle import FILES_PER_WORKER, WorkerHandle
from judge.runtime.worker_process import WorkerSpec
from judge.storage.files import scratch_folder


class WorkerPool:
    """Safe to share between threads. After a fork, the child starts with an empty one."""

    _scratch: Path | None
    _stack: ExitStack

    def __init__(self, capacity: int, scratch: Path | None = None) -> None:
        """With no `scratch`, it makes a folder of its own."""
        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.capacity = min(capacity, files % 2**31 // (8 * FILES_PER_WORKER))
        self._given_scratch = scratch
        self._reset()

    def take(self, spec: WorkerSpec, must_be_new: bool = False) -> WorkerHandle:
        if os.getpid() != self._pid:
            self._reset()
        with self._lock:
            for worker in () if must_be_new else reversed(self._idle):
                if worker.spec == spec:
                    self._idle.remove(worker)
                    return worker
            if self._scratch is None:
                self._scratch = self._stack.enter_context(scratch_folder())
        return WorkerHandle(spec, self._scratch)

    def give_back(self, worker: WorkerHandle) -> None:
        surplus = [worker]
        with self._lock:
            if worker.is_reusable and self._finalizer.alive:
                self._idle.append(worker)
                surplus = [self._idle.pop(0)] if len(self._idle) > self.capacity else []
        for oldest in surplus:
            oldest.close()

    def close(self) -> None:
        with self._lock:
            self._finalizer()

    def _reset(self) -> None:
        self._pid, self._lock = os.getpid(), threading.Lock()
        self._scratch, self._stack = self._given_scratch, ExitStack()
        self._idle: list[WorkerHandle] = []
        self._finalizer = weakref.finalize(self, _close, self._pid, self._idle, self._stack)


def _close(pid: int, workers: list[WorkerHandle], stack: ExitStack) -> None:
    if os.getpid() == pid:
        for worker in workers:
            worker.disconnect()  # so that all end side by side
        while workers:
            workers.pop().close()
        stack.close()
