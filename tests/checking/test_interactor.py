import subprocess
import sys

import pytest

from tests.support.driver import needs
from tests.support.guessing import INTERACTORS, SEARCH, STUBBORN

ECHO = "import sys\nfor line in sys.stdin: print(line.strip(), flush=True)\n"
QUICK = "--time-limit", "0.2"


def run_interactive(judge, solver, interactor=INTERACTORS["testlib"], *words, cases=1, **options):
    judge.write({"a.py": solver, "i.py": interactor})
    judge.write({f"t/{number}.in": "777" for number in range(cases)})
    return judge.run("a.py", "--cases", "t", "--interactor", "i.py", *words, **options)


def verdicts(outcome):
    return {case["verdict"] for case in outcome.solver["cases"]}


@pytest.mark.parametrize("protocol", INTERACTORS)
def test_the_interactor_decides_and_a_failure_shows_the_transcript(judge, protocol):
    settings = f'interactor = "i.py"\nprotocol = "{protocol}"'
    judge.write({"s/good.py": SEARCH, "s/bad.py": STUBBORN, "t/1.in": "777"})
    judge.write({"t/i.py": INTERACTORS[protocol], "t/problem.toml": settings})
    outcome = judge.run("s", "--cases", "t")
    assert (outcome.status, outcome.verdicts) == (1, {"good.py": "AC", "bad.py": "WA"})
    assert "too many guesses" in outcome.text and "1 | > 1 2 | < higher" in outcome.text
    assert [20, "< higher"] in outcome.solvers["bad.py"]["cases"][0]["transcript"]


@pytest.mark.parametrize(
    ("solver", "ending"),
    [
        ("print('x', flush=True)\ninput()", "sys.exit(fault)"),
        ("print('x', flush=True)\nassert input() != '-1'", "print(-1, flush=True)\nsum(range(10**6))\nsys.exit(fault)"),
        ("print('x', flush=True)\ninput()", "import os, time\nos.close(1)\ntime.sleep(0.1)\nsys.exit(fault)"),
        ("print('x', flush=True)\nfor _ in range(10**9): pass", "sys.exit(fault)"),
    ],
    ids=["end of input", "told so first", "closes first", "spins"],
)  # fmt: skip
def test_a_rejection_stands_whatever_the_solver_does_next(judge, solver, ending):
    interactor = INTERACTORS["testlib"].replace("sys.exit(fault)", ending)
    assert verdicts(run_interactive(judge, solver, interactor, cases=12)) == {"WA"}


@pytest.mark.parametrize("portable", ["0", "1"])
@pytest.mark.parametrize(
    ("solver", "verdict", "cause"),
    [
        (SEARCH, "AC", ""),
        ("1 / 0", "RE", "ZeroDivisionError"),
        (SEARCH + "exit(3)", "RE", "exit code 3"),
        ("", "WA", "not a guess"),
        (SEARCH.replace(", flush=True", "").replace("input()", "open(0).readline()"), "TLE", "flushed"),
    ],
    ids=["right", "crashes", "crashes after", "says nothing", "forgets to flush"],
)  # fmt: skip
def test_a_solver_that_fails_first_gets_its_own_verdict(judge, solver, verdict, cause, portable):
    outcome = run_interactive(
        judge, solver, INTERACTORS["testlib"], *QUICK, env={"JUDGE_PORTABLE": portable}
    )
    assert outcome.case["verdict"] == verdict and cause in outcome.case["detail"]
    assert ("idle" in outcome.case["detail"]) == (verdict == "TLE")


@pytest.mark.parametrize(
    ("solver", "verdict"),
    [
        ("import os, time\nos.close(1)\ntime.sleep(0.2)\nexit(1)", "RE"),
        (SEARCH + "for _ in range(10**9): pass", "TLE"),
        ("x = b'1' * 2**27", "MLE"),
        (SEARCH + "print('x' * 2**21)", "OLE"),
        (SEARCH + "print('x' * 2**19)", "AC"),
    ],
)
def test_limits_hold_in_a_dialogue(judge, solver, verdict):
    limits = "--time-limit=0.5", "--memory-limit=64", "--output-limit=1"
    assert verdicts(run_interactive(judge, solver, INTERACTORS["testlib"], *limits)) == {verdict}


def test_a_solver_that_reads_no_reply_is_blamed(judge):
    outcome = run_interactive(judge, "for n in range(100_000): print(n)", ECHO, "--time-limit=0.5")
    assert outcome.case["verdict"] == "TLE" and "did not read" in outcome.case["detail"]
    assert len(outcome.stdout) < 3000


def test_an_interactor_that_trips_over_a_crashed_solver_does_not_excuse_it(judge):
    assert verdicts(run_interactive(judge, "exit(3)", "input()")) == {"RE"}


@pytest.mark.parametrize(
    ("interactor", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("input()\nexit(3)", "exit code 3"),
        ("input()\nimport time\ntime.sleep(30)", "asleep or blocked"),
        ("sum(range(10**10))", "over 1 s"),
        ("exit(7)", "the problem has no scores"),
    ],
)
def test_a_broken_interactor_is_never_the_solvers_fault(judge, interactor, cause):
    judge.write({"t/problem.toml": "helper_time_limit = 1"})
    outcome = run_interactive(judge, SEARCH, interactor, *QUICK)
    assert (outcome.status, verdicts(outcome)) == (2, {"JE"})
    assert "the interactor i.py" in outcome.text and cause in outcome.text


def test_waiting_for_a_working_interactor_is_not_idleness(judge):
    slow = "import time\nwhile time.process_time() < 1.6: pass\n" + INTERACTORS["testlib"]
    assert verdicts(run_interactive(judge, SEARCH, slow, "--time-limit=0.1")) == {"AC"}


def test_a_long_exchange_on_a_busy_machine_is_not_idleness(judge):
    spin = [
        sys.executable,
        "-c",
        "import time\nend = time.time() + 30\nwhile time.time() < end: pass",
    ]
    solver = "for n in range(10_000):\n    print(n, flush=True)\n    assert int(input()) == n"
    with subprocess.Popen(spin) as busy:
        outcome = run_interactive(judge, solver, ECHO, "--time-limit=1")
        busy.kill()
    assert verdicts(outcome) == {"AC"}


def test_an_interactor_may_end_the_solvers_input_and_listen_on(judge, start):
    interactor = (
        "import os\nprint('1\\n' * 10**5, flush=True)\nos.close(1)\nos._exit(input() != '100000')"
    )
    solver = "import sys\nprint(sum(map(int, sys.stdin.read().split())))"
    assert verdicts(run_interactive(judge, solver, interactor, *start)) == {"AC"}


def test_a_checker_reads_what_the_interactor_wrote(judge):
    interactor = "import sys\nopen(sys.argv[2], 'w').write(input())"
    judge.write(
        {"c.py": "import sys\nsys.exit(None if open(sys.argv[2]).read() == '5' else 'not five')"}
    )
    assert verdicts(run_interactive(judge, "print(5)", interactor, "--checker", "c.py")) == {"AC"}
    assert "not five" in run_interactive(judge, "print(6)", interactor, "--checker", "c.py").text


def test_an_interactor_for_oj_needs_no_cases_and_is_asked_every_time(judge):
    judge.write({"a.py": "print(input())", "i.py": "print(4, flush=True)\nassert input() == '4'"})
    for _ in range(2):
        outcome = judge.run("a.py", "--interactor", "i.py", "--protocol", "oj")
        assert outcome.verdicts == {"a.py": "AC"} and not outcome.solver["cached"]


def test_fuzzing_needs_no_reference(judge):
    judge.write({"a.py": SEARCH.replace("1, 1000", "1, 900"), "i.py": INTERACTORS["testlib"]})
    judge.write({"gen.py": "import random\nprint(random.randint(1, 1000))"})
    outcome = judge("fuzz", "a.py", "--gen", "gen.py", "--interactor", "i.py", "--seed", "1")
    assert outcome.solver["verdict"] == "WA"
    assert int(outcome.solver["counterexample"]["input"]) > 900


@needs("g++")
def test_a_compiled_interactor_finds_a_header_beside_it(judge):
    source = '#include "testlib.h"\nint main() { int n = 0; scanf("%d", &n); return n != WANTED; }'
    judge.write({"tools/testlib.h": "#include <cstdio>\n#define WANTED 5", "tools/i.cpp": source})
    judge.write({"t/1.in": "", "s/five.py": "print(5)", "s/six.py": "print(6)"})
    outcome = judge.run("s", "--cases", "t", "--interactor", "tools/i.cpp")
    assert outcome.verdicts == {"five.py": "AC", "six.py": "WA"}
