import json
import signal

import pytest

from tests.support.driver import ADD, needs, wait_until

READ = "n = int(input())\na = list(map(int, input().split()))\nassert len(a) == n\n"
SUM = READ + "print(sum(a))\n"
RISING = "any(x < y < z for x, y, z in zip(a, a[1:], a[2:]))"
ARRAY = "n = R.randint(1, 200)\nprint(n)\nprint(*[R.randint(1, 1000) for _ in range(n)])\n"
GENERATOR = "import random as R, sys\nR.seed(int(sys.argv[1]))\n" + ARRAY
VALIDATOR = READ + "assert all(1 <= x <= 1000 for x in a)"
PAIRS = {
    "cases/add/inputs.py": "def generate(rng): return f'{rng.randint(0, 999)} {rng.randint(0, 999)}'",
    "cases/add/reference.py": ADD,
}


def wrong_if(condition, effect="print(-1)"):
    return f"{READ}if {condition}: {effect}\nprint(sum(a))\n"


def fuzz(judge, solver, generator=GENERATOR, *words, gen="gen.py", seconds=60):
    judge.write({"a.py": solver, "brute.py": SUM, gen: generator})
    words = ("--against", "brute.py", "--gen", gen, "--seed", "1", "--time", seconds, *words)
    return judge("fuzz", "a.py", *words)


@pytest.mark.parametrize(
    "generator",
    [
        GENERATOR,
        "from random import *\n" + ARRAY.replace("R.", ""),
        "import random, sys\nR = random.Random(sys.argv[1])\n" + ARRAY + "sys.exit()",
        "import random as R, time\nR.seed(time.time())\n" + ARRAY,
        "import random as R\nn = R.randint(1, 200)\nprint(n)\nprint(*R.choices(range(1, 1001), k=n))",
        GENERATOR.replace("200", "100_000"),
    ],
    ids=["module", "star", "instance", "clock", "floats", "long"],
)
def test_an_unchanged_generator_is_shrunk(judge, generator):
    outcome = fuzz(judge, wrong_if(RISING), generator)
    example = outcome.solver["counterexample"]
    assert (outcome.status, outcome.solver["verdict"]) == (1, "WA")
    assert (example["input"], example["expected"], example["actual"]) == (
        "3\n1 2 3\n",
        "6\n",
        "-1\n6\n",
    )
    assert (example["method"], example["confirmation"]) == ("choices", "confirmed")
    added = {path.name for path in judge.folder.iterdir()} - {"a.py", "brute.py", "gen.py"}
    assert added == {"a-fuzz-1.in", "a-fuzz-1.ans"}


def test_items_that_must_stay_apart_survive_and_the_result_is_one_it_could_print(judge):
    generator = GENERATOR.replace("R.randint(1, 1000)", "10 * R.randint(1, 100)")
    outcome = fuzz(judge, wrong_if("a[0] > 800 and a[-1] > 800 and n > 1"), generator)
    assert outcome.solver["counterexample"]["input"] == "2\n810 810\n"


def test_numbers_that_may_be_negative_shrink_towards_zero(judge):
    generator = GENERATOR.replace("(1, 1000)", "(-1000, 1000)").replace("200", "5")
    outcome = fuzz(judge, wrong_if("n > 1 and a[1] < -7"), generator)
    assert outcome.solver["counterexample"]["input"] == "2\n0 -8\n"


def test_hypothesis_steers_a_generator_to_what_chance_would_miss(judge):
    generator = GENERATOR.replace("1000", "10**9") + "print(' ' * 3000)"  # too long for the corpus
    judge.write({"valid.py": ""})  # which lets the search end at that failure
    outcome = fuzz(judge, wrong_if("len(set(a)) < n"), generator, "--validator=valid.py")
    example = outcome.solver["counterexample"]
    assert (example["input"].split(), example["steered"]) == (["2", "1", "1"], True)


@pytest.mark.parametrize(
    ("effect", "verdict"),
    [("1 / 0", "RE"), ("sum(range(10**10))", "TLE"), ("b = b'x' * 2**27", "MLE")],
)
def test_every_verdict_counts_and_stays_fixed(judge, effect, verdict):
    """A crash is not shrunk into the WA of the simplest inputs. A limit gives way to any WA."""
    solver = wrong_if("n == 1 and a[0] < 3") if verdict == "RE" else SUM
    solver += f"if n > 1 and max(a) > 500: {effect}"
    limits = ("--time-limit", "0.5", "--memory-limit", "64", "-j", "1")
    # After a limit, the search goes on to its end. The pause keeps that from taking a whole core.
    generator = "import time\ntime.sleep(0.005)\n" + GENERATOR
    outcome = fuzz(judge, solver, generator, *limits, seconds=40 if verdict == "TLE" else 20)
    example = outcome.solver["counterexample"]
    assert (outcome.solver["verdict"], example["confirmation"]) == (verdict, "confirmed")
    assert sorted(map(int, example["input"].split())) == [1, 2, 501]


def test_a_right_solver_is_accepted_when_the_time_ends(judge):
    outcome = fuzz(judge, SUM, seconds=1)
    solver = outcome.solver
    assert (outcome.status, solver["verdict"], solver["counterexample"]) == (0, "AC", None)
    assert solver["inputs"] > 0 == solver["failures"]


def test_only_distinct_inputs_are_counted(judge):
    assert (
        fuzz(judge, SUM, "import random\nprint(1)\nprint(random.randint(1, 3))", seconds=3).solver[
            "inputs"
        ]
        == 3
    )


def test_an_unseeded_numpy_generator_gives_different_inputs(judge):
    generator = "import numpy as np\nn = np.random.randint(1, 200)\nprint(n)\nprint(*np.random.randint(1, 1000, n))"
    outcome = fuzz(judge, wrong_if("n % 3 == 0"), generator, seconds=8)
    assert outcome.solver["counterexample"]["method"] == "spec"
    assert outcome.solver["inputs"] > 1 and "same input" not in outcome.text


def test_a_constant_generator_gets_a_warning(judge):
    outcome = fuzz(judge, SUM, GENERATOR.replace("int(sys.argv[1])", "42"))
    assert outcome.solver["inputs"] == 1
    assert "gen.py printed the same input for all" in outcome.text


C_GENERATOR = """#include <stdio.h>
#include <stdlib.h>
int main(int c, char **v) { srand(atoi(v[1])); int n = 1 + rand() % 200; printf("%d\\n", n);
    while (n--) printf("%d ", 1 + rand() % 1000); }"""
UNSHRINKABLE = [
    pytest.param("gen.c", C_GENERATOR, marks=needs("gcc"), id="compiled"),
    pytest.param("gen.py", "import random\nR = random.SystemRandom()\n" + ARRAY, id="other chance"),
    pytest.param("gen.py", GENERATOR.replace("R.randint(1, 200)", "200_000"), id="200,000 draws"),
]


@pytest.mark.parametrize(("name", "generator"), UNSHRINKABLE)
def test_what_choices_cannot_shrink_is_a_guess_unless_a_validator_vouches(judge, name, generator):
    if "200_000" not in generator:  # its choices can be shrunk, though never to the end
        outcome = fuzz(judge, wrong_if(RISING), generator, "-j1", gen=name, seconds=60)
        example = outcome.solver["counterexample"]
        assert (example["method"], example["guessed"]) == ("spec", True)
        assert len(example["input"].split()) == 4
    judge.write({"valid.py": VALIDATOR})
    outcome = fuzz(
        judge, wrong_if(RISING), generator, "--validator", "valid.py", gen=name, seconds=120
    )
    assert outcome.solver["counterexample"]["input"] == "3\n1 2 3\n"
    assert "with the validator vouching" in outcome.text


@pytest.mark.parametrize(
    "condition", ["__import__('os').urandom(1)[0] < 128", "next(iter(set('abcdefgh'))) != 'z'"]
)
def test_a_solver_that_answers_in_two_ways_is_called_nondeterministic(judge, condition):
    effect = "print(list(set('abcdefgh')))"
    outcome = fuzz(judge, wrong_if(condition, effect), seconds=3)
    assert outcome.status == 1
    assert "nondeterministic" in outcome.text and "nondeterministic" in outcome.solver["detail"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"gen.py": "1 / 0"}, "the generator gen.py failed on seed"),
        ({"gen.py": "print("}, "the generator gen.py does not compile"),
        ({"brute.py": "1 / 0"}, "the reference brute.py failed"),
        (
            {"brute.py": "import os\nprint(os.getpid())"},
            "the reference brute.py is nondeterministic",
        ),
        ({"valid.py": "exit(1)"}, "gen.py made an illegal input"),
    ],
)
def test_a_broken_helper_is_never_the_solvers_fault(judge, files, message):
    judge.write({"a.py": SUM, "brute.py": SUM, "gen.py": GENERATOR, "valid.py": "", **files})
    words = "--against", "brute.py", "--gen", "gen.py", "--validator", "valid.py", "--time", "2"
    outcome = judge("fuzz", "a.py", *words)
    assert (outcome.status, outcome.verdicts) == (2, {"a.py": "JE"})
    assert message in outcome.text and "_host" not in outcome.text


def regression_cases(judge):
    return sorted(path.suffix for path in (judge.folder / "cases/add").glob("regression/*"))


def test_a_failure_is_saved_once_and_fails_the_run_from_then_on(judge):
    over = ADD + "assert a < 700\n"
    judge.workspace(
        {**PAIRS, "solutions/add/a.py": over, "solutions/add/b.py": over + "assert b < 999"}
    )
    judge.write({"solutions/add/wrong_answer/c.py": "print(3)"})
    assert judge.run("--solver", "a").status == 0
    assert judge("fuzz", "--solver", "a", "--no-save").status == 1
    assert regression_cases(judge) == []
    for seed in (1, 2):
        outcome = judge("fuzz", "--time", "4", "--seed", seed)
        assert outcome.verdicts == {
            "a.py": "RE",
            "b.py": "RE",
            "good.py": "AC",
            "wrong_answer/c.py": "WA",
        }
        assert outcome.solvers["good.py"]["inputs"] > outcome.solvers["a.py"]["inputs"]
        assert regression_cases(judge) == [".ans", ".in"]
    assert "Already caught by cases/add/regression/" in outcome.text
    assert judge.run("--solver", "a", "--solver", "good").verdicts == {
        "a.py": "RE",
        "good.py": "AC",
    }


def test_a_solver_that_should_fail_and_does_not_is_a_surprise(judge):
    judge.workspace({**PAIRS, "solutions/add/wrong_answer/c.py": ADD})
    outcome = judge("fuzz", "--time", "3")
    assert outcome.status == 1 and "never failed" in outcome.text


def test_a_strategy_is_drawn_from_and_shrunk_by_hypothesis(judge):
    strategy = """
        from hypothesis import strategies as st
        strategy = st.tuples(st.integers(0, 10**6), st.integers(5, 10**6)).map("%d %d".__mod__)
    """
    judge.workspace(
        {**PAIRS, "cases/add/inputs.py": strategy, "solutions/add/good.py": ADD + "assert a < 1234"}
    )
    before = sorted(judge.folder.rglob("*"))
    example = judge("fuzz", "--time", "60", "--no-save", env={"CI": "true"}).solver[
        "counterexample"
    ]
    assert (example["input"], example["method"]) == ("1234 5\n", "strategy")
    assert sorted(judge.folder.rglob("*")) == before


def test_with_a_checker_the_checker_decides(judge):
    judge.write({"check.py": "import sys\nsys.exit(int(open(sys.argv[2]).read()) > -1)"})
    assert fuzz(judge, "print(-5)", GENERATOR, "--checker", "check.py", seconds=4).status == 0
    assert (
        fuzz(judge, SUM, GENERATOR, "--checker", "check.py").solver["counterexample"]["input"]
        == "1\n1\n"
    )


def test_with_no_reference_solvers_are_compared_with_each_other(judge):
    judge.write({"s/a.py": SUM, "s/b.py": SUM, "s/c.py": wrong_if("n > 1")})
    judge.write({"s/gen.py": "import random\nn = random.randint(1, 2)\nprint(n)\nprint(*[1] * n)"})
    outcome = judge("fuzz", "s", "--gen", "s/gen.py", "--time", "3")
    assert (outcome.status, set(outcome.verdicts.values())) == (1, {"SKIP"})
    assert [name for name, one in outcome.solvers.items() if not one["as_expected"]] == ["c.py"]
    example = outcome.solvers["c.py"]["counterexample"]
    assert (example["input"], example["expected"]) == ("2\n1 1\n", "2\n")
    assert judge("fuzz", "s/a.py", "s/b.py", "--gen", "s/gen.py", "--time", "3").status == 0


@pytest.mark.parametrize(("most", "length"), [(99, 9), (9, 5)], ids=["long", "short"])
def test_split_and_join_describe_tests_of_any_shape(judge, most, length):
    """A short test is smaller as found than any failing file of three tests."""
    inputs = f"""
        def generate(rng):
            return join([" ".join(str(rng.randint(1, {most})) for _ in range(rng.randint(1, {length}))) for _ in "abc"])
        def split(text): return text.strip().split(";")
        def join(tests): return ";".join(tests)
    """
    sums = "for test in input().split(';'): print(sum(map(int, test.split())))"
    judge.write({"cases/p/inputs.py": inputs, "cases/p/reference.py": sums})
    judge.write({"solutions/p/a.py": sums.replace("split())", "split()[:4])")})
    assert judge("fuzz", "--time", "60").solver["counterexample"]["input"] == "1 1 1 1 1\n"


def test_ctrl_c_gives_the_best_so_far(judge):
    log = judge.root / "log"
    slow = f"import time\nwith open({str(log)!r}, 'a') as f: f.write('.')\ntime.sleep(0.2)\n"
    judge.write({"a.py": slow + "print(0)", "brute.py": SUM, "gen.py": GENERATOR})
    words = "a.py", "--against", "brute.py", "--gen", "gen.py", "--time", "100", "--json", "-"
    process = judge.start("fuzz", *words, "-j", "1")
    wait_until(lambda: log.exists() and len(log.read_text()) > 2)
    process.send_signal(signal.SIGINT)
    outcome = judge.finish(process)
    (solver,) = json.loads(outcome.stdout)["problems"][0]["solvers"]
    assert (outcome.status, solver["verdict"], solver["counterexample"]["final"]) == (
        130,
        "WA",
        False,
    )
    assert "best so far" in outcome.text


@pytest.mark.parametrize(
    ("command", "lack"), [("fuzz", "generate(rng)"), ("exhaust", "every_input()")]
)
def test_a_command_says_which_name_it_needs(judge, command, lack):
    judge.write({"cases/add/reference.py": ADD, "solutions/add/a.py": ADD})
    outcome = judge(command)
    assert outcome.status == 2 and lack in outcome.text


def test_a_generator_that_leaves_state_behind_gets_a_process_for_each_input(judge):
    judge.write({"_lib.py": "calls = []"})
    generator = "import _lib, sys\n_lib.calls.append(1)\nassert len(_lib.calls) == 1\n"
    generator += "sys.stdout = open(1, 'w')\nprint(1)\nprint(sys.argv[1])"
    outcome = fuzz(judge, SUM, generator, seconds=2)
    assert outcome.status == 0 and outcome.solver["inputs"] > 3
