"""Many inputs in one start give what a process for each would, or else give nothing."""

import os
import sys
import textwrap
from contextlib import closing

import pytest

from judge.build.builder import Builder, Kind
from judge.build.instrumentation import Instrumentation, instrumented
from judge.build.languages import Languages
from judge.build.sandbox import Sandbox
from judge.build.sources import Sources
from judge.model.building import BuildOptions
from judge.model.limits import Limits
from judge.runtime.persistent import PersistentRuns
from judge.runtime.runner import Runner
from judge.storage.cache import Cache
from judge.storage.memo import Memo
from tests.support.driver import linux_only, needs

TEXTS = [b"10 20\nunread\n" * 3, b"1 2\n", b"3 4\n", b"5 6\n"]
SUMS = [b"30\n", b"3\n", b"7\n", b"11\n"]
ADD = "a, b = map(int, input().split())\nprint(a + b)\n"
C = '#include <stdio.h>\n#include <stdlib.h>\nint total;\nint main() { int a, b; scanf("%%d %%d", &a, &b); %s; printf("%%d\\n", total += a + b); }'


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with closing(Runner(tmp_path_factory.mktemp("scratch"))) as runner:
        yield runner


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    cache = Cache(tmp_path_factory.mktemp("cache"), tmp_path_factory.mktemp("scratch"))
    return Builder(Languages(), cache, Memo(), fork_servers=True)


@pytest.fixture
def build(builder, runner, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")

    def build(source, name="a.py", flags=(), builder=builder):
        (tmp_path / name).write_text(textwrap.dedent(source))
        options = BuildOptions(flags=flags, flagged_languages=("c",))
        built = builder.build(Kind.SOLVER, Sources(tmp_path / name, options=options), runner)
        built.program.stop_tracing()
        return built

    return build


def outputs(program, runner, texts=TEXTS, **limits):
    runs = PersistentRuns(program, Limits(**limits), texts, runner)
    return [run and (run.exit_code or run.stdout) for run in runs]


STAYING = {
    "input": ADD,
    "open(0)": "print(sum(map(int, open(0).read().split()[:2])))",
    "os.read": "import os\nos.write(1, b'%d\\n' % sum(map(int, os.read(0, os.fstat(0).st_size).split()[:2])))",
    "buffers": "import sys\nsys.stdout.buffer.write(b'%d\\n' % sum(map(int, sys.stdin.buffer.readline().split())))",
    "an unclosed file": "out = open(1, 'w')\nprint(sum(map(int, input().split())), file=out)",
    "lines": "import sys\nfor line in sys.stdin:\n    sys.stdout.write(f'{sum(map(int, line.split()))}\\n')\n    break",
    "a list that is only read": "import sys\nassert sys.path\n" + ADD,
    "exit": ADD + "exit()",
    "other streams": "import io, sys\nsys.stdin = io.StringIO(sys.stdin.read())\n" + ADD,
    "globals": "assert 'a' not in dir() and __name__ == '__main__'\n" + ADD,
    "recursion": "import sys\nassert sys.getrecursionlimit() == 1000\nsys.setrecursionlimit(5000)\n"
    + ADD,
    "decimal": "from decimal import *\nassert getcontext().prec == 28\ngetcontext().prec = 5\n"
    + ADD,
    "dataclass": "import dataclasses\n@dataclasses.dataclass\nclass A: x: int\n" + ADD,
    "stderr": "import sys\nprint('debug', file=sys.stderr)\n" + ADD,
    "numpy": "import numpy as np\nprint(np.array(input().split(), int).sum())",
}


@pytest.mark.parametrize("name", STAYING)
def test_each_run_has_fresh_globals_and_real_streams(build, runner, name):
    program = build(STAYING[name]).program
    assert outputs(program, runner) == SUMS and program.is_persistent


LEAVING = {
    "a module": "import math\nmath.seen = getattr(math, 'seen', 0) + 1",
    "a class": "from collections import Counter\nalias = Counter\nalias.seen = 1",
    "builtins": "import builtins\nbuiltins.seen = 1",
    "a list in a module": "import sys\nsys.path.append('x')",
    "atexit": "import atexit\natexit.register(int)",
    "a thread": "import threading\nthreading.Thread(target=int).start()",
    "a file": "open('seen', 'w')",
    "its own module": "import helper",
    "chance": "import random\nprint(random.random())",
    "state that only a fresh process shows": "import re\nprint(len(re._cache))\nre.compile(input())\nexit()",
}


@pytest.mark.parametrize("name", LEAVING)
def test_a_program_that_keeps_state_gets_a_process_for_each_input(build, runner, tmp_path, name):
    (tmp_path / "helper.py").write_text("")
    program = build(f"{LEAVING[name]}\n{ADD}").program
    assert outputs(program, runner) == [None] * 4 and not program.is_persistent


@pytest.mark.parametrize(
    ("name", "source", "result"),
    [
        ("a.py", ADD + "while a == 1: pass", None),
        ("a.py", "import time\n" + ADD + "time.sleep(3 * (a == 1))", None),
        ("a.py", ADD + "1 / (a - 1)", 1),
        ("a.py", ADD + "if a == 1: exit('')", 1),
        ("a.py", ADD + "if a == 1: print('x' * 10**6)", None),
        ("a.py", "import os\n" + ADD + "if a == 1: os.abort()", None),
        ("a.py", "import os\n" + ADD + "if a == 1: os._exit(0)", None),
        pytest.param("a.c", C % "while (a == 1) total++", None, marks=[needs("gcc"), linux_only]),
        pytest.param("a.c", C % "if (a == 1) abort()", -6, marks=[needs("gcc"), linux_only]),
    ],
    ids=["loop", "sleep", "exception", "exit", "flood", "signal", "_exit", "C loop", "C signal"],
)
def test_a_hang_or_a_crash_costs_only_that_input(build, runner, name, source, result):
    program = build(source, name).program
    assert outputs(program, runner) == [SUMS[0], result, *SUMS[2:]] and program.is_persistent


def test_a_run_that_takes_too_much_memory_does_not_pass(build, runner):
    program = build(ADD + "x = b'x' * (a == 1) * 40 * 2**20").program
    assert outputs(program, runner, memory_mb=32)[1] is None


@pytest.mark.parametrize(
    ("source", "is_exact"),
    [
        ("from collections import deque\nimport sys\n" + ADD, True),
        (STAYING["open(0)"], True),
        ("import random\n" + ADD, False),
        (STAYING["os.read"], False),
        (STAYING["numpy"], False),
    ],
)
def test_it_is_exact_only_for_what_can_keep_no_state(build, source, is_exact):
    assert build(source).program.persistent.is_exact == is_exact


@needs("pypy3")
def test_pypy_is_persistent_too(build, runner):
    assert outputs(build(ADD, "a.pypy").program, runner, seconds=4) == SUMS


@linux_only
@needs("gcc")
def test_a_fork_server_needs_a_binary_that_can_load_it(build, runner):
    assert outputs(build(C % "", "a.c").program, runner) == SUMS
    assert not build(C % "", "a.c", flags=("-static",)).program.is_persistent


@linux_only
@needs("bwrap", "gcc")
def test_it_works_in_the_sandbox(build, builder, runner):
    sandbox = Sandbox([], Memo(), runner)
    inside = Builder(Languages(), builder.cache, Memo(), fork_servers=True, sandbox=sandbox)
    for name, source in (("a.py", ADD), ("a.c", C % "")):
        program = build(source, name, builder=inside).program
        assert program.sandbox and outputs(program, runner) == SUMS


def test_python_coverage_names_the_lines_that_are_new(build, runner):
    program = build(
        '"""Text."""\nfrom __future__ import annotations\n' + ADD + "if a == 3:\n    pass\n"
    ).program
    covered = program._replace(persistent=program.persistent.with_coverage())
    runs = list(PersistentRuns(covered, Limits(), [b"9 1\n", b"9 2\n", b"3 4\n"], runner))
    assert [run.stdout for run in runs] == [b"10\n", b"11\n", b"7\n"]
    assert [{feature >> 12 for feature, _ in run.features} for run in runs] == [
        {5},
        set(),
        {5, 6},
    ]


@linux_only
@needs("gcc")
def test_c_coverage_shows_a_new_branch(build, builder, runner):
    built = build(C % 'if (a == 3) puts("")', "a.c")
    covered = instrumented(builder, built, Instrumentation.COVERAGE, runner)
    runs = PersistentRuns(covered, Limits(), [b"9 1\n", b"9 2\n", b"3 4\n"], runner)
    assert [bool(run.packed_features) for run in runs] == [True, False, True]
    assert {6, -6} & {gap for _, gap in runs[0].features}
