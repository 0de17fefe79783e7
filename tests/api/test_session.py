import asyncio
import logging
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge import JudgeError, Session, Source
from tests.support.driver import ADD, is_running, linux_only, needs, pid_written_to

CASES = [("1 2", "3")]


def sleeper(pid_file):
    text = f"import os, time\nopen({str(pid_file)!r}, 'w').write(str(os.getpid()))\ntime.sleep(60)"
    return Source(text, "python")


@pytest.mark.parametrize("sandbox", [False, pytest.param(True, marks=needs("bwrap"))])
def test_many_threads_each_get_their_own_results(sandbox):
    def grade(number):
        source = Source(f"print(int(input()) * {number})", "python")
        report = session.run(source, cases=[(str(n), str(n * 5)) for n in (1, 2, 3)])
        return report.ok, [case.output for case in report.solvers[0].cases]

    with Session(jobs=3, sandbox=sandbox) as session, ThreadPoolExecutor(8) as threads:
        results = list(threads.map(grade, range(24)))
    assert results == [(k == 5, [f"{n * k}\n" for n in (1, 2, 3)]) for k in range(24)]


def test_jobs_bounds_the_runs_of_all_threads_together():
    timed = "import time\nprint(time.time())\ntime.sleep(0.2)\nprint(time.time())"
    with Session(jobs=2, no_cache=True) as session, ThreadPoolExecutor(4) as threads:
        calls = threads.map(lambda _: session.run(Source(timed, "py"), cases=CASES * 3), range(4))
        spans = [
            list(map(float, case.output.split())) for r in calls for case in r.solvers[0].cases
        ]
    assert max(sum(start <= at < end for start, end in spans) for at, _ in spans) == 2


def test_a_sessions_keywords_are_defaults():
    with Session(time_limit=7, tolerance=0.5) as session:
        limits = [
            session.run(Source(ADD, "python"), cases=[("1 2", "3.1")], time_limit=seconds)
            for seconds in (None, 3)
        ]
    assert [(report.ok, report.solvers[0].time_limit_s) for report in limits] == [
        (True, 7),
        (True, 3),
    ]
    with pytest.raises(JudgeError, match="closed"):
        session.run(Source(ADD, "python"), cases=CASES)


def test_an_interrupted_call_returns_and_the_session_goes_on(tmp_path):
    with Session(time_limit=60) as session, ThreadPoolExecutor(1) as threads:
        call = threads.submit(session.run, sleeper(tmp_path / "pid"), cases=CASES)
        pid = pid_written_to(tmp_path / "pid")
        session.interrupt()
        report = call.result()
        assert (report.interrupted, report.ok, report.solvers[0].verdict) == (True, False, "SKIP")
        assert not is_running(pid)
        assert session.run(Source(ADD, "python"), cases=CASES).ok


def test_cancelling_an_awaited_call_stops_its_program_and_no_other(tmp_path):
    async def scenario(session):
        calls = [session.run_async(sleeper(tmp_path / name), cases=CASES) for name in "ab"]
        first, second = map(asyncio.create_task, calls)
        pids = [await asyncio.to_thread(pid_written_to, tmp_path / name) for name in "ab"]
        first.cancel()
        assert (await session.run_async(Source(ADD, "python"), cases=CASES)).ok  # it got the job
        assert first.cancelled() and list(map(is_running, pids)) == [False, True]
        session.interrupt()
        assert (await second).interrupted

    with Session(jobs=2, time_limit=60) as session:
        asyncio.run(scenario(session))


def test_ctrl_c_reaches_the_caller_and_leaves_nothing_running(judge, tmp_path):
    script = f"import judge\njudge.run(judge.{sleeper(tmp_path / 'pid')!r}, cases=[('', '')], time_limit=60)"
    enable = "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    with subprocess.Popen([sys.executable, "-c", enable + script], stderr=subprocess.PIPE) as host:
        pid = pid_written_to(tmp_path / "pid")
        host.send_signal(signal.SIGINT)
        assert host.stderr.read().endswith(b"KeyboardInterrupt\n")
    assert not is_running(pid) and not list(judge.scratch.iterdir())


HOST = """
import cloudpickle, hypothesis, locale, logging, os, random, resource, signal, sys, threading, warnings
from hypothesis import configuration, strategies
import judge

def state():
    return dict(
        logging=(logging.root.handlers[:], logging.root.level, logging.root.manager.disable),
        own_log=(logging.getLogger("judge").handlers[:], logging.getLogger("judge").level),
        signals=[signal.getsignal(number) for number in signal.valid_signals()],
        folder=(os.getcwd(), os.listdir()),
        environment=dict(os.environ),
        hypothesis=(hypothesis.settings.default, vars(configuration)["__hypothesis_home_directory"]),
        threads=threading.enumerate(),
        children=[open(f"/proc/self/task/{task}/children").read() for task in os.listdir("/proc/self/task")],
        descriptors=os.listdir("/proc/self/fd"),
        random=random.getstate(),
        rest=(sys.path[:], warnings.filters[:], os.sched_getaffinity(0), resource.getrlimit(resource.RLIMIT_STACK)),
        pickling=cloudpickle.list_registry_pickle_by_value(),
    )

import numbers_module, rich.style  # rich draws one random number when it is imported
good, bad = (judge.Source(f"print(min(int(input()), {most}))", "python") for most in (99, 50))
numbers = strategies.integers(0, 99).map(str)
before = state()
with judge.Session() as session:
    assert session.run(good, cases=[("1", "1")]).ok
    assert session.bench(good, cases=[("1", "1")], time=0.2).ok
    for gen in (numbers, numbers_module.generate):
        report = session.fuzz(bad, against=good, gen=gen)
        assert report.solvers[0].counterexample.input == "51\\n" and str(report)
after = state()
assert after == before, [name for name in before if before[name] != after[name]]
"""


@linux_only
def test_it_prints_nothing_and_leaves_its_host_as_it_was(judge):
    generate = "def generate(rng): return str(rng.randint(0, 99))"
    judge.write({"host.py": HOST, "numbers_module.py": generate})
    host = subprocess.run([sys.executable, "-B", "host.py"], capture_output=True, text=True)
    assert (host.returncode, host.stdout, host.stderr) == (0, "", "")
    assert not os.listdir(judge.scratch)


def test_calls_work_off_the_main_thread_and_log_only_on_request(caplog):
    def run():
        with Session() as session:
            reports.append(session.run(Source(ADD, "python"), cases=CASES))

    reports = []
    run()
    assert not caplog.records
    with caplog.at_level(logging.DEBUG, "judge"):
        (thread := threading.Thread(target=run)).start()
        thread.join()
    assert [report.ok for report in reports] == [True, True]
    assert "cache hit: results of main.py" in caplog.messages


def test_importing_the_package_or_asking_for_help_loads_no_api():
    script = (
        "import sys, judge.cli.main as m\ntry: m.main(['--help'])\nfinally: print(*sys.modules)"
    )
    # With no variables, coverage.py stays out of it.
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env={}
    ).stdout
    assert "usage: judge" in loaded
    assert not {"judge.api", "rich", "logging", "dataclasses", "hypothesis"} & set(loaded.split())
