"""The worker's loop: take a request from the judge, run the program, reply with the facts."""

import os
import resource
import sys
import time

from .channel import receive, send
from .footprint import fork_undercount_kib, resident_kib
from .linux import this_system
from .portable import Portable, set_soft_limit
from .script import Script
from .supervisor import Monitor, Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .interactive import InteractorSide, SolverSide

_MAX_SCRATCH_FILE_BYTES = 256 * 2**20

# The judge starts a worker with `python -c LAUNCHER FOLDER DESCRIPTORS`. `serve` returns only in
# a fork that is to run a Python solver. The solver thus gets the real __main__, with none of our
# names in it and a single frame beneath it.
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
    passed = [int(word) for word in sys.argv[2].split()]
    judge, *outputs = map(os.dup, passed)  # low numbers, which select() needs and a fork closes
    for descriptor in passed:
        os.close(descriptor)
    try:
        return _serve(judge, *outputs)
    except (EOFError, ConnectionError):
        pass
    except OSError as error:
        send(judge, error.strerror or str(error))
    os._exit(0)


def _serve(judge: int, stdout_file: int, stderr_file: int) -> Script:
    program, limits, folder, working_folder, role, sandbox = receive(judge)
    command, warm, preload, always_shuts_down, file_names = program
    supervisor_for = _supervisor_kind(role)
    if sandbox:
        from .sandboxed import Sandboxed

        system: Portable = Sandboxed(sandbox[0], sandbox[1], working_folder)
        send(judge, None)
    else:
        system = this_system()
        system.become_subreaper()
    cpu_limit, wall_limit, memory_limit, *output_limits = limits
    # One byte more, so that a named output file can be seen to pass its limit.
    set_soft_limit(resource.RLIMIT_FSIZE, max(max(output_limits) + 1, _MAX_SCRATCH_FILE_BYTES))
    set_soft_limit(resource.RLIMIT_CORE, 0)
    os.environ["PWD"] = working_folder
    files, named = (f"{folder}/stdin", stdout_file, stderr_file), None
    if file_names[0] or file_names[1]:
        from .named_files import NamedFiles

        files = (named := NamedFiles(file_names, files, output_limits[0])).files
    own_modules = [name for name in sys.modules if name not in sys.argv[3]]
    script, undercount_kib = None, 0
    if warm:
        before_kib = resident_kib()
        script = Script(command[1], preload, own_modules, always_shuts_down)
        script.kept_alive = sys._getframe()  # with all that this function holds
        undercount_kib = fork_undercount_kib(resident_kib() - before_kib)
    limits = cpu_limit, wall_limit, memory_limit - undercount_kib, *output_limits
    while True:
        arguments, has_files, *parameters = receive(judge)
        if has_files:
            system.copy_files(f"{folder}/files")
        os.chdir(working_folder)
        if named:
            named.place_input()
        supervisor = supervisor_for(system, judge, files, limits, *parameters)
        if script:
            sys.argv[1:] = [*command[2:], *arguments]
            started = time.monotonic()
            pid = system.fork(supervisor.streams, cpu_limit)
            if pid == 0:
                return script
        else:
            pid = system.spawn([*command, *arguments], supervisor.streams, cpu_limit)
            started = time.monotonic()
        monitor = Monitor(system, pid, started, limits)
        code, cpu, wall, peak_kib, printed_bytes, *rest = supervisor.wait(monitor)
        output = named.collect_output(printed_bytes) if named else (printed_bytes, False)
        usage = code, cpu, wall, peak_kib + undercount_kib
        send(judge, (system.needs_restart(), *usage, *output, *rest))


def _supervisor_kind(role: str) -> "Callable[..., Supervisor | SolverSide | InteractorSide]":
    if not role:
        return Supervisor
    from . import interactive

    return interactive.SolverSide if role == "solver" else interactive.InteractorSide
