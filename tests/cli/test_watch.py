import shutil
import signal

import pytest

from tests.support.driver import ADD, needs, wait_until


@pytest.fixture
def watching(judge):
    """Start a watch. Returns a function that saves files and gives the next run's output."""
    screen = judge.root / "screen"
    processes = []

    def start(*words):
        with open(screen, "w") as output:
            processes.append(judge.start("run", "--watch", *words, stdout=output, stderr=output))
        runs = 0

        def after(files):
            nonlocal runs
            judge.write(files)
            runs += 1
            wait_until(lambda: screen.read_text().count("Watching for changes") >= runs)
            return screen.read_text().split("Ctrl-C stops.")[runs - 1].strip()

        return after

    yield start
    for process in processes:
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert "Traceback" not in screen.read_text()


def test_it_reruns_on_save_with_the_last_failure_first(judge, watching):
    log = judge.folder / "solutions/add/runs.log"
    spy = f"text = input()\nwith open({str(log)!r}, 'a') as log: log.write(text[0])\n"
    judge.workspace({"cases/add/edge/z.in": "0 0", "cases/add/edge/z.ans": "0"})
    judge.write({"solutions/add/good.py": spy + "print(3)"})
    after = watching("-j", "1")
    assert "WA good.py on edge/z" in after({})
    report = after({"solutions/add/good.py": spy + "print(sum(map(int, text.split())))"})
    assert report.startswith("AC good.py on edge/z, which failed last time")
    assert "1 solver did as expected" in report and log.read_text() == "1001"
    assert "did you mean 'time_limit'" in after({"cases/add/problem.toml": "timelimit = 1"})
    assert "1 solver did as" in after({"cases/add/problem.toml": "time_limit = 1"})
    assert "2 solvers did as" in after({"solutions/add/new.py": ADD})


@needs("gcc")
def test_a_header_in_another_folder_is_watched(judge, watching):
    source = '#include <stdio.h>\n#include "../lib/n.h"\nint main() { puts(N); }'
    judge.write({"s/a.c": source, "lib/n.h": '#define N "3"', "t/1.in": "", "t/1.ans": "3"})
    after = watching("s/a.c", "--cases", "t")
    assert "did as expected" in after({})
    assert "WA a.c" in after({"lib/n.h": '#define N "4"'})


def test_a_save_ends_a_run_that_is_under_way(judge, watching):
    started = judge.root / "started"
    judge.workspace(
        {"solutions/add/good.py": f"import time\nopen({str(started)!r}, 'w')\ntime.sleep(100)"}
    )
    after = watching("--time-limit", "99")
    wait_until(started.exists)
    assert "1 solver did as expected" in after({"solutions/add/good.py": ADD})


@pytest.mark.parametrize("words", [[], ["a.py", "--cases=cases/add"]])
def test_a_folder_that_is_removed_and_made_anew_is_watched_again(judge, watching, words):
    judge.workspace({"a.py": ADD})
    watching(*words)({})
    screen = judge.root / "screen"
    for answer in ("4", "5"):
        shutil.rmtree(judge.folder / "cases/add")
        wait_until(lambda: "no " in screen.read_text().split("Ctrl-C stops.")[-2])
        judge.write({"cases/add/sample/1.in": "1 2", "cases/add/sample/1.ans": answer})
        wait_until(lambda answer=answer: f"expected '{answer}'" in screen.read_text())
        judge.write({"cases/add/sample/1.ans": answer * 2})
        wait_until(lambda answer=answer: f"expected '{answer * 2}'" in screen.read_text())
