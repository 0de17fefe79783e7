"""Run the command in a fork of a process that has imported it, as importing is half a short run."""

import multiprocessing
import os
import sys
import tempfile

_PRELOADED = ["main", "run", "fuzz", "exhaust", "bench"]
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [__name__, "hypothesis", *(f"judge.cli.{name}" for name in _PRELOADED)]
)


class Forked:
    """The part of Popen that a plain run needs."""

    def __init__(self, command, cwd, environment, folder):
        self._outputs = folder / "stdout", folder / "stderr"
        self._process = _CONTEXT.Process(
            target=_become, args=[command, cwd, environment, self._outputs]
        )
        self._process.start()
        self.kill = self._process.kill

    def communicate(self, timeout):
        self._process.join(timeout)
        self.returncode = self._process.exitcode
        assert self.returncode is not None, "it did not end"
        return tuple(path.read_bytes() for path in self._outputs)


def _become(command, cwd, environment, outputs):
    from judge.cli import command_line, main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    for descriptor, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)
    sys.argv, command_line._SCRIPT = command, command[0]
    main.command_line()
