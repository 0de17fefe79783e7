"""The tracer, started as a worker's parent is."""

import os
import subprocess
import sys
from pathlib import Path

import judge.runtime
from judge.runtime.worker import tracer


def traced(prelude, log):
    folder = Path(judge.runtime.__file__).parent
    with open(log, "wb") as file:
        words = [folder, str(file.fileno()), ".scratch", "/bin/sh", "-c", "exit 7"]
        command = [sys.executable, "-I", "-S", "-c", f"{prelude}\n{tracer.LAUNCHER}", *words]
        # The pipes stay open for as long as the traced program lives.
        return subprocess.run(command, pass_fds=[file.fileno()], capture_output=True, timeout=60)


def test_it_works_in_a_python_that_has_no_pidfd_open(tmp_path):
    assert traced("import os; vars(os).pop('pidfd_open', None)", tmp_path / "log").returncode == 7
    assert os.path.getsize(tmp_path / "log") > 0


def test_a_tracer_that_dies_leaves_no_program_waiting(tmp_path):
    done = traced("import select; del select.poll", tmp_path / "log")
    assert done.returncode == 1 and b"poll" in done.stderr
