"""A warm fork, a cold start and plain `python solver.py` must all behave alike."""

import os
import re
import subprocess
import sys
import textwrap
from contextlib import closing

import pytest

from judge.build.builder import Builder
from judge.build.languages import Languages
from judge.model.limits import Limits
from judge.runtime.environment import base_environment
from judge.runtime.runner import Runner
from judge.storage.cache import Cache
from judge.storage.memo import Memo

STDIN = "1 2\n三 4\n".encode()
DEPTH = """
    import sys
    def depth(n):
        try:
            return depth(n + 1)
        except RecursionError:
            return n
"""
SOLVERS = {
    "open(0)": "print(open(0).read())",
    "open(0) kept": "read = open(0).readline\nprint(read(), read())",
    "/dev/stdin": "print(open('/dev/stdin').read())",
    "os.read": "import os\nos.write(1, os.read(0, os.fstat(0).st_size))",
    "mmap": "import mmap\nprint(mmap.mmap(0, 0, access=mmap.ACCESS_READ).read())",
    "stdin.buffer": "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())",
    "seek": "import sys\nprint(sys.stdin.read(), sys.stdin.seek(0), input())",
    "end of input": "input(); input(); input()",
    "stream facts": """
        import os, stat, sys
        print(stat.S_ISREG(os.fstat(0).st_mode), os.open(os.devnull, os.O_RDONLY))
        for s in sys.stdin, sys.stdout, sys.stderr:
            print(s.name, s.encoding, s.errors, s.isatty(), s.seekable(), s.line_buffering)
    """,
    "replaced stdout": """
        import io, sys
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
        print("late")
    """,
    "both stdouts written": "import sys\nprint(1)\nsys.stdout = open(1, 'w', closefd=False)\nprint(2)",
    "stdout is a class": """
        import os, sys
        class Out:
            held = ""
            def write(self, text): self.held += text
            def flush(self): os.write(1, self.held.encode()); self.held = ""
        sys.stdout = Out()
        print("held")
    """,
    "stdout swallowed": "import io, sys\nsys.stdout = io.StringIO()\nprint('lost')",
    "stdout is None": "import sys\nprint(1)\nsys.stdout = None",
    "stdout closed": "import sys\nprint(1)\nsys.stdout.close()",
    "descriptor closed": "import os\nprint(1)\nos.close(1)",
    "stdout reopened": "print(1, flush=True)\nwith open('/dev/stdout', 'w') as f: f.write('2')",
    "unclosed file": "out = open(1, 'w')\nout.write('unflushed')",
    "unclosed file in a cycle": "out = open(1, 'w')\ndef main(): out.write('unflushed')\nmain()",
    "unclosed file after an error": "out = open(1, 'w')\nout.write('unflushed')\n1 / 0",
    "unclosed and frozen": "import gc\nout = open(1, 'w')\nout.write('unflushed')\ngc.freeze()",
    "__del__": "class A:\n    def __del__(self): print('bye')\na = A()",
    "generator's finally": "def g():\n    try: yield\n    finally: print('bye')\nx = g()\nnext(x)",
    "C stdio": "import ctypes\nctypes.CDLL(None).printf(b'from C')",
    "exit()": "print(1)\nexit()\nprint(2)",
    "quit(3)": "print(1)\nquit(3)",
    "exit(text)": "import sys\nsys.exit('why')",
    "exit(0.0)": "import sys\nsys.exit(0.0)",
    "exit(256)": "raise SystemExit(256)",
    "os._exit": "import os\nprint('kept', flush=True)\nprint('lost')\nos._exit(0)",
    "atexit": "import atexit\natexit.register(print, 2)\natexit.register(print, 1)",
    "atexit after an error": "import atexit\natexit.register(print, 'still')\nraise KeyError(1)",
    "thread": """
        import sys, threading, time
        threading.stack_size(1 << 26)
        threading.Thread(target=lambda: (time.sleep(0.05), print(input()))).start()
        print(threading.current_thread() is threading.main_thread(), flush=True)
    """,
    "daemon thread": """
        import threading, time
        threading.Thread(target=time.sleep, args=[20], daemon=True).start()
        print("done")
    """,
    "multiprocessing": """
        import multiprocessing
        def square(n): return n * n
        if __name__ == "__main__":
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(pool.map(square, [1, 2, 3]))
    """,
    "__main__": """
        "The docstring."
        import __main__, pickle, sys
        class Point: pass
        print(sorted(globals()), __name__, __doc__, __spec__, __package__, globals().get("__cached__", 0))
        print(vars(__main__) is globals() is locals(), type(__builtins__), type(__loader__))
        print(type(pickle.loads(pickle.dumps(Point()))))
    """,
    "__file__": "import sys\nprint(__file__, sys.argv, sys.path, open(__file__).read(6))",
    "flags": "import gc, sys\nprint(sys.flags, __debug__, gc.isenabled(), gc.get_threshold())",
    "signals": """
        import signal
        print([signal.getsignal(n) for n in (signal.SIGINT, signal.SIGPIPE, signal.SIGCHLD)])
    """,
    "sibling": "import helper\nprint(helper.VALUE)",
    "siblings named as the worker's modules": "import select, resource, worker",
    "sibling named as a standard module": "import heapq\nprint(heapq.VALUE)",
    "recursion limit": textwrap.dedent(DEPTH) + "print(sys.getrecursionlimit(), depth(0))",
    "raised recursion limit": textwrap.dedent(DEPTH)
    + "sys.setrecursionlimit(5000)\nprint(sys.getrecursionlimit(), depth(0))",
    "largest recursion limit": "import sys\nsys.setrecursionlimit(2**31 - 1)",
    "traceback": "def f(): return [][0]\nf()",
    "own excepthook": "import sys\nsys.excepthook = lambda *a: print('hooked')\n1 / 0",
    "hash order": "print(set('abcdefgh'))",
    "annotations": "def f(a: int): pass\nx: int = 1\nprint(f.__annotations__)",
}
SIBLINGS = {
    "sibling": ["helper"],
    "siblings named as the worker's modules": ["select", "resource", "worker"],
    "sibling named as a standard module": ["heapq"],
}


@pytest.fixture
def runner(tmp_path):
    with closing(Runner(tmp_path)) as runner:
        yield runner


@pytest.fixture
def build(tmp_path, runner, monkeypatch):
    python = os.environ.get("JUDGE_TEST_PYTHON", sys.executable)
    monkeypatch.setenv("PATH", os.path.dirname(python), prepend=os.pathsep)

    def build(source, *, cold=False):
        path = tmp_path / "solvers" / "solver.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(source))
        builder = Builder(Languages(), Cache(tmp_path / "cache", tmp_path), Memo(), cold=cold)
        program = builder.solver(path, runner).program
        assert program.warm is not cold
        return program

    return build


@pytest.mark.parametrize("name", SOLVERS)
def test_behaves_as_under_python(name, build, runner, tmp_path):
    (tmp_path / "solvers").mkdir()
    for sibling in SIBLINGS.get(name, []):
        (tmp_path / "solvers" / f"{sibling}.py").write_text("VALUE = 7\nprint('in', __name__)")
    warm, cold = build(SOLVERS[name]), build(SOLVERS[name], cold=True)
    (tmp_path / "stdin").write_bytes(STDIN)
    with open(tmp_path / "stdin") as stdin:
        plain = subprocess.run(
            cold.command, stdin=stdin, capture_output=True, env=base_environment()
        )
    for program in (cold, warm, warm):
        run = runner.run(program, Limits(seconds=10), STDIN)
        assert (run.exit_code, run.stdout) == (plain.returncode, plain.stdout)
        assert without_addresses(run.stderr) == without_addresses(plain.stderr)


def without_addresses(text):
    return re.sub(rb"0x[0-9a-f]+", b"", text)


def test_no_state_passes_between_cases(build, runner):
    program = build("""
        import builtins, collections, os, sys
        print(hasattr(builtins, "x"), hasattr(collections, "x"), "X" in os.environ, os.listdir())
        print(sys.getrecursionlimit(), "json" in sys.modules, os.umask(0), input())
        import json
        builtins.x = collections.x = os.environ["X"] = "1"
        sys.setrecursionlimit(77)
        open("scratch", "w").close()
        os.chdir("/")
    """)
    assert len({runner.run(program, Limits(), STDIN).stdout for _ in range(3)}) == 1
    assert runner.run(program, Limits(), b"short\n").stdout.endswith(b" short\n")


def test_each_case_is_a_process_with_random_numbers_of_its_own(build, runner):
    program = build("import os, random\nprint(os.getpid(), random.random())")
    assert "random" in program.preload
    pids, numbers = zip(
        *(runner.run(program, Limits()).stdout.split() for _ in range(5)), strict=True
    )
    assert len(set(pids)) == len(set(numbers)) == 5


@pytest.mark.parametrize("cold", [False, True])
def test_the_stack_is_as_large_as_the_memory_limit(build, runner, cold):
    source = "import resource\nprint(resource.getrlimit(resource.RLIMIT_STACK)[0] >> 20)"
    assert runner.run(build(source, cold=cold), Limits(memory_mb=48)).stdout == b"48\n"
