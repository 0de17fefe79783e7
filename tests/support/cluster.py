"""A real Dask scheduler and workers on loopback."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.driver import wait_until

DASK = str(Path(sys.executable).with_name("dask"))
_QUIET = "--host", "127.0.0.1", "--no-dashboard"


class LocalCluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        file = folder / "scheduler.json"
        words = "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file
        self.scheduler = self._start("scheduler", [DASK, "scheduler", *_QUIET, *words])
        self.address = json.loads(
            wait_until(
                lambda: (
                    file.exists() and file.read_text().rstrip().endswith("}") and file.read_text()
                )
            )
        )["address"]

    def add_workers(self, *names, hidden=None, env=()):
        """With `hidden`, each is a host of that name, on which that folder is empty."""
        workers = []
        for name in names:
            apart = [
                "bwrap",
                "--dev-bind",
                "/",
                "/",
                "--tmpfs",
                hidden,
                "--unshare-uts",
                "--hostname",
                name,
            ]
            words = "--nthreads", "1", "--no-nanny", "--local-directory", self.folder / name
            command = [
                DASK,
                "worker",
                self.address,
                *_QUIET,
                "--dashboard-address",
                "127.0.0.1:0",
                *words,
            ]
            workers.append(self._start(name, apart * bool(hidden) + command, env))
        for name in names:
            log = self.folder / f"{name}.log"
            wait_until(lambda log=log: "Registered to" in log.read_text())
        return workers

    def kill(self, process):
        with suppress(ProcessLookupError):
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def _start(self, name, command, env=()):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {
            "PATH": path,
            "XDG_CACHE_HOME": str(self.folder / f"{name}-cache"),
        }
        with open(self.folder / f"{name}.log", "w") as log:
            options = {"stdout": log, "stderr": log, "cwd": self.folder, "start_new_session": True}
            self.processes.append(subprocess.Popen(command, env=environment | dict(env), **options))
        return self.processes[-1]


@contextmanager
def local_cluster(folder):
    cluster = LocalCluster(folder)
    try:
        yield cluster
    finally:
        for process in cluster.processes:
            cluster.kill(process)
