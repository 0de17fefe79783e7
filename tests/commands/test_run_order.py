import signal

from tests.support.driver import ADD, wait_until


def logging(judge, name, then=""):
    log = judge.root / "log"
    return f"line = input()\nprint({name!r}, line, file=open({str(log)!r}, 'a'))\n{then}\nprint(3)"


def cases(folder, *names):
    pairs = (("in", lambda name: name), ("ans", lambda name: "3"))
    return {f"{folder}/{name}.{end}": text(name) for name in names for end, text in pairs}


def test_samples_run_for_every_solver_before_any_other_case_is_even_made(judge):
    judge.write(cases("cases/p", "a", "sample/1", "sample/2"))
    judge.write({"cases/p/b.in": "b", "cases/p/reference.py": logging(judge, "reference")})
    slow = "sum(range(3_000_000))"
    judge.write(
        {"solutions/p/s.py": logging(judge, "s", slow), "solutions/p/t.py": logging(judge, "t")}
    )
    assert judge.run("-j1").status == 0
    lines = (judge.root / "log").read_text().splitlines()
    assert lines[:4] == ["s sample/1", "s sample/2", "t sample/1", "t sample/2"]
    assert lines[-4:] == ["t a", "t b", "s a", "s b"]


def test_a_failed_sample_is_shown_while_the_rest_runs(judge):
    judge.write(cases("t", "sample-1", "x") | {"wrong.py": "print(0)"})
    judge.write({"slow.py": "import time\ntime.sleep(30 * (input() == 'x'))\nprint(3)"})
    process = judge.start("run", "slow.py", "wrong.py", "--cases=t", "--time-limit=30")
    assert b"WA wrong.py on sample-1" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert judge.finish(process).status == 130


def test_fail_fast_stops_each_solver_at_its_first_unexpected_failure(judge):
    judge.write(cases("cases/p", "1", "2", "3", "4") | {"solutions/p/right.py": "print(3)"})
    judge.write({"solutions/p/wrong.py": logging(judge, "w", "assert line != '2'")})
    judge.write({"solutions/p/wrong_answer/meant.py": "print(0)"})
    outcome = judge.run("--fail-fast", "-j1")
    assert {
        name: [case["verdict"] for case in one["cases"]] for name, one in outcome.solvers.items()
    } == {
        "right.py": ["AC"] * 4,
        "wrong.py": ["AC", "RE", "SKIP", "SKIP"],
        "wrong_answer/meant.py": ["WA"] * 4,
    }
    assert outcome.status == 1 and (judge.root / "log").read_text() == "w 1\nw 2\n"


def test_an_interruption_while_a_time_limit_is_inferred_reports_what_ran(judge):
    judge.write(cases("p/data", "sample/1", "secret/1") | {"p/problem.yaml": "name: p"})
    slow = logging(judge, "a", "import time\ntime.sleep(30 * line.startswith('secret'))")
    judge.write({"p/submissions/accepted/a.py": slow, "p/submissions/wrong_answer/b.py": ADD})
    process = judge.start("run", "p", "--json", report := judge.root / "r.json")
    wait_until(
        lambda: (judge.root / "log").exists() and "secret" in (judge.root / "log").read_text()
    )
    process.send_signal(signal.SIGINT)
    outcome = judge.finish(process, report)
    assert (outcome.status, set(outcome.verdicts.values())) == (130, {"SKIP"})
    assert [case["verdict"] for case in outcome.solvers["accepted/a.py"]["cases"]] == ["AC", "SKIP"]
    assert "still being inferred" in outcome.text
