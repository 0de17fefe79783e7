"""Start a worker's process, with its stack limit and its environment, in the sandbox or not."""

import os
import resource
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from judge.model.limits import MB, Limits
from judge.runtime.environment import base_environment
from judge.runtime.program import Program, fill
from judge.runtime.worker.server import LAUNCHER

_RUNTIME_MB = 40  # about what a JVM or Node needs beside its heap
# A stack limit takes effect at exec, so the worker cannot set the one that its forks need.
_WITH_STACK_LIMIT = 'ulimit -S -s "$0" 2>/dev/null; exec "$@"'


def start_worker(
    program: Program, limits: Limits, folder: Path, working_folder: str, descriptors: Sequence[int]
) -> subprocess.Popen[bytes]:
    """`descriptors` are those of its channel, and of the files for stdout and stderr."""
    environment = base_environment()
    python = [program.command[0]] if program.warm else [sys.executable, "-I", "-S"]
    arguments = ["-c", LAUNCHER, os.path.dirname(__file__), " ".join(map(str, descriptors))]
    with ExitStack() as stack:
        if program.sandbox:
            from judge.runtime.sandbox import bubblewrap, syscalls

            rules = stack.enter_context(open(folder / "filter", "w+b", buffering=0))
            os.pwrite(rules.fileno(), syscalls.syscall_filter(), 0)
            descriptors = [*descriptors, rules.fileno()]
            inputs = [str(folder / "stdin"), str(folder / "files")]
            python[0] = python[0] if program.warm else os.path.realpath(sys.executable)
            python[:0] = bubblewrap.command_prefix(program.sandbox, inputs, rules.fileno())
            environment = bubblewrap.sandbox_environment(environment, working_folder)
        environment["TMPDIR"] = working_folder
        environment |= {name: fill([text], sizes(limits))[0] for name, text in program.environment}
        shell = ["/bin/sh", "-c", _WITH_STACK_LIMIT, str(_stack_bytes(limits) // 1024)]
        # The worker's streams are of the kinds that a solver's will be, so the sys.stdin and
        # sys.stdout that its forks inherit are the ones that a fresh interpreter would make.
        return subprocess.Popen(
            [*shell, *python, *arguments],
            stdin=stack.enter_context(open(folder / "stdin", "rb")),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=descriptors,
            cwd=folder,
            env=environment,
            start_new_session=True,  # it must outlive a killed judge to clean up
        )


def _stack_bytes(limits: Limits) -> int:
    """Each thread reserves this much too, and a JVM accepts no more than 1 GB."""
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = min(max(limits.memory_kib * 1024, 8 * MB), 1024 * MB)
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def sizes(limits: Limits) -> dict[str, int]:
    """The values that a language's row may use to fit its runtime to the limits."""
    return {
        "memory_mb": int(limits.memory_mb),
        "heap_mb": max(32, int(limits.memory_mb) - _RUNTIME_MB),
        "stack_kb": _stack_bytes(limits) // 1024 * 15 // 16,
    }
