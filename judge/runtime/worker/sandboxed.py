"""A worker inside the sandbox. It is process 1 there, which no signal from inside can stop."""

import ctypes
import os
import resource
import stat
import sys

from .linux import Linux
from .portable import SIGKILL, UNTRACED, Descriptors, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_PR_SET_DUMPABLE = 4
_SIGINT, _SIG_DFL = 2, 0


class Sandboxed(Linux):
    can_keep_spares = False  # a program could signal them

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
        self._libc = ctypes.PyDLL(None)
        self._prctl = self._libc.prctl
        if self._prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(0)):
            raise OSError("the worker cannot be shielded")
        self._dumpable = ctypes.c_ulong(1)
        self._handle = sys.modules["_signal"].signal
        self._on_interrupt = self._handle(_SIGINT, _SIG_DFL)  # a handler would let that one in
        self._mounts = names_in("/tmp")  # and the folders that lead to them
        os.mkdir(working_folder)

    def watch_folder(self, working_folder: str) -> None:
        super().watch_folder(working_folder)
        self._untouched, self._settings = self._scratch_state(), _own_settings()

    def use_launcher(self, path: str) -> None:
        """Not here, where a program could signal it."""

    def copy_input(self, batch: int, offset: int, size: int, stdin: int) -> None:
        """Not through our memory, which the forks of later programs inherit."""
        os.lseek(stdin, 0, os.SEEK_SET)
        if size:
            os.sendfile(stdin, batch, offset, size)
        os.ftruncate(stdin, size)

    def leftover(self) -> str | None:
        """It empties the scratch folder too. What it cannot remove takes a restart."""
        if self._scratch_state() == self._untouched:
            return None
        names = []
        try:
            names = [name for name in os.listdir(self._working_folder) if name[0] != "."]
            for name in names_in("/tmp") - self._mounts:
                _remove(f"/tmp/{name}")
            os.mkdir(self._working_folder)
            os.chdir(
                self._working_folder
            )  # the old one counts as a file for as long as we are in it
        except (OSError, RecursionError):
            pass
        return min(names, default="")

    def copy_files(self, files: str) -> None:
        copy = ["cp", "-R", f"{files}/.", self._working_folder]
        if os.waitpid(os.posix_spawnp("cp", copy, os.environ), 0)[1]:
            raise OSError("the case's files do not fit into the sandbox")

    def needs_restart(self) -> bool:
        return self._scratch_state() != self._untouched or _own_settings() != self._settings

    def fork(self, streams: Descriptors, cpu_seconds: float, fork: "Callable[[], int]") -> int:
        pid = Linux.fork(self, streams, cpu_seconds, fork)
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
            disk = os.statvfs("/tmp")
            top, folder = (os.lstat(own, dir_fd=UNTRACED) for own in ("/tmp", self._working_folder))
            attributes = os.listxattr("/tmp") + os.listxattr(self._working_folder)
        except OSError:
            return None
        return disk.f_ffree, disk.f_bfree, top.st_mode, folder.st_mode, attributes


def _own_settings() -> object:
    """Those that a program of the same user can change, and that later ones would inherit."""
    with open("/proc/self/limits", "rb") as limits:
        scheduling = os.getpriority(os.PRIO_PROCESS, 0), os.sched_getscheduler(0)
        return limits.read(), scheduling, os.sched_getaffinity(0)


def _remove(path: str) -> None:
    if not stat.S_ISDIR(os.lstat(path).st_mode):
        os.unlink(path)
        return
    os.chmod(path, stat.S_IRWXU)
    for name in os.listdir(path):
        _remove(f"{path}/{name}")
    os.rmdir(path)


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
