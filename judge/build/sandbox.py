"""Decide what each program may do, and refuse to go on where that cannot be enforced."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from judge.build import sandbox_paths
from judge.build.flags import forced_headers, header_folders, linked_files
from judge.build.toolchain import Toolchain
from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.runtime.program import Program, SandboxPolicy
from judge.runtime.runner import Runner
from judge.storage.memo import Memo

# Threads count too.
_MAX_PROCESSES, _MAX_FOR_A_COMPILER = 128, 512


class Sandbox:
    def __init__(self, private: Iterable[Path], memo: Memo, runner: Runner) -> None:
        """Raises JudgeError unless a program has been seen to run inside."""
        self._plain = memo.get(Sandbox, lambda: _tested_policy(runner))
        self._memo = memo
        self.solvers: set[Path] = set()  # resolved; none is ever copied in beside another
        self._hidden = set(sandbox_paths.ALWAYS_HIDDEN)
        self.hide([*private, Path(os.path.expanduser("~"))])

    def hide(self, folders: Iterable[Path]) -> None:
        """Keep these out of sight, even where they lie among the system's files."""
        self._hidden |= set(map(os.path.realpath, set(folders))) - sandbox_paths.NEVER_HIDDEN

    def policy(self, toolchain: Toolchain, folder: Path | None, *, compiles: bool) -> SandboxPolicy:
        """`folder` is the build's, which only a compiler may change."""
        paths = list(sandbox_paths.toolchain_paths(toolchain, self._hidden, self._memo))
        if compiles:
            flags = toolchain.language.flags
            named = [*header_folders(flags), *linked_files(flags), *forced_headers(flags)]
            paths += [path for path in named if self._may_show(path)]
        readable = tuple(dict.fromkeys([*self._plain.readable, *paths]))
        within = tuple(f"{path}/" for path in readable)
        return self._plain._replace(
            readable=readable,
            hidden=tuple(sorted(path for path in self._hidden if path.startswith(within))),
            max_processes=_MAX_FOR_A_COMPILER if compiles else _MAX_PROCESSES,
            folder=str(folder or ""),
            may_write=compiles,
        )

    def _may_show(self, path: str) -> bool:
        """Through a link, what is hidden within a folder would have another path."""
        return os.path.realpath(path) == path and path not in (*self._hidden, "/", "/tmp")


def _tested_policy(runner: Runner) -> SandboxPolicy:
    if sys.platform != "linux":
        raise JudgeError("--sandbox needs Linux")
    if not (bubblewrap := shutil.which("bwrap")):
        raise JudgeError("--sandbox needs bubblewrap: bwrap was not found (apt install bubblewrap)")
    policy = SandboxPolicy(os.path.abspath(bubblewrap), tuple(sandbox_paths.common_paths()), (), 8)
    limits = Limits(seconds=10)
    run = runner.run(Program(("/bin/sh", "-c", ":"), sandbox=policy), limits)
    if not run.succeeded:
        raise JudgeError(f"the sandbox cannot run a program: {run.failure_message(limits)}")
    return policy
