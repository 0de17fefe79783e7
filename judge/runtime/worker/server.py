"""The worker's loop: take a request from the judge, run the program, reply with the facts."""

import os
import resource
import sys
import time

from .channel import receive, send
from .linux import this_system
from .portable import READY, Portable, set_soft_limit
from .script import Script
from .spares import Spares
from .supervisor import Monitor, Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .interactive import InteractorSide, SolverSide

_MAX_SCRATCH_FILE_BYTES = 256 * 2**20
# A batch ends once it has taken this long, or printed this much.
_BATCH_SECONDS, BATCH_OUTPUT_BYTES = 0.05, 256 * 1024
FOR_THE_WORKER = "worker"  # the value of a variable that programs are not to see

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
    judge, *files = map(os.dup, passed)  # low numbers, which select() needs and a fork closes
    for descriptor in passed:
        os.close(descriptor)
    try:
        return _serve(judge, *files)
    except (EOFError, ConnectionError):
        pass
    except OSError as error:
        send(judge, error.strerror or str(error))
    os._exit(0)


def _serve(judge: int, stdin: int, stdout: int, stderr: int, batch: int, code: int) -> Script:
    preload, homes, file_names, limits, folder, working_folder, role, *restrictions = receive(judge)
    sandbox, is_confined = restrictions
    supervisor_for = _supervisor_kind(role)
    if sandbox:
        from .sandboxed import Sandboxed

        system: Portable = Sandboxed(sandbox[0], sandbox[1], working_folder)
        send(judge, None)
    elif is_confined:
        from .confined import Confined

        system = Confined()
        system.become_subreaper()
    else:
        system = this_system()
        system.become_subreaper()
    cpu_limit, wall_limit, memory_limit, *output_limits = limits
    # More than the limit, so that a named output file can be seen to pass it.
    largest_file = max(output_limits) + BATCH_OUTPUT_BYTES + 1
    set_soft_limit(resource.RLIMIT_FSIZE, max(largest_file, _MAX_SCRATCH_FILE_BYTES))
    set_soft_limit(resource.RLIMIT_CORE, 0)
    os.environ["PWD"] = working_folder
    if os.environ.get("LD_BIND_NOW") == FOR_THE_WORKER:
        del os.environ["LD_BIND_NOW"]
    system.watch_folder(working_folder)
    files, named = (f"{folder}/stdin", stdout, stderr), None
    if file_names[0] or file_names[1]:
        from .named_files import NamedFiles

        files = (named := NamedFiles(file_names, files, output_limits[0])).files
    script, spares = None, Spares(system) if system.can_keep_spares else None
    if preload is not None:
        own_modules = [name for name in sys.modules if name not in sys.argv[3]]
        script = Script(preload, own_modules, code, f"{folder}/code", is_private=bool(sandbox))
        script.kept_alive = sys._getframe()  # with all that this function holds
        script.prepare(homes)
    os.access(READY, os.F_OK)
    while True:
        program, arguments, has_files, spans, *parameters = receive(judge)
        if program:
            command, launcher, *habits = program
            system.use_launcher(launcher)
            undercount_kib = script.load(system, command[1], *habits) if script else 0
            limits = cpu_limit, wall_limit, memory_limit - undercount_kib, *output_limits
        if has_files:
            system.copy_files(f"{folder}/files")
        if script:
            sys.argv[1:] = [*command[2:], *arguments]
        os.chdir(working_folder)
        os.lseek(stdout, 0, os.SEEK_SET)
        os.lseek(stderr, 0, os.SEEK_SET)
        replies: list[object] = []
        printed, began = 0, time.monotonic()
        for span in spans:  # each a place in the batch's file, or None if stdin is ready
            if span:
                system.copy_input(batch, span[0], span[1], stdin)
            if named:
                named.place_input()
            if script and spares and replies and not spares.waiting:
                fitting = int(_BATCH_SECONDS * len(replies) / (time.monotonic() - began))
                count = max(1, min(fitting, len(spans) - len(replies), spares.capacity))
                supervisors = [Supervisor(system, judge, files, limits) for _ in range(count)]
                if spares.fork(supervisors, script.fork):
                    return script
            supervisor: Supervisor | SolverSide | InteractorSide
            started = time.monotonic()
            if spares and spares.waiting:
                pid, supervisor = spares.start()
            elif script:
                supervisor = supervisor_for(system, judge, files, limits, *parameters)
                if (pid := system.fork(supervisor.streams, cpu_limit, script.fork)) == 0:
                    return script
            else:
                supervisor = supervisor_for(system, judge, files, limits, *parameters)
                pid, started = system.spawn([*command, *arguments], supervisor.streams, cpu_limit)
            facts = supervisor.wait(Monitor(system, pid, started, limits))
            output = named.collect_output(facts[4]) if named else (facts[4], False)
            leftover = system.leftover()
            replies.append((leftover, undercount_kib, output, facts))
            printed += facts[4] + facts[5]
            has_failed = facts[0] or facts[6] or leftover is not None
            seconds = _BATCH_SECONDS * (2 if spares and spares.waiting else 1)
            if has_failed or printed > BATCH_OUTPUT_BYTES or time.monotonic() > began + seconds:
                break
        if spares:
            spares.discard()
        send(judge, (system.needs_restart(), replies))


def _supervisor_kind(role: str) -> "Callable[..., Supervisor | SolverSide | InteractorSide]":
    if not role:
        return Supervisor
    from . import interactive

    return interactive.SolverSide if role == "solver" else interactive.InteractorSide
