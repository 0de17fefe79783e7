"""A program that is ready to run, and the facts of one run."""

import re
import signal
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from judge.model.building import NamedFiles
from judge.model.limits import Limits
from judge.model.problem import Blob
from judge.storage.reads import Reads
from judge.storage.snapshot import Snapshot

SANDBOXED_BUILD = "/judge-build"  # where a sandboxed program sees its build's folder
DEPFILE, MANIFEST = ".depfile", ".manifest"  # in that folder, but only for the judge


class SandboxPolicy(NamedTuple):
    """What a sandboxed program gets, beside a scratch folder."""

    bubblewrap: str
    readable: tuple[str, ...]
    hidden: tuple[str, ...]  # folders within those
    max_processes: int
    folder: str = ""  # its build's
    may_write: bool = False  # to that folder


class Program(NamedTuple):
    command: tuple[str, ...]
    environment: tuple[tuple[str, str], ...] = ()
    fingerprint: str = ""  # changes whenever its sources, toolchain, flags or environment do
    is_self_contained: bool = False  # its build seems to hold all that another machine needs
    snapshot: Snapshot | None = None  # of the files that went into the fingerprint
    reads: Reads | None = None  # what its runs have looked at; without this, nothing is cached
    submitted: Path | None = None  # its source, or the folder of its sources
    binary: Path | None = None  # if it was compiled to one
    always_shuts_down: bool = False  # a warm run does not skip the interpreter's shutdown
    persistent: "PersistentMode | None" = None  # if a search may run many inputs in one start
    is_harmless: bool = False  # a Python script that can only compute and print
    out_of_memory: str = ""  # a pattern for what it prints when it is refused memory
    crash: str = ""  # a pattern for what it prints when it dies of an exception
    encoding_fault: str = ""  # where its source is not UTF-8
    warm: bool = False  # `command` is a Python and a script, to be run as forks of that Python
    preload: tuple[str, ...] = ()  # standard modules that a warm worker imports ahead
    preload_folders: tuple[str, ...] = ()  # where some of those lie, apart from the script's
    imports: tuple[str, ...] | None = None  # all the modules that a Python script uses, if known
    compiled: tuple[str, bytes] = ("", b"")  # a Python script's path, and its marshalled code
    launcher: str = ""  # a small program to start it from, in place of a shell
    files: Path | None = None  # a file for its working folder, or a folder of them
    alias: tuple[str, str] = ("", "")  # the folder of its sources' copies, and the user's own
    sandbox: SandboxPolicy | None = None
    is_confined: bool = False  # it cannot write outside its working folder, signal or connect
    unavailable_reason: str = ""  # why it cannot run on this machine
    named_files: NamedFiles = NamedFiles()
    misfit_status: int = 0  # with which a function solver's adapter blames the case

    @property
    def is_traced(self) -> bool:
        return self.reads is not None and self.reads.is_complete

    @property
    def is_persistent(self) -> bool:
        has_files = self.files or self.named_files.input or self.named_files.output
        return self.persistent is not None and not (self.persistent.is_left or has_files)

    def through_host(self, host: Path, module: Path, script: str, *preload: str) -> "Program":
        """The Python script of that name, as a host runs it. The host's code is in `module`."""
        words, mode = self.command, self.persistent
        at = next(at for at in range(1, len(words)) if Path(words[at]).name == script)
        return self._replace(
            command=(*words[:at], str(host), *words[at:]),
            preload=(module.stem, *self.preload, *preload),
            persistent=mode and mode.through_host(module, *preload),
        )

    def stop_tracing(self) -> None:
        """Its runs get quicker, and no more of their results are cached."""
        if self.reads:
            self.reads.is_complete = False


@dataclass(eq=False)
class PersistentMode:
    """How to start a program for many inputs (see persistent.py), and how that has gone so far."""

    position: int  # in the program's command
    words: tuple[str, ...]  # that go there
    preload: tuple[str, ...] = ()  # for Python
    preload_folders: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()  # for the sandbox
    is_exact: bool = False  # no run can depend on those before it
    has_coverage: bool = False
    is_checked: bool = True  # some of its runs are repeated in fresh processes
    is_left: bool = field(default=False, init=False)
    code: bytes = field(default=b"", init=False)
    seconds: float = field(default=0.0, init=False)
    checks: int = field(default=0, init=False)
    check_seconds: float = field(default=0.0, init=False)

    def host_of(self, program: Program) -> Program:
        command, policy = program.command, program.sandbox
        return program._replace(
            command=(*command[: self.position], *self.words, *command[self.position :]),
            preload=self.preload,
            preload_folders=self.preload_folders,
            imports=(),
            persistent=None,
            sandbox=policy and policy._replace(readable=policy.readable + self.readable),
        )

    def through_host(self, module: Path, *preload: str) -> "PersistentMode":
        """For a Python script that is run by a host, whose code is in that module."""
        host, modules, source = self.words
        return replace(
            self,
            words=(host, f"{module.stem},{modules}", source),
            preload=(*self.preload, module.stem, *preload),
            preload_folders=(str(module.parent),),
        )

    def with_coverage(self) -> "PersistentMode":
        preload = (*self.preload, "_judge_coverage") if self.preload else ()
        return replace(self, preload=preload, has_coverage=True, is_checked=False)


class Call(NamedTuple):
    """How to start one run."""

    program: Program
    limits: Limits
    arguments: Sequence[str] = ()
    files: Path | None = None  # as a program's


class Stop(StrEnum):
    """Why a run was killed."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    CANCELLED = "cancelled"  # the other side of an interactive run had already decided it


class Run(NamedTuple):
    exit_code: int  # negative for a signal
    cpu_seconds: float
    wall_seconds: float
    memory_kib: int
    stdout: Blob  # a file here lasts only until the same runner runs this program again
    stdout_bytes: int
    stderr: bytes  # its start and end, if it is long
    stderr_bytes: int
    stopped: Stop | None
    was_printing: bool  # at the moment it was stopped
    written_file: str = ""  # one that it left in its working folder
    printed_instead: bool = False  # of writing its named file, for which `stdout` stands
    stderr_file: Path | None = None  # all of a long stderr; it lasts as long as `stdout`

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0 and self.stopped is None

    def ending(self, limits: Limits) -> str:
        """How it ended, in words."""
        match self.stopped:
            case Stop.CPU:
                return f"over {limits.seconds:g} s of CPU time"
            case Stop.WALL:
                return f"idle: asleep or blocked at the wall limit of {limits.wall_seconds:g} s"
            case Stop.MEMORY:
                return f"over {limits.memory_mb:g} MB of memory"
            case Stop.OUTPUT:
                return f"over {limits.output_mb:g} MB of output"
        if self.exit_code >= 0:
            return f"exit code {self.exit_code}"
        try:
            number = signal.Signals(-self.exit_code)
        except ValueError:
            return f"signal {-self.exit_code}"
        return f"{number.name} ({(signal.strsignal(number) or '').partition(':')[0].lower()})"

    def failure_message(self, limits: Limits) -> str:
        """How it ended, and its stderr."""
        return f"{self.ending(limits)}\n{self.stderr.decode(errors='replace')}".rstrip()


class InteractiveRun(NamedTuple):
    """An interactive run. The solver's `stdout` is the transcript."""

    solver: Run
    interactor: Run
    solver_ended_first: bool  # the interactor ran on until its input was closed
    solver_ignored_replies: bool  # at its end, the pipe of replies to it was full


def fill(words: Iterable[str], values: Mapping[str, object]) -> tuple[str, ...]:
    """Replace each `{name}` that has a value, and leave all other text alone."""
    return tuple(
        re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), word)
        for word in words
    )
