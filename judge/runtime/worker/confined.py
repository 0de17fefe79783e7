"""Run code that the judge made up, such as a mutant, so that it can do no harm.

Landlock lets it write only in its working folder. A seccomp filter refuses what Landlock does not
cover on every kernel: sockets, signals to other processes, and changes to a file's metadata.
"""

import errno
import os
import struct

from . import seccomp
from .linux import Linux
from .portable import Descriptors, Portable
from .seccomp import ALLOW, IF_ANY_BIT, IF_AT_LEAST, IF_EQUAL, Call, argument, on_call, when

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

NOT_CONFINED = 125  # the exit code of a run that was not started, since it could not be confined

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = (444, 444), (445, 445), (446, 446)
_ASK_VERSION, _PATH_BENEATH = 1, 1
_WRITE_FILE, _REMOVE_OR_MAKE, _REFER, _TRUNCATE = 0x2, 0x1FF0, 0x2000, 0x4000

_REFUSED: dict[str, Call] = {
    "socket": (41, 198),
    "io_uring_setup": (425, 425),
    "tkill": (200, 130),
    "pidfd_send_signal": (424, 424),
    "pidfd_getfd": (438, 438),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "setpriority": (141, 140),
    "reboot": (169, 142),
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mq_open": (240, 180),
}
# Their first argument is a process: kill, tgkill, rt_sigqueueinfo and rt_tgsigqueueinfo.
_SIGNALS: list[Call] = [(62, 129), (234, 131), (129, 138), (297, 240)]
_PRLIMIT, _FCNTL, _OPENAT2 = (302, 261), (72, 25), (437, 437)
_OPENS: dict[Call, int] = {(2, None): 1, (257, 56): 2}  # each with the position of its flags
_SET_OWNER = 8, 15  # of a descriptor, which the kernel then signals
_ANY_PID = 0x7EADBEEF  # each run puts its own id in place of this
_NEWER_CALLS = 452  # from fchmodat2 on; libraries fall back on the older ones


def is_supported() -> bool:
    return seccomp.is_supported() and _landlock_version() > 0


class Confined(Linux):
    """Each run confines itself, after its fork. The worker stays free to end it."""

    can_keep_spares = False

    def __init__(self) -> None:
        super().__init__()
        self._filter = _filter(_ANY_PID)

    def use_launcher(self, path: str) -> None:
        """Its programs would not be confined."""

    def fork(self, streams: Descriptors, cpu_seconds: float, fork: "Callable[[], int]") -> int:
        pid = Linux.fork(self, streams, cpu_seconds, fork)
        if pid == 0:
            try:
                _restrict_writing(self._working_folder)
                ids = struct.pack("=I", _ANY_PID), struct.pack("=I", os.getpid())
                seccomp.install(self._filter.replace(*ids))
            except BaseException:
                os._exit(NOT_CONFINED)
        return pid

    def spawn(
        self, command: list[str], streams: Descriptors, cpu_seconds: float
    ) -> tuple[int, float]:
        return Portable.spawn(self, command, streams, cpu_seconds)


def _landlock_version() -> int:
    try:
        return seccomp.system_call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def _restrict_writing(folder: str) -> None:
    version = _landlock_version()
    to_write = _WRITE_FILE | _TRUNCATE * (version >= 3)
    rights = to_write | _REMOVE_OR_MAKE | _REFER * (version >= 2)
    ruleset = seccomp.system_call(_CREATE_RULESET, struct.pack("=Q", rights), 8, 0)
    for path, allowed in ((folder, rights), (os.devnull, to_write)):
        place = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", allowed, place)
        seccomp.system_call(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
        os.close(place)
    seccomp.forgo_privileges()
    seccomp.system_call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _filter(pid: int) -> bytes:
    absent, refuse = seccomp.fail_with(errno.ENOSYS), seccomp.fail_with(errno.EPERM)
    rules = [*when(IF_AT_LEAST, _NEWER_CALLS, absent), *on_call(_OPENAT2, absent)]
    for call in _REFUSED.values():
        rules += on_call(call, refuse)
    if_itself = argument(0), *when(IF_EQUAL, pid, ALLOW)
    for call in _SIGNALS:
        rules += on_call(call, *if_itself, refuse)
    rules += on_call(_PRLIMIT, *if_itself, *when(IF_EQUAL, 0, ALLOW), refuse)
    owners = [step for command in _SET_OWNER for step in when(IF_EQUAL, command, refuse)]
    rules += on_call(_FCNTL, argument(1), *owners, ALLOW)
    # Before its third version, Landlock lets a file be emptied by opening it to read.
    for call, flags in _OPENS.items():
        if_writing = when(IF_ANY_BIT, os.O_ACCMODE, ALLOW)
        if_emptying = when(IF_ANY_BIT, os.O_TRUNC, refuse)
        rules += on_call(call, argument(flags), *if_writing, *if_emptying, ALLOW)
    return seccomp.assemble(rules, if_foreign=absent)
