"""A worker inside the sandbox. It is process 1 there, which no signal from inside can stop."""

import ctypes
import os
import resource
import sys

from .linux import Linux
from .portable import SIGKILL, Descriptors

_PR_SET_DUMPABLE = 4
_SIGINT, _SIG_DFL = 2, 0


class Sandboxed(Linux):
    def __init__(self, user: int, max_processes: int, working_folder: str) -> None:
        super().__init__()
        if os.getpid() != 1:
            raise OSError("the sandbox has no processes of its own")
        if user:
            os.setgroups([])
            os.setresgid(user, user, user)
            os.setresuid(user, user, user)
        _bound_processes(max_processes)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Its programs run as the same user, and could otherwise open its memory and descriptors.
        self._prctl = ctypes.CDLL(None).prctl
        if self._prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(0)):
            raise OSError("the worker cannot be shielded")
        self._dumpable = ctypes.c_ulong(1)
        self._handle = sys.modules["_signal"].signal
        self._on_interrupt = self._handle(_SIGINT, _SIG_DFL)  # a handler would let that one in
        self._working_folder = working_folder
        os.mkdir(working_folder)
        self._untouched = self._scratch_state()

    def copy_files(self, files: str) -> None:
        copy = ["cp", "-R", f"{files}/.", self._working_folder]
        if os.waitpid(os.posix_spawnp("cp", copy, os.environ), 0)[1]:
            raise OSError("the case's files do not fit into the sandbox")

    def needs_restart(self) -> bool:
        return self._scratch_state() != self._untouched

    def fork(self, streams: Descriptors, cpu_seconds: float) -> int:
        pid = super().fork(streams, cpu_seconds)
        if pid == 0:
            self._prctl(_PR_SET_DUMPABLE, self._dumpable)
            self._handle(_SIGINT, self._on_interrupt)
        return pid

    def kill_rest(self, pid: int) -> list[resource.struct_rusage]:
        try:
            os.kill(-1, SIGKILL)  # all in the sandbox at once, so none escapes by forking
        except ProcessLookupError:
            return []
        return super().kill_rest(pid)

    def _scratch_state(self) -> object:
        try:
            disk, folder = os.statvfs("/tmp"), os.lstat(self._working_folder)
        except OSError:
            return None
        return disk.f_ffree, disk.f_bfree, folder.st_ino, folder.st_mode


def _bound_processes(maximum: int) -> None:
    """Set the limit, having seen that the kernel holds this user to one."""
    maximum = min(maximum, resource.getrlimit(resource.RLIMIT_NPROC)[1] % 2**63)
    resource.setrlimit(resource.RLIMIT_NPROC, (1, maximum))
    try:
        if os.fork() == 0:
            os._exit(0)
    except BlockingIOError:
        resource.setrlimit(resource.RLIMIT_NPROC, (maximum, maximum))
    else:
        raise OSError("the number of processes cannot be bounded for this user")
