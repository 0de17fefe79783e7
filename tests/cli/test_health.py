"""Trouble around the judge ends in the right result or a clear error, never a wrong verdict."""

import json
import os
import signal
import subprocess

import pytest

from tests.support.driver import (
    ADD,
    ADD_C,
    is_running,
    linux_only,
    needs,
    pid_written_to,
    wait_until,
)

GENERATED = {
    "cases/add/problem.toml": "[generated.random]\ncases = 20",
    "cases/add/inputs.py": "def generate(rng): return f'{rng.randrange(999)} 1'",
    "cases/add/reference.py": ADD,
    "solutions/add/wrong_answer/three.py": "print(3)",
}
RIGHT = {"good.py": "AC", "wrong_answer/three.py": "WA"}
# Root ignores permissions until it gives up its capabilities.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
unprivileged = needs(*UNPRIVILEGED[:1])


def stuck_on_second_case(judge, child_has_session=True):
    """Returns the files that will hold the pids of the solver, its child and its worker."""
    paths = [judge.root / name for name in ("solver", "child", "worker")]
    source = f"""
        import os, subprocess, time
        if input() == "wait" and not os.path.exists({str(paths[0])!r}):
            child = subprocess.Popen(["sleep", "100"], start_new_session={child_has_session})
            for path, pid in zip({list(map(str, paths))}, [os.getpid(), child.pid, os.getppid()]):
                with open(path, "w") as file: file.write(str(pid))
            time.sleep(100)
        print(3)
    """
    judge.workspace({"solutions/add/good.py": source, "cases/add/problem.toml": "time_limit = 99"})
    judge.write({"cases/add/sample/2.in": "wait", "cases/add/sample/2.ans": "3"})
    return paths


@pytest.mark.parametrize("portable", ["0", "1"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_judge_leaves_no_process(judge, start, number, portable):
    paths = stuck_on_second_case(judge, child_has_session=portable == "0")
    words = ("run", "-j", "1", "--json", "-", *start)
    process = judge.start(*words, env={"JUDGE_PORTABLE": portable}, start_new_session=True)
    pids = list(map(pid_written_to, paths))
    os.killpg(process.pid, number)  # as a terminal does
    outcome = judge.finish(process)
    wait_until(lambda: not any(map(is_running, pids)), seconds=20)
    if number != signal.SIGKILL:
        cases = json.loads(outcome.stdout)["problems"][0]["solvers"][0]["cases"]
        assert (outcome.status, [case["verdict"] for case in cases]) == (130, ["AC", "SKIP"])
        assert "1/2" in outcome.stderr and "Interrupted" in outcome.stderr
        assert not list(judge.scratch.iterdir())


@linux_only
def test_a_dead_worker_takes_its_solver_along_and_the_case_is_run_again(judge, start):
    paths = stuck_on_second_case(judge, child_has_session=False)
    process = judge.start("run", *start)
    solver, child, worker = map(pid_written_to, paths)
    os.kill(worker, signal.SIGKILL)
    outcome = judge.finish(process)
    assert outcome.status == 0 and "2/2" in outcome.stdout
    assert not is_running(solver) and not is_running(child)


def test_a_solver_that_kills_its_worker_gets_no_verdict_and_the_rest_do(judge, start):
    judge.workspace({"solutions/add/a.py": "import os\nos.kill(os.getppid(), 9)"})
    outcome = judge.run(*start)
    assert (outcome.status, outcome.verdicts) == (2, {"a.py": "JE", "good.py": "AC"})
    assert "worker died twice" in outcome.text


@needs("gcc")
@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[:99] + b"?" + old[100:], lambda old: old[:-50]]
)
def test_a_corrupt_cache_is_rebuilt(judge, damage):
    judge.workspace({**GENERATED, "solutions/add/a.c": ADD_C})
    judge.run()
    entries = list(judge.cache.iterdir())
    assert len(entries) > 4
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert judge.run().verdicts == {"a.c": "AC", **RIGHT}


@unprivileged
@pytest.mark.parametrize("mode", [0o500, 0o000])
def test_it_needs_no_privilege_and_no_writable_cache_or_workspace(judge, mode):
    judge.workspace(GENERATED)
    judge.cache.mkdir(parents=True, mode=mode)
    for path in judge.folder.rglob("*"):
        path.chmod(0o500)
    assert judge.run(before=UNPRIVILEGED).verdicts == RIGHT
    judge.cache.chmod(0o700)
    assert not list(judge.cache.iterdir())


@needs("go")
def test_a_compiler_with_a_cache_of_its_own_survives_an_unusable_one(judge):
    judge.cache.parent.write_text("a file where the folder should be")
    source = 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString("3") }'
    assert judge.one(source, name="a.go", env={"GOCACHE": ""}).status == 0


@unprivileged
def test_an_unreadable_case_is_named(judge):
    judge.workspace()
    (judge.folder / "cases/add/sample/1.ans").chmod(0)
    outcome = judge.run(before=UNPRIVILEGED)
    assert outcome.status == 2 and "1.ans: Permission denied" in outcome.stderr


def on_a_small_disk(folder, options):
    """A command prefix that mounts a tmpfs for that command alone."""
    folder.mkdir(parents=True, exist_ok=True)
    mount = f'mount -t tmpfs -o {options} none "$0" && exec "$@"'
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(folder)]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("needs unshare with mount namespaces")
    return prefix


@needs("unshare", "gcc")
@pytest.mark.parametrize(
    ("name", "source", "stdin"),
    [
        ("a.py", "print(3, ' ' * 2**21)", ""),
        ("a.py", "print(3)", " " * 2**21),
        ("a.py", "with open('scratch', 'w') as f: f.write(' ' * 2**21)\nprint(3)", ""),
        ("a.c", "char data[1 << 21] = {1};\n" + ADD_C, "1 2"),
    ],
    ids=["output", "input", "scratch file", "build"],
)
def test_a_full_disk_is_an_error_not_a_verdict(judge, name, source, stdin):
    before = on_a_small_disk(judge.scratch, "size=1m")
    outcome = judge.one(source, name=name, stdin=stdin.encode(), before=before)
    assert (outcome.status, outcome.report) == (2, None)
    assert "no space left on device" in outcome.stderr.lower()


@needs("unshare", "gcc")
def test_a_scratch_folder_that_forbids_programs_is_an_error_not_a_verdict(judge):
    outcome = judge.one(ADD_C, name="a.c", before=on_a_small_disk(judge.scratch, "noexec"))
    assert outcome.status == 2 and "set TMPDIR" in outcome.stderr


@needs("unshare", "go")
def test_a_full_cache_does_not_stop_a_compiler_that_keeps_its_own_there(judge):
    source = 'package main\nimport "fmt"\nfunc main() { fmt.Println(3) }'
    before = on_a_small_disk(judge.cache.parent, "size=4k")
    assert judge.one(source, name="a.go", env={"GOCACHE": ""}, before=before).status == 0


@needs("unshare")
def test_a_full_cache_changes_nothing(judge):
    judge.workspace(GENERATED)
    assert judge.run(before=on_a_small_disk(judge.cache, "size=4k")).verdicts == RIGHT


@linux_only
def test_a_report_that_cannot_be_written_is_an_error(judge):
    judge.workspace()
    with open("/dev/full", "w") as full:
        for outcome in (judge.run("--json", "/dev/full"), judge.run(stdout=full)):
            assert outcome.status == 2 and "No space left" in outcome.stderr


@pytest.mark.parametrize(("source", "status"), [(ADD, 0), ("print(4)", 1)])
@pytest.mark.parametrize("words", [[], ["--json", "-"]])
def test_a_closed_pipe_changes_nothing(judge, source, status, words):
    judge.workspace({"solutions/add/good.py": source})
    reader, writer = os.pipe()
    os.close(reader)
    outcome = judge.run(*words, stdout=writer, env={"PYTHONUNBUFFERED": ""})
    os.close(writer)
    assert outcome.status == status and "Broken" not in outcome.stderr
    assert words or outcome.solver["as_expected"] is (status == 0)


def test_closed_standard_streams_change_nothing(judge):
    judge.workspace()
    assert judge.run(before=["sh", "-c", 'exec "$@" <&- >&-', "sh"]).verdicts == {"good.py": "AC"}


@needs("gcc")
def test_judges_run_at_once_in_one_workspace(judge):
    judge.workspace({**GENERATED, "solutions/add/a.c": ADD_C})
    reports = [judge.root / f"{number}.json" for number in range(3)]
    processes = [judge.start("run", "--json", report) for report in reports]
    for outcome in map(judge.finish, processes, reports):
        assert (outcome.status, outcome.verdicts) == (0, {"a.c": "AC", **RIGHT})


@pytest.mark.parametrize("command", ["spec", "gen"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_work_folder_of_a_command_that_prints_text(judge, command, number):
    path = judge.root / "pid"
    judge.write(
        {
            "g.py": f"import os, time\nopen({str(path)!r}, 'w').write(str(os.getpid()))\ntime.sleep(9)"
        }
    )
    # The tests may run under nohup, which the judge would obey.
    process = judge.start(
        command, "--gen=g.py", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    )
    pid = pid_written_to(path)
    process.send_signal(number)
    assert judge.finish(process).status == 130
    assert not list(judge.scratch.iterdir()) and not is_running(pid)
