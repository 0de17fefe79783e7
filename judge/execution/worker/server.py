"""The worker's loop: take a request from the judge, run the program, reply with the facts."""

import os
import sys
import time

from .channel import receive, send
from .footprint import resident_kib, unseen_by_forks_kib
from .script import Script
from .supervisor import Output, supervise
from .system import this_system

# The judge starts a worker with `python -c LAUNCHER FOLDER DESCRIPTOR`. `serve` returns only in
# a fork that is to run a Python solver, which so gets the real __main__, with nothing of ours in
# it and a single frame beneath it.
LAUNCHER = """\
import sys
sys.argv.append(set(sys.modules))
sys.path[:not sys.flags.safe_path] = [sys.argv[1]]
del sys
__import__("worker.footprint")
with __import__("worker.server").server.serve():
    globals().pop("main")()
"""


def serve() -> Script:
    passed = int(sys.argv[2])
    judge = os.dup(passed)  # a low number, which select() needs and a fork closes
    os.close(passed)
    own_modules = [name for name in sys.modules if name not in sys.argv[3]]
    try:
        return _serve(judge, own_modules)
    except (EOFError, ConnectionError):
        pass
    except OSError as error:
        send(judge, error.strerror or str(error))
    os._exit(0)


def _serve(judge: int, own_modules: list[str]) -> Script:
    command, warm, preload, limits, folder = receive(judge)
    system = this_system()
    stdin_path, working_folder = f"{folder}/stdin", f"{folder}/work"
    stdout_file, stderr_file = (
        os.open(f"{folder}/{name}", os.O_WRONLY) for name in ("stdout", "stderr")
    )
    script, unseen_kib = None, 0
    if warm:
        before_kib = resident_kib()
        script = Script(command[1], preload, own_modules)
        unseen_kib = unseen_by_forks_kib(resident_kib() - before_kib)
    cpu_limit, wall_limit, memory_limit, output_limit = limits
    limits = cpu_limit, wall_limit, memory_limit - unseen_kib, output_limit
    while True:
        arguments = receive(judge)
        os.chdir(working_folder)
        stdin = os.open(stdin_path, os.O_RDONLY)
        outputs = Output(stdout_file, output_limit), Output(stderr_file, output_limit)
        streams = stdin, outputs[0].writer, outputs[1].writer
        if script:
            sys.argv[1:] = [*command[2:], *arguments]
            script.kept_alive = own_modules, system, outputs, command, preload, limits
            started = time.monotonic()
            pid = system.fork(streams, cpu_limit)
            if pid == 0:
                return script
        else:
            pid = system.spawn([*command, *arguments], streams, cpu_limit)
            started = time.monotonic()
        os.close(stdin)
        code, cpu, wall, peak_kib, *rest = supervise(system, pid, started, outputs, limits, judge)
        send(judge, (code, cpu, wall, peak_kib + unseen_kib, *rest))
