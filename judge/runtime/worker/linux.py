"""Starting, measuring and ending a process tree exactly, with /proc, pidfd and a subreaper."""

import fcntl
import os
import resource
import sys
import time

from .portable import (
    IGNORED_BY_PYTHON,
    REFUSED,
    SIGKILL,
    UNTRACED,
    Descriptors,
    Portable,
    TreeSample,
    kill,
    names_in,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .launcher import Launcher

_PR_SET_CHILD_SUBREAPER = 36
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_KIB = resource.getpagesize() // 1024

# `ru_maxrss` survives exec, so with no native launcher programs start from a fork of a small
# shell. That fork kills its parent, which makes it the worker's child. It then waits on
# descriptor 3 until the parent is gone, because a living parent could reap it before we do.
_LAUNCH = '(kill -9 $$; read _ <&3; exec "$@" 3<&-); :'


class Linux(Portable):
    sample_seconds = 0.01
    exit_poll_seconds = sample_seconds
    can_keep_spares = True

    def __init__(self) -> None:
        super().__init__()
        self._death_pipe: tuple[int, ...] = ()
        self._launcher: Launcher | None = None
        self._children_file = -1

    def become_subreaper(self) -> None:
        import ctypes

        self._libc = ctypes.PyDLL(None)  # its calls keep the interpreter's lock, as a fork must
        self._libc.prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def plain_fork(self) -> "Callable[[], int] | None":
        return self._libc.fork if len(os.listdir("/proc/self/task")) == 1 else None

    def adopt(self, pid: int) -> None:
        self.bystanders.remove(pid)
        self._kill_on_worker_death(pid)

    def use_launcher(self, path: str) -> None:
        if path and self._launcher is None:
            from .launcher import Launcher

            try:
                environment = _ENVIRONMENT | {b"PWD": os.fsencode(self._working_folder)}
                self._launcher = Launcher(path, environment)
                self.bystanders.add(self._launcher.pid)
            except OSError:
                pass

    def keep_to_one_core(self) -> set[int]:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [int(_stat("/proc/thread-self")[36])])  # the one that it is on
        return cores

    def allow_cores(self, cores: set[int]) -> None:
        os.sched_setaffinity(0, cores)

    def fork(self, streams: Descriptors, cpu_seconds: float, fork: "Callable[[], int]") -> int:
        self._open_death_pipe()
        pid = Portable.fork(self, streams, cpu_seconds, fork)
        if pid:
            self._kill_on_worker_death(pid)
        return pid

    def spawn(
        self, command: list[str], streams: Descriptors, cpu_seconds: float
    ) -> tuple[int, float]:
        self._open_death_pipe()
        if self._launcher:
            started = time.monotonic()
            if pid := self._launcher.spawn(command, self._working_folder, streams):
                self._kill_on_worker_death(pid)
                return pid, started
            self.bystanders.remove(self._launcher.pid)
            self._launcher.close()
            self._launcher = None
        gate, gate_opener = os.pipe()
        shell = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", _LAUNCH, "sh", *command],
            _ENVIRONMENT,
            file_actions=[(os.POSIX_SPAWN_DUP2, fd, to) for to, fd in enumerate((*streams, gate))],
            setpgroup=0,
            setsigdef=IGNORED_BY_PYTHON,
        )
        self._kill_on_worker_death(shell)
        os.waitpid(shell, 0)
        children = self._children()
        os.close(gate)
        os.close(gate_opener)
        if not children:
            raise OSError(REFUSED)
        return children[0], time.monotonic()

    def exit_descriptors(self, pid: int) -> list[int]:
        try:
            return [os.pidfd_open(pid)]
        except (AttributeError, OSError):  # an old kernel, or a Python built for one
            self.exit_poll_seconds = Portable.exit_poll_seconds
            return []

    def sample(self, pid: int) -> TreeSample:
        sample = TreeSample()
        resident: dict[int, int] = {}
        # Parents come before their children, so a child reaped meanwhile is never counted twice.
        tree = [(child, (b"", b"")) for child in self._children()]
        for process, parent_size in tree:
            stat = _stat(f"/proc/{process}")
            if not stat or process in sample.cpu_by_process:
                continue
            sample.cpu_by_process[process] = (int(stat[11]) + int(stat[12])) / _TICKS_PER_SECOND
            sample.reaped_cpu += (int(stat[13]) + int(stat[14])) / _TICKS_PER_SECOND
            size = (stat[20], stat[21])
            if size != parent_size:  # between vfork and exec, a child shows its parent's memory
                resident[process] = int(stat[21]) * _PAGE_KIB
            sample.runnable |= stat[0] == b"R"
            threads = _threads(process) if stat[17] != b"1" else [f"/proc/{process}/task/{process}"]
            for thread in threads:
                tree += [(int(child), size) for child in _read(f"{thread}/children").split()]
                if len(threads) > 1 and not sample.runnable:
                    sample.runnable = _stat(thread)[:1] == [b"R"]
        sample.memory_kib = max(resident.values(), default=0)
        if len(resident) > 1:
            sample.memory_kib = max(sample.memory_kib, sum(map(_proportional_kib, resident)))
        return sample

    def kill_rest(self, pid: int) -> list[resource.struct_rusage]:
        usages = []
        while children := self._children():  # each death hands us the next generation
            for child in children:
                kill(child)
            usages += [os.wait4(child, 0)[2] for child in children]
        return usages

    def _children(self) -> list[int]:
        if self._children_file < 0:
            self._children_file = os.open("/proc/thread-self/children", os.O_RDONLY)
        if not (listed := os.pread(self._children_file, 16384, 0)):
            return []
        return list(set(map(int, listed.rpartition(b" ")[0].split())) - self.bystanders)

    def _limit_orphan_cpu(self, cpu_seconds: float) -> None:
        """Not needed: the death pipe kills an orphan."""

    def _open_death_pipe(self) -> None:
        """Only the worker holds this pipe. If it closes, the kernel sends the run SIGKILL."""
        if not self._death_pipe:
            self._death_pipe = os.pipe()
            for end in self._death_pipe:  # both, since a dying worker closes them in either order
                fcntl.fcntl(end, fcntl.F_SETSIG, SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)

    def _kill_on_worker_death(self, group: int) -> None:
        for end in self._death_pipe:
            fcntl.fcntl(end, fcntl.F_SETOWN, -group)


_ENVIRONMENT = dict(os.environb)


def is_portable() -> bool:
    """Whether only what every POSIX system has may be used."""
    is_linux = sys.platform == "linux" and os.path.exists("/proc/thread-self/children")
    return not is_linux or os.environ.get("JUDGE_PORTABLE") == "1"


def this_system() -> Portable:
    return Portable() if is_portable() else Linux()


def _read(path: str) -> bytes:
    """A file of /proc, or nothing if its process has gone."""
    try:
        descriptor = os.open(path, os.O_RDONLY, dir_fd=UNTRACED)
        try:
            return os.read(descriptor, 16384)
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def _stat(folder: str) -> list[bytes]:
    """The fields of `stat` from the third on; the name before them may hold anything."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _threads(process: int) -> list[str]:
    try:
        return [f"/proc/{process}/task/{name}" for name in names_in(f"/proc/{process}/task")]
    except OSError:
        return []


def _proportional_kib(process: int) -> int:
    """Resident size with each shared page split between the processes that share it."""
    fields = _read(f"/proc/{process}/smaps_rollup").partition(b"\nPss:")[2].split()
    return int(fields[0]) if fields else 0
