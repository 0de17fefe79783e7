"""The workers cannot see the user's folder, and each has a host name of its own."""

import json
import os
import shutil
import signal
import socket
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from judge import __version__
from tests.support.cluster import local_cluster
from tests.support.driver import (
    ADD,
    ADD_C,
    REPOSITORY,
    is_running,
    needs,
    pid_written_to,
    wait_until,
)
from tests.support.guessing import INTERACTORS, SEARCH, STUBBORN

pytestmark = [needs("bwrap", "gcc"), pytest.mark.xdist_group("cluster")]
SPACE = {
    "cases/add/inputs.py": "from _size import N\ndef every_input(): return (f'1\\n{a} {b}' for a in range(N) for b in range(N))",
    "cases/add/_size.py": "N = 80",
    "cases/add/problem.toml": "[multitest]\nmax_tests = 500",
}  # fmt: skip
EACH = "for _ in range(int(input())):\n    a, b = map(int, input().split())\n    %s\n    print(a + b)\n"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with tempfile.TemporaryDirectory() as folder, local_cluster(Path(folder)) as cluster:
        cluster.hidden = tmp_path_factory.getbasetemp()
        cluster.add_workers("north", "south", hidden=cluster.hidden)
        cluster.option = f"--cluster={cluster.address}"
        yield cluster


def cases_of(outcome):
    solvers = [(p["name"], one) for p in outcome.report["problems"] for one in p["solvers"]]
    return [(name, one["name"], case) for name, one in solvers for case in one["cases"]]


def essence(outcome):
    rows = [
        (*names, case["name"], case["verdict"], case["detail"])
        for *names, case in cases_of(outcome)
    ]
    return outcome.status, outcome.verdicts, rows


def test_flags_and_named_files_reach_the_workers(judge, cluster):
    source = '#include <stdio.h>\nint main() { fprintf(fopen("o", "w"), "%d", N); }'
    words = "--output-file=o", cluster.option
    case = judge.one(source, "--flags=-DN=3", *words, name="a.c").case
    assert case["verdict"] == "AC" and case["host"] in ("north", "south")
    judge.write({"lib/n.h": "#define N 3"})
    assert judge.one(f"#include <n.h>\n{source}", "--flags=-Ilib", *words, name="a.c").status == 0


def test_the_verdicts_equal_a_local_runs(judge, cluster):
    long = "1 2" + " " * 5000
    judge.workspace(
        {
            f"cases/add/many/{n}.{end}": text
            for n in range(30)
            for end, text in (("in", long), ("ans", "3"))
        }
    )
    judge.write(
        {
            "solutions/add/header.c": '#include "../../lib/add.h"',
            "lib/add.h": ADD_C,
            "solutions/add/module.py": "import _add",
            "solutions/add/_add.py": ADD,
            "solutions/add/data.py": "print(open(__file__ + '.txt').read())",
            "solutions/add/data.py.txt": "3",
            "solutions/add/slow.py": "sum(range(10**10))",
            "solutions/add/crash.py": "exit(3)",
            "solutions/add/broken.py": "print(",
            "cases/checked/1.in": "",
            "cases/checked/c.py": "import sys\nsys.exit(open(sys.argv[2]).read().strip() or None)",
            "cases/checked/problem.toml": 'checker = "c.py"',
            "solutions/checked/quiet.py": "",
            "solutions/checked/loud.py": "print('no')",
            "cases/function/1.in": "3",
            "cases/function/input.spec": "n\n1 <= n <= 9",
            "cases/function/check.py": "def check(n, output):\n    assert int(output) == n",
            "solutions/function/three.py": "print(3)",
            "solutions/function/four.py": "print(4)",
            "cases/guess/1.in": "777",
            "cases/guess/i.py": INTERACTORS["testlib"],
            "cases/guess/problem.toml": 'interactor = "i.py"',
            "solutions/guess/search.py": SEARCH,
            "solutions/guess/stubborn.py": STUBBORN,
            "cases/unanswered/1.in": "",
            **{f"solutions/unanswered/{name}.py": f"print({name[0]!r})" for name in ("x1", "x2", "y")},
            "p/problem.yaml": "validator_flags: float_tolerance 0.5",
            "p/data/secret/1.in": "",
            "p/data/secret/1.ans": "1",
            "p/data/secret/1.files/n": "1.25",
            "p/submissions/accepted/file.py": "print(open('n').read())",
        }
    )  # fmt: skip
    words = ".", "p", "--time-limit=0.2"
    local, remote = judge.run(*words), judge.run(*words, cluster.option)
    assert essence(remote) == essence(local) and len(set(local.verdicts.values())) == 6
    hosts = {
        (name == "data.py", case["host"]) for _, name, case in cases_of(remote) if case["wall_ms"]
    }
    assert hosts == {(False, "north"), (False, "south"), (True, socket.gethostname())}
    assert "north, south" in remote.text
    wait_until(lambda: not any("stdin" in names for _, _, names in os.walk(cluster.folder)))


def test_it_combines_with_the_sandbox(judge, cluster):
    (secret := cluster.folder / "secret").write_text("3")
    judge.workspace({"solutions/add/thief.py": f"print(open({str(secret)!r}).read())"})
    assert judge.run(cluster.option).verdicts == {"good.py": "AC", "thief.py": "AC"}
    outcome = judge.run(cluster.option, "--sandbox")
    assert outcome.verdicts == {"good.py": "AC", "thief.py": "RE"}, outcome.text


def test_a_result_is_reused_only_while_the_workers_files_are_unchanged(judge, cluster):
    (table := cluster.folder / "table.txt").write_text("3")

    def run():
        solver = judge.one(f"print(open({str(table)!r}).read())", cluster.option).solver
        assert solver["cases"][0]["host"] in ("north", "south")
        return solver["verdict"], solver["cached"]

    assert (run(), run()) == (("AC", False), ("AC", True))
    table.write_text("4")
    assert run() == ("WA", False)


def test_exhaust_is_interrupted_and_resumed(judge, cluster):
    gate, pid = cluster.folder / "gate", cluster.folder / "pid"
    waits = f"if a == 79 and not os.path.exists({str(gate)!r}): open({str(pid)!r}, 'w').write(str(os.getpid())); time.sleep(50)"
    judge.write({**SPACE, "cases/add/reference.py": EACH % ""})
    judge.write(
        {"solutions/add/a.py": "import os, time\n" + EACH % f"a += a * b == 77\n    {waits}"}
    )
    words = "--no-save", "--time-limit=60", cluster.option
    process = judge.start("exhaust", *words, "--json=-")
    sleeper = pid_written_to(pid)
    process.send_signal(signal.SIGINT)
    stopped = judge.finish(process)
    assert (
        stopped.status == 130
        and 0 < json.loads(stopped.stdout)["problems"][0]["solvers"][0]["inputs"] < 6400
    )
    wait_until(lambda: not is_running(sleeper), seconds=20)
    gate.touch()
    outcome = judge("exhaust", *words)
    solver = outcome.solver
    assert (solver["inputs"], solver["failures"], solver["counterexample"]["input"]) == (
        6400,
        4,
        "1\n1 77\n",
    )
    assert (
        "Resumed" in outcome.text and {*solver["hosts"]} <= {"north", "south"} and solver["hosts"]
    )


def test_a_worker_that_is_killed_loses_and_repeats_no_result(judge, cluster):
    (doomed,) = cluster.add_workers("doomed", hidden=cluster.hidden)
    log = cluster.folder / "runs"
    source = f"import os, time\nopen({str(log)!r}, 'a').write(os.uname()[1] + '\\n')\ntime.sleep(0.02)\nprint(input())"
    judge.write({f"t/{n}.{end}": f"{n}{' ' * 300}" for n in range(200) for end in ("in", "ans")})
    judge.write({"a.py": source})
    report = judge.root / "r.json"
    process = judge.start("run", "a.py", "--cases=t", cluster.option, "--json", report)
    wait_until(lambda: log.exists() and Counter(log.read_text().split())["doomed"] >= 4)
    cluster.kill(doomed)
    outcome = judge.finish(process, report)
    assert [(case["name"], case["verdict"]) for case in outcome.solver["cases"]] == [
        (str(n), "AC") for n in range(200)
    ]
    assert (outcome.status, outcome.stderr) == (0, "")


def test_a_worker_with_another_version_is_refused(judge, cluster):
    copy = shutil.copytree(REPOSITORY / "judge", cluster.folder / "old/judge")
    (copy / "__init__.py").write_text('__version__ = "0.0.1"')
    (worker,) = cluster.add_workers("old", env={"PYTHONPATH": str(copy.parent)})
    judge.workspace()
    outcome = judge.run(cluster.option)
    cluster.kill(worker)
    assert (outcome.status, outcome.report) == (2, None)
    assert f"it has judge 0.0.1, and this command is judge {__version__}" in outcome.text


@pytest.fixture
def own_cluster():
    with tempfile.TemporaryDirectory() as folder, local_cluster(Path(folder)) as cluster:
        cluster.add_workers("only")
        cluster.option = f"--cluster={cluster.address}"
        yield cluster


def test_a_scheduler_that_dies_or_is_not_there_is_an_error(judge, own_cluster):
    cluster = own_cluster
    pid = cluster.folder / "last"
    judge.workspace(
        {
            "solutions/add/good.py": f"import os, time\nopen({str(pid)!r}, 'w').write(str(os.getpid()))\ntime.sleep(9)"
        }
    )
    process = judge.start("run", cluster.option, "--time-limit=9")
    pid_written_to(pid)
    cluster.kill(cluster.scheduler)
    outcome = judge.finish(process)
    assert (outcome.status, outcome.stderr) == (
        2,
        f"judge: --cluster {cluster.address}: the scheduler has gone\n",
    )
    outcome = judge.run(cluster.option)
    assert outcome.status == 2 and outcome.stderr.endswith("no Dask scheduler answers there\n")


def test_bench_says_that_it_takes_no_cluster(judge):
    judge.workspace()
    assert "for run, fuzz, exhaust and audit" in judge("bench", "--cluster=127.0.0.1:1").stderr


GENERATOR = "import random\nprint(random.randint(1, 10**6), random.randint(1, 10**6))\n"
FUZZ = "fuzz", "a.py", "--against=brute.py", "--gen=gen.py", "--seed=5", "--no-save"


def test_fuzzing_finds_and_shrinks_the_same_inputs_as_locally(judge, cluster):
    log = cluster.folder / "inputs"
    source = f"import os\na, b = map(int, input().split())\nopen({str(log)!r} + os.uname()[1], 'a').write(f'{{a}} {{b}}\\n')\nprint(a + b + (a > 970_000))"
    judge.write({"a.py": source, "brute.py": ADD, "gen.py": GENERATOR})
    local = judge(*FUZZ, "-j1")
    here = Path(f"{log}{socket.gethostname()}").read_text().splitlines()
    here = here[: next(at for at, line in enumerate(here) if int(line.split()[0]) > 970_000) + 1]
    remote = judge(*FUZZ, cluster.option)
    there = {line for name in remote.solver["hosts"] for line in Path(f"{log}{name}").read_text().splitlines()}  # fmt: skip
    assert (
        len(here) > 3 and there >= set(here[:3]) and {*remote.solver["hosts"]} <= {"north", "south"}
    )
    assert remote.status == local.status == 1 and "Run on" in remote.text
    assert remote.solver["counterexample"]["input"] == local.solver["counterexample"]["input"]


def test_fuzzing_on_a_spec_and_on_functions(judge, cluster):
    mutation = EACH % "a += a > 2 and b > 4"
    judge.write({"cases/add/reference.py": EACH % "", "solutions/add/a.py": mutation})
    judge.write(
        {
            "solutions/add/right.py": EACH % "",
            "cases/add/problem.toml": "[multitest]\nmax_tests = 50",
            "cases/add/inputs.py": "def generate(rng): return f'1\\n{rng.randint(0, 9)} {rng.randint(0, 9)}'",
        }
    )
    wrong = judge("fuzz", "--solver=a", "--time=60", "--no-save", cluster.option).solver
    right = judge("fuzz", "--solver=right", "--time=3", cluster.option).solver
    assert (wrong["counterexample"]["input"], right["verdict"]) == ("1\n3 5\n", "AC")
    assert 0 < right["inputs"] <= 100 and right["hosts"]
    judge.write({"b.py": "a, b = map(int, input().split())\nprint(a + b + (a > 2 and b > 4))"})
    judge.write({"brute.py": ADD, "s.txt": "a b\n0 <= a, b <= 1000\n"})
    solver = judge("fuzz", "b.py", "--against=brute.py", "--spec=s.txt", cluster.option).solver
    assert solver["counterexample"]["input"] == "3 5\n" and solver["hosts"]


def test_a_worker_that_dies_on_the_failing_input_loses_no_finding(judge, cluster):
    (doomed,) = cluster.add_workers("fated", hidden=cluster.hidden)
    mark = cluster.folder / "rare"
    # It is wrong on one input, the first that this worker gets.
    source = f"""import os, time
text = input()
if os.uname()[1] == 'fated' and not os.path.exists({str(mark)!r}):
    open({str(mark)!r}, 'w').write(text)
    time.sleep(20)
print(sum(map(int, text.split())) + (os.path.exists({str(mark)!r}) and open({str(mark)!r}).read() == text))
"""
    judge.write({"a.py": source, "brute.py": ADD, "gen.py": GENERATOR})
    report = judge.root / "r.json"
    process = judge.start(*FUZZ, "--time=40", "--time-limit=30", cluster.option, "--json", report)
    text = wait_until(lambda: mark.exists() and mark.read_text())
    cluster.kill(doomed)
    assert judge.finish(process, report).solver["counterexample"]["input"] == f"{text}\n"


def test_a_search_that_cannot_be_sent_runs_here_and_says_so(judge, cluster):
    judge.write({"a.py": "print(open(__file__).read())", "brute.py": ADD, "gen.py": GENERATOR})
    outcome = judge(*FUZZ, cluster.option)
    assert outcome.solver["verdict"] == "WA" and "not on the cluster" in outcome.text


def test_an_audit_proves_the_same_gaps_as_locally(judge, cluster):
    source = "a, b = map(int, input().split())\nprint(a - b if a > b else 0)\n"
    judge.write({"a.py": source, "t/1.in": "1 5", "t/1.ans": "0", "s.txt": "a b\n0 <= a, b <= 9\n"})

    def mutations(*more):
        outcome = judge("audit", "a.py", "--cases=t", "--spec=s.txt", "--time=20", *more)
        assert "not on the cluster" not in outcome.text
        audit = outcome.report["problems"][0]["audit"]
        return audit["mutants_proved"], sorted(gap["summary"] for gap in audit["gaps"])

    remote = mutations(cluster.option)
    assert remote == mutations() and remote[0] > 0


def test_another_version_of_dask_is_named(judge, cluster):
    metadata = "Metadata-Version: 2.1\nName: distributed\nVersion: 2099.1.0\n"
    judge.workspace({"newer/distributed-2099.1.0.dist-info/METADATA": metadata})
    outcome = judge.run(cluster.option, env={"PYTHONPATH": str(judge.folder / "newer")})
    assert outcome.status == 2 and "and this command has 2099.1.0" in outcome.text
