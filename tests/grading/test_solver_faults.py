"""Whatever a solver does, its verdict is right. Every misbehaving solver here ends by itself."""

import os
import subprocess
import sys
import textwrap

import pytest

from tests.support.driver import ADD, is_running, linux_only, needs, pid_written_to

LIMITS = ("--time-limit", "1", "--memory-limit", "256", "--output-limit", "8")
PRELUDE = """\
import os, signal, subprocess, sys, threading, time
def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass
def repeat(action):
    end = time.monotonic() + 20
    while time.monotonic() < end: action()
def in_child(action):
    if (pid := os.fork()) == 0:
        action()
        os._exit(0)
    return pid
def hold(megabytes, seconds=0):
    blocks = [b"x" * 2**20 for _ in range(megabytes)]
    time.sleep(seconds)
    return blocks
"""
ROWS = {
    "loops": ("spin(20)", "TLE", "over 1 s of CPU"),
    "loops after the answer": ("print(3, flush=True); spin(20)", "TLE", "CPU"),
    "loops and ignores SIGTERM": ("signal.signal(15, signal.SIG_IGN); spin(20)", "TLE", "CPU"),
    "loops with its streams closed": ("os.closerange(0, 3); spin(20)", "TLE", "CPU"),
    "loops after some debugging": ("os.write(2, b'x' * 500_000); spin(20)", "TLE", "CPU"),
    "sleeps": ("time.sleep(20)", "TLE", "idle"),
    "is stopped": ("signal.alarm(20); os.kill(os.getpid(), signal.SIGSTOP)", "TLE", "idle"),
    "sleeps a while": ("time.sleep(1.5); print(3)", "AC", ""),
    "two threads": (
        "for _ in 'ab': threading.Thread(target=spin, args=[0.7]).start()\nprint(3)",
        "TLE",
        "CPU",
    ),
    "two children": (
        "for _ in 'ab': in_child(lambda: spin(0.7))\nos.wait(); os.wait(); print(3)",
        "TLE",
        "CPU",
    ),
    "children nobody waits for": (
        """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for _ in "abc":
            reader, writer = os.pipe()
            in_child(lambda: spin(0.9))
            os.close(writer); os.read(reader, 1)
        print(3)
        """,
        "TLE",
        "CPU",
    ),
    "floods stdout": ("repeat(lambda: print('x' * 1000))", "OLE", "over 8 MB on stdout"),
    "floods stderr": ("repeat(lambda: os.write(2, b'x' * 1000))", "OLE", "over 8 MB on stderr"),
    "floods stdout slowly": ("repeat(lambda: print(100, flush=True))", "OLE", "stdout"),
    "floods stderr slowly": ("repeat(lambda: print(100, file=sys.stderr))", "OLE", "stderr"),
    "answer and newlines": ("print(3, '\\n' * 50_000_000)", "OLE", "stdout"),
    "exactly the output limit": ("print(3, end=' ' * (8 * 2**20 - 1))", "AC", ""),
    "a byte over the output limit": ("print(3, end=' ' * (8 * 2**20))", "OLE", "stdout"),
    "debugs to stderr": ("print(3); print('x' * 200_000, file=sys.stderr)", "AC", ""),
    "grows": ("hold(1024)", "MLE", "over 256 MB"),
    "grows, frees and is right": ("hold(300); print(3)", "MLE", "over 256 MB"),
    "grows in a child": ("in_child(lambda: hold(1024)); os.wait(); print(3)", "MLE", "256 MB"),
    "asks for the impossible": ("[0] * 10**15", "MLE", "more memory than it could get"),
    "reserves and does not touch": ("import mmap; m = mmap.mmap(-1, 2**30); print(3)", "AC", ""),
    "shares memory with children": (
        "kept = hold(150); in_child(lambda: time.sleep(0.2)); os.wait()\n"
        "for _ in range(20): subprocess.run(['true'])\nprint(3)",
        "AC",
        "",
    ),
    "exits with 3": ("print(3); sys.exit(3)", "RE", "exit code 3"),
    "is wrong and crashes": ("print(4); [][0]", "RE", "IndexError: list index out of range"),
    "dies of a signal": ("os.kill(os.getpid(), signal.SIGSEGV)", "RE", "SIGSEGV"),
    "kills its own group": ("os.killpg(0, signal.SIGKILL)", "RE", "SIGKILL"),
    "has a syntax error": ("print(3", "CE", "SyntaxError"),
    "has a misplaced return": ("return 3", "CE", "'return' outside function"),
    "has a NUL in its source": ("print(3)\0", "CE", "null bytes"),
    "prints bytes that are not UTF-8": ("os.write(1, b'\\xff3')", "WA", "got '\\xff3'"),
    "prints nothing": ("", "WA", "got the end of the output"),
}
LINUX_ROWS = {
    "two children grow together": (
        "for _ in 'ab': in_child(lambda: hold(150, 2))\nos.wait(); os.wait(); print(3)",
        "MLE",
        "256 MB",
    ),
    "orphans in sessions of their own work": (
        """
        reader, writer = os.pipe()
        for _ in "ab": in_child(lambda: in_child(lambda: (os.setsid(), spin(0.7))))
        os.close(writer); os.read(reader, 1); print(3)
        """,
        "TLE",
        "CPU",
    ),
}


def check(judge, row, words, **options):
    source, verdict, detail = row
    outcome = judge.one(PRELUDE + textwrap.dedent(source), *LIMITS, *words, **options)
    said = outcome.solver["detail"] or outcome.case["detail"]
    assert (outcome.solver["verdict"], outcome.status) == (verdict, int(verdict != "AC")), said
    assert detail in said and detail in outcome.text
    assert not list(judge.scratch.iterdir())
    return outcome


@pytest.mark.parametrize("name", ROWS)
def test_verdict(judge, start, name):
    check(judge, ROWS[name], start)


@linux_only
@pytest.mark.parametrize("name", LINUX_ROWS)
def test_verdict_that_needs_the_whole_tree(judge, start, name):
    check(judge, LINUX_ROWS[name], start)


@pytest.mark.parametrize(
    "name",
    [
        *("loops and ignores SIGTERM", "sleeps", "two children", "floods stdout", "grows"),
        *("debugs to stderr", "shares memory with children", "exits with 3", "dies of a signal"),
    ],
)
def test_verdict_with_plain_posix(judge, start, name):
    check(judge, ROWS[name], start, env={"JUDGE_PORTABLE": "1"})


@linux_only
def test_runs_are_stopped_near_their_limits(judge, start):
    assert check(judge, ROWS["grows"], start).case["memory_kib"] < 400 * 1024
    assert check(judge, ROWS["loops"], start).case["cpu_ms"] < 2000


@linux_only
def test_a_busy_machine_does_not_count_against_a_solver(judge):
    """On a core shared with nine others, its 0.4 s take longer than the wall limit."""
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    # Each hog has a session, since the kernel may share a core out between sessions first.
    hog = [*pin, sys.executable, "-c", PRELUDE + "repeat(int)"]
    judge.one(PRELUDE + "spin(0.4); print(3)")
    hogs = [subprocess.Popen(hog, start_new_session=True) for _ in range(9)]
    try:
        outcome = judge.run("a.py", "--cases", "t", "--time-limit", "0.8", before=pin)
    finally:
        for process in hogs:
            process.kill()
            process.wait()
    assert outcome.case["verdict"] == "AC"
    assert outcome.case["wall_ms"] > 2600


@needs("gcc")
def test_a_slow_compiler_does_not_count(judge):
    slow = '["sh", "-c", "sleep 2; gcc -o $0 $1", "{binary}", "{source}"]'
    judge.write({"judge.toml": f"[languages.c]\ncompile = {slow}"})
    source = '#include <stdio.h>\nint main() { puts("3"); }'
    assert judge.one(source, "--time-limit", "0.2", name="a.c").status == 0


def test_an_unread_input_is_no_fault(judge, start):
    assert judge.one("print(3)", *start, stdin=b"1 2\n" * 2_500_000).status == 0


@pytest.mark.parametrize(
    ("portable", "session"), [("1", False), ("0", False), pytest.param("0", True, marks=linux_only)]
)
def test_a_background_child_is_killed_and_not_waited_for(judge, start, portable, session):
    source = f"""
        import subprocess
        child = subprocess.Popen(["sleep", "60"], start_new_session={session})
        with open({str(judge.root / "pid")!r}, "w") as file: file.write(str(child.pid))
        print(3)
    """
    assert judge.one(source, *start, env={"JUDGE_PORTABLE": portable}).case["verdict"] == "AC"
    assert not is_running(pid_written_to(judge.root / "pid"))


def test_every_case_has_a_fresh_working_folder(judge, start):
    source = """
        import os, tempfile
        assert not os.listdir() and not os.listdir(tempfile.gettempdir())
        os.makedirs("a/b")
        open("scratch.txt", "x").close()
        os.symlink(os.path.dirname(__file__), "link")
        os.chmod("a", 0)
        os.chmod(".", 0o500)
        print(3)
    """
    judge.write({"t/2.in": "1 2", "t/2.ans": "3"})
    assert judge.one(source, "-j", "1", *start).status == 0
    assert sorted(path.name for path in judge.folder.iterdir()) == ["a.py", "t"]
    assert not list(judge.scratch.iterdir())


@linux_only
def test_a_solver_cannot_spoil_the_case_through_its_stdin(judge, start):
    judge.write({"t/2.in": "1 2", "t/2.ans": "3"})
    assert judge.one(ADD + "open('/dev/stdin', 'w').write('9 9 9')", "-j", "1", *start).status == 0
    assert (judge.folder / "t/1.in").read_text() == "1 2\n"


def test_the_users_locale_and_python_settings_do_not_matter(judge, start):
    env = {"LC_ALL": "C", "LANG": "C", "PYTHONIOENCODING": "ascii", "PYTHONOPTIMIZE": "1"}
    source = "text = input()\nprint(len(text), text, __debug__)"
    assert judge.one(source, *start, stdin="雀魂\n", answer="2 雀魂 True\n", env=env).status == 0


def test_a_solver_that_does_not_compile_does_not_stop_the_rest(judge):
    judge.workspace({"solutions/add/bad.py": "print("})
    assert judge.run().verdicts == {"bad.py": "CE", "good.py": "AC"}


def test_a_solver_that_keeps_timing_out_is_skipped_unless_asked_for(judge, start):
    judge.write({f"t/{n}.{kind}": "3" for n in range(1, 7) for kind in ("in", "ans")})
    words = (PRELUDE + "spin(20)", "--time-limit", "0.1", "-j", "1", *start)
    outcome = judge.one(*words)
    assert [case["verdict"] for case in outcome.solver["cases"]] == ["TLE"] * 3 + ["SKIP"] * 3
    assert "3 cases: not run after 3 timeouts; --all-cases runs them" in outcome.text
    assert {case["verdict"] for case in judge.one(*words, "--all-cases").solver["cases"]} == {"TLE"}


@pytest.mark.parametrize(
    ("source", "limit"), [("spin(1.7 - time.process_time())", "time"), ("hold(210)", "memory")]
)
def test_an_accepted_run_near_a_limit_is_flagged(judge, start, source, limit):
    outcome = judge.one(f"{PRELUDE}{source}\nprint(3)", *start)
    assert (outcome.status, outcome.case["near_limit"]) == (0, [limit])
    assert f"above 80% of the {limit} limit on 1" in outcome.text
    assert "near_limit" not in judge.one(ADD, *start).case


@pytest.mark.parametrize(("megabytes", "verdict"), [("0.01", "MLE"), ("1000000", "AC")])
def test_extreme_memory_limits_still_give_the_right_verdict(judge, start, megabytes, verdict):
    source = "import threading\nthreading.Thread(target=print, args=[3]).start()"
    assert judge.one(source, "--memory-limit", megabytes, *start).case["verdict"] == verdict
