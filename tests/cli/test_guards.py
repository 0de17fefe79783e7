import os
import shutil
import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest

from tests.support.driver import ADD, needs, pid_written_to

ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
SETTINGS = {
    "aliases": ("problem.yaml", ALIASES + "type: *a11", "aliases"),
    "own alias": ("problem.yaml", "type: &a [*a]", "alias"),
    "deep yaml": ("problem.yaml", "a: " + "[" * 50_000, "nested"),
    "large": ("problem.yaml", "#" * 300_000, "larger than 256 KB"),
    "dotted key": ("problem.toml", "a." * 20_000 + "a = 1", "nested"),
    "dotted table": ("problem.toml", "[" + "'a' ." * 20_000 + "a]", "nested"),
    "dotted inline": ("problem.toml", "x = {" + "a." * 20_000 + "a = 1}", "nested"),
    "deep array": ("problem.toml", "url = " + "[" * 5000 + "]" * 5000, "nested"),
    "fairly deep array": ("problem.toml", "url = " + "[" * 200 + "]" * 200, "nested"),
    "long number": ("problem.toml", "time_limit = " + "9" * 5000, "64 bits"),
    "long hex": ("problem.toml", "time_limit = 0x" + "f" * 5000, "64 bits"),
}
BOUNDED = ["sh", "-c", 'ulimit -t 10; ulimit -v 1000000 2>/dev/null; exec "$@"', "sh"]


@pytest.mark.parametrize("kind", SETTINGS)
def test_outsized_settings_are_refused_by_name(judge, kind):
    name, text, cause = SETTINGS[kind]
    cases = "p/data/sample" if name.endswith("yaml") else "p"
    judge.write({f"p/{name}": text, f"{cases}/1.in": "1 2", "a.py": ADD})
    outcome = judge.run("a.py", "--cases=p", before=BOUNDED)
    assert outcome.status == 2 and outcome.stderr.startswith(f"judge: p/{name}: ")
    assert cause in outcome.stderr and len(outcome.stderr) < 300


@pytest.mark.parametrize(
    "top",
    [
        "cases/add",
        "cases/add/in",
        "cases/p/data/secret",
        "cases/p/data/x",
        "cases/p/submissions/accepted/a",
    ],
)
def test_a_folder_that_is_too_deep_is_refused(judge, top):
    judge.workspace(
        {"cases/add/out/1.txt": "", "cases/p/problem.yaml": "", "cases/p/data/sample/1.in": ""}
    )
    subprocess.run(["mkdir", "-p", top + "/d" * 1200], cwd=judge.folder, check=True)
    outcome = judge.run()
    subprocess.run(["rm", "-rf", top], cwd=judge.folder, check=True)
    assert outcome.status == 2 and "nested more than 100 deep" in outcome.stderr
    assert outcome.stderr.startswith(f"judge: {top}")


@pytest.mark.parametrize("command", ["run", "fuzz"])
def test_the_jobs_fit_a_low_limit_on_open_files(judge, command):
    judge.workspace({f"solutions/add/s{n}.py": ADD for n in range(8)})
    inputs = "def generate(rng): return f'{rng.randint(1, 999)} 1'"
    judge.write({"cases/add/reference.py": ADD, "cases/add/inputs.py": inputs})
    judge.write({"cases/add/problem.toml": "[generated.g]\ncases = 30"})
    words = ["--time=10"] * (command == "fuzz")
    outcome = judge(command, "-j8", *words, before=["sh", "-c", 'ulimit -n 256; exec "$@"', "sh"])
    assert (outcome.status, outcome.stderr) == (0, "")


@needs("bash")
def test_a_failure_is_shrunk_with_over_a_thousand_files_open(judge):
    """As in a search of many solvers, each of which has its workers."""
    inputs = "def generate(rng): return f'{rng.randint(1, 999)} {rng.randint(1, 999)}'"
    judge.workspace({"cases/add/reference.py": ADD, "cases/add/inputs.py": inputs})
    judge.write({"solutions/add/good.py": ADD + "assert a < 700"})
    opening = 'ulimit -n 4096; for n in {10..1100}; do eval "exec $n</dev/null"; done; exec "$@"'
    outcome = judge("fuzz", "--time=60", before=["bash", "-c", opening, "bash"])
    assert outcome.solver["counterexample"]["input"] == "700 1\n"


@needs("bwrap")
@pytest.mark.parametrize("other", ["alice", "_alice"])
def test_in_the_sandbox_no_solver_sees_another(judge, other):
    judge.write({f"s/{other}.py": ADD, "s/bob.py": f"import {other}", "s/code.py": ADD})
    judge.write({"t/1.in": "1 2", "t/1.ans": "3"})
    outcome = judge.run("s", f"s/{other}.py", "--cases=t", "--sandbox")
    assert outcome.verdicts == {f"{other}.py": "AC", "bob.py": "RE", "code.py": "AC"}


@pytest.mark.parametrize(
    ("said", "remedy"),
    [
        ("Unknown option --size", "bubblewrap 0.7 or newer"),
        ("setting up uid map: Permission denied", "AppArmor"),
    ],
)
def test_a_refusal_by_bubblewrap_is_explained(judge, said, remedy):
    judge.write({"bin/bwrap": f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1"})
    (judge.folder / "bin/bwrap").chmod(0o755)
    outcome = judge.one(ADD, "--sandbox", env={"PATH": f"{judge.folder}/bin:{os.environ['PATH']}"})
    assert outcome.status == 2 and said in outcome.text and remedy in outcome.text


@pytest.mark.parametrize("words", [[], ["--watch"]])
def test_repeated_ctrl_c_leaves_no_work_folder(judge, words):
    litter = "for n in range(3000): open(str(n), 'w')\n"
    pid = judge.root / "pid"
    sleeper = (
        f"import os, time\n{litter}open({str(pid)!r}, 'w').write(str(os.getpid()))\ntime.sleep(30)"
    )
    judge.workspace({"solutions/add/good.py": sleeper})
    process = judge.start("run", "--time-limit=30", *words)
    pid_written_to(pid)
    while process.poll() is None:
        process.send_signal(signal.SIGINT)
        time.sleep(0.0002)
    outcome = judge.finish(process)
    assert outcome.status == 130 and "Traceback" not in outcome.text
    assert not list(judge.scratch.iterdir())


def test_junit_suits_the_schema_and_jenkins(judge):
    judge.workspace()
    shutil.move(judge.folder / "solutions/add/good.py", judge.folder / "solutions/add/v1.2.py")
    judge.run("--junit=r.xml")
    root = ElementTree.parse(judge.folder / "r.xml").getroot()
    assert "skipped" not in root.attrib and root[0].get("skipped") == "0"
    assert root[0][0].get("classname").rpartition(".")[::2] == ("add", "v1_2_py")
