"""Write and install seccomp filters: small programs that the kernel runs on each system call."""

import ctypes
import os
import struct
import sys

_MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # as the kernel names them to a filter
MACHINE_NAMES = tuple(_MACHINES)

# A call's number on each of those machines, in that order. A machine may lack the call.
Call = tuple[int | None, int | None]
Instruction = tuple[int, int, int, int]  # what to do, how many to skip if so and if not, operand

_LOAD, _RETURN = 0x20, 0x06
IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT = 0x15, 0x35, 0x45
_NUMBER, _MACHINE, _ARGUMENTS = 0, 4, 16  # offsets of what can be loaded
_X32_CALLS = 0x40000000  # from here on, the same calls have other numbers

ALLOW: Instruction = _RETURN, 0, 0, 0x7FFF0000
NOTIFY: Instruction = _RETURN, 0, 0, 0x7FC00000  # wait for the process that holds the listener

_SECCOMP: Call = 317, 277
_SET_MODE_FILTER, _PR_SET_NO_NEW_PRIVS = 1, 38
_SPEC_ALLOW = 4  # or kernels before 5.16 would slow the program down against speculation
NEW_LISTENER = 8
_LIBC = ctypes.CDLL(None, use_errno=True)


def is_supported() -> bool:
    return sys.platform == "linux" and os.uname().machine in _MACHINES


def this_machine() -> int:
    return _MACHINES[os.uname().machine]


def number_of(call: Call) -> int | None:
    return call[MACHINE_NAMES.index(os.uname().machine)]


def fail_with(error: int) -> Instruction:
    return _RETURN, 0, 0, 0x00050000 | error


def argument(position: int) -> Instruction:
    """Load its low 32 bits."""
    return _LOAD, 0, 0, _ARGUMENTS + 8 * position


def when(test: int, operand: int, *steps: Instruction) -> list[Instruction]:
    return [(test, 0, len(steps), operand), *steps]


def on_call(call: Call, *steps: Instruction) -> list[Instruction]:
    """The steps must end with a decision."""
    number = number_of(call)
    return [] if number is None else when(IF_EQUAL, number, *steps)


def assemble(rules: list[Instruction], if_foreign: Instruction) -> bytes:
    """Calls that no rule decides are allowed. A 32-bit program's calls are foreign."""
    program = [(_LOAD, 0, 0, _MACHINE), (IF_EQUAL, 1, 0, this_machine()), if_foreign]
    program += [(_LOAD, 0, 0, _NUMBER), *when(IF_AT_LEAST, _X32_CALLS, if_foreign)]
    return b"".join([struct.pack("=HBBI", *step) for step in (*program, *rules, ALLOW)])


def install(program: bytes, flags: int = 0) -> int:
    """For this process and all that it starts. Returns the listener, if one was asked for."""
    forgo_privileges()
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    return system_call(_SECCOMP, _SET_MODE_FILTER, flags | _SPEC_ALLOW, header)


def forgo_privileges() -> None:
    """Only a process that can gain none, as by sudo, may restrict itself."""
    system_call((157, 167), _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # prctl


def system_call(call: Call, *arguments: int | bytes | None) -> int:
    """Raises OSError."""
    words = [ctypes.c_long(own) if isinstance(own, int) else own for own in arguments]
    result: int = _LIBC.syscall(number_of(call), *words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
