"""A seccomp filter for the system calls that namespaces and size limits do not cover."""

import errno
import platform
import socket
import struct

from judge.model.errors import JudgeError

_MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # as the kernel names them to a filter
# Each call's number on those machines, in that order.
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
_X32_CALLS = 0x40000000  # from here on, the same calls have other numbers

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _MACHINE, _FIRST_ARGUMENT = 0, 4, 16  # offsets of what can be loaded
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000

Instruction = tuple[int, int, int, int]  # what to do, how many to skip if so and if not, operand


def syscall_filter() -> bytes:
    if (machine := platform.machine()) not in _MACHINES:
        raise JudgeError(f"--sandbox works on {' and '.join(_MACHINES)}, not on {machine}")
    column = list(_MACHINES).index(machine)
    allow, absent = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _FAIL_WITH | errno.ENOSYS)
    refuse, argument = (_RETURN, 0, 0, _FAIL_WITH | errno.EPERM), (_LOAD, 0, 0, _FIRST_ARGUMENT)
    program = [(_LOAD, 0, 0, _MACHINE), (_IF_EQUAL, 1, 0, _MACHINES[machine]), absent]
    program += [(_LOAD, 0, 0, _NUMBER), *_when(_IF_AT_LEAST, _X32_CALLS, absent)]
    for numbers in _ABSENT.values():
        program += _when(_IF_EQUAL, numbers[column], absent)
    new_namespace = _when(_IF_ANY_BIT, _NEW_USER_NAMESPACE, refuse)
    program += _when(_IF_EQUAL, _CLONE[column], argument, *new_namespace, allow)
    # Some other families, such as a virtual machine's line to its host, ignore namespaces.
    families = socket.AF_UNIX, socket.AF_INET, socket.AF_INET6
    known = [step for family in families for step in _when(_IF_EQUAL, family, allow)]
    program += _when(_IF_EQUAL, _SOCKET[column], argument, *known, refuse)
    return b"".join(struct.pack("=HBBI", *step) for step in (*program, allow))


def _when(test: int, operand: int, *steps: Instruction) -> list[Instruction]:
    return [(test, 0, len(steps), operand), *steps]
