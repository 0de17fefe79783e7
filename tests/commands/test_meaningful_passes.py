"""A search reports a pass only if something was tested, and says no more than it covered."""

import csv

import pytest

ECHO = "print(int(input()))"
LOOP = "import time\nwhile time.process_time() < 60: pass"
GENERATOR = "import random\nprint(random.randint(1, 10**6))"
STATEMENT = "## Input\nThe only line contains an integer n (1 <= n <= 9).\n"
SAMPLES = {"t/1.in": "3", "t/1.ans": "3", "t/2.in": "7", "t/2.ans": "7"}


def fuzz(judge, *words, files=()):
    judge.write(
        {"a.py": ECHO, "brute.py": ECHO, "g.py": GENERATOR, "p.md": STATEMENT} | dict(files)
    )
    return judge("fuzz", "a.py", "--against=brute.py", "--seed=1", *words)


def write_class(judge, loopers):
    judge.write({f"s/loop{n}.py": f"{LOOP}  # {n}" for n in range(loopers)})
    judge.write({f"s/right{n}.py": f"{ECHO}  # {n}" for n in range(4)})
    judge.write(
        {f"s/wrong{n}.py": f"n = int(input())\nprint(n + (n % 9 == 7))  # {n}" for n in range(5)}
    )
    judge.write({"brute.py": ECHO, "g.py": GENERATOR})


def verdicts_by_kind(outcome):
    kinds = {}
    for name, verdict in outcome.verdicts.items():
        kinds.setdefault(name.rstrip("0123456789.py"), set()).add(verdict)
    return kinds


def test_solvers_that_loop_do_not_take_the_others_time(judge):
    """One full run of each looping solver would be longer than the whole search."""
    write_class(judge, loopers=4)
    words = "--against=brute.py", "--gen=g.py", "--time=12", "--time-limit=50", "-j2", "--seed=1"
    outcome = judge("fuzz", "s", *words, "--csv=r.csv", "--no-save")
    assert verdicts_by_kind(outcome) == {"loo": {"SKIP"}, "right": {"AC"}, "wrong": {"WA"}}
    rows = csv.DictReader((judge.folder / "r.csv").read_text("utf-8-sig").splitlines())
    assert all("give more --time" in row["detail"] for row in rows if row["verdict"] == "SKIP")
    assert outcome.text.count("give more --time") == 1
    assert outcome.stdout.count("  expected\n") < 5 and "more with this cause" in outcome.text


def test_a_solver_that_was_set_aside_gets_its_real_limit(judge):
    write_class(judge, loopers=1)
    judge.write({"s/slow0.py": LOOP.replace("60", "0.4") + "\nprint(0)"})
    words = "--against=brute.py", "--gen=g.py", "--time=12", "--time-limit=1", "-j2", "--no-save"
    kinds = verdicts_by_kind(judge("fuzz", "s", *words))
    assert kinds == {"loo": {"TLE"}, "right": {"AC"}, "wrong": {"WA"}, "slow": {"WA"}}


def test_exhaust_drops_a_looping_solver_once_it_has_used_its_share(judge):
    write_class(judge, loopers=2)
    judge.write({"in.spec": "n\n1 <= n <= 40"})
    words = "--against=brute.py", "--spec=in.spec", "--time=10", "--time-limit=1", "--no-save"
    outcome = judge("exhaust", "s", *words, "-j1")
    assert verdicts_by_kind(outcome) == {"loo": {"TLE"}, "right": {"AC"}, "wrong": {"WA"}}
    assert outcome.solvers["loop0.py"]["inputs"] == 1


@pytest.mark.parametrize("command", ["fuzz", "exhaust"])
@pytest.mark.parametrize("slow", ["a.py", "brute.py"])
def test_few_inputs_of_a_larger_space_are_no_pass(judge, command, slow):
    judge.write({"a.py": ECHO, "brute.py": ECHO, "in.spec": "n\n1 <= n <= 10^6"})
    judge.write({slow: "import time\ntime.sleep(0.5)\n" + ECHO})
    outcome = judge(command, "a.py", "--against=brute.py", "--spec=in.spec", "--time=1", "-j1")
    assert (outcome.status, outcome.solver["verdict"]) == (2, "SKIP")
    assert "under 20 inputs" in outcome.solver["detail"] and "no failure" not in outcome.text


@pytest.mark.parametrize("source", ["--statement=p.md", "--gen=g.py"])
def test_every_input_of_a_small_space_is_a_pass(judge, source):
    outcome = fuzz(judge, source, "--time=2", files={"g.py": GENERATOR.replace("10**6", "9")})
    assert (outcome.status, outcome.solver["verdict"], outcome.solver["inputs"]) == (0, "AC", 9)


def test_a_small_space_that_is_only_guessed_is_no_pass(judge):
    outcome = fuzz(judge, "--cases=t", "--time=2", files={"t/1.in": "1", "t/1.ans": "1"})
    assert (outcome.status, outcome.solver["verdict"]) == (2, "SKIP")
    assert "the guessed spec allows few" in outcome.text


@pytest.mark.parametrize("command", ["fuzz", "exhaust"])
@pytest.mark.parametrize("solver", ["input()", ECHO], ids=["silent", "right"])
def test_a_reference_that_never_prints_is_blamed(judge, command, solver):
    judge.write({"a.py": solver, "brute.py": "input()", "in.spec": "n\n1 <= n <= 40"})
    outcome = judge(command, "a.py", "--against=brute.py", "--spec=in.spec", "--time=2")
    assert (outcome.status, outcome.solver["verdict"]) == (2, "JE")
    assert "brute.py printed nothing" in outcome.text and not list(judge.folder.glob("*.in"))


def test_a_reference_that_prints_only_sometimes_is_trusted(judge):
    brute = "n = int(input())\nif n % 3 == 0: print(n)"
    outcome = fuzz(judge, "--gen=g.py", "--time=60", files={"brute.py": brute})
    assert (outcome.status, outcome.solver["verdict"]) == (1, "WA")


def test_two_silent_solvers_with_no_reference_are_no_pass(judge):
    judge.write({"a.py": "input()", "b.py": "pass", "g.py": GENERATOR})
    outcome = judge("fuzz", "a.py", "b.py", "--gen=g.py", "--time=1")
    assert outcome.status == 2 and "no program printed anything" in outcome.text


def test_a_guessed_bound_is_not_called_the_problems(judge):
    judge.write({"a.py": ECHO, "brute.py": ECHO, "p.md": STATEMENT} | SAMPLES)
    words = "a.py", "--against=brute.py", "--cases=t"
    assert "Every legal input" in judge("exhaust", *words, "--statement=p.md").text
    guessed = judge("exhaust", *words)
    assert "legal input" not in guessed.text and "of the guessed spec" in guessed.text
    assert "in limits" in judge("slowest", "a.py", "--statement=p.md", "--time=2").text
    guessed = judge("slowest", "a.py", "--cases=t", "--time=2")
    assert guessed.solver["verdict"] == "SKIP" and "in limits" not in guessed.text
    assert "the sizes are guessed" in guessed.text


CRASHES = "n = int(input())\nassert n != 4\nprint(n)"


@pytest.mark.parametrize("command", ["fuzz", "exhaust"])
@pytest.mark.parametrize(
    ("promise", "solver", "status", "verdict"),
    [
        ("", ECHO, 2, "JE"),
        ("", CRASHES, 2, "JE"),
        ("The moon is full.", ECHO, 0, "AC"),
        ("The moon is full.", CRASHES, 1, "DIFF"),
    ],
)
def test_a_crash_of_the_reference_is_shown(judge, command, promise, solver, status, verdict):
    judge.write({"a.py": solver, "brute.py": CRASHES, "p.md": STATEMENT + promise})
    outcome = judge(command, "a.py", "--against=brute.py", "--statement=p.md", "--time=2")
    assert (outcome.status, outcome.solver["verdict"]) == (status, verdict)
    assert "AssertionError" in outcome.text and "\n    4\n" in outcome.stdout
    assert "Every legal input." not in outcome.text
    if promise:
        (problem,) = outcome.report["problems"]
        assert (problem["dropped_inputs"], problem["dropped_input"]) == (1, "4\n")


@pytest.mark.parametrize(
    ("generator", "cause"),
    [
        ("open('data.in', 'w').write('5')", "printed nothing, but wrote data.in"),
        ("pass", "g.py printed nothing"),
    ],
)
def test_a_generator_that_prints_nothing_is_blamed(judge, generator, cause):
    outcome = fuzz(judge, "--gen=g.py", "--time=2", files={"g.py": generator})
    assert outcome.status == 2 and cause in outcome.report["problems"][0]["error"]
    assert "srand" not in outcome.text


def test_a_seed_that_becomes_the_value_of_a_flag_gets_a_hint(judge):
    outcome = fuzz(judge, "--gen=g.py -down", files={"g.py": "exit('expected a bool')"})
    assert outcome.status == 2 and "may have become the value of -down" in outcome.text


def test_a_reference_that_fails_the_solvers_own_samples_is_wrong(judge):
    samples = {name.replace("t/", "test/"): text for name, text in SAMPLES.items()}
    outcome = fuzz(judge, "--gen=g.py", files=samples | {"brute.py": "print(0)"})
    assert (outcome.status, outcome.solver["verdict"]) == (2, "JE")
    assert len(list(judge.folder.rglob("*.in"))) == 2
