"""Log every file that a worker and its programs look at, so that a result can be reused safely.

The tracer is the worker's parent. A seccomp filter holds each system call that names a path until
the tracer has logged the file's state. That works for any language, and costs other calls nothing.

A record has three fields, each ended by a NUL: the path, the file's status and, for a folder that
is listed, its names. A call that names nothing of the user's is an empty record.
"""

import _socket
import fcntl
import os
import select
import stat
import struct

from . import seccomp
from .channel import write_all
from .portable import UNTRACED
from .seccomp import ALLOW, IF_ANY_BIT, IF_EQUAL, NOTIFY, Call, argument, on_call, when

UNKNOWN = b"?"  # in place of a path: the program has read something that cannot be logged
MAX_LOG_BYTES = 4 * 2**20

# The judge starts it with `python -c LAUNCHER FOLDER LOG SCRATCH_SUFFIX COMMAND...`.
LAUNCHER = """\
import sys
sys.path[:0] = [sys.argv[1]]
__import__("worker.tracer").tracer.main(int(sys.argv[2]), sys.argv[3], sys.argv[4:])
"""

_OPEN, _OPENAT, _OPENAT2 = (2, None), (257, 56), (437, 437)
_PIDFD_OPEN = 434, 434  # some builds of Python, such as conda's, have no os.pidfd_open
_EXECVE, _CONNECT, _IO_URING_SETUP = (59, 221), (42, 203), (425, 425)
# Their first argument is a path: stat, lstat, access, readlink, chdir, mkdir, rmdir, unlink,
# rename and link.
_BY_PATH: list[Call] = [_OPEN, _EXECVE, (80, 49)]
_BY_PATH += [(number, None) for number in (4, 6, 21, 89, 83, 84, 87, 82, 86)]
# Their first two are a folder's descriptor and a path: faccessat, faccessat2, readlinkat,
# execveat, mkdirat, unlinkat, renameat, renameat2 and linkat.
_BY_FOLDER: list[Call] = [_OPENAT, _OPENAT2, (269, 48), (439, 439), (267, 78), (322, 281)]
_BY_FOLDER += [(258, 34), (263, 35), (264, 38), (316, 276), (265, 37)]
# Likewise newfstatat and statx, each with the position of its flags. They also serve as fstat.
_STATS: dict[Call, int] = {(262, 79): 3, (332, 291): 2}
_AT_FDCWD, _AT_EMPTY_PATH, _O_PATH = 2**32 - 100, 0x1000, 0o10000000

_RECEIVE, _REPLY, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104  # the listener's ioctls
_CONTINUE, _WAKE_ON_THIS_CORE = 1, 1
_NOTIFICATION, _RESPONSE = struct.Struct("=QI4xiI8x6Q"), struct.Struct("=QqiI")
_MAX_PATH_BYTES = 1024
_NOT_FILES = (b"/proc/", b"/sys/", b"/dev/")


def is_supported() -> bool:
    """Linux 5.5 is the first that lets a held call go on."""
    version = os.uname().release.partition("-")[0].split(".")[:2]
    return seccomp.is_supported() and [int(part) for part in version if part.isdigit()] >= [5, 5]


def main(log: int, scratch_suffix: str, command: list[str]) -> None:
    """Run the command, and end as it does."""
    ours, theirs = _socket.socketpair()
    if (pid := os.fork()) == 0:
        try:
            listener = seccomp.install(_filter(), seccomp.NEW_LISTENER)
            sent = _socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", listener)
            theirs.sendmsg([b"."], [sent])
            # Should the tracer die, calls must fail rather than wait for it for ever.
            os.close(listener)
            ours.close()
        except OSError:  # as under another listener, or in some containers
            write_all(log, _record(UNKNOWN))
        os.close(log)
        os.execv(command[0], command)
    theirs.close()
    kept = sorted((log, ours.fileno()))  # the worker's channel must close when the worker ends
    for start, end in zip((2, *kept), (*kept, os.sysconf("SC_OPEN_MAX")), strict=True):
        os.closerange(start + 1, end)
    _, received, *_ = ours.recvmsg(1, _socket.CMSG_SPACE(4))
    for _, _, content in received:
        _serve(struct.unpack("i", content)[0], pid, log, _Recorder(os.fsencode(scratch_suffix)))
    os._exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) % 256)


def _filter() -> bytes:
    rules = [
        step for call in (*_BY_PATH, _CONNECT, _IO_URING_SETUP) for step in on_call(call, NOTIFY)
    ]
    unless_untraced = argument(0), *when(IF_EQUAL, UNTRACED, ALLOW), NOTIFY
    for call in _BY_FOLDER:
        rules += on_call(call, *unless_untraced)
    for call, flags in _STATS.items():
        is_fstat = argument(flags), *when(IF_ANY_BIT, _AT_EMPTY_PATH, ALLOW)
        rules += on_call(call, *is_fstat, *unless_untraced)
    return seccomp.assemble(rules, if_foreign=NOTIFY)


def _serve(listener: int, pid: int, log: int, recorder: "_Recorder") -> None:
    """Until the worker ends."""
    try:  # noqa: SIM105 - contextlib is slow to import
        fcntl.ioctl(listener, _SET_FLAGS, _WAKE_ON_THIS_CORE)
    except OSError:
        pass  # before Linux 6.6, each call waits a little longer
    poller, end = select.poll(), seccomp.system_call(_PIDFD_OPEN, pid, 0)
    for descriptor in (listener, end):
        poller.register(descriptor, select.POLLIN)
    while poller.poll() == [(listener, select.POLLIN)]:
        try:
            fcntl.ioctl(listener, _RECEIVE, received := bytearray(_NOTIFICATION.size))
            identity, thread, number, machine, *arguments = _NOTIFICATION.unpack(received)
            if os.lseek(log, 0, os.SEEK_END) < MAX_LOG_BYTES:
                write_all(log, recorder.records(thread, number, machine, arguments))
            fcntl.ioctl(listener, _REPLY, _RESPONSE.pack(identity, 0, 0, _CONTINUE))
        except (FileNotFoundError, InterruptedError):
            pass  # the caller was killed or interrupted


class _Recorder:
    def __init__(self, scratch_suffix: bytes) -> None:
        self._scratch = scratch_suffix + b"/"
        self._machine = seccomp.this_machine()
        self._by_path = set(map(seccomp.number_of, _BY_PATH))
        self._by_folder = set(map(seccomp.number_of, (*_BY_FOLDER, *_STATS)))
        self._opens = set(map(seccomp.number_of, (_OPEN, _OPENAT)))
        self._execve, self._connect = map(seccomp.number_of, (_EXECVE, _CONNECT))

    def records(self, thread: int, number: int, machine: int, arguments: list[int]) -> bytes:
        try:
            if machine != self._machine:
                return _record(UNKNOWN)
            if number == self._connect:
                return self._connection(_memory(thread, arguments[1]))
            if number in self._by_path:
                arguments = [_AT_FDCWD, *arguments]
            elif number not in self._by_folder:
                return _record(UNKNOWN)
            path = _full_path(thread, arguments[0] % 2**32, arguments[1])
            if number in self._opens:
                return self._opening(path, arguments[2])
            return self._start(path) if number == self._execve else self._file(path)
        except (FileNotFoundError, ProcessLookupError):  # the caller or its descriptor is gone
            return _record(b"")
        except (OSError, ValueError, OverflowError):
            return _record(UNKNOWN)

    def _opening(self, path: bytes, flags: int) -> bytes:
        if flags & (os.O_ACCMODE | os.O_CREAT | os.O_EXCL) == os.O_WRONLY | os.O_CREAT:
            return self._file(os.path.dirname(path))  # what the file held does not matter
        return self._file(path, is_opened=not flags & _O_PATH)

    def _start(self, path: bytes) -> bytes:
        """The kernel opens a script's interpreter with no call of the program's."""
        if (record := self._file(path)) == _record(b"") or not os.path.isfile(path):
            return record
        with open(path, "rb") as program:
            line = program.readline(256)
        interpreter = line[2:].split()[:1] if line.startswith(b"#!") else []
        return b"".join([record, *map(self._file, interpreter)])

    def _connection(self, address: bytes) -> bytes:
        """libc tries the socket of nscd, which is most often absent."""
        family, path = struct.unpack_from("H", address)[0], address[2:].partition(b"\0")[0]
        is_absent = family == _socket.AF_UNIX and path[:1] == b"/" and not os.path.exists(path)
        return _record(path if is_absent else UNKNOWN)

    def _file(self, path: bytes, *, is_opened: bool = False) -> bytes:
        # A path with .. may leave the scratch folder, and must not depend on that afterwards.
        plain = os.path.normpath(path) if b"/.." in path else path
        if self._scratch in path and self._scratch not in plain + b"/":
            path = plain
        is_device = (plain + b"/").startswith(_NOT_FILES) and not plain.startswith(b"/dev/shm/")
        if not path or is_device or self._scratch in path + b"/":
            return _record(b"")
        try:
            status = os.stat(path)
        except OSError:
            return _record(path)
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            return _record(UNKNOWN)
        numbers = status.st_mode, status.st_ino, status.st_size, status.st_ctime_ns
        is_listed = is_opened and stat.S_ISDIR(status.st_mode)
        names = b"/".join([b".", *os.listdir(path)]) if is_listed else b""
        return _record(path, b"%d %d %d %d" % numbers, names)


def _record(path: bytes, status: bytes = b"", names: bytes = b"") -> bytes:
    return b"%b\0%b\0%b\0" % (path, status, names)


def _full_path(thread: int, folder: int, address: int) -> bytes:
    """Empty if the call is about an open file. Raises ValueError if the path is too long."""
    text = _memory(thread, address) if address else b"\0"
    path = text[: text.index(b"\0")]
    if not path or path.startswith(b"/"):
        return path
    place = b"cwd" if folder == _AT_FDCWD else b"fd/%d" % folder
    return os.path.join(os.readlink(b"/proc/%d/%b" % (thread, place)), path)


def _memory(thread: int, address: int) -> bytes:
    memory = os.open(b"/proc/%d/mem" % thread, os.O_RDONLY)
    try:
        return os.pread(memory, _MAX_PATH_BYTES, address)
    finally:
        os.close(memory)
