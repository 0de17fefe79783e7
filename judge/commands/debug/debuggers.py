"""How each debugger is told to give a program its input."""

import json
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from judge.build.drivers import SUPPORT
from judge.model.errors import NotApplicable


class Target(NamedTuple):
    name: str
    command: tuple[str, ...]  # a binary alone, or a Python with a script last
    input: Path
    arguments: tuple[str, ...]
    start: str = ""  # FILE:LINE of a function solver, where there is no main program to stop in

    @property
    def shell_arguments(self) -> str:
        return f"{shlex.join(self.arguments)} < {shlex.quote(str(self.input))}".lstrip()


def native_debugger(target: Target) -> tuple[str, ...]:
    if gdb := shutil.which("gdb"):
        steps = [f"start {target.shell_arguments}"]
        if target.start:
            file, _, line = target.start.rpartition(":")
            steps = [f"tbreak '{file}':{line}", f"run {target.shell_arguments}"]
        return gdb, "-q", *(word for step in steps for word in ("-ex", step)), *target.command
    if lldb := shutil.which("lldb"):
        launch = shlex.join(["process", "launch", "-i", str(target.input), "--", *target.arguments])
        stop = f"b {shlex.quote(target.start)}" if target.start else "breakpoint set -n main"
        return lldb, "-o", stop, "-o", launch.removesuffix(" --"), *target.command
    raise NotApplicable(
        "no debugger was found; install gdb (apt install gdb) or lldb (xcode-select --install)"
    )


def pdb(target: Target) -> tuple[str, ...]:
    *python, script = target.command
    host = str(SUPPORT / "pdb_host.py"), str(target.input), target.start
    return *python, *host, script, *target.arguments


def launch_entry(target: Target) -> bytes:
    """One of the `configurations` of VS Code's launch.json."""
    entry: dict[str, object] = {"name": f"judge: {target.name}", "request": "launch"}
    entry["program"] = target.command[-1]
    if target.command[1:]:  # only as one string do the arguments reach the shell unquoted
        entry |= {"type": "debugpy", "python": target.command[0], "args": target.shell_arguments}
        entry |= {"console": "integratedTerminal", "stopOnEntry": True}
    elif shutil.which("lldb") and not shutil.which("gdb"):  # for the CodeLLDB extension
        entry |= {"type": "lldb", "args": target.arguments, "stdio": [str(target.input), None]}
        entry |= {"preRunCommands": ["breakpoint set -n main"]}
    else:
        entry |= {"type": "cppdbg", "args": [*target.arguments, "<", str(target.input)]}
        entry |= {"cwd": "${workspaceFolder}", "MIMode": "gdb", "stopAtEntry": True}
    return f"{json.dumps(entry, indent=4)}\n".encode()
