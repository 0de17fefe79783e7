import json
import signal

import pytest

from tests.support.driver import ADD, wait_until

INPUTS = '''
def every_input():
    """Both numbers below 25."""
    for a in range(25):
        for b in [*range(25), 0]:
            yield PREFIX + f"{a} {b}"
'''
EACH = "for _ in range(int(input())):\n    a, b = map(int, input().split())\n    %s\n    print(a + b)\n"


def logging_to(path):
    return f"import os\nos.write(os.open({str(path)!r}, os.O_WRONLY | os.O_APPEND | os.O_CREAT), b'.')\n"


def single(judge, solver, reference=ADD):
    judge.write(
        {"cases/add/inputs.py": "PREFIX = ''" + INPUTS, "cases/add/reference.py": reference}
    )
    judge.write({"solutions/add/a.py": solver})


def batched(judge, solver):
    judge.write({"cases/add/inputs.py": "PREFIX = '1\\n'" + INPUTS, "solutions/add/a.py": solver})
    judge.write(
        {
            "cases/add/reference.py": EACH % "",
            "cases/add/problem.toml": "[multitest]\nmax_tests = 100",
        }
    )


def test_one_wrong_input_is_found_and_saved_and_the_answers_are_reused(judge):
    log = judge.root / "log"
    single(judge, ADD + "assert (a, b) != (17, 4)", reference=logging_to(log) + ADD)
    outcome = judge("exhaust")
    solver = outcome.solver
    assert (outcome.status, solver["verdict"], solver["inputs"], solver["failures"]) == (
        1,
        "RE",
        625,
        1,
    )
    assert solver["counterexample"]["input"] == "17 4\n"
    assert "1 of 625" in outcome.text and "Covered: Both numbers below 25." in outcome.text
    assert judge.run().verdicts == {"a.py": "RE"}
    log.write_text("")
    judge.write({"solutions/add/a.py": ADD})
    outcome = judge("exhaust")
    assert (outcome.status, outcome.solver["inputs"], log.read_text()) == (0, 625, "")


@pytest.mark.parametrize(
    ("mutation", "verdict", "failures", "simplest"),
    [
        ("a += a > 22 or (a, b) == (3, 3)", "WA", 51, "1\n3 3\n"),
        ("if b == 20 and a > 21: continue", "WA", 3, "1\n22 20\n"),
        ("assert a * b != 12", "RE", 6, "1\n2 6\n"),
        ("a += globals().get('last') == (9, 3); last = a, b", "WA", 1, "2\n9 3\n9 "),
    ],
)
def test_in_batches_the_failing_tests_are_counted(judge, mutation, verdict, failures, simplest):
    batched(judge, EACH % mutation)
    solver = judge("exhaust", "--no-save").solver
    assert (solver["verdict"], solver["inputs"], solver["failures"]) == (verdict, 625, failures)
    assert solver["counterexample"]["input"].startswith(simplest)
    assert not (judge.folder / "cases/add/regression").exists()


def test_it_resumes_and_claims_no_more_than_it_covered(judge):
    log, gate = judge.root / "log", judge.root / "gate"
    waits = f"import os, time\nif a == 20 and not os.path.exists({str(gate)!r}): time.sleep(4)"
    single(judge, logging_to(log) + ADD + waits)
    process = judge.start("exhaust", "-j", "1", "--json", "-")
    wait_until(lambda: log.exists() and len(log.read_text()) > 500)
    process.send_signal(signal.SIGINT)
    outcome = judge.finish(process)
    (solver,) = json.loads(outcome.stdout)["problems"][0]["solvers"]
    assert (outcome.status, solver["verdict"], solver["inputs"]) == (130, "SKIP", 400)
    assert "Covered only in part" in outcome.text
    gate.touch()
    log.write_text("")
    outcome = judge("exhaust")
    assert (outcome.status, outcome.solver["inputs"], len(log.read_text())) == (0, 625, 225)
    assert "Resumed" in outcome.text


def test_a_solver_that_keeps_timing_out_is_not_run_on_the_rest(judge):
    single(judge, "sum(range(10**10))")
    outcome = judge("exhaust", "--time-limit", "0.1", "-j", "1")
    assert (outcome.status, outcome.solver["verdict"], outcome.solver["inputs"]) == (1, "TLE", 3)
    assert "Covered only in part" in outcome.text


def test_an_illegal_input_in_the_space_is_the_problems_fault(judge):
    single(judge, ADD)
    judge.write(
        {"cases/add/inputs.py": f"PREFIX = ''{INPUTS}def validate(text): return '7' not in text"}
    )
    outcome = judge("exhaust")
    assert outcome.status == 2 and "validate refuses input 8 of every_input()" in outcome.text


def test_a_reference_that_crashes_does_not_hide_a_counterexample(judge):
    every_input = "def every_input(): return (f'{a} 0' for a in range(400))"
    judge.workspace({"cases/add/inputs.py": every_input, "solutions/add/bad.py": "print(3)"})
    judge.write({"cases/add/reference.py": ADD + "assert a != 0"})
    outcome = judge("exhaust", "--no-save")
    assert (outcome.status, outcome.verdicts) == (2, {"bad.py": "WA", "good.py": "JE"})
    assert outcome.solvers["bad.py"]["counterexample"]["input"] == "1 0\n"
    assert "It is saved as" in outcome.text
