import json
import os
import pty
import select
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.driver import ADD, needs, wait_until

C = """#include <stdio.h>
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\\n", a - b);
}
"""
CASES = {"t/1.in": "5 0\n", "t/1.ans": "5\n", "t/2.in": "40 2\n", "t/2.ans": "42\n"}


@contextmanager
def debugger(judge, prompt, *words):
    """Yields a function that types a line at the prompt, and returns what is printed then."""
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = judge.start("debug", *words, env={"TERM": "dumb"}, **streams)
    os.close(terminal)

    def ask(line=None):
        seen = bytearray()

        def has_prompt():
            while select.select([screen], [], [], 0)[0]:
                seen.extend(os.read(screen, 4096))
            return seen.endswith(prompt)

        if line:
            os.write(screen, f"{line}\n".encode())
        wait_until(has_prompt)
        return " ".join(seen.decode().split())

    try:
        yield ask
        os.write(screen, b"q\ny\n")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(screen)


@needs("gcc", "gdb")
def test_gdb_stops_at_main_with_the_last_failing_input(judge):
    judge.write({"my a.c": C, **CASES})
    assert judge.run("my a.c", "--cases", "t").status == 1
    with debugger(judge, b"(gdb) ", "my a.c") as ask:
        start = ask()
        assert "my a.c reads t/2.in, the input that it failed last" in start
        assert "main () at" in start
        ask("n")
        assert "= 4002" in ask("p a * 100 + b")


def test_pdb_reads_the_terminal_while_the_solver_reads_its_case(judge):
    source = "a, b = map(int, open(0).read().split())\nprint(a // b)\n"
    judge.workspace(
        {
            "solutions/add/a.py": source,
            "cases/add/edge/zero.in": "77 0\n",
            "cases/add/edge/zero.ans": "77\n",
        }
    )
    with debugger(judge, b"(Pdb) ", "solutions/add/a.py", "--case", "edge/zero") as ask:
        start = ask()
        assert "reads the case edge/zero, on which it gets RE" in start and "a.py(1)" in start
        ask("n")
        assert "7700" in ask("p a * 100")
        assert "ZeroDivisionError" in ask("c")
        assert "154" in ask("p a + a")


@needs("gcc")
def test_an_entry_for_launch_json_names_files_that_last(judge):
    judge.write({"a.c": C, "a.py": ADD, **CASES})
    entry = json.loads(judge.plain("debug", "a.c", "--cases", "t", "--vscode").stdout)
    *_, given = entry.get("stdio", [None])[:1] if entry["type"] == "lldb" else entry["args"]
    assert (
        subprocess.run(entry["program"], input=Path(given).read_bytes(), capture_output=True).stdout
        == b"38\n"
    )
    entry = json.loads(judge.plain("debug", "a.py", "--cases", "t/1.in", "--vscode").stdout)
    command = f"{entry['python']} {entry['program']} {entry['args']}"
    assert subprocess.run(command, shell=True, capture_output=True).stdout == b"5\n"


@needs("gcc")
def test_a_missing_debugger_is_named(judge):
    judge.write({"a.c": C, **CASES})
    (programs := judge.root / "bin").mkdir()
    for path in Path("/usr/bin").iterdir():
        if "gdb" not in path.name and "lldb" not in path.name:
            (programs / path.name).symlink_to(path)
    outcome = judge.plain("debug", "a.c", "--cases", "t", env={"PATH": str(programs)})
    assert outcome.status == 2 and "install gdb (apt install gdb) or lldb" in outcome.text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.py"], "no input is known that a.py fails; find one with judge run or judge fuzz"),
        (["a.py", "b.py", "--cases", "t"], "name one solver"),
        ([], "name one solver"),
        (["broken.py", "--cases", "t"], "SyntaxError"),
    ],
)
def test_wrong_usage_says_what_to_do(judge, words, message):
    judge.write({"a.py": ADD, "b.py": ADD, "broken.py": "print(", **CASES})
    outcome = judge.plain("debug", *words)
    assert outcome.status == 2 and message in outcome.text
