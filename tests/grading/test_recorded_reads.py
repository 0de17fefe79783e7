"""A result is reused only while all that its runs really read is unchanged."""

import os
import socket
import subprocess
import sys

import pytest

from tests.support.driver import ADD, linux_only, needs

pytestmark = linux_only


def assert_notices(judge, change, source, *words, name="a.py", **options):
    def run():
        solver = judge.one(source, *words, name=name, **options).solver
        return solver["verdict"], solver["cached"]

    assert (run(), run()) == (("AC", False), ("AC", True))
    change()
    assert run() == ("WA", False)


def table(judge):
    """Returns the change that makes it wrong."""
    (file := judge.root / "table.txt").write_text("3")
    return lambda: file.write_text("4")


@pytest.mark.parametrize(
    "source",
    [
        "import _helper",
        "import os\nprint(open(os.path.expanduser('~/table.txt')).read())",
        "print(open(DIR + '/table.txt').read())",
        "import os\nos.chdir(DIR)\nprint(open('table.txt').read())",
        "import os\nprint(os.read(os.open('table.txt', 0, dir_fd=os.open(DIR, os.O_PATH)), 9).decode())",
        "import threading\nthreading.Thread(target=lambda: print(open(DIR + '/table.txt').read())).start()",
    ],
    ids=["helper", "home", "joined", "chdir", "dir_fd", "thread"],
)
def test_a_data_file_however_python_names_it(judge, start, source):
    judge.write({"_helper.py": f"print(open({str(judge.root / 'table.txt')!r}).read())"})
    source, home = f"DIR = {str(judge.root)!r}\n{source}", {"HOME": str(judge.root)}
    assert_notices(judge, table(judge), source, *start, env=home)


READERS = {
    "a.cpp": '#include <fstream>\n#include <iostream>\nint main() { std::cout << std::ifstream("%s").rdbuf(); }',
    "a.go": 'package main\nimport "os"\nfunc main() { b, _ := os.ReadFile("%s"); os.Stdout.Write(b) }',
    "A.java": 'class A { public static void main(String[] a) throws Exception { System.out.println(new java.util.Scanner(new java.io.File("%s")).next()); } }',
    "a.js": 'console.log(require("fs").readFileSync("%s", "utf8"))',
}
TOOLS = {"a.cpp": "g++", "a.go": "go", "A.java": "javac", "a.js": "node"}


@pytest.mark.parametrize("name", [pytest.param(own, marks=needs(TOOLS[own])) for own in READERS])
def test_a_data_file_in_another_language(judge, name):
    assert_notices(judge, table(judge), READERS[name] % (judge.root / "table.txt"), name=name)


@pytest.mark.parametrize(
    "source",
    ["print(3 + os.path.exists(DIR + '/new.txt'))", "print(3 + len(os.listdir(DIR)))"],
    ids=["absent", "listed"],
)
def test_a_file_that_appears(judge, source):
    (folder := judge.root / "data").mkdir()
    source = f"import os\nDIR = {str(folder)!r}\n{source}"
    assert_notices(judge, (folder / "new.txt").touch, source)


@pytest.mark.parametrize("edited", ["library", "pth"])
def test_a_library_on_a_pth_path(judge, start, edited):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", judge.root / "env"], check=True)
    judge.write({"one/library.py": "N = 3", "two/library.py": "N = 4"})
    pth = next((judge.root / "env").glob("lib/*/site-packages")) / "mine.pth"
    pth.write_text(str(judge.folder / "one"))
    changes = {
        "library": lambda: judge.write({"one/library.py": "N = 4"}),
        "pth": lambda: pth.write_text(str(judge.folder / "two")),
    }
    path = {"PATH": f"{judge.root}/env/bin:{os.environ['PATH']}"}
    assert_notices(judge, changes[edited], "import library\nprint(library.N)", *start, env=path)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "import os\nprint(4 if os.getenv('LOCAL') else 3)"),
        pytest.param(
            "a.rs",
            'fn main() { println!("{}", if option_env!("LOCAL").is_some() { 4 } else { 3 }) }',
            marks=needs("rustc"),
        ),
    ],
    ids=["run", "build"],
)
def test_a_variable(judge, name, source):
    assert_notices(judge, lambda: judge.environment.update(LOCAL="1"), source, name=name)


@needs("gcc", "ar")
def test_a_library_that_the_linker_finds(judge):
    def make_library(number):
        judge.write({"lib/n.c": f"int n = {number};"})
        judge.shell("cd lib && gcc -c n.c && ar rcs libn.a n.o")

    make_library(3)
    source = '#include <stdio.h>\nextern int n;\nint main() { printf("%d", n); }'
    assert_notices(judge, lambda: make_library(4), source, "--flags=-Llib -ln", name="a.c")


@pytest.mark.parametrize("command", ["run", "exhaust"])
def test_a_corrected_data_file_of_the_reference_gives_new_answers(judge, command):
    (file := judge.root / "table.txt").write_text("4")
    reference = f"DIR = {str(judge.root)!r}\nprint(open(DIR + '/table.txt').read())"
    judge.write({"cases/p/1.in": "1 2", "cases/p/reference.py": reference, "solutions/p/a.py": ADD})
    judge.write({"cases/p/inputs.py": "def every_input(): return ['1 2']"})
    words = ["--no-save"] * (command == "exhaust")
    assert judge(command, *words).solver["verdict"] == "WA"
    file.write_text("3")
    assert judge(command, *words).solver["verdict"] == "AC"


def test_a_data_file_of_the_checker(judge):
    judge.write({"c.py": f"exit(open({str(judge.root / 'table.txt')!r}).read() != '3')"})
    assert_notices(judge, table(judge), ADD, "--checker=c.py")


def test_another_terminal_or_a_new_solver_is_no_change(judge):
    judge.workspace({"solutions/add/good.py": "import _n, json\n" + ADD, "solutions/add/_n.py": ""})
    judge.run(env={"TMUX_PANE": "%1", "SHLVL": "1"})
    judge.write({"solutions/add/new.py": ADD, "solutions/add/.good.py.swp": ""})
    solvers = judge.run(env={"TMUX_PANE": "%2", "SHLVL": "2", "MAKEFLAGS": "s"}).solvers
    assert (solvers["good.py"]["cached"], solvers["new.py"]["cached"]) == (True, False)


def test_a_solver_that_connects_is_never_cached(judge):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"import socket\nsocket.create_connection({server.getsockname()!r})\n{ADD}"
        assert [judge.one(source).solver["cached"] for _ in range(2)] == [False, False]


def test_nothing_is_reused_where_reads_cannot_be_recorded(judge):
    outcomes = [judge.one(ADD, env={"JUDGE_PORTABLE": "1"}) for _ in range(2)]
    assert [(own.status, own.solver["cached"]) for own in outcomes] == [(0, False)] * 2


def test_a_judge_that_is_itself_traced_still_judges(judge):
    """The kernel allows one tracer, so the inner judge has none."""
    judge.write({"inner.py": ADD})
    command = [judge.command, "run", f"{judge.folder}/inner.py", f"--cases={judge.folder}/t"]
    source = f"""
        import subprocess
        for _ in range(2):
            printed = subprocess.check_output({command!r}, text=True)
            assert "AC" in printed and "cached" not in printed
        print(3)
    """
    assert judge.one(source, "--time-limit=60").solver["verdict"] == "AC"


def test_tracing_does_not_make_a_solver_with_many_calls_too_slow(judge):
    source = f"import os\nfor _ in range(150_000): os.access('/etc/localtime', 0)\n{ADD}"
    assert judge.one(source, "--time-limit=0.8").solver["verdict"] == "AC"


@pytest.mark.parametrize("path", ["../x", "../../x"])
def test_a_file_above_the_working_folder_is_not_seen_by_later_cases(judge, start, path):
    judge.write({f"t/{n}.{end}": "0" for n in range(8) for end in ("in", "ans")})
    judge.write({"a.py": f"import os\nprint(int(os.path.exists({path!r})))\nopen({path!r}, 'w')"})
    judge.write({f"t/{n}.in": str(n) for n in range(8)})
    assert judge.run("a.py", "--cases=t", "-j1", *start).solver["verdict"] == "AC"
