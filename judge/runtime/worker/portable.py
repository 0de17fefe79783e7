"""Starting, measuring and ending a process tree with what every POSIX system has."""

import os
import resource
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Numbers, because importing `signal` would add a megabyte to the worker.
SIGKILL = 9
IGNORED_BY_PYTHON = (13, 25)  # SIGPIPE and SIGXFSZ
REFUSED = "the system refused to start a process"
# The kernel ignores a folder's descriptor beside a full path. With this one, so does the tracer.
UNTRACED = 0x7FFF0000
READY = "/judge-worker-is-ready"  # a worker looks for it, to mark the end of its own start

Descriptors = tuple[int, int, int]  # the descriptors that become stdin, stdout and stderr


class TreeSample:
    """A process tree at one moment."""

    def __init__(self) -> None:
        self.cpu_by_process: dict[int, float] = {}
        self.reaped_cpu = 0.0  # of the children that these processes have waited for
        self.memory_kib = 0
        self.runnable = False


class Portable:
    sample_seconds = 0.05
    exit_poll_seconds = 0.001
    can_keep_spares = False

    def __init__(self) -> None:
        self.bystanders: set[int] = set()  # children that are no part of the current run
        self._last_seen: list[int] = []
        self._is_soiled = False  # a run wrote above its working folder

    def adopt(self, pid: int) -> None:
        """Make this child the current run."""

    def become_subreaper(self) -> None:
        """Become the parent of any descendant that loses its own, where the system can."""

    def keep_to_one_core(self) -> set[int]:
        """Confine the calling thread and what it starts. Returns the cores that it had."""
        return set()

    def allow_cores(self, cores: set[int]) -> None:
        """Undo `keep_to_one_core`."""

    def copy_files(self, files: str) -> None:
        """Copy this folder's content into the working folder, where the judge cannot."""

    def copy_input(self, batch: int, offset: int, size: int, stdin: int) -> None:
        os.pwrite(stdin, os.pread(batch, size, offset), 0)
        os.ftruncate(stdin, size)

    def use_launcher(self, path: str) -> None:
        """Start programs from this native launcher, if there is one and the system can."""

    def watch_folder(self, working_folder: str) -> None:
        self._working_folder = working_folder
        self._folder_mode = os.lstat(working_folder).st_mode
        parent = os.path.dirname(working_folder)
        self._folders_above = parent, os.path.dirname(parent)
        self._names_above = list(map(names_in, self._folders_above))

    def leftover(self) -> str | None:
        """None if a run left its working folder as it was, which is then as good as new.
        Otherwise perhaps the name of a file that it wrote."""
        try:
            self._is_soiled |= list(map(names_in, self._folders_above)) != self._names_above
            mode = os.lstat(self._working_folder, dir_fd=UNTRACED).st_mode
            is_changed = self._is_soiled or mode != self._folder_mode
            return "" if is_changed or names_in(self._working_folder) else None
        except OSError:
            return ""

    def needs_restart(self) -> bool:
        """Whether a run left something behind that only a restart removes."""
        return self._is_soiled

    def fork(self, streams: Descriptors, cpu_seconds: float, fork: "Callable[[], int]") -> int:
        """Fork a child that leads a new process group and has only these streams open."""
        if (pid := fork()) < 0:
            raise OSError(REFUSED)
        if pid == 0:
            os.setpgid(0, 0)
            for target, descriptor in enumerate(streams):
                os.dup2(descriptor, target)
            os.closerange(3, max(streams) + 16)
            self._limit_orphan_cpu(cpu_seconds)
        return pid

    def spawn(
        self, command: list[str], streams: Descriptors, cpu_seconds: float
    ) -> tuple[int, float]:
        """Returns the process, and when it started."""
        import signal

        pid = self.fork(streams, cpu_seconds, os.fork)
        if pid == 0:
            try:
                for number in IGNORED_BY_PYTHON:
                    signal.signal(number, signal.SIG_DFL)
                os.execvp("/bin/sh", ["sh", "-c", 'exec "$@"', "sh", *command])
            finally:
                os._exit(127)
        return pid, time.monotonic()

    def plain_fork(self) -> "Callable[[], int] | None":
        """A fork that runs none of the hooks that Python modules have registered. It returns -1
        if it fails."""
        return None

    def exit_descriptors(self, pid: int) -> list[int]:
        """Descriptors that become readable when the process ends. The caller closes them."""
        return []

    def sample(self, pid: int) -> TreeSample:
        rows = _all_processes()
        tree = [row for row in rows if pid in (int(row[0]), int(row[2]))]
        for parent in tree:
            tree += [row for row in rows if row[1] == parent[0] and row not in tree]
        sample = TreeSample()
        for process, _, _, resident, cpu, state in tree:
            sample.cpu_by_process[int(process)] = _clock_seconds(cpu)
            # The largest, since a sum would count shared pages more than once.
            sample.memory_kib = max(sample.memory_kib, int(resident))
            sample.runnable |= state.startswith("R")
        self._last_seen = list(sample.cpu_by_process)
        return sample

    def kill_rest(self, pid: int) -> list[resource.struct_rusage]:
        """Kill what the ended process left behind; return the usage of those that we reap."""
        for target in (-pid, *(other for other in self._last_seen if other != pid)):
            kill(target)
        self._last_seen = []
        return []

    def peak_kib(self, usage: resource.struct_rusage) -> int:
        return usage.ru_maxrss // 1024 if sys.platform == "darwin" else usage.ru_maxrss

    def _limit_orphan_cpu(self, cpu_seconds: float) -> None:
        """Called in the child, so that it cannot loop for ever if the worker is killed."""
        backstop = int(cpu_seconds) + 2
        _, hard = resource.getrlimit(resource.RLIMIT_CPU)
        if hard == resource.RLIM_INFINITY or backstop < hard:
            resource.setrlimit(resource.RLIMIT_CPU, (backstop, backstop))


def names_in(folder: str) -> set[str]:
    descriptor = os.open(folder, os.O_RDONLY, dir_fd=UNTRACED)
    try:
        return set(os.listdir(descriptor))
    finally:
        os.close(descriptor)


def set_soft_limit(kind: int, limit: int) -> None:
    _, hard = resource.getrlimit(kind)
    resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))


def kill(target: int) -> None:
    try:  # noqa: SIM105 - contextlib is too heavy for the worker
        os.kill(target, SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def _all_processes() -> list[list[str]]:
    reader, writer = os.pipe()
    columns = [f"-o{name}=" for name in ("pid", "ppid", "pgid", "rss", "time", "stat")]
    into_pipe = [(os.POSIX_SPAWN_DUP2, writer, 1)]
    try:
        ps = os.posix_spawnp("ps", ["ps", "-A", *columns], os.environ, file_actions=into_pipe)
    except FileNotFoundError:
        raise OSError("ps is needed to measure programs on this system; install it") from None
    os.close(writer)
    with open(reader) as listing:
        rows = [line.split() for line in listing]
    os.waitpid(ps, 0)
    return rows


def _clock_seconds(text: str) -> float:
    """Read the `[days-][hours:]minutes:seconds` that ps prints."""
    fields = reversed(text.replace("-", ":").split(":"))
    pairs = zip(fields, (1, 60, 3600, 86400), strict=False)
    return sum(float(field) * unit for field, unit in pairs)
