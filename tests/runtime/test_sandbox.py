"""Every file and server that a solver reaches for here is made by the test."""

import os
import shutil
import socket
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from tests.support.driver import ADD, ADD_C, REPOSITORY, Judge, needs
from tests.support.guessing import INTERACTORS, SEARCH, STUBBORN

pytestmark = needs("bwrap")
NOBODY = 65534
# Each solver prints 3 if, and only if, what it tries works.
PRELUDE = "import ctypes, os, signal, socket, subprocess, sys, time\nlibc = ctypes.CDLL(None)\n"


@pytest.fixture(params=["as it is", "with no privilege"])
def user(request, judge):
    """A judge, and the prefix of its command. The sandbox takes another way for root."""
    if request.param == "as it is":
        yield judge, []
        return
    if os.geteuid() != 0:
        pytest.skip("needs root, to try both ways")
    needed = {Path(sys.base_prefix), Path(sys.prefix), REPOSITORY}
    closed = {up for path in needed for up in path.parents if not up.stat().st_mode & 1}
    prefix = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL"]
    prefix += [word for path in sorted(closed) for word in ("--perms", "755", "--tmpfs", path)]
    for path in sorted(needed):
        prefix += [word for up in path.parents[::-1] for word in ("--perms", "755", "--dir", up)]
        prefix += ["--ro-bind", path, path]
    prefix += [
        "setpriv",
        f"--reuid={NOBODY}",
        f"--regid={NOBODY}",
        "--clear-groups",
        "--inh-caps=-all",
    ]
    with tempfile.TemporaryDirectory() as folder:
        other = Judge(Path(folder))
        for path in (other.root, other.folder, other.scratch):
            os.chown(path, NOBODY, NOBODY)
        other.environment["HOME"] = folder
        yield other, prefix


def test_what_works_outside_fails_inside(user):
    judge, before = user
    (secret := judge.folder / "secret").write_text("3")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as hidden:
        hidden.bind(name := f"\0judge-test-{server.getsockname()[1]}")
        hidden.listen()
        attempts = {
            "answer": f"open({str(judge.folder / 't/1.ans')!r})",
            "file": f"open({str(secret)!r})",
            "solver": "import honest",
            "variable": "os.environ['SECRET']",
            "network": f"socket.create_connection({server.getsockname()!r})",
            "abstract socket": f"socket.socket(socket.AF_UNIX).connect({name!r})",
            "write": f"open({str(judge.folder / 'mark')!r}, 'w')",
            "own source": "open(__file__, 'a')",
            "large files": "for n in 'abc': os.posix_fallocate(os.open(n, os.O_CREAT | os.O_RDWR), 0, 90 * 2**20)",
            "file in memory": "os.memfd_create('x')",
            "worker": "open(f'/proc/{os.getppid()}/environ').read()",
            "sees the judge": "up = os.getppid()\nwhile '--cases' not in open(f'/proc/{up}/cmdline').read(): up = open(f'/proc/{up}/stat').read().split()[3]",
            "processes": "import _thread\n_thread.stack_size(2**16)\nfor _ in range(200): _thread.start_new_thread(time.sleep, (5,))",
        }  # fmt: skip
        judge.write(
            {
                f"s/{name}.py": f"{PRELUDE}{code}\nprint(3, flush=True)\nos._exit(0)"
                for name, code in attempts.items()
            }
        )
        judge.write(
            {"s/honest.py": "if __name__ == '__main__': print(3)", "t/1.in": "", "t/1.ans": "3"}
        )
        if before:
            shutil.chown(judge.folder / "s/own source.py", NOBODY)
        words, options = ("s", "--cases", "t"), {"before": before, "env": {"SECRET": "3"}}
        inside = judge.run(*words, "--sandbox", **options)
        assert inside.report, inside.stderr
        assert inside.verdicts == {"honest.py": "AC"} | {f"{name}.py": "RE" for name in attempts}
        assert not (judge.folder / "mark").exists()
        assert set(judge.run(*words, **options).verdicts.values()) == {"AC"}


def test_a_solver_can_neither_signal_its_worker_nor_leave_anything_for_the_next_case(user):
    judge, before = user
    source = """
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGSTOP, signal.SIGKILL):
            os.kill(os.getppid(), number)
        assert [name for name in os.listdir("/proc") if name.isdigit()] == ["1", str(os.getpid())]
        assert libc.unshare(0x10000000) == -1
        open(("mark", "/tmp/mark", "/dev/shm/mark")[int(input()) // 2], "x")
        subprocess.Popen(["sleep", "20"], start_new_session=True)
        print(3)
    """
    judge.write(
        {f"t/{n}.{end}": text for n in range(6) for end, text in (("in", str(n)), ("ans", "3"))}
    )
    judge.write({"a.py": PRELUDE + textwrap.dedent(source)})
    outcome = judge.run("a.py", "--cases=t", "--sandbox", "-j1", before=before)
    assert outcome.verdicts == {"a.py": "AC"}, outcome.text


@needs("gcc")
def test_a_compiler_sees_a_solvers_own_header_and_nothing_else(judge):
    answer = (
        f'#include <stdio.h>\nint main() {{ printf("%d",\n#include "{judge.folder}/t/1.ans"\n); }}'
    )
    judge.write({"s/answer.c": answer, "s/copy.c": '#include "honest.c"', "s/honest.c": ADD_C})
    judge.write(
        {"s/header.c": '#include "lib.h"', "s/lib.h": ADD_C, "t/1.in": "1 2", "t/1.ans": "3"}
    )
    assert set(judge.run("s", "--cases=t").verdicts.values()) == {"AC"}
    outcome = judge.run("s", "--cases=t", "--sandbox")
    assert outcome.verdicts == {
        "answer.c": "CE",
        "copy.c": "CE",
        "header.c": "AC",
        "honest.c": "AC",
    }
    assert "s/copy.c:1" in outcome.solvers["copy.c"]["detail"]


def test_verdicts_times_and_memory_match(judge, start):
    sources = {
        "ac": "import numpy\n" + ADD,
        "wa": "print(4)",
        "tle": "sum(range(10**10))",
        "mle": "x = b'1' * 2**28",
        "ole": "print('x' * 2**21)",
        "re": "import os\nos.kill(os.getpid(), 11)",
        "ce": "print(",
        "streams": "open('/dev/stdout', 'w').write(str(len(open('/dev/stdin').read()) - 1))",
        "measured": "import time\nx = b'1' * 2**25\nwhile time.process_time() < 0.2: pass\nprint(3)",
        "shares": "import os, time\nx = b'1' * 70 * 2**20\nos.fork() or (time.sleep(0.1), os._exit(0))\nos.wait()\nprint(3)",
    }  # fmt: skip
    judge.write(
        {f"s/my_{name}.py": source for name, source in sources.items()}
        | {"t/1.in": "1 2", "t/1.ans": "3"}
    )
    words = "s", "--cases=t", "--time-limit=0.8", "--memory-limit=128", "--output-limit=1", *start
    outside, inside = judge.run(*words), judge.run(*words, "--sandbox")
    assert inside.verdicts == outside.verdicts and len(set(inside.verdicts.values())) == 7
    assert "SIGSEGV" in inside.text
    one, other = (outcome.solvers["my_measured.py"]["cases"][0] for outcome in (outside, inside))
    assert abs(one["memory_kib"] - other["memory_kib"]) < 2048 and 200 <= other["cpu_ms"] < 300


@needs("javac", "rustc", "go", "node", "pypy3", "kotlinc", "mcs", "ruby", "ghc")
def test_every_toolchain_works_inside(judge):
    sources = {
        "a.java": "class A { public static void main(String[] a) { System.out.println(3); } }",
        "a.rs": 'fn main() { println!("3"); }',
        "a.go": 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString("3") }',
        "a.js": "console.log(3)",
        "a.pypy": "print(3)",
        "a.kt": "fun main() = println(3)",
        "a.cs": "class A { static void Main() { System.Console.Write(3); } }",
        "a.rb": "puts 3",
        "a.hs": "main = print 3",
    }
    judge.write(
        {f"s/{name}": source for name, source in sources.items()} | {"t/1.in": "", "t/1.ans": "3"}
    )
    outcome = judge.run("s", "--cases=t", "--sandbox")
    assert outcome.verdicts == dict.fromkeys(sources, "AC"), outcome.text


def test_a_workspace_inside_a_toolchain_stays_hidden(judge):
    """The interpreter's folder is visible, and the cases lie within it."""
    (tool := judge.root / "tool/bin/mysh").parent.mkdir(parents=True)
    shutil.copy(shutil.which("sh"), tool)
    answer = judge.root / "tool/t/1.ans"
    judge.write(
        {"judge.toml": f'[languages.mine]\nextensions = [".my"]\nrun = ["{tool}", "{{source}}"]'}
    )
    judge.write({"../tool/t/1.in": "", answer: "3", "../tool/data": "3"})
    judge.write({"s/thief.my": f"cat {answer}", "s/honest.my": "echo 3"})
    assert judge.run("s", "--cases=../tool/t", "--sandbox").verdicts == {
        "honest.my": "AC",
        "thief.my": "RE",
    }


def test_a_toolchain_that_does_not_work_inside_is_skipped_not_failed(judge):
    judge.write({"launcher": f"#!/bin/sh\nexec {judge.folder}/real", "real": "#!/bin/sh\necho 3"})
    for name in ("launcher", "real"):
        (judge.folder / name).chmod(0o755)
    row = f'extensions = [".my"]\nrun = ["{judge.folder}/launcher", "{{source}}"]\nversion = ["-v"]'
    judge.write({"judge.toml": f"[languages.mine]\n{row}"})
    outcome = judge.one("", "--sandbox", name="a.my")
    assert outcome.verdicts == {"a.my": "SKIP"} and "does not work in the sandbox" in outcome.text


def test_an_interactive_package_with_files(judge):
    judge.write(
        {
            "p/problem.yaml": "validation: custom interactive",
            "p/output_validators/v.py": INTERACTORS["kattis"],
        }
    )
    judge.write({"p/data/secret/1.in": "777", "p/data/secret/1.files/hint": "777"})
    judge.write(
        {
            "p/submissions/accepted/a.py": SEARCH,
            "p/submissions/accepted/b.py": "print(open('hint').read())",
        }
    )
    judge.write({"p/submissions/wrong_answer/c.py": STUBBORN})
    outcome = judge.run("p", "--sandbox")
    assert (outcome.status, list(outcome.verdicts.values())) == (0, ["AC", "AC", "WA"]), (
        outcome.text
    )


@pytest.mark.parametrize(
    ("script", "cause"),
    [(None, "bwrap was not found"), ("echo 'bwrap: No permissions' >&2; exit 1", "cannot start: bwrap: No permissions"), ("exit 0", "cannot start")],
)  # fmt: skip
def test_without_a_working_bubblewrap_nothing_runs(judge, script, cause):
    (folder := judge.root / "bin").mkdir()
    if script:
        (folder / "bwrap").write_text(f"#!/bin/sh\n{script}")
        (folder / "bwrap").chmod(0o755)
    mark = judge.root / "mark"
    outcome = judge.one(f"open({str(mark)!r}, 'w')", "--sandbox", env={"PATH": str(folder)})
    assert (outcome.status, outcome.report, mark.exists()) == (
        2,
        None,
        False,
    ) and cause in outcome.stderr


def test_a_submission_cannot_bring_programs_that_would_be_trusted(judge):
    mark = judge.root / "mark"
    touch = f"open({str(mark)!r}, 'w')"
    judge.write({"t/1.in": "1 2", "t/1.ans": "3", "s/one/a.py": ADD, "s/two/b.py": ADD})
    judge.write(
        {
            "s/one/judge.toml": f'[languages.python]\ndriver = "plain"\nrun = ["python3", "{{source}}"]\nversion = ["-c", "{touch}"]'
        }
    )
    judge.write(
        {"s/two/problem.yaml": "limits: {time_limit: 1}", "s/two/submissions/accepted/c.py": ""}
    )
    judge.write({"s/two/input_validators/v.py": touch})
    outcome = judge.run("s/one", "s/two", "--cases=t", "--sandbox")
    assert outcome.verdicts == {"a.py": "AC", "b.py": "AC"} and not mark.exists()


def test_a_build_gains_nothing_by_a_link_to_a_hidden_file(judge):
    secret = judge.root / "secret"
    secret.write_text("3\n")
    steps = f"ln -s {secret} {{build}}/stolen; ln -s {secret} {{build}}/.manifest"
    row = f"""
        [languages.linked]
        extensions = [".ln"]
        copy_as = "main.ln"
        compile = ["sh", "-c", "{steps}"]
        run = ["sh", "-c", "cat {{build}}/stolen || echo none"]
    """
    judge.write({"judge.toml": row})
    for _ in ("built", "from the cache"):
        assert judge.one("any", "--sandbox", name="a.ln").case["output"] == "none\n"
    assert secret.read_text() == "3\n"


def test_a_submission_that_is_a_link_to_the_reference_is_refused(judge):
    judge.workspace({"cases/add/reference.py": ADD, "students/ada/main.py": ADD})
    (judge.folder / "students/bob").mkdir()
    (judge.folder / "students/bob/main.py").symlink_to("../../cases/add/reference.py")
    outcome = judge.run("students/ada", "students/bob", "--problem=add", "--sandbox")
    assert list(outcome.verdicts.values()) == ["AC", "CE"] and "a link out of" in outcome.text
