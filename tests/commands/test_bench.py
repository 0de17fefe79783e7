import statistics

from tests.support.driver import ADD, ADD_C, needs

SLOW = "import time\nwhile time.process_time() < 0.06: pass\n" + ADD


@needs("gcc")
def test_right_solvers_are_ranked_with_raw_samples_and_wrong_ones_are_not(judge):
    judge.workspace({"solutions/add/slow.py": SLOW, "solutions/add/a.c": ADD_C})
    judge.write({"solutions/add/bad.py": "print(0)"})
    judge.run()
    outcome = judge("bench", "--time", "3")
    solvers, (problem,) = outcome.solvers, outcome.report["problems"]
    assert (outcome.status, solvers["bad.py"]["verdict"], solvers["bad.py"]["rank"]) == (
        1,
        "WA",
        None,
    )
    del solvers["bad.py"]
    for solver in solvers.values():
        low, high = solver["ratio_interval"]
        assert low <= solver["ratio"] <= high and not solver["cached"]
        assert len(solver["samples_cpu_ms"]) == problem["rounds"] >= 2
        assert solver["median_cpu_ms"] == statistics.median(solver["samples_cpu_ms"])
    assert max(solvers, key=lambda name: solvers[name]["ratio"]) == "slow.py"
    assert min(solver["ratio"] for solver in solvers.values()) == 1
    assert {cost["language"] for cost in problem["start_up"]} == {"C", "Python"}
    assert "Start-up in each case's time: C" in outcome.text and "█" in outcome.text
    assert max(map(len, outcome.stdout.splitlines())) <= 80


def test_solvers_take_turns_one_at_a_time(judge):
    log = judge.root / "log"
    source = (
        f"import os, time\nlog = os.open({str(log)!r}, os.O_WRONLY | os.O_APPEND | os.O_CREAT)\n"
    )
    source += "os.write(log, b'%s'); time.sleep(0.01); os.write(log, b'.')\n" + ADD
    judge.workspace({"solutions/add/good.py": source % "a", "solutions/add/b.py": source % "b"})
    outcome = judge("bench", "--time", "1", "-j", "4")
    timed = log.read_text()[4:]  # after the check, which may run in parallel
    rounds = [timed[at : at + 4] for at in range(0, len(timed), 4)]
    assert set(rounds) <= {"a.b.", "b.a."}
    assert len(rounds) == outcome.report["problems"][0]["rounds"] + 1  # and a warm-up
    assert "the machine is noisy" in outcome.text  # their sleep looks like waiting for a core


def test_a_solver_that_fails_while_it_is_timed_gets_no_rank(judge):
    mark = judge.root / "mark"
    judge.workspace({"solutions/add/once.py": f"open({str(mark)!r}, 'x').close()\n" + ADD})
    outcome = judge("bench", "--time", "0.5")
    assert [(one["verdict"], one["rank"]) for one in outcome.solvers.values()] == [
        ("AC", 1),
        ("RE", None),
    ]
    assert outcome.status == 1


def test_with_nothing_to_time_it_is_not_green(judge):
    judge.write({"a.py": ADD, "b.py": ADD, "t/1.in": "1 2"})
    outcome = judge("bench", "a.py", "b.py", "--cases", "t")
    assert outcome.status == 2 and "nothing to time" in outcome.text


def test_with_no_solver_to_time_the_failures_are_reported(judge):
    judge.workspace({"solutions/add/good.py": "print(4)"})
    outcome = judge("bench")
    assert (outcome.status, outcome.solver["verdict"], outcome.solver["rank"]) == (1, "WA", None)


def test_every_warm_solver_is_charged_for_the_shutdown(judge):
    buffered = "import io, os\ndata = io.BytesIO(os.read(0, 99))\nprint(3)"
    wasteful = "for step in range(100_000): pass\nprint(3)"
    judge.workspace({"solutions/add/good.py": buffered, "solutions/add/wasteful.py": wasteful})
    solvers = judge("bench", "--time=6").solvers
    assert solvers["good.py"]["ratio"] == 1 < solvers["wasteful.py"]["ratio"]
