"""The least that a process for each case can cost: two loops of fork and wait, and nothing else.

`python bare.py PROGRAM FOLDER` runs it on each .in file, with no limits, measuring or comparing.
A Python script is run in the fork itself, as the judge does it.
"""

import gc
import os
import sys


def loop(program, inputs):
    code = None
    if program.endswith(".py"):
        with open(program) as source:
            code = compile(source.read(), program, "exec")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()
    for path in inputs:
        os.close(0)
        os.set_inheritable(os.open(path, os.O_RDONLY), True)
        pid = os.fork() if code else os.posix_spawn(program, [program], {})
        if pid == 0:
            exec(code, {"__name__": "__main__"})
            sys.stdout.flush()
            os._exit(0)
        assert os.waitpid(pid, 0)[1] == 0


program, folder = sys.argv[1:]
inputs = [f"{folder}/{name}" for name in os.listdir(folder) if name.endswith(".in")]
other = os.fork()
loop(program, inputs[bool(other) :: 2])
assert not other or os.waitpid(other, 0)[1] == 0
