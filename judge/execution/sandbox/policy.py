"""Decide what each program may do, and refuse to go on where that cannot be enforced."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from judge.execution.program import Confinement, Program
from judge.execution.runner import Runner
from judge.execution.sandbox import view
from judge.execution.toolchain import Toolchain
from judge.model.errors import JudgeError
from judge.model.limits import Limits

# Threads count too.
_MOST_PROCESSES, _MOST_FOR_A_COMPILER = 128, 512


class Sandbox:
    def __init__(self, private: Iterable[Path], runner: Runner) -> None:
        """Raises JudgeError unless a program has been seen to run inside."""
        if sys.platform != "linux":
            raise JudgeError("--sandbox needs Linux")
        if not (bubblewrap := shutil.which("bwrap")):
            raise JudgeError(
                "--sandbox needs bubblewrap: bwrap was not found (apt install bubblewrap)"
            )
        self._hidden = set(view.ALWAYS_HIDDEN)
        self._paths: dict[Toolchain, tuple[str, ...]] = {}
        self.hide([*private, Path(os.path.expanduser("~"))])
        self._plain = Confinement(os.path.abspath(bubblewrap), tuple(view.common_paths()), (), 8)
        limits = Limits(seconds=10)
        run = runner.run(Program(("/bin/sh", "-c", ":"), confinement=self._plain), limits)
        if not run.succeeded:
            raise JudgeError(f"the sandbox cannot run a program: {run.complaint(limits)}")

    def hide(self, folders: Iterable[Path]) -> None:
        """Keep these out of sight, even where they lie among the system's files."""
        self._hidden |= {os.path.realpath(folder) for folder in set(folders)} - view.NEVER_HIDDEN

    def adapted(self, toolchain: Toolchain) -> Toolchain:
        return view.without_launcher(toolchain)

    def confinement(
        self, toolchain: Toolchain, folder: Path | None, *, compiles: bool
    ) -> Confinement:
        """`folder` is the build's, which only a compiler may change."""
        if toolchain not in self._paths:
            self._paths[toolchain] = tuple(view.toolchain_paths(toolchain, self._hidden))
        readable = tuple(dict.fromkeys(self._plain.readable + self._paths[toolchain]))
        within = tuple(f"{path}/" for path in readable)
        return self._plain._replace(
            readable=readable,
            hidden=tuple(sorted(path for path in self._hidden if path.startswith(within))),
            most_processes=_MOST_FOR_A_COMPILER if compiles else _MOST_PROCESSES,
            folder=str(folder or ""),
            may_write=compiles,
        )
