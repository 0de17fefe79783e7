"""Decide what each program may do, and refuse to go on where that cannot be enforced."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from judge.build import sandbox_paths
from judge.build.toolchain import Toolchain
from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.runtime.program import Program, SandboxPolicy
from judge.runtime.runner import Runner

# Threads count too.
_MAX_PROCESSES, _MAX_FOR_A_COMPILER = 128, 512


class Sandbox:
    def __init__(self, private: Iterable[Path], runner: Runner) -> None:
        """Raises JudgeError unless a program has been seen to run inside."""
        if sys.platform != "linux":
            raise JudgeError("--sandbox needs Linux")
        if not (bubblewrap := shutil.which("bwrap")):
            raise JudgeError(
                "--sandbox needs bubblewrap: bwrap was not found (apt install bubblewrap)"
            )
        self._hidden = set(sandbox_paths.ALWAYS_HIDDEN)
        self._paths: dict[Toolchain, tuple[str, ...]] = {}
        self.hide([*private, Path(os.path.expanduser("~"))])
        self._plain = SandboxPolicy(
            os.path.abspath(bubblewrap), tuple(sandbox_paths.common_paths()), (), 8
        )
        limits = Limits(seconds=10)
        run = runner.run(Program(("/bin/sh", "-c", ":"), sandbox=self._plain), limits)
        if not run.succeeded:
            raise JudgeError(f"the sandbox cannot run a program: {run.failure_message(limits)}")

    def hide(self, folders: Iterable[Path]) -> None:
        """Keep these out of sight, even where they lie among the system's files."""
        self._hidden |= {
            os.path.realpath(folder) for folder in set(folders)
        } - sandbox_paths.NEVER_HIDDEN

    def adapted(self, toolchain: Toolchain) -> Toolchain:
        return sandbox_paths.without_launcher(toolchain)

    def policy(self, toolchain: Toolchain, folder: Path | None, *, compiles: bool) -> SandboxPolicy:
        """`folder` is the build's, which only a compiler may change."""
        if toolchain not in self._paths:
            self._paths[toolchain] = tuple(sandbox_paths.toolchain_paths(toolchain, self._hidden))
        readable = tuple(dict.fromkeys(self._plain.readable + self._paths[toolchain]))
        within = tuple(f"{path}/" for path in readable)
        return self._plain._replace(
            readable=readable,
            hidden=tuple(sorted(path for path in self._hidden if path.startswith(within))),
            max_processes=_MAX_FOR_A_COMPILER if compiles else _MAX_PROCESSES,
            folder=str(folder or ""),
            may_write=compiles,
        )
