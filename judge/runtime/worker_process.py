"""Start a worker's process, with its stack limit and its environment, in the sandbox or not."""

import os
import resource
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from judge.model.building import NamedFiles
from judge.model.limits import MB, Limits
from judge.runtime.environment import program_environment
from judge.runtime.program import Program, SandboxPolicy, fill
from judge.runtime.worker import tracer
from judge.runtime.worker.server import FOR_THE_WORKER, LAUNCHER
from judge.storage.files import SCRATCH_SUFFIX

_RUNTIME_MB = 40  # about what a JVM or Node needs beside its heap
# A stack limit takes effect at exec, so the worker cannot set the one that its forks need.
_WITH_STACK_LIMIT = 'ulimit -S -s "$0" 2>/dev/null; exec "$@"'


class WorkerSpec(NamedTuple):
    """What is fixed when a worker starts. Programs that agree in it can take turns on one."""

    python: str  # the interpreter of its warm runs, or empty
    preload: tuple[str, ...]
    homes: tuple[str, ...]  # the folders of those that are not standard modules
    limits: Limits
    environment: tuple[tuple[str, str], ...]
    sandbox: SandboxPolicy | None
    named_files: NamedFiles
    role: str  # "solver" or "interactor" in an interactive run, and empty otherwise
    cores: frozenset[int]
    is_traced: bool
    is_confined: bool

    @staticmethod
    def of(program: Program, limits: Limits, role: str) -> "WorkerSpec":
        python, script = program.command[:2] if program.warm else ("", "")
        preload, policy = tuple(sorted(set(program.preload))) * program.warm, program.sandbox
        is_standard = all(name.partition(".")[0] in sys.stdlib_module_names for name in preload)
        environment = program_environment(is_sandboxed=bool(policy))
        environment |= {name: fill([text], sizes(limits))[0] for name, text in program.environment}
        return WorkerSpec(
            python=python,
            preload=preload,
            homes=() if is_standard else (os.path.dirname(script), *program.preload_folders),
            limits=limits,
            environment=tuple(environment.items()),
            sandbox=policy._replace(folder="") if policy and not policy.may_write else policy,
            named_files=program.named_files,
            role=role,
            cores=frozenset(os.sched_getaffinity(0) if sys.platform == "linux" else ()),
            is_traced=program.is_traced,
            is_confined=program.is_confined,
        )


def start_worker(
    spec: WorkerSpec, folder: Path, working_folder: str, descriptors: Sequence[int], log: int | None
) -> subprocess.Popen[bytes]:
    """`descriptors` are those of its channel and its files. `log` is its tracer's."""
    environment = dict(spec.environment) | {"TMPDIR": working_folder}
    if spec.python:  # or each fork would look up the library functions that only forks call
        environment.setdefault("LD_BIND_NOW", FOR_THE_WORKER)
    python = [spec.python] if spec.python else [sys.executable, "-I", "-S"]
    arguments = ["-c", LAUNCHER, os.path.dirname(__file__), " ".join(map(str, descriptors))]
    with ExitStack() as stack:
        if spec.sandbox:
            from judge.runtime.sandbox import bubblewrap, syscalls

            rules = stack.enter_context(open(folder / "filter", "w+b", buffering=0))
            os.pwrite(rules.fileno(), syscalls.syscall_filter(), 0)
            descriptors = [*descriptors, rules.fileno()]
            python[0] = spec.python or os.path.realpath(sys.executable)
            python[:0] = bubblewrap.command_prefix(spec.sandbox, folder, rules.fileno())
            environment = {"HOME": working_folder} | environment
        if log is not None:
            descriptors = [*descriptors, log]
            start = "-I", "-S", "-c", tracer.LAUNCHER, os.path.dirname(__file__)
            python[:0] = sys.executable, *start, str(log), SCRATCH_SUFFIX
        shell = ["/bin/sh", "-c", _WITH_STACK_LIMIT, str(_stack_bytes(spec.limits) // 1024)]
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
