"""A seccomp filter for the system calls that namespaces and size limits do not cover."""

import errno
import platform
import socket

from judge.model.errors import JudgeError
from judge.runtime.worker import seccomp
from judge.runtime.worker.seccomp import ALLOW, IF_ANY_BIT, IF_EQUAL, argument, on_call, when

_CLONE, _SOCKET = (56, 220), (41, 198)
_ABSENT = {
    # In a namespace of its own, a program could mount a folder of any size.
    "unshare": (272, 97),
    "setns": (308, 268),
    "clone3": (435, 435),  # its flags are out of a filter's sight; libraries fall back on clone
    # The user's keys.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Storage that neither the memory limit nor the scratch folder's would count.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mq_open": (240, 180),
    # Large parts of the kernel that no solver needs.
    "ptrace": (101, 117),
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_NEW_USER_NAMESPACE = 0x10000000


def syscall_filter() -> bytes:
    if not seccomp.is_supported():
        machines = " and ".join(seccomp.MACHINE_NAMES)
        raise JudgeError(f"--sandbox works on {machines}, not on {platform.machine()}")
    absent, refuse = seccomp.fail_with(errno.ENOSYS), seccomp.fail_with(errno.EPERM)
    rules = [step for call in _ABSENT.values() for step in on_call(call, absent)]
    rules += on_call(_CLONE, argument(0), *when(IF_ANY_BIT, _NEW_USER_NAMESPACE, refuse), ALLOW)
    # Some other families, such as a virtual machine's line to its host, ignore namespaces.
    families = socket.AF_UNIX, socket.AF_INET, socket.AF_INET6
    known = [step for family in families for step in when(IF_EQUAL, family, ALLOW)]
    rules += on_call(_SOCKET, argument(0), *known, refuse)
    return seccomp.assemble(rules, if_foreign=absent)
