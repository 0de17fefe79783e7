"""Forks that are made ahead of their turn, and wait for it.

After each fork, the worker takes a page fault for every page that it writes to. With several forks
in a row, supervising their runs costs those faults only once.
"""

import os
import resource

from .portable import REFUSED, Portable, kill
from .supervisor import Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MAX_SPARES, _FILES_PER_SPARE, _OTHER_FILES = 24, 7, 24


class Spares:
    def __init__(self, system: Portable) -> None:
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0] % 2**31
        self.capacity = min(_MAX_SPARES, (files - _OTHER_FILES) // _FILES_PER_SPARE)
        self.waiting: list[tuple[int, Supervisor, int, int]] = []  # each with its gate's two ends
        self._system = system

    def fork(self, supervisors: list[Supervisor], fork: "Callable[[], int]") -> bool:
        """Make one for each supervisor. Returns True in each of them, once its turn has come."""
        plans = [(*own.streams, *os.pipe()) for own in supervisors]
        end, pids = max(map(max, plans)) + 16, list[int]()
        read, dup2, close, setpgid = os.read, os.dup2, os.closerange, os.setpgid
        self._kept_alive = plans, pids  # freeing them in each fork would copy their pages
        for stdin, stdout, stderr, gate, _ in plans:
            if pid := fork():
                pids.append(pid)
                continue
            setpgid(0, 0)
            dup2(stdin, 0)
            dup2(stdout, 1)
            dup2(stderr, 2)
            dup2(gate, 3)
            close(4, end)
            if not read(3, 1):  # the worker has died
                os._exit(1)
            close(3, 4)
            return True
        if min(pids) < 0:
            raise OSError(REFUSED)
        for pid, own, plan in zip(pids, supervisors, plans, strict=True):
            self.waiting.append((pid, own, plan[3], plan[4]))
        self._system.bystanders.update(pids)
        return False

    def start(self) -> tuple[int, Supervisor]:
        pid, supervisor, gate, opener = self.waiting.pop(0)
        self._system.adopt(pid)
        os.write(opener, b".")
        os.close(opener)
        os.close(gate)
        return pid, supervisor

    def discard(self) -> None:
        while self.waiting:
            pid, supervisor, gate, opener = self.waiting.pop()
            kill(pid)
            os.waitpid(pid, 0)
            self._system.bystanders.remove(pid)
            os.close(gate)
            os.close(opener)
            supervisor.discard()
