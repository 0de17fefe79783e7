"""Mutants touch nothing of the user's, and --add writes only cases that are known to be right."""

import signal
import socket
import subprocess

import pytest

from tests.support.driver import linux_only, needs

SOLVER = "n = int(input())\nprint('big' if n >= 7 else 'small')\n"
FILES = {"in.spec": "n\n1 <= n <= 12", "t/1.in": "3", "t/1.ans": "small"}


def audit(judge, source, *words, name="a.py", **options):
    judge.write(FILES | {name: source})
    words += "--cases=t", "--spec=in.spec", "--seed=1", "--time=200"
    return judge("audit", name, *words, **options)


def findings(outcome):
    return outcome.report["problems"][0]["audit"]


def if_local(*actions):
    """Each action gets a mutant of its own that takes it."""
    guarded = (f"if os.getenv('LOCAL'):\n    {action}\n" for action in actions)
    return f"import os, sys\n{''.join(guarded)}{SOLVER}"


CHANGES = (
    "sys.stdout = open(FILE, 'w')",
    "os.remove(FILE)",
    "os.rename(FILE, 'mine')",
    "os.truncate(FILE, 0)",
    "os.chmod(FILE, 0)",
    "os.utime(FILE)",
    "assert os.system('echo >' + FILE) == 0",
    "open(FILE + '.new', 'w')",
)


@linux_only
def test_a_mutant_changes_no_file(judge, start):
    (folder := judge.root / "mine").mkdir()
    (file := folder / "output.txt").write_text("precious")
    before = file.stat()
    source = if_local(*(action.replace("FILE", repr(str(file))) for action in CHANGES))
    found = findings(audit(judge, source, *start))
    assert found["mutants_tried"] == found["mutants_made"]
    assert found["mutants_caught"] >= len(CHANGES)
    assert list(folder.iterdir()) == [file] and file.stat().st_ctime_ns == before.st_ctime_ns


@linux_only
@needs("gcc")
def test_nor_does_a_compiled_one(judge):
    (file := judge.root / "output.txt").write_text("precious")
    source = f"""
        #include <stdio.h>
        #include <stdlib.h>
        int main() {{
            if (getenv("LOCAL")) freopen("{file}", "w", stdout);
            int n;
            scanf("%d", &n);
            puts(n >= 7 ? "big" : "small");
        }}
    """
    outcome = audit(judge, source, name="a.c")
    assert findings(outcome)["mutants_proved"] and file.read_text() == "precious"


@linux_only
def test_a_mutant_neither_signals_nor_connects(judge):
    with (
        subprocess.Popen(["sleep", "200"]) as other,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        actions = (
            f"os.kill({other.pid}, {int(signal.SIGKILL)})",
            f"socket.create_connection({tcp.getsockname()!r})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'.', {udp.getsockname()!r})",
        )
        # The addresses are in a module, so that no mutant has another.
        functions = (f"def do{at}(): {action}\n" for at, action in enumerate(actions))
        judge.write({"_acts.py": "import os, socket\n" + "".join(functions)})
        calls = (f"if os.getenv('LOCAL'): _acts.do{at}()\n" for at in range(len(actions)))
        outcome = audit(judge, "import os, _acts\n" + "".join(calls) + SOLVER)
        is_alive = other.poll() is None
        other.kill()
        assert is_alive and findings(outcome)["mutants_caught"] >= len(actions)
        for server, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


@linux_only
def test_a_mutant_may_use_its_own_folder_and_streams(judge):
    start = "import os, sys\nopen('x', 'w')\nopen(os.devnull, 'w')\nsys.stdout = open('/dev/stdout', 'w')\n"
    assert findings(audit(judge, start + SOLVER))["mutants_proved"]


@linux_only
def test_mutants_are_not_counted_as_caught_by_their_confinement(judge):
    outcome = audit(judge, f"open({str(judge.root / 'log')!r}, 'a')\n{SOLVER}")
    assert findings(outcome)["mutants_made"] == 0 and "a.py was not mutated" in outcome.text


def test_with_no_confinement_only_a_program_that_can_do_no_harm_is_mutated(judge):
    (file := judge.root / "output.txt").write_text("precious")
    portable = {"JUDGE_PORTABLE": "1"}
    outcome = audit(judge, if_local(f"open({str(file)!r}, 'w')"), env=portable)
    assert file.read_text() == "precious" and "cannot confine a mutant" in outcome.text
    plain = SOLVER.replace("input()", "open(0).read()")
    assert findings(audit(judge, plain, env=portable))["mutants_proved"]


SQUARES = "n = int(input())\nprint(n * n)"
OVERFLOWS = "n = int(input())\nprint(n * n % 2**32)"
QUADRATIC = "n = int(input())\nprint(sum(1 for i in range(n) for j in range(n)))"


def add(judge, files):
    judge.write(
        {"cases/p/input.spec": "n\n1 <= n <= 200000", "cases/p/1.in": "3", "cases/p/1.ans": "9"}
    )
    judge.write({"cases/p/problem.toml": "time_limit = 0.5", "right.py": SQUARES} | files)
    return judge("audit", "--add", "--seed=1", "--time=15")


def bound(outcome):
    (gap,) = [gap for gap in findings(outcome)["gaps"] if gap["summary"].endswith("n = 200,000")]
    return gap


@pytest.mark.parametrize(
    "copy",
    [{}, {"solutions/p/b.py": "# mine\n" + OVERFLOWS.replace("n ", "m ")}],
    ids=["one", "a copy"],
)
def test_an_answer_that_only_one_solver_gave_is_no_case(judge, copy):
    outcome = add(judge, {"cases/p/reference.py": QUADRATIC, "solutions/p/a.py": OVERFLOWS} | copy)
    gap = bound(outcome)
    assert (outcome.status, gap["open"], gap["confirmed"]) == (1, True, False)
    held = judge.folder / gap["held_file"]
    assert held.read_text() == "200000\n" and not held.with_suffix(".ans").exists()
    assert findings(outcome)["added"] and judge.run("right.py", "--problem=p").status == 0


def test_two_solvers_that_agree_confirm_an_answer(judge):
    solvers = {"solutions/p/a.py": SQUARES, "solutions/p/b.py": "print(int(input()) ** 2)"}
    assert not bound(add(judge, {"cases/p/reference.py": QUADRATIC} | solvers))["open"]


def test_a_lone_solver_is_the_reference_and_the_report_says_so(judge):
    outcome = audit(judge, SOLVER, "--add")
    assert outcome.status == 0 and "a.py serves as the reference" in outcome.text


def test_inputs_that_may_be_illegal_are_held_apart(judge):
    statement = """
        ## Input
        The first line contains an integer n (2 <= n <= 4).
        The second line contains n integers a_1, ..., a_n (1 <= a_i <= 3).
        Every value occurs twice.
    """
    judge.write({"p.md": statement, "a.py": "input()\nprint(len(set(input().split())))"})
    judge.write({"right.py": "print(int(input()) // 2)", "t/1.in": "4\n1 2 1 2", "t/1.ans": "2"})
    outcome = judge("audit", "a.py", "--cases=t", "--statement=p.md", "--add", "--time=200")
    found = findings(outcome)
    assert (outcome.status, found["added"]) == (1, []) and found["held"]
    assert all(gap["open"] and not gap["confirmed"] for gap in found["gaps"])
    assert "Each must obey: - Every value occurs twice." in outcome.text
    assert judge.run("right.py", "--cases=t").status == 0


def test_no_limit_is_said_to_work_if_the_slow_solver_never_timed_out(judge):
    slow = "import time\nwhile time.process_time() < 0.05: pass\n" + SOLVER
    judge.write({f"cases/p/{name}": text for name, text in FILES.items()})
    judge.write({"solutions/p/a.py": SOLVER, "solutions/p/time_limit_exceeded/b.py": slow})
    outcome = judge("audit", "--spec=cases/p/in.spec", "--time=200")
    assert "Limits between" not in outcome.text and "must time out, but never did" in outcome.text
