"""Batches, the launcher and reused workers change no result, and carry nothing over."""

import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from judge import Session, Source
from judge.build.builder import Builder
from judge.build.languages import Languages
from judge.model.limits import Limits
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all
from judge.storage.cache import Cache
from judge.storage.memo import Memo
from tests.support.driver import ADD_C, is_running, linux_only, needs, wait_until

# Each does what the word on its stdin says.
OBEDIENT = {
    "a.py": """
import os, sys, time
word = input()
if word == "large": print("x" * 300_000)
if word == "flood": print("x" * 2_000_000)
if word == "talk": sys.stderr.write("e" * 40_000)
if word == "fail": sys.exit(3)
if word == "sleep": time.sleep(5)
if word == "write": open("left", "w").close()
if word == "hog": held = b"x" * (100 << 20)
print(word, os.path.exists("left"))
print(word, file=sys.stderr)
""",
    "a.c": r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char word[20];
int is(const char *wanted) { return !strcmp(word, wanted); }
int main() {
    scanf("%19s", word);
    if (is("large") || is("flood")) printf("%*d\n", is("large") ? 300000 : 2000000, 0);
    if (is("talk")) fprintf(stderr, "%40000d", 0);
    if (is("fail")) return 3;
    if (is("sleep")) sleep(5);
    if (is("write")) fclose(fopen("left", "w"));
    if (is("hog")) for (volatile char *at = malloc(100 << 20), *end = at + (100 << 20); at < end; at += 999) *at = 1;
    printf("%s %d\n", word, access("left", F_OK));
    fprintf(stderr, "%s\n", word);
}
""",
}
LIMITS = Limits(seconds=0.3, memory_mb=64, output_mb=1)
IN_C = pytest.param("a.c", marks=needs("gcc"))


@pytest.fixture
def runner(tmp_path):
    with closing(Runner(tmp_path)) as runner:
        yield runner


@pytest.fixture
def build(tmp_path, runner):
    def build(name, source):
        (tmp_path / name).write_text(source)
        builder = Builder(Languages(), Cache(tmp_path / "cache", tmp_path), Memo())
        return builder.solver(tmp_path / name, runner).program

    return build


def facts(run):
    ending = run.ending(LIMITS) if run.stopped or run.exit_code else ""
    is_over = run.memory_kib > LIMITS.memory_kib or run.stdout_bytes > LIMITS.output_bytes
    return is_over or (ending, read_all(run.stdout), run.stderr, run.written_file)


@pytest.mark.parametrize("name", ["a.py", IN_C])
def test_a_batch_gives_what_single_runs_give(build, runner, name):
    program = build(name, OBEDIENT[name])
    words = [
        "a",
        "b",
        "large",
        "c",
        "d",
        "flood",
        "e",
        "f",
        "talk",
        "g",
        "fail",
        "h",
        "i",
        "sleep",
        "j",
        "k",
        "write",
        "l",
        "m",
        "hog",
        "n",
        "o",
    ]
    inputs = [f"{word}\n".encode() for word in words]
    alone = [facts(runner.run(program, LIMITS, text)) for text in inputs]
    with runner.expecting(inputs):
        runs = [(run := runner.run(program, LIMITS, text), facts(run)) for text in inputs]
    assert [own for _, own in runs] == alone
    assert alone[words.index("hog")] is alone[words.index("flood")] is True
    assert runs[-1][0].memory_kib < 32 * 1024 and runs[words.index("j")][0].wall_seconds < 0.6


@pytest.mark.parametrize("module", ["", "logging"], ids=["plain fork", "with handlers"])
def test_each_run_of_a_batch_is_a_new_process_with_a_new_seed(build, runner, module):
    imports = ", ".join(filter(None, ["os", "random", module]))
    program = build("a.py", f"import {imports}\nprint(os.getpid(), random.getrandbits(64))")
    inputs = [b"%d" % number for number in range(40)]
    with runner.expecting(inputs):
        printed = [runner.run(program, LIMITS, text).stdout.split() for text in inputs * 2]
    assert [len(set(column)) for column in zip(*printed, strict=True)] == [80, 80]


@linux_only
@needs("setsid")
@pytest.mark.parametrize("name", ["a.py", IN_C])
def test_what_a_run_leaves_is_killed_before_the_next(build, runner, tmp_path, name):
    script = f'f={tmp_path}/pid; test -e $f && test -e /proc/$(cat $f) && echo alive; setsid sleep 20 & echo $! >$f'  # fmt: skip
    in_c = f'#include <stdlib.h>\nint main() {{ system("{script}"); }}'
    program = build(name, in_c if name == "a.c" else f"import os\nos.system({script!r})")
    inputs = [b"%d" % number for number in range(12)]
    with runner.expecting(inputs):
        assert {runner.run(program, LIMITS, text).stdout for text in inputs} == {b""}
    assert not is_running(int((tmp_path / "pid").read_text()))


@linux_only
@needs("gcc")
def test_the_launcher_and_the_shell_start_a_program_alike(build, runner):
    source = r"""
        #include <stdlib.h>
        int main() { return system("ls /proc/$PPID/fd; grep -E '^Sig(Ign|Blk)' /proc/self/status; cat /proc/$PPID/limits; env | grep -Ev '^(_|PWD|OLDPWD|TMPDIR)=' | sort"); }
    """
    program = build("a.c", source)
    assert program.launcher
    launched, by_shell = (runner.run(program._replace(launcher=path), LIMITS) for path in (program.launcher, ""))  # fmt: skip
    assert launched.stdout == by_shell.stdout and launched.stdout.startswith(b"0\n1\n2\nSig")
    assert abs(launched.memory_kib - by_shell.memory_kib) < 1024


@linux_only
@needs("gcc")
def test_a_launcher_that_is_killed_is_done_without(build, runner):
    program = build("a.c", ADD_C)
    assert runner.run(program, LIMITS, b"1 2").stdout == b"3\n"
    (launcher,) = [pid for pid, command in descendants().items() if command == program.launcher]
    os.kill(launcher, 9)
    wait_until(lambda: not is_running(launcher))
    assert [runner.run(program, LIMITS, b"2 2").stdout for _ in range(2)] == [b"4\n"] * 2


@needs("node")
def test_no_compiler_is_needed_to_start_programs(judge):
    (judge.root / "bin").mkdir()
    (judge.root / "bin/node").symlink_to(shutil.which("node"))
    outcome = judge.one("console.log(3)", name="a.js", env={"PATH": str(judge.root / "bin")})
    assert outcome.solver["verdict"] == "AC" and not outcome.report["problems"][0]["warnings"]


def test_a_solver_sees_what_start_up_hooks_left(judge):
    judge.shell(f"{sys.executable} -m venv --without-pip {judge.root}/hooked")
    (packages,) = (judge.root / "hooked/lib").glob("*/site-packages")
    (packages / "hook.pth").write_text(
        "import builtins, gc, logging, random; builtins.HOOKED = 7\n"
    )
    judge.write({f"t/{n}.{end}": text for n in range(20) for end, text in [("in", str(n)), ("ans", "wrong")]})  # fmt: skip
    source = "import random, sys\nprint(HOOKED, 'logging' in sys.modules, random.random())"
    judge.write({"a.py": source})
    path = f"{judge.root}/hooked/bin{os.pathsep}{os.environ['PATH']}"
    solver = judge.run("a.py", "--cases=t", env={"PATH": path}).solver
    printed = {case["output"] for case in solver["cases"]}
    assert solver["warm"] and len(printed) == 20
    assert all(text.startswith("7 True 0.") or "e-" in text for text in printed)


def descendants():
    listing = subprocess.run(
        ["ps", "-eww", "-o", "pid=,ppid=,args="], capture_output=True, text=True
    )
    rows = [line.split(None, 2) for line in listing.stdout.splitlines()]
    found = {os.getpid(): ""}
    for _ in range(5):
        found |= {int(pid): words for pid, parent, words in rows if int(parent) in found}
    return found


def workers():
    return {pid for pid, command in descendants().items() if "worker.server" in command}


def outputs(session, source, *inputs):
    report = session.run(Source(source, "python"), cases=[(text, "") for text in inputs])
    return [case.output.strip() for case in report.solvers[0].cases]


def test_a_session_keeps_its_workers_until_it_is_closed(api):
    before = workers()
    with Session(jobs=1) as session:
        parents = [outputs(session, f"import os\nprint(os.getppid())  # {n}", "") for n in (1, 2)]
        assert parents[0] == parents[1] and int(parents[0][0]) in workers()
        first = "import builtins, os\nbuiltins.mark = os.environ['MARK'] = '1'\nopen('mark', 'w')"
        outputs(session, first, "")
        second = (
            "import builtins, os\nprint(hasattr(builtins, 'mark'), os.getenv('MARK'), os.listdir())"
        )
        assert outputs(session, second, "") == ["False None []"]
    assert workers() <= before


SEARCH = """
import os, re
wanted = re.compile(b"SECRET-[0-9]{4}")
found = []
for top in "/tmp", os.path.dirname(__file__):
    for folder, _, names in os.walk(top):
        for name in names:
            try: found += wanted.findall(open(f"{folder}/{name}", "rb").read(10**6))
            except OSError: pass
with open("/proc/self/mem", "rb", 0) as memory:
    for line in open("/proc/self/maps").readlines():
        start, end = (int(word, 16) for word in line.split()[0].split("-"))
        if line.split()[1].startswith("rw") and end - start < 2**25:
            memory.seek(start)
            found += wanted.findall(memory.read(end - start))
print(sorted(set(found)))
"""


@linux_only
@needs("bwrap")
def test_a_sandbox_that_is_used_again_holds_nothing_of_earlier_programs(api):
    first = (
        "import os, re\nprint(text := input(), 'SECRET-0001')\nopen('/tmp/note', 'w').write(text)"
    )
    with Session(jobs=1, sandbox=True) as session:
        assert outputs(session, SEARCH, "") == ["[]"]
        before = workers()
        assert outputs(session, first, "SECRET-0002", "SECRET-0003")[1] == "SECRET-0003 SECRET-0001"
        assert outputs(session, SEARCH + "#", "") == ["[]"]
        assert outputs(session, SEARCH + "'SECRET-0004'", "") == ["[b'SECRET-0004']"]
        assert workers() == before  # nor did the scratch file cost a new sandbox
